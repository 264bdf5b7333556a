#include "support/walking.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "sinew/math/random.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::test {
namespace {

/// A point that a joint carries.
struct Marker {
  size_t joint;
  Vec3 local;
};

/// Returns the heel and the tip of a foot: the ends of its lowest skin, on its centre line.
std::array<Marker, 2> find_markers(const Character& character, Role foot, Role toes) {
  const ModelPose rest = to_model(character.skeleton, character.skeleton.rest_pose());
  const size_t ankle = character.humanoid.joint(foot).value();
  const size_t toe = character.humanoid.joint(toes).value_or(ankle);
  const Vec3 at = rest.joints[ankle].translation();
  const Vec3 ahead =
      normalize_or(horizontal(rest.joints[toe].translation() - at), character.forward);
  const float floor = skinned_bounds(*character.model, rest).min.y;
  Vec2 ends{0};
  for (const SkinnedMesh& mesh : skin(*character.model, rest)) {
    for (const Vec3 point : mesh.positions) {
      if (point.y > floor + 0.3F * (at.y - floor) + 0.002F * character.size || point.x * at.x < 0)
        continue;
      ends = {std::min(ends.x, glm::dot(point - at, ahead)),
              std::max(ends.y, glm::dot(point - at, ahead))};
    }
  }
  const auto marker = [&](size_t joint, float along) {
    return Marker{joint,
                  inverse(rest.joints[joint]).point(Vec3{at.x, floor, at.z} + ahead * along)};
  };
  return {marker(ankle, ends.x), marker(toe, ends.y)};
}

Locomotion facing_ahead(const LocomotionDescription& description) {
  const Vec3 forward = description.actor().character().forward;
  return Locomotion(description,
                    {.rotation = axis_angle(y_axis, angle_about(y_axis, forward, z_axis))});
}

WalkReport walk_steadily(const LocomotionDescription& description, const Course& course,
                         const LocomotionInput& input, float seconds) {
  Locomotion walker = facing_ahead(description);
  walk(walker, course, input, 1.5F);
  return walk(walker, course, input, seconds);
}

}  // namespace

Course level_course() {
  ColliderList list;
  list.add_plane(WorldPoint{0});
  return {Colliders(list), [](const WorldPoint& point) { return -point.y; }};
}

Course stairs_course(float start, float rise, float tread, int count) {
  ColliderList list;
  // Each tread is a deep block, and the first and the last are long landings.
  const auto span = [=](int step) {
    return Vec2{step == 0 ? -500 : start + tread * static_cast<float>(step - 1),
                step == count ? 500 : start + tread * static_cast<float>(step)};
  };
  for (int step = 0; step <= count; ++step) {
    const Vec2 z = span(step);
    list.add_box({500, 20, z.y - z.x},
                 {.origin = {0, rise * static_cast<float>(step) - 10, (z.x + z.y) / 2}});
  }
  return {Colliders(list), [=](const WorldPoint& point) {
            double nearest = 1e9;
            double under = 0;
            for (int step = 0; step <= count; ++step) {
              const double aside = std::max({span(step).x - point.z, point.z - span(step).y, 0.0});
              const double below = double{rise} * step - point.y;
              nearest = std::min(nearest, std::hypot(aside, std::max(below, 0.0)));
              if (aside == 0) under = below;
            }
            return under > 0 ? nearest : under;
          }};
}

Course slope_course(float start, float length, float degrees) {
  const float grade = std::tan(radians(degrees));
  std::vector<Vec3> corners;
  for (const float z : {-500.0F, start, start + length, 500.0F}) {
    for (const float x : {-500.0F, 500.0F})
      corners.emplace_back(x, grade * std::clamp(z - start, 0.0F, length), z);
  }
  ColliderList list;
  list.add_mesh(corners,
                std::array<uint32_t, 18>{0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4, 5, 4, 5, 6, 5, 6, 7});
  return {Colliders(list), [=](const WorldPoint& point) {
            return grade * std::clamp<double>(point.z - start, 0, length) - point.y;
          }};
}

namespace {

/// Where the heel and the toe came down, for those that are down.
using Touches = std::array<std::optional<WorldPoint>, 2>;

/// Adds one tick of a foot to the report, and returns whether it has just landed.
template <class Markers>
bool watch_foot(const Actor& actor, const Markers& foot, float scale, const Course& course,
                Touches& touches, WalkReport& report) {
  const bool was_down = touches[0] || touches[1];
  for (size_t end = 0; end < 2; ++end) {
    const WorldPoint point = actor.joint(foot[end].joint).point(foot[end].local);
    const double depth = course.depth(point) / scale;
    report.depth = std::max(report.depth, depth);
    report.clearance = std::min(report.clearance, -depth);
    std::optional<WorldPoint>& touch = touches[end];
    touch = depth > -0.012 ? std::optional(touch.value_or(point)) : std::nullopt;
    if (touch)
      report.slide =
          std::max<double>(report.slide, glm::length(horizontal(point - *touch)) / scale);
  }
  return !was_down && (touches[0] || touches[1]);
}

}  // namespace

WalkReport watch(const Actor& actor, float scale, const Course& course, int ticks,
                 const std::function<void(int)>& step) {
  const Character& character = actor.description().character();
  const std::array feet{find_markers(character, Role::left_foot, Role::left_toes),
                        find_markers(character, Role::right_foot, Role::right_toes)};
  const size_t hips = character.humanoid.joint(Role::hips).value();
  std::vector<size_t> joints;
  for (size_t role = 0; role < role_count; ++role) {
    if (const auto joint = character.humanoid.joint(static_cast<Role>(role)))
      joints.push_back(*joint);
  }
  std::vector<std::array<WorldPoint, 2>> earlier(joints.size());
  std::array<Touches, 2> touches;
  const WorldPoint start = actor.placement().origin;
  WalkReport report;
  for (int tick = 0; tick < ticks; ++tick) {
    step(tick);
    for (size_t j = 0; j < joints.size(); ++j) {
      const WorldPoint now = actor.joint(joints[j]).origin / double{scale};
      const WorldPoint change =
          (now - 2.0 * earlier[j][1] + earlier[j][0]) / double{walk_tick * walk_tick};
      earlier[j] = {earlier[j][1], now};
      report.finite = report.finite && std::isfinite(glm::length(now));
      if (tick < 2) continue;
      if (joints[j] == hips)
        report.hips_acceleration = std::max(report.hips_acceleration, std::abs(change.y));
      if (glm::length(change) <= report.joint_acceleration) continue;
      report.joint_acceleration = glm::length(change);
      report.worst_joint = joints[j];
      report.worst_tick = tick;
    }
    report.clearance = 1e9;
    for (size_t side = 0; side < 2; ++side) {
      const bool lands = watch_foot(actor, feet[side], scale, course, touches[side], report);
      report.footfalls += tick > 0 && lands ? 1 : 0;
    }
    report.max_clearance = std::max(report.max_clearance, report.clearance);
  }
  report.mean_velocity = horizontal(actor.placement().origin - start) /
                         (walk_tick * static_cast<float>(ticks) * scale);
  return report;
}

WalkReport walk(Locomotion& walker, const Course& course, const LocomotionInput& input,
                float seconds) {
  return watch(walker.actor(), walker.description().scale(), course, static_cast<int>(seconds * 60),
               [&](int /*tick*/) { walker.step(input, course.solids, walk_tick); });
}

Vec3 bearing(float degrees) { return axis_angle(y_axis, radians(degrees)) * z_axis; }

void expect_steady_on_the_level(const LocomotionDescription& description) {
  for (const float speed : {0.5F, 1.0F, 1.5F, 2.2F, 3.0F, 4.0F, 5.0F}) {
    for (const float degrees : {0.0F, 30.0F, 90.0F, 135.0F, 180.0F, -60.0F, -90.0F, -160.0F}) {
      const Vec3 velocity = bearing(degrees) * speed;
      const WalkReport report =
          walk_steadily(description, level_course(), {velocity * description.scale(), z_axis}, 3);
      SCOPED_TRACE(testing::Message() << speed << " m/s at " << degrees << " degrees");
      EXPECT_LT(glm::distance(report.mean_velocity, velocity), 0.03F * speed);
      EXPECT_LT(report.slide, 0.02);
      EXPECT_LT(report.depth, 0.02);
      EXPECT_GE(report.footfalls, 3);
    }
  }
}

void expect_clean_on_stairs_and_slopes(const LocomotionDescription& description) {
  const float scale = description.scale();
  for (const float speed : {1.0F, 1.5F, 3.0F, 4.2F}) {
    const LocomotionInput input{z_axis * speed * scale};
    const double level = walk_steadily(description, level_course(), input, 3).hips_acceleration;
    const auto expect_clean = [&](const Course& course, const testing::Message& what) {
      const WalkReport report = walk_steadily(description, course, input, 2 + 4 / speed);
      EXPECT_LT(report.depth, 0.02) << what << " at " << speed << " m/s";
      EXPECT_LT(report.hips_acceleration, std::max(2 * level, 15.0))
          << what << " at " << speed << " m/s";
      EXPECT_NEAR(report.mean_velocity.z, speed, 0.03F * speed) << what;
    };
    for (const float later : {0.0F, 0.23F, 0.51F}) {
      const float start = (2.5F * speed + later) * scale;
      for (const float rise : {0.12F, 0.17F, 0.2F, -0.12F, -0.17F, -0.2F})
        expect_clean(stairs_course(start, rise * scale, 0.3F * scale, 12),
                     testing::Message() << "stairs of " << rise);
      for (const float degrees : {15.0F, 30.0F, -15.0F, -30.0F})
        expect_clean(slope_course(start, 4 * scale, degrees), testing::Message()
                                                                  << "a slope of " << degrees);
    }
  }
  // In these a foot meets the first stair in the middle of a long stride.
  std::vector<std::array<float, 4>> cases{{3.993F, -0.194F, 0.308F, 1.897F},
                                          {3.293F, -0.169F, 0.285F, 0.352F},
                                          {3.215F, -0.197F, 0.29F, 1.875F},
                                          {3.018F, -0.195F, 0.325F, 0.589F},
                                          {1.094F, 0.195F, 0.308F, 2.274F}};
  // In this one the steps quicken at the top of a bounce.
  cases.push_back({2.0426F, 0.1655F, 0.3004F, 1.602F});
  Random random{3};
  const auto between = [&](float min, float max) {
    return glm::mix(min, max, static_cast<float>(random.next()));
  };
  while (cases.size() < 200) {
    cases.push_back({between(0.9F, 4.5F),
                     between(0.12F, 0.2F) * (cases.size() % 2 == 0 ? 1.0F : -1.0F),
                     between(0.27F, 0.33F), between(0, 2.5F)});
  }
  for (const auto [speed, rise, tread, later] : cases) {
    const Course stairs =
        stairs_course((2.5F * speed + later) * scale, rise * scale, tread * scale, 12);
    const LocomotionInput input{z_axis * speed * scale};
    const WalkReport report = walk_steadily(description, stairs, input, 2 + 6 / speed);
    const double level = walk_steadily(description, level_course(), input, 3).hips_acceleration;
    SCOPED_TRACE(testing::Message() << "stairs of " << rise << " by " << tread << " at " << speed
                                    << " m/s, " << later << " later");
    EXPECT_LT(report.depth, 0.02);
    EXPECT_LT(report.hips_acceleration, std::max(2 * level, 15.0));
  }
}

namespace {

/// Returns the largest acceleration of a joint in calm play: a start, a steady pace, one jump and a
/// stop, each well after the other.
double calm_acceleration(const LocomotionDescription& description, const Course& course) {
  const float scale = description.scale();
  double calm = 0;
  for (const float speed : {1.5F, 5.0F}) {
    Locomotion walker = facing_ahead(description);
    const auto step = [&](int tick) {
      walker.step({z_axis * (tick < 400 ? speed * scale : 0), {}, tick == 240}, course.solids,
                  walk_tick);
    };
    calm = std::max(calm, watch(walker.actor(), scale, course, 500, step).joint_acceleration);
  }
  return calm;
}

/// The walker turns back when it is more than `room` from z = 3, or far to one side.
void expect_smooth(const LocomotionDescription& description, const Course& course, float room,
                   double calm, int seconds, uint64_t seed) {
  const float scale = description.scale();
  Locomotion walker = facing_ahead(description);
  Random random{seed};
  const auto number = [&](float max) { return static_cast<float>(random.next()) * max; };
  LocomotionInput input;
  int next_change = 0;
  const WalkReport report = watch(walker.actor(), scale, course, 60 * seconds, [&](int tick) {
    if (tick == next_change) {
      next_change += 3 + static_cast<int>(number(70));
      Vec3 way = bearing(number(360));
      const Vec3 away = Vec3{walker.capsule().position} / scale - 3.0F * z_axis;
      if (std::abs(away.z) > room) way.z = -std::copysign(way.z, away.z);
      if (std::abs(away.x) > 12.5F * room) way.x = -std::copysign(way.x, away.x);
      input = {way * std::max(number(6) - 1, 0.0F) * scale};
      if (number(1) < 0.3F) input.facing = bearing(number(360));
      input.jump = number(1) < 0.2F;
    }
    walker.step(input, course.solids, walk_tick);
  });
  EXPECT_TRUE(report.finite);
  EXPECT_LT(report.joint_acceleration, 2 * calm)
      << "joint " << report.worst_joint << " at tick " << report.worst_tick << ", room " << room
      << ", seed " << seed;
}

}  // namespace

void expect_smooth_under_random_input(const LocomotionDescription& description, int seconds) {
  const float scale = description.scale();
  const auto stairs = [&](float start, float rise) {
    return stairs_course(start * scale, rise * scale, 0.3F * scale, 14);
  };
  const double on_the_level = calm_acceleration(description, level_course());
  const double on_stairs = std::max(calm_acceleration(description, stairs(3, 0.17F)),
                                    calm_acceleration(description, stairs(3, -0.17F)));
  for (const uint64_t seed : {7U, 10U}) {
    expect_smooth(description, level_course(), forever, on_the_level, seconds, seed);
    expect_smooth(description, stairs(1, 0.17F), 4, on_stairs, seconds, seed);
  }
  // With this seed a short shin swings round its knee while the knee is catching up.
  expect_smooth(description, stairs(1, 0.17F), 4, on_stairs, seconds, 21);
}

}  // namespace sinew::test

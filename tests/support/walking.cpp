#include "support/walking.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "sinew/math/random.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::test {
namespace {

/// A point that a joint carries.
struct Marker {
  size_t joint;
  Vec3 local;
};

/// Returns the heel and the tip of a foot: the points of its skin that are furthest down and back,
/// and down and ahead.
std::array<Marker, 2> find_markers(const Character& character, Role foot, Role toes) {
  const ModelPose rest = to_model(character.skeleton, character.skeleton.rest_pose());
  const size_t ankle = character.humanoid.joint(foot).value();
  const size_t toe = character.humanoid.joint(toes).value_or(ankle);
  const Vec3 at = rest.joints[ankle].translation();
  const Vec3 ahead =
      normalize_or(horizontal(rest.joints[toe].translation() - at), character.forward);
  std::array<Vec3, 2> ends{at, at};
  const std::vector<SkinnedMesh> skinned = skin(*character.model, rest);
  for (size_t m = 0; m < skinned.size(); ++m) {
    const Mesh& mesh = character.model->meshes[m];
    for (size_t v = 0; v < mesh.positions.size(); ++v) {
      const Vec3 point = skinned[m].positions[v];
      if (!character.skeleton.carries(
              ankle, character.model->skin[mesh.groups[mesh.first_group[v]].entries[0]].joint))
        continue;
      for (const size_t end : {0U, 1U}) {
        const Vec3 way = (end == 0 ? -ahead : ahead) - 2.0F * y_axis;
        if (glm::dot(point - ends[end], way) > 0) ends[end] = point;
      }
    }
  }
  const auto marker = [&](size_t joint, Vec3 point) {
    return Marker{joint,
                  inverse(rest.joints[joint])
                      .point(Vec3{at.x, point.y, at.z} + ahead * glm::dot(point - at, ahead))};
  };
  return {marker(ankle, ends[0]), marker(toe, ends[1])};
}

std::vector<size_t> joints_with_roles(const Character& character) {
  std::vector<size_t> joints;
  for (size_t role = 0; role < role_count; ++role) {
    const auto joint = character.humanoid.joint(static_cast<Role>(role));
    const std::string_view name = role_name(static_cast<Role>(role));
    if (joint && !name.ends_with("al") && !name.ends_with("Intermediate")) joints.push_back(*joint);
  }
  return joints;
}

ModelPose pose_at(const Character& character, const Clip& clip, float time) {
  LocalPose local;
  sample(character.skeleton, clip, time, local);
  return to_model(character.skeleton, local);
}

}  // namespace

Locomotion facing_ahead(const LocomotionDescription& description) {
  const Vec3 forward = description.forward();
  return Locomotion(description,
                    {.rotation = axis_angle(y_axis, angle_about(y_axis, forward, z_axis))});
}

WalkReport walk_steadily(const LocomotionDescription& description, const Course& course,
                         const LocomotionInput& input, float seconds) {
  Locomotion walker = facing_ahead(description);
  walk(walker, course, input, 1.5F);
  return walk(walker, course, input, seconds);
}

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

Course open_stairs_course(float start, float rise, float tread, int count) {
  constexpr float thickness = 0.04F;
  ColliderList list;
  list.add_plane(WorldPoint{0});
  const auto box = [=](int step) {
    const float from = start + tread * static_cast<float>(step - 1);
    const float top = rise * static_cast<float>(step);
    return Bounds{{-250, top - thickness, from},
                  {250, top, step == count ? 500 : from + 0.9F * tread}};
  };
  for (int step = 1; step <= count; ++step)
    list.add_box(box(step).extent(), {.origin = box(step).centre()});
  return {Colliders(list), [=](const WorldPoint& point) {
            double depth = -point.y;
            for (int step = 1; step <= count; ++step) {
              const WorldPoint inside = WorldPoint{box(step).extent() / 2.0F} -
                                        glm::abs(point - WorldPoint{box(step).centre()});
              depth = std::max(depth, std::min(inside.y, inside.z));
            }
            return depth;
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

/// Where the heel and the toe came down, for those that are down, and then where they were planted.
using Touches = std::array<std::optional<WorldPoint>, 4>;

/// Adds one tick of a foot to the report, and returns whether it has just landed.
template <class Markers>
bool watch_foot(const Actor& actor, const Markers& foot, float scale, const Course& course,
                bool planted, Touches& touches, WalkReport& report) {
  const bool was_down = touches[0] || touches[1];
  for (size_t end = 0; end < 2; ++end) {
    const WorldPoint point = actor.joint(foot[end].joint).point(foot[end].local);
    const double depth = course.depth(point) / scale;
    report.depth = std::max(report.depth, depth);
    report.clearance = std::min(report.clearance, -depth);
    const auto follow = [&](bool down, std::optional<WorldPoint>& touch, double& slide) {
      touch = down ? std::optional(touch.value_or(point)) : std::nullopt;
      if (touch) slide = std::max<double>(slide, glm::length(horizontal(point - *touch)) / scale);
    };
    follow(depth > -0.012, touches[end], report.slide);
    follow(depth > -0.012 && planted, touches[2 + end], report.planted_slide);
  }
  return !was_down && (touches[0] || touches[1]);
}

}  // namespace

WalkReport watch(const Actor& actor, float scale, const Course& course, int ticks,
                 const std::function<void(int)>& step, const Locomotion* walker) {
  const Character& character = actor.description().character();
  const std::array feet{find_markers(character, Role::left_foot, Role::left_toes),
                        find_markers(character, Role::right_foot, Role::right_toes)};
  const size_t hips = character.humanoid.joint(Role::hips).value();
  const std::vector<size_t> joints = joints_with_roles(character);
  std::array<bool, 2> planted{true, true};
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
      const bool was_planted =
          std::exchange(planted[side], walker != nullptr && walker->planted()[side]);
      report.steps += planted[side] && !was_planted ? 1 : 0;
      const bool lands =
          watch_foot(actor, feet[side], scale, course, planted[side], touches[side], report);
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
  return watch(
      walker.actor(), walker.description().scale(), course, static_cast<int>(seconds * 60),
      [&](int /*tick*/) { walker.step(input, course.solids, walk_tick); }, &walker);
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
      EXPECT_LT(report.planted_slide, 0.02);
      EXPECT_LT(report.depth, 0.02);
      EXPECT_GE(report.steps, 3);
      EXPECT_GE(report.footfalls, 3);
    }
  }
}

void expect_clean_on_stairs_and_slopes(const LocomotionDescription& description, float max_speed) {
  const float scale = description.scale();
  for (const float speed : {1.0F, 1.5F, 3.0F, 4.2F}) {
    if (speed > max_speed) break;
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
  Random random{3};
  const auto between = [&](float min, float max) {
    return glm::mix(min, max, static_cast<float>(random.next()));
  };
  for (int flight = 0; flight < 200; ++flight) {
    const float speed = between(0.9F, max_speed);
    const float rise = between(0.12F, 0.2F) * (flight % 2 == 0 ? 1.0F : -1.0F);
    const float tread = between(0.27F, 0.33F);
    const float later = between(0, 2.5F);
    const Course stairs =
        stairs_course((2.5F * speed + later) * scale, rise * scale, tread * scale, 12);
    const LocomotionInput input{z_axis * speed * scale};
    const WalkReport report = walk_steadily(description, stairs, input, 2 + 6 / speed);
    const double level = walk_steadily(description, level_course(), input, 3).hips_acceleration;
    SCOPED_TRACE(testing::Message() << "stairs of " << rise << " by " << tread << " at " << speed
                                    << " m/s, " << later << " later");
    EXPECT_LT(report.depth, 0.02);
    EXPECT_LT(report.planted_slide, 0.02);
    EXPECT_LT(report.hips_acceleration, std::max(2 * level, 15.0));
  }
}

double stray_from(const Clip& clip, Locomotion& walker, const LocomotionInput& input,
                  float seconds) {
  const Character& character = walker.description().actor().character();
  std::vector<size_t> joints = joints_with_roles(character);
  for (size_t j = 0; character.humanoid.empty() && j < character.skeleton.size(); ++j)
    joints.push_back(j);
  const auto seen = [&](const ModelPose& pose) {
    Vec3 centre{0};
    for (const size_t joint : joints)
      centre += horizontal(pose.joints[joint].translation()) / static_cast<float>(joints.size());
    std::vector<Vec3> places;
    places.reserve(joints.size());
    for (const size_t joint : joints) places.push_back(pose.joints[joint].translation() - centre);
    return places;
  };
  std::vector<std::vector<Vec3>> own;
  own.resize(static_cast<size_t>(clip.duration() * 480));
  for (size_t frame = 0; frame < own.size(); ++frame)
    own[frame] = seen(pose_at(character, clip, static_cast<float>(frame) / 480));
  const Course level = level_course();
  const int ticks = static_cast<int>(seconds * 60);
  double sum = 0;
  for (int tick = -180; tick < ticks; ++tick) {
    walker.step(input, level.solids, walk_tick);
    if (tick < 0) continue;
    const std::vector<Vec3> shown = seen(walker.actor().pose());
    float nearest = HUGE_VALF;
    for (const std::vector<Vec3>& pose : own) {
      float squares = 0;
      for (size_t j = 0; j < joints.size(); ++j)
        squares += glm::dot(pose[j] - shown[j], pose[j] - shown[j]);
      nearest = std::min(nearest, squares);
    }
    sum += nearest;
  }
  return std::sqrt(sum / ticks / static_cast<double>(joints.size())) / walker.description().scale();
}

double sharpest_in_clips(const LocomotionDescription& description) {
  const Character& character = description.actor().character();
  float sharpest = 0;
  for (const LocomotionRole& role : description.roles()) {
    const Clip& clip = character.clips[role.clip];
    std::array<ModelPose, 3> poses;
    for (int frame = 0; static_cast<float>(frame) * walk_tick <= clip.duration(); ++frame) {
      poses = {poses[1], poses[2], pose_at(character, clip, static_cast<float>(frame) * walk_tick)};
      for (const size_t joint : frame < 2 ? std::vector<size_t>{} : joints_with_roles(character))
        sharpest = std::max(sharpest, glm::length(poses[0].joints[joint].translation() -
                                                  2.0F * poses[1].joints[joint].translation() +
                                                  poses[2].joints[joint].translation()));
    }
  }
  return sharpest / (walk_tick * walk_tick * description.scale());
}

WalkReport walk_at_random(const LocomotionDescription& description, const Course& course,
                          float room, int seconds, uint64_t seed) {
  const float scale = description.scale();
  Locomotion walker = facing_ahead(description);
  Random random{seed};
  const auto number = [&](float max) { return static_cast<float>(random.next()) * max; };
  LocomotionInput input;
  int next_change = 0;
  return watch(
      walker.actor(), scale, course, 60 * seconds,
      [&](int tick) {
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
      },
      &walker);
}

void expect_smooth_under_random_input(const LocomotionDescription& description, int seconds) {
  // In metres a second squared. A foot that lands in a sprint has about half of this.
  constexpr double max_acceleration = 1000;
  const float scale = description.scale();
  const WalkReport level = walk_at_random(description, level_course(), forever, seconds, 7);
  const WalkReport stairs = walk_at_random(
      description, stairs_course(scale, 0.17F * scale, 0.3F * scale, 14), 4, seconds, 10);
  EXPECT_TRUE(level.finite && stairs.finite);
  EXPECT_LT(level.depth, 0.02);
  for (const WalkReport& report : {level, stairs})
    EXPECT_LT(report.joint_acceleration, max_acceleration)
        << "joint " << report.worst_joint << " at tick " << report.worst_tick;
}

}  // namespace sinew::test

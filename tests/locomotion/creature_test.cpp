#include "locomotion/walking.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::test {
namespace {

constexpr float beast_speed = 0.8F;

/// Returns a rig with no mesh and no telling names, which faces +X. It has pairs of legs of two
/// bones, a neck, and a tail that lies on the floor. Its first take stands, and its second trots.
Character make_beast(int pairs) {
  constexpr float bone = 0.3F;
  constexpr float height = 0.5F;
  std::vector<Joint> joints{{"a", no_parent, {y_axis * height}}};
  const auto add = [&](size_t parent, Vec3 offset) {
    joints.push_back({"j" + std::to_string(joints.size()), static_cast<int>(parent), {offset}});
    return joints.size() - 1;
  };
  add(add(add(0, x_axis * 0.6F), {0.2F, 0.2F, 0}), x_axis * 0.2F);
  add(add(add(0, -x_axis * 0.6F), {-0.2F, -0.2F, 0}), {-0.2F, -0.3F, 0});
  // A knee is out ahead of the middle of the way from the hip to the foot.
  const auto knee_for = [](Vec3 foot) {
    return foot / 2.0F + glm::normalize(Vec3{-foot.y, foot.x, 0}) *
                             std::sqrt(bone * bone - glm::dot(foot, foot) / 4);
  };
  const Vec3 rest_foot = -y_axis * height;
  const Vec3 thigh = knee_for(rest_foot);
  Take stands{"one", 1, 30, {{0}}};
  stands.joints[0].translation = {
      .times = {0, 0.5F, 1},
      .values = {y_axis * height, y_axis * (height - 0.02F), y_axis * height}};
  Take trots{"two", 0.6F, 60};
  for (int leg = 0; leg < 2 * pairs; ++leg) {
    const int pair = leg / 2;
    const size_t hip = add(0, {0.5F - static_cast<float>(pair) / static_cast<float>(pairs - 1), 0,
                               leg % 2 == 0 ? 0.15F : -0.15F});
    add(add(hip, thigh), rest_foot - thigh);
    JointTracks upper{hip};
    JointTracks lower{hip + 1};
    for (int frame = 0; frame <= 36; ++frame) {
      const float phase =
          glm::fract(static_cast<float>(frame) / 36 + ((leg + pair) % 2 == 0 ? 0 : 0.5F));
      const float stride = beast_speed * trots.duration * 0.6F;
      const float swing = std::max(phase - 0.6F, 0.0F) / 0.4F;
      const float along =
          phase < 0.6F ? 0.5F - phase / 0.6F : hermite(-0.5F, -2.0F / 3, 0.5F, -2.0F / 3, swing);
      const Vec3 foot = rest_foot + Vec3{along * stride, 0.1F * std::sin(pi * swing), 0};
      const Quat turn = rotation_between(thigh / bone, knee_for(foot) / bone);
      upper.rotation.add(static_cast<float>(frame) / 60, turn);
      lower.rotation.add(static_cast<float>(frame) / 60,
                         glm::conjugate(turn) * rotation_between((rest_foot - thigh) / bone,
                                                                 (foot - knee_for(foot)) / bone));
    }
    trots.joints.insert(trots.joints.end(), {upper, lower});
  }
  return compile({.name = "beast", .skeleton = Skeleton(joints), .takes = {stands, trots}}).value();
}

WorldPoint place_of(const Locomotion& beast, size_t joint) {
  return beast.actor().joint(joint).origin;
}
constexpr size_t nose = 3;
constexpr size_t tail_tip = 6;
constexpr size_t tip_of(size_t leg) { return 9 + 3 * leg; }

TEST(Creatures, WalkWithTheirOwnClipsOnAnyNumberOfLegs) {
  for (const int pairs : {2, 3, 4}) {
    const Character character = make_beast(pairs);
    const LocomotionDescription description = make_playable(character).value();
    EXPECT_EQ(description.leg_count(), 2U * pairs);
    EXPECT_GT(description.forward().x, 0.999F);
    EXPECT_NEAR(description.walk_speed(), beast_speed, 0.02F * beast_speed);
    Locomotion beast(description);
    EXPECT_LT(stray_from(character.clips[1], beast, {x_axis * beast_speed}, 2), 0.01);
  }
}

TEST(Creatures, PitchWithTheGroundAndKeepTheirFeetOnIt) {
  Locomotion beast = facing_ahead(make_playable(make_beast(2)).value());
  const Course course = slope_course(2, 9, 20);
  std::array<WorldPoint, 4> planted_at{};
  double depth = 0;
  double slide = 0;
  for (int tick = 0; tick < 420; ++tick) {
    const Locomotion before = beast;
    beast.step({z_axis * beast_speed}, course.solids, walk_tick);
    for (size_t leg = 0; tick > 60 && leg < 4; ++leg) {
      const WorldPoint tip = place_of(beast, tip_of(leg));
      depth = std::max(depth, course.depth(tip));
      if (!before.foot(leg).planted || tick == 61) planted_at[leg] = tip;
      if (beast.foot(leg).planted) slide = std::max(slide, glm::distance(tip, planted_at[leg]));
    }
  }
  EXPECT_LT(depth, 0.01);
  EXPECT_LT(slide, 0.02);
  const Vec3 back = place_of(beast, 1) - place_of(beast, 4);
  EXPECT_NEAR(std::atan2(back.y, back.z), radians(20), radians(3));
}

TEST(Creatures, BendIntoTurns) {
  Locomotion beast = facing_ahead(make_playable(make_beast(2), {.settings = {.lean = 0}}).value());
  const Course level = level_course();
  for (int tick = 0; tick < 200; ++tick)
    beast.step({bearing(static_cast<float>(tick)) * beast_speed}, level.solids, walk_tick);
  const Vec3 left =
      glm::normalize(glm::cross(y_axis, Vec3{place_of(beast, 1) - place_of(beast, 4)}));
  for (const size_t end : {nose, tail_tip})
    EXPECT_GT(glm::dot(Vec3{place_of(beast, end) - place_of(beast, 0)}, left), 0.02F);
}

TEST(Creatures, DoNotSwingThroughWalls) {
  ColliderList list;
  list.add_plane(WorldPoint{0});
  list.add_box({40, 9, 1}, {.origin = {0, 0, 3.5}});
  const Colliders world(list);
  Locomotion beast = facing_ahead(make_playable(make_beast(2)).value());
  double farthest = 0;
  for (const float degrees : {0.0F, 70.0F, 180.0F, 0.0F, -90.0F, -170.0F}) {
    for (int tick = 0; tick < 240; ++tick) {
      beast.step({bearing(degrees) * beast_speed}, world, walk_tick);
      farthest = std::max({farthest, place_of(beast, nose).z, place_of(beast, tail_tip).z});
    }
  }
  EXPECT_NEAR(farthest, 2.9, 0.1);
}

TEST(Creatures, OneThatCannotWalkIsRefusedWithTheCause) {
  const Character worm =
      compile({.name = "worm", .skeleton = Skeleton({{"a"}, {"b", 0, {y_axis}}})}).value();
  EXPECT_CONTAINS(make_playable(worm).error().what(), "worm: locomotion needs legs");
  Character still = make_beast(2);
  still.clips.pop_back();
  still.clip_info.pop_back();
  EXPECT_CONTAINS(make_playable(still).error().what(), "in none of its clips do two feet step");
}

TEST_F(Walking, ABipedWithNoFeetOrNoKneesWalksToo) {
  for (const bool has_knees : {true, false}) {
    Character character = hero();
    for (const Role role : {Role::left_foot, Role::left_toes, Role::right_foot, Role::right_toes})
      character.humanoid.set(role, std::nullopt);
    for (const Role role : {Role::left_lower_leg, Role::right_lower_leg}) {
      if (!has_knees) character.humanoid.set(role, std::nullopt);
    }
    // Those joints then stay as they are at rest.
    const ClipId clip = character.clip_id("walk").value();
    std::vector<KeyPose> keys;
    for (int frame = 0; frame <= 64; ++frame) {
      KeyPose& key = keys.emplace_back(
          KeyPose{character.clips[clip].duration() * static_cast<float>(frame) / 64});
      sample(character.skeleton, character.clips[clip], key.time, key.pose);
      for (size_t role = 0; role < role_count; ++role) {
        const auto joint = hero().humanoid.joint(static_cast<Role>(role));
        if (joint && !character.humanoid.joint(static_cast<Role>(role)))
          key.pose.set_joint(*joint, character.skeleton.rest_pose().joint(*joint));
      }
    }
    character.clips[clip] = Clip(character.skeleton, keys);
    const LocomotionDescription description =
        LocomotionDescription::make(character, {{.gaits = {"walk"}}}).value();
    Locomotion own(description);
    EXPECT_LT(
        stray_from(character.clips[clip], own, {z_axis * description.roles().back().speed}, 2),
        0.05)
        << has_knees;
  }
}

}  // namespace
}  // namespace sinew::test

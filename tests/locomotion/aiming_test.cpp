// Layers in model space, aiming, curves and props, on a character that runs about.

#include "locomotion/heroes.hpp"
#include "sinew/actor/prop.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::test {
namespace {

class Aiming : public Heroes {
 protected:
  static const char* pose_clip() { return is_mannequin() ? "jab" : "Pistol_Aim_Neutral"; }
  static ModelPose posed() {
    LocalPose pose;
    sample(character().skeleton, character().clips[character().clip_id(pose_clip()).value()], 0,
           pose);
    return to_model(character().skeleton, pose);
  }

  /// The muzzle points ahead in the clip's first pose, and the grip is where that has the left
  /// hand.
  static ActorOptions gunner(bool model_space) {
    const Transform right = joint_frame(posed(), joint("rightHand"));
    const Transform left = joint_frame(posed(), joint("leftHand"));
    const Quat back = glm::conjugate(right.rotation);
    const Quat ahead = back * rotation_between(z_axis, playable().forward());
    return {
        .animator =
            {.moves = {{.name = "aim", .clips = {{pose_clip()}}, .layer = "torso", .speed = 1e-3F}},
             .layers = {{.name = "torso",
                         .mask = {{"spine"}},
                         .base = "aim",
                         .model_space = model_space}}},
        .attachments = {
            {.name = "muzzle", .joint = "rightHand", .offset = {ahead * z_axis * 0.2F, ahead}},
            {.name = "grip",
             .joint = "rightHand",
             .offset = {back * (left.translation - right.translation), back * left.rotation}}}};
  }

  /// Returns the max degrees between the muzzle's line and a point that it keeps ahead of it.
  float worst_miss(Vec3 velocity, Vec3 toward, const std::function<void()>& after = {}) {
    start_at(WorldPoint{0}, floor);
    run(floor, {velocity, z_axis}, 1.5F);
    float worst = 0;
    for (int tick = 0; tick < 90; ++tick) {
      const WorldPoint target = place() + WorldPoint{toward};
      if (!hero->description().actor().constraints().empty()) hero->actor().set_target(0, target);
      hero->step({velocity, z_axis}, floor, walk_tick);
      const WorldMatrix muzzle = hero->actor().attachment(0);
      worst =
          std::max(worst, angle_of(rotation_between(muzzle.vector(z_axis),
                                                    glm::normalize(Vec3{target - muzzle.origin}))));
      if (after) after();
    }
    return worst / radians(1);
  }
  static float angle_of(Quat turn) { return angle_between(turn, no_rotation); }
};

INSTANTIATE_TEST_SUITE_P(Each, Aiming, testing::ValuesIn(hero_files()), name_of_hero);

TEST_P(Aiming, ALayerInModelSpaceKeepsAWeaponSteadyInARun) {
  const auto miss = [&](bool model_space) {
    ActorOptions options = gunner(model_space);
    options.avatar_springs = false;
    hero.emplace(playable().with(options).value());
    return worst_miss(z_axis * playable().run_speed(), z_axis * 1e4F);
  };
  EXPECT_GT(miss(false), 5);
  EXPECT_LT(miss(true), playable().matching() != nullptr ? 8 : 1);
}

TEST_P(Aiming, TheMuzzlePointsWithinADegreeAndTheOtherHandStaysOnTheProp) {
  ActorOptions options = gunner(true);
  options.constraints = {
      {"aim", AimConstraint{"muzzle"}},
      {"grip", HoldConstraint{{"leftUpperArm", "leftLowerArm", "leftHand"}}, 1, "grip"}};
  hero.emplace(playable().with(options).value());
  for (const float degrees : {0.0F, 90.0F, -120.0F, 180.0F}) {
    for (const Vec3 toward : {Vec3{0, 1.4F, 20}, Vec3{3, 4, 4}, Vec3{-1.5F, 0, 2.5F}}) {
      const float miss = worst_miss(bearing(degrees) * 2.5F * size, toward * size, [&] {
        ASSERT_LT(glm::distance(at("leftHand"), hero->actor().attachment(1).origin), 0.005);
      });
      EXPECT_LT(miss, 0.1) << degrees << " degrees, toward " << toward.x;
    }
  }
}

TEST_F(Walking, AimingSharesItsTurnAlongTheSpineAndACurveFadesIt) {
  const ActorOptions options{
      .animator = {.moves = {{.name = "idle", .curves = {{"steady", {{1, 0}, {2, 1}}}}}}},
      .constraints = {{.name = "aim", .kind = AimConstraint{"muzzle"}, .curve = "steady"}},
      .attachments = {{.name = "muzzle", .joint = "upperChest"}}};
  Locomotion plain = walker;
  walker = Locomotion(playable().with(options).value());
  walker.actor().set_target(0, WorldPoint{bearing(60)} * 1e3);
  const auto turn_after = [&](float seconds, const char* name) {
    for (Locomotion* each : {&plain, &walker}) walk(*each, level, {}, seconds);
    const size_t joint = hero().joint_id(name).value();
    return angle_between(plain.actor().joint(joint).rotation(),
                         walker.actor().joint(joint).rotation()) /
           radians(1);
  };
  EXPECT_NEAR(turn_after(0.9F, "upperChest"), 0, 0.1);
  EXPECT_NEAR(turn_after(0.6F, "upperChest"), 30, 3);
  EXPECT_NEAR(turn_after(1, "upperChest"), 60, 4);
  EXPECT_NEAR(turn_after(0, "chest"), 40, 3);
  EXPECT_NEAR(turn_after(0, "spine"), 20, 2);
}

TEST_P(Aiming, APropGoesFromTheGroundToAHandToAHolsterWithNoSnap) {
  hero.emplace(playable()
                   .with({.attachments = {{.name = "hand", .joint = "rightHand"},
                                          {.name = "holster", .joint = "rightUpperLeg"}}})
                   .value());
  start_at(WorldPoint{0}, floor);
  Prop prop;
  Jerk jerk;
  double max_turn = 0;
  for (const int parent : {-1, 0, 1, 0, -1}) {
    const WorldTransform ground{place() + WorldPoint{0.3, 0, 0.4}};
    prop.reparent(0.4F);
    WorldMatrix goal;
    run(floor, {walking()}, 0.7F, [&] {
      const Quat before = prop.placement.rotation;
      goal = parent < 0 ? to_matrix(ground) : hero->actor().attachment(static_cast<size_t>(parent));
      prop.follow(goal, walk_tick);
      jerk.add(prop.placement.translation);
      max_turn = std::max<double>(max_turn, angle_between(before, prop.placement.rotation));
    });
    EXPECT_LT(glm::distance(prop.placement.translation, goal.origin), 1e-6);
    EXPECT_LT(angle_between(prop.placement.rotation, goal.rotation()), 1e-3);
  }
  EXPECT_LT(jerk.max, 0.025);
  EXPECT_LT(max_turn, radians(20));
}

}  // namespace
}  // namespace sinew::test

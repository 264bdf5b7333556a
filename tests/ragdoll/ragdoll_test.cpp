// An actor's ragdoll: its fit, its hits, its sleep and its state.

#include "locomotion/heroes.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

class Ragdolls : public Walking {
 protected:
  Ragdolls() {
    static const LocomotionDescription description =
        make_playable(hero(), {.actor = {.ragdoll = RagdollOptions{}}}).value();
    walker = Locomotion(description);
  }
  static ActorDescription plain(const Character& character = hero(), const char* base = "walk") {
    return ActorDescription::make(character,
                                  {.animator = {.base = base}, .ragdoll = RagdollOptions{}})
        .value();
  }
  void run(const CollisionWorld& world, float seconds, const LocomotionInput& input = {}) {
    for (long tick = std::lround(seconds / walk_tick); tick > 0; --tick)
      walker.step(input, world, walk_tick);
  }
  Actor& actor() { return walker.actor(); }
};

TEST_F(Ragdolls, APersonHasAPersonsMassAndKneesAndElbowsThatBendOneWay) {
  const std::vector<RagdollBody> bodies = fit_ragdoll(hero()).value();
  ASSERT_EQ(bodies.size(), 16U);
  float mass = 0;
  for (const RagdollBody& body : bodies) mass += body.mass;
  EXPECT_NEAR(mass, 65, 10);
  for (const auto& [name, way] : {std::pair("leftLowerLeg", -1.0F),
                                  {"rightLowerLeg", -1.0F},
                                  {"leftLowerArm", 1.0F},
                                  {"rightLowerArm", 1.0F}}) {
    const size_t joint = hero().joint_id(name).value();
    const RagdollBody& body = *std::find_if(
        bodies.begin(), bodies.end(), [&](const RagdollBody& own) { return own.joint == joint; });
    const auto forward_at = [&, sign = way](float bend) {
      return sign * (hero()
                         .skeleton.rest_in_model(bodies[static_cast<size_t>(body.parent)].joint)
                         .rotation *
                     ragdoll_rotation(body, y_axis * bend) * body.frame * x_axis)
                        .z;
    };
    EXPECT_NEAR(forward_at(body.min_angles.y), 0, 0.1) << name;
    EXPECT_GT(forward_at(body.straight + pi / 2), 0.98) << name;
    EXPECT_LT(body.max_angles.z - body.min_angles.z, radians(10)) << name;
  }
}

TEST_F(Ragdolls, AnyOfItCanBeOverriddenAndWhatCannotBeIsSaid) {
  const std::vector<RagdollBody> bodies =
      fit_ragdoll(hero(),
                  {.mass = 100,
                   .bodies = {{"spine", true},
                              {"leftToes"},
                              {.joint = "leftLowerLeg", .radius = 0.1F, .bend = Vec2{0, 1}}}})
          .value();
  ASSERT_EQ(bodies.size(), 16U);
  EXPECT_EQ(bodies[1].parent, 0);
  EXPECT_EQ(bodies.back().joint, hero().joint_id("leftToes").value());
  const RagdollBody& shin = bodies[10];
  EXPECT_EQ(shin.radius, 0.1F);
  EXPECT_EQ((std::array{shin.straight, shin.min_angles.y, shin.max_angles.y}),
            (std::array{-0.5F, -0.5F, 0.5F}));
  EXPECT_LT(angle_between(ragdoll_rotation(shin, y_axis * shin.straight), no_rotation), 0.1);
  EXPECT_CONTAINS(fit_ragdoll(hero(), {.bodies = {{"hips", true}}}).error().what(),
                  "first body cannot be left out");
  EXPECT_CONTAINS(
      fit_ragdoll(hero(), {.bodies = {{.joint = "neck", .bend = Vec2{1, 0}}}}).error().what(),
      "a limit of body \"neck\"");
  EXPECT_THROW(Actor(ActorDescription::make(hero()).value()).collapse(), std::invalid_argument);
}

TEST_F(Ragdolls, AHitPartGivesWayAndComesBackWhileTheFeetWalkOn) {
  const LocomotionInput ahead{z_axis * 1.4F};
  run(level.solids, 1, ahead);
  Locomotion unhurt = walker;
  actor().hit(at("upperChest"), {0, 0, -4});
  const auto apart = [&](const char* name) {
    return at(name) - unhurt.actor().joint(hero().joint_id(name).value()).origin;
  };
  double most = 0;
  for (int tick = 0; tick < 70; ++tick) {
    const double before = apart("head").z;
    walker.step(ahead, level.solids, walk_tick);
    unhurt.step(ahead, level.solids, walk_tick);
    most = std::min(most, apart("head").z);
    ASSERT_LT(std::abs(apart("head").z - before), tick < 50 ? 0.07 : 0.006);
    ASSERT_LT(glm::length(apart("leftToes")), 0.003);
  }
  EXPECT_LT(most, -0.08);
  EXPECT_EQ(actor().ragdoll_phase(), RagdollPhase::off);
  EXPECT_EQ(apart("head"), WorldPoint{0});
}

TEST_F(Ragdolls, ACollapseKeepsTheMomentumOfARunAndStrengthKeepsThePose) {
  for (const float strength : {0.0F, 1.0F}) {
    Actor runner(plain(hero(), "run"), {.translation = {0, 50, 0}});
    for (int tick = 0; tick < 30; ++tick) runner.step(walk_tick);
    Actor unhurt = runner;
    runner.ragdoll_settings() = {.gravity = 0, .strength = strength};
    runner.collapse({2, 0, 0});
    for (int tick = 0; tick < 120; ++tick) {
      runner.step(walk_tick, level.solids);
      unhurt.step(walk_tick);
    }
    const size_t knee = hero().joint_id("leftLowerLeg").value();
    EXPECT_NEAR(runner.joint(0).origin.x, 4, 0.3);
    EXPECT_NEAR(runner.joint(0).origin.z, unhurt.joint(0).origin.z, 0.6);
    float swing = 0;
    for (const Quat first = runner.local_pose().joint(knee).rotation;
         runner.joint(0).origin.x < 5.5;) {
      runner.step(walk_tick, level.solids);
      swing = std::max(swing, angle_between(runner.local_pose().joint(knee).rotation, first));
    }
    EXPECT_EQ(swing > 0.4, strength > 0) << swing;
  }
}

TEST_F(Ragdolls, ItStopsAtAThinWallAndHangsOverAFence) {
  const Course wall = with_box({9, 9, 0.02F}, {0, 0, 3});
  run(wall.solids, 0.5F);
  actor().collapse({0, 2, 20});
  for (int tick = 0; tick < 200; ++tick) {
    run(wall.solids, walk_tick);
    for (const char* name : {"head", "leftHand", "rightToes"}) ASSERT_LT(at(name).z, 3) << tick;
  }
  const Course fence = with_box({9, 1.7F, 0.06F}, {0, 0, 0.45});
  walker.teleport({});
  run(fence.solids, 0.5F);
  actor().collapse({0, 1.5F, 2.5F});
  for (int tick = 0; tick < 200; ++tick) {
    run(fence.solids, walk_tick);
    for (const char* name : {"hips", "chest", "leftLowerLeg"})
      ASSERT_FALSE(fence.solids.contains(at(name))) << tick;
  }
}

TEST_F(Ragdolls, ItSleepsOnAMovingDeckGetsUpThereAndWakesWhenItsGroundGoes) {
  ColliderList list;
  list.add_box({20, 1, 20}, {.origin = {0, -0.5, 0}});
  std::array deck{MovingBody{Colliders(list), {{0, 5, 0}}}};
  const MovingColliders world(level.solids, deck);
  float turned = 0;
  const auto ride = [&](float seconds) {
    for (long tick = std::lround(seconds / walk_tick); tick > 0; --tick) {
      deck[0].placement.translation += WorldPoint{1, 0.5, 0} * double{walk_tick};
      deck[0].placement.rotation = axis_angle(y_axis, turned += 0.3F * walk_tick);
      run(world, walk_tick);
    }
    return to_matrix(deck[0].placement).to_local(at("hips"));
  };
  walker.teleport({{0, 5, 0}});
  ride(1);
  actor().collapse({0, 0, 2});
  const WorldPoint lying = ride(4);
  EXPECT_EQ(actor().ragdoll_phase(), RagdollPhase::resting);
  EXPECT_FALSE(actor().posed());
  EXPECT_LT(glm::distance(ride(3), lying), 0.003);
  EXPECT_LT(lying.y, 0.3);
  Locomotion abandoned = walker;
  actor().get_up();
  EXPECT_LT(glm::distance(ride(5), lying + WorldPoint{0, 0.85, 0}), 0.6);
  EXPECT_EQ(actor().ragdoll_phase(), RagdollPhase::off);

  walker = abandoned;
  run(level.solids, 6);
  EXPECT_LT(at("hips").y, 0.4);
}

TEST_F(Ragdolls, AMovingWallWakesItAndPushesItAlong) {
  ColliderList list;
  list.add_box({20, 4, 1}, {.origin = {0, 0, -0.5}});
  std::array wall{MovingBody{Colliders(list), {{0, 0, -3}}}};
  const MovingColliders world(level.solids, wall);
  actor().collapse({2, 0, 0});
  run(world, 4);
  ASSERT_EQ(actor().ragdoll_phase(), RagdollPhase::resting);
  for (int tick = 0; tick < 360; ++tick) {
    wall[0].placement.translation.z += walk_tick;
    run(world, walk_tick);
  }
  for (const char* name : {"hips", "head", "leftHand", "rightFoot"})
    EXPECT_NEAR(at(name).z, 3.9, 0.91) << name;
}

TEST_F(Ragdolls, ItHasTheSameBitsAloneInGroupsAndAfterRollbacksAndAllocatesNothing) {
  const Course stairs = stairs_course(-1, 0.18F, 0.28F, 9);
  std::vector<Locomotion> group(21, walker);
  const std::vector<LocomotionInput> inputs(group.size(), {z_axis});
  const auto order = [](Locomotion& one, size_t index, int tick) {
    const int own = (tick + 7 * static_cast<int>(index)) % 420;
    if (own == 20) one.actor().hit(one.capsule().position + WorldPoint{0, 1.4, 0}, x_axis * 3.0F);
    if (own == 40) one.actor().collapse(bearing(40 * static_cast<float>(index)) * 2.0F);
    if (own == 130 + 3 * static_cast<int>(index)) one.actor().get_up();
    if (own == 60 && index % 4 == 0) one.stop_time(0.1F);
  };
  for (auto& member : group) member.teleport({{0, 3, 0}});
  std::vector<Locomotion> alone = group;
  Snapshot snapshot;
  size_t allocations = 0;
  for (int tick = 0; tick < 600; ++tick) {
    const size_t before = allocation_count();
    for (size_t w = 0; w < group.size(); ++w) order(group[w], w, tick);
    step(group, inputs, stairs.solids, walk_tick);
    allocations += tick > 0 ? allocation_count() - before : 0;
    for (size_t w = 0; w < group.size(); w += 4) {
      if (tick % 50 == 0) {
        alone[w].save(snapshot);
        (alone[w] = walker).restore(snapshot).value();
      }
      order(alone[w], w, tick);
      alone[w].step(inputs[w], stairs.solids, walk_tick);
      ASSERT_EQ(alone[w].checksum(), group[w].checksum()) << tick << " " << w;
    }
  }
  EXPECT_EQ(allocations, 0U);
}

TEST_F(Ragdolls, APausedOrDistantOneKeepsItsPoseAndAHostsCapsuleIsLedThroughIt) {
  Actor one(plain(add_get_up_clips(hero()).value(), "idle"));
  one.set_level(one.description().level_count() - 1);
  CapsuleState capsule{.grounded = true};
  const size_t head = hero().joint_id("head").value();
  for (int tick = 0; tick < 500; ++tick) {
    for (Actor* own : {&one, &actor()}) {
      if (tick == 20) own->hit(own->joint(head).origin, x_axis * 3.0F);
      if (tick == 60) own->collapse(z_axis * 3.0F);
      if (tick == 200) own->get_up();
    }
    one.step(walk_tick);
    if (one.ragdoll_phase() != RagdollPhase::off) {
      Actor paused = one;
      paused.step(0);
      ASSERT_LT(glm::distance(paused.joint(head).origin, one.joint(head).origin), 0.01) << tick;
    }
    const WorldPoint before = at("hips");
    walker.follow(capsule, {}, level.solids, walk_tick);
    if (walker.leads()) capsule.position = walker.capsule().position;
    ASSERT_LT(glm::distance(at("hips"), before), tick > 0 ? 0.09 : 1) << tick;
  }
  EXPECT_GT(capsule.position.z, 1);
  EXPECT_GT(at("head").y, 1.5);
}

TEST_F(Ragdolls, ItFallsAlikeAtAnyStepScaleAndPlace) {
  for (const auto& [seconds, scale, far] : {std::tuple(1.0F / 240, 1.0F, 0.0),
                                            {0.1F, 1.0F, 0.0},
                                            {walk_tick, 3.0F, 0.0},
                                            {walk_tick, 0.3F, 1e7}}) {
    Actor one(plain(), {{far, 0, far}, no_rotation, Vec3{scale}});
    one.step(seconds);
    one.collapse(Vec3{1, 0, 2} * scale);
    for (int tick = 0; static_cast<float>(tick) * seconds < 6; ++tick) one.step(seconds);
    EXPECT_EQ(one.ragdoll_phase(), RagdollPhase::resting) << seconds << " " << scale;
    EXPECT_NEAR(one.joint(hero().joint_id("head").value()).origin.y / scale, 0.17, 0.13)
        << seconds << " " << scale;
  }
}

TEST_F(Ragdolls, CreaturesBareSkeletonsAndOddRigsFallLieStillAndRise) {
  const std::filesystem::path corpus = SINEW_SOURCE "/../shared/corpus";
  if (!std::filesystem::exists(corpus)) GTEST_SKIP() << "there is no corpus";
  for (const char* file :
       {"creatures/Wolf.glb", "creatures/Spider.glb", "rigs/horse-animations.glb", "rigs/walk1.bvh",
        "rigs/Woman.glb", "rigs/boxman.glb", "rigs/robot_platformer.glb",
        "rigs/character_creator.glb", "rigs/Godette_vrm_v4.vrm"}) {
    SCOPED_TRACE(file);
    const Character character = add_get_up_clips(load_character(corpus / file).value()).value();
    const float scale = 2.5F / character.size;
    Actor one(plain(character, ""), {.scale = Vec3{scale}});
    one.step(walk_tick);
    const auto top = [&] {
      double highest = -HUGE_VAL;
      for (const RagdollBody& body : one.description().ragdoll())
        highest = std::max(highest, one.joint(body.joint).origin.y);
      return highest;
    };
    const double standing = top();
    one.collapse({4, 1, 0});
    for (int tick = 0; tick < 360; ++tick) one.step(walk_tick, level.solids);
    EXPECT_EQ(one.ragdoll_phase(), RagdollPhase::resting);
    EXPECT_LT(top(), 1.1);
    for (const RagdollBody& body : one.description().ragdoll())
      EXPECT_GT(one.joint(body.joint).origin.y, -0.03)
          << character.skeleton.joints()[body.joint].name;
    one.get_up();
    for (int tick = 0; tick < 400; ++tick) one.step(walk_tick, level.solids);
    EXPECT_EQ(one.ragdoll_phase(), RagdollPhase::off);
    EXPECT_NEAR(top(), standing, 0.02);
  }
}

}  // namespace
}  // namespace sinew::test

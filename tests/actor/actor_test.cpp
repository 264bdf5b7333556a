#include "sinew/actor/actor.hpp"

#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/allocations.hpp"
#include "support/folder.hpp"
#include "support/threads.hpp"

namespace sinew::test {
namespace {

class Actors : public testing::Test {
 protected:
  static const Character& hero() {
    static const Character character = compile(make_mannequin()).value();
    return character;
  }
  static size_t joint(std::string_view name) { return hero().joint_id(name).value(); }
  static ActorDescription describe(const ActorOptions& options) {
    return ActorDescription::make(hero(), options).value();
  }
  static std::string refusal(const ActorOptions& options) {
    return ActorDescription::make(hero(), options).error().what();
  }

  /// It has one of everything that keeps state.
  static ActorOptions whole() {
    return {.animator = {.base = "walk",
                         .moves = {{.name = "wave", .clips = {{"jab"}}, .layer = "arms"},
                                   {.name = "kick",
                                    .events = {{"boot", 0.5F}},
                                    .transition = Transition::inertial}},
                         .layers = {{.name = "arms", .mask = {{"leftShoulder"}}}}},
            .constraints = {{"look", LookAtConstraint{}},
                            {"feet", FeetConstraint{}},
                            {"limp", SpringBonesConstraint{{"rightUpperArm", "rightLowerArm",
                                                            "rightHand"}}}},
            .attachments = {{.name = "torch", .joint = "leftHand"}},
            .volumes = {{.name = "boot",
                         .joint = "rightToes",
                         .radius = 0.1F,
                         .during = "kick",
                         .window = {0.4F, 0.6F}}}};
  }
  /// Gives an actor orders that depend on the step and on who it is.
  static void direct(Actor& actor, size_t step, size_t who = 0) {
    constexpr std::array moves{"kick", "wave", "jab"};
    if ((step + 7 * who) % 50 == 0)
      actor.animator().queue(id(actor.animator(), moves[(step / 50 + who) % 3]));
    if ((step + who) % 71 == 0)
      actor.animator().play(id(actor.animator(), step % 2 == 0 ? "run" : "walk"));
    actor.set_target(0, actor.placement().origin + WorldPoint{1, 2, 2});
  }
  static WorldGround bumps(const WorldPoint& at) { return {0.05 * repeatable::sin(3 * at.z)}; }
};

TEST_F(Actors, AStepIsAnAnimatorItsRootMotionAndItsConstraints) {
  const std::array<size_t, 2> neck{joint("neck"), joint("head")};
  const Transform start{{1, 0, 2}, axis_angle(y_axis, 0.7F)};
  Actor actor(describe({{.base = "walk"}, {{"look", LookAtConstraint{}}}}),
              {start.translation, start.rotation});
  actor.set_target(0, {3, 1, 5});
  Animator animator(hero(), {.base = "walk"});
  Transform placement = start;
  for (int step = 0; step < 100; ++step) {
    actor.step(tick);
    animator.advance(tick);
    placement = animator.root_motion().move(placement);
  }
  LocalPose local = animator.pose();
  ModelPose model = to_model(hero().skeleton, local);
  Poser poser(hero().skeleton, local, model);
  solve(poser, LookAt{neck, inverse(to_affine(placement)).point({3, 1, 5})});
  for (size_t j = 0; j < model.joints.size(); ++j)
    EXPECT_NO_THROW(
        demand_near(actor.joint(j).relative_to(), to_affine(placement) * model.joints[j], 1e-4));
}

TEST_F(Actors, ThePhasesApartAndABatchOnThreadsGiveTheBitsOfOneStep) {
  std::vector<Actor> alone(37, Actor(describe(whole())));
  std::vector<Actor> phased = alone;
  std::vector<Actor> batched = alone;
  const size_t entries = hero().model->skin.size();
  std::vector<Affine> palettes(alone.size() * entries);
  std::vector<Affine> palette(entries);
  for (size_t s = 0; s < 120; ++s) {
    for (size_t a = 0; a < alone.size(); ++a) {
      for (std::vector<Actor>* actors : {&alone, &phased, &batched}) direct((*actors)[a], s, a);
      alone[a].step(tick, bumps);
      phased[a].animate(tick);
      phased[a].move();
      phased[a].constrain(bumps);
      phased[a].finish();
    }
    step(batched, tick, {bumps, on_threads(3), palettes});
    for (size_t a = 0; a < alone.size(); ++a) {
      ASSERT_EQ(phased[a].checksum(), alone[a].checksum()) << s << ' ' << a;
      ASSERT_EQ(batched[a].checksum(), alone[a].checksum()) << s << ' ' << a;
      alone[a].write_palette(palette);
      for (size_t e = 0; e < entries; ++e)
        ASSERT_EQ(palettes[a * entries + e].rows, palette[e].rows);
    }
  }
  EXPECT_NE(alone[0].checksum(), alone[1].checksum());
}

TEST_F(Actors, ARestoredOneGoesOnAsTheSavedOneDidAndNothingAllocates) {
  Actor actor(describe(whole()));
  Actor other = actor;
  Snapshot snapshot;
  actor.save(snapshot);
  const GroundQuery ground = bumps;
  const size_t before = allocation_count();
  for (size_t s = 0; s < 300; ++s) {
    if (s % 13 == 0) {
      other.step(0.3F);
      actor.save(snapshot);
      ASSERT_TRUE(other.restore(snapshot));
    }
    for (Actor* each : {&actor, &other}) {
      direct(*each, s);
      each->step(tick, ground);
    }
    for (size_t j = 0; j < hero().skeleton.size(); ++j)
      ASSERT_EQ(other.joint(j).origin, actor.joint(j).origin) << s;
  }
  EXPECT_EQ(allocation_count(), before);
  EXPECT_CONTAINS(Actor(describe({})).restore(snapshot).error().what(), "another");
}

TEST_F(Actors, AHundredKilometresOutItMovesAsAtTheOrigin) {
  const WorldPoint far{100'000, 0, -100'000};
  Actor near(describe(whole()));
  Actor distant(near.description(), {far});
  for (size_t s = 0; s < 600; ++s) {
    for (Actor* each : {&near, &distant}) {
      direct(*each, s);
      each->step(tick);
    }
    for (size_t j = 0; j < hero().skeleton.size(); ++j)
      ASSERT_LT(glm::distance(distant.joint(j).origin - far, near.joint(j).origin), 1e-4) << s;
  }
  EXPECT_GT(near.placement().origin.z, 8);
}

TEST_F(Actors, AVolumeCountsOnlyInItsWindowAndSweepsFromWhereItWas) {
  Actor actor(describe(whole()));
  actor.animator().queue(id(actor.animator(), "kick"));
  int active = 0;
  for (int step = 0; step < 90; ++step) {
    const Vec3 was{actor.joint(joint("rightToes")).origin};
    actor.step(tick);
    const std::optional<Sweep> sweep = actor.volume(0);
    if (!sweep) continue;
    ++active;
    EXPECT_LT(glm::distance(sweep->from.a, was), 1e-5);
    EXPECT_LT(glm::distance(sweep->to.a, Vec3{actor.joint(joint("rightToes")).origin}), 1e-5);
    EXPECT_LT(glm::distance(actor.velocity(joint("rightToes")).linear * tick, sweep->to.a - was),
              1e-5);
  }
  EXPECT_NEAR(active, 13, 1);
}

TEST_F(Actors, AHandReachesForAPropInTheOtherAfterThatHasMoved) {
  Actor actor(describe(
      {.constraints = {{.name = "left",
                        .kind = TwoBoneConstraint{{"leftUpperArm", "leftLowerArm", "leftHand"}},
                        .target = "sword"},
                       {"right",
                        TwoBoneConstraint{{"rightUpperArm", "rightLowerArm", "rightHand"}}}},
       .attachments = {{.name = "sword", .joint = "rightHand"}}}));
  actor.set_target(1, {0, 1.2, 0.3});
  actor.step(tick);
  EXPECT_LT(glm::distance(actor.joint(joint("leftHand")).origin, WorldPoint{0, 1.2, 0.3}), 1e-4);
}

TEST_F(Actors, ItTakesOverFromARagdollWithItsPoseAndItsVelocity) {
  Actor actor(describe({.animator = {.base = "idle"}, .apply_root_motion = false}));
  Actor undisturbed = actor;
  const size_t hips = joint("hips");
  const auto height = [&] { return actor.joint(hips).origin.y; };
  for (int step = 1; step <= 20; ++step) {
    actor.animate(tick);
    LocalPose fallen = hero().skeleton.rest_pose();
    Transform own = fallen.joint(hips);
    own.translation.y -= static_cast<float>(step) * tick;
    fallen.set_joint(hips, own);
    actor.set_pose(fallen);
    actor.finish();
    undisturbed.step(tick);
  }
  EXPECT_NEAR(actor.velocity(hips).linear.y, -1, 1e-3);
  const double low = height();
  actor.take_over(0.5F);
  actor.step(0.001F);
  EXPECT_NEAR((height() - low) / 0.001, -1, 0.05);
  actor.step(0.5F);
  undisturbed.step(0.501F);
  EXPECT_NEAR(height(), undisturbed.joint(hips).origin.y, 1e-5);
}

TEST_F(Actors, AFaultyDescriptionSaysWhichPartAndWhy) {
  EXPECT_CONTAINS(refusal({.attachments = {{.name = "hat", .joint = "Haed"}}}),
                  "attachment \"hat\": no joint \"Haed\"");
  EXPECT_CONTAINS(
      refusal({.constraints = {{"arm", TwoBoneConstraint{{"leftHand", "leftLowerArm", "head"}}}}}),
      "constraint \"arm\": \"leftLowerArm\" is not under");
  EXPECT_CONTAINS(refusal({.volumes = {{.joint = "head", .during = "kik"}}}), "kick");
  EXPECT_CONTAINS(
      refusal({.constraints = {{.name = "chase", .kind = LookAtConstraint{}, .target = "nose"}},
               .attachments = {{.name = "nose", .joint = "head"}}}),
      "a cycle");
  Actor actor(describe(whole()));
  EXPECT_THROW(actor.set_weight(3, 1), std::invalid_argument);
  EXPECT_THROW(actor.settings<FeetConstraint>(0), std::invalid_argument);
}

TEST_F(Actors, ItsMemoryComesFromTheHostsAllocatorAndGoesBack) {
  const ActorDescription description = describe(whole());
  size_t held = 0;
  set_allocator(counting_allocator(held));
  std::optional<Actor> actor(description);
  set_allocator({});
  EXPECT_GT(held, hero().skeleton.size() * sizeof(Transform));
  actor.reset();
  EXPECT_EQ(held, 0U);
}

}  // namespace
}  // namespace sinew::test

// Many actors at once, and what each of them costs.

#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "motion/repertoire_data.hpp"
#include "runtime/inside.hpp"
#include "sinew/actor/actor.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/allocations.hpp"
#include "support/threads.hpp"

namespace sinew::test {
namespace {

class ActorBatches : public testing::Test {
 protected:
  static const Character& hero() {
    static const Character character = compile(make_mannequin()).value();
    return character;
  }

  /// Most of the time its pose is a plain blend, and now and then it is each thing that is more.
  static ActorOptions options() {
    return {
        {.base = "go",
         .values = {{"speed"}},
         .moves = {{.name = "go", .clips = {{"walk", {0, 0}}, {"run", {1, 0}}}, .by = {"speed"}},
                   {.name = "wave", .clips = {{"jab"}}, .layer = "arms"},
                   {.name = "flinch", .clips = {{"jab"}}, .layer = "hit"},
                   {.name = "kick", .transition = Transition::inertial}},
         .layers = {{.name = "arms", .mask = {{"leftShoulder"}}},
                    {.name = "hit", .additive = true}}}};
  }

  static void direct(Actor& actor, size_t step, size_t who) {
    constexpr std::array actions{"wave", "flinch", "kick", "jab"};
    Animator& animator = actor.animator();
    animator.set_value(0, static_cast<float>((step / 20 + who) % 5) / 4);
    if (who % 5 == 0 && (step + who) % 40 == 0) animator.queue(id(animator, actions[who / 5 % 4]));
    if ((step + who) % 45 == 0) animator.play(id(animator, (step + who) % 2 == 0 ? "run" : "go"));
  }
};

TEST_F(ActorBatches, GiveEachActorItsOwnBitsWhateverItPlaysAndOnAnyThreads) {
  ActorOptions reaching = options();
  reaching.constraints = {
      {"feet", FeetConstraint{}},
      {"limp", SpringBonesConstraint{{"rightUpperArm", "rightLowerArm", "rightHand"}}}};
  ActorOptions armed = options();
  armed.volumes = {{.name = "fist", .joint = "leftHand", .radius = 0.1F}};
  const Character compact = compile(make_mannequin(), {}, {.layout = ClipLayout::compact}).value();
  std::vector<Actor> alone(75, Actor(ActorDescription::make(hero(), options()).value()));
  alone.insert(alone.end(), 21, Actor(ActorDescription::make(compact, options()).value()));
  alone.insert(alone.begin() + 30, 3, Actor(ActorDescription::make(hero(), reaching).value()));
  alone.insert(alone.begin() + 50, 9, Actor(ActorDescription::make(hero(), armed).value()));
  std::vector<Actor> batched = alone;

  const size_t entries = hero().model->skin.size();
  std::vector<Affine> palettes(alone.size() * entries);
  std::vector<Affine> expected(palettes.size());
  for (size_t s = 0; s < 100; ++s) {
    for (size_t a = 0; a < alone.size(); ++a) {
      direct(alone[a], s, a);
      direct(batched[a], s, a);
      alone[a].step(tick);
      alone[a].write_palette(std::span(expected).subspan(a * entries, entries));
    }
    step(
        batched, tick,
        {.parallel_for = s % 3 == 0 ? ParallelFor{} : on_threads(s % 4 + 1), .palettes = palettes});
    ASSERT_TRUE(palettes == expected) << s;
    // Whether anybody reads a pose must change nothing, so only some are read.
    for (size_t a = s % 7; a < alone.size(); a += 7) {
      ASSERT_EQ(batched[a].checksum(), alone[a].checksum()) << s << ' ' << a;
      ASSERT_TRUE(batched[a].previous_pose() == alone[a].previous_pose()) << s << ' ' << a;
      ASSERT_TRUE(batched[a].pose().joints == alone[a].pose().joints) << s << ' ' << a;
    }
  }
}

TEST_F(ActorBatches, AnActorsPosesAreThoseOfAnAnimatorWhoeverReadsThemFirst) {
  Actor actor(ActorDescription::make(hero(), options()).value());
  Animator animator = actor.animator();
  for (size_t s = 0; s < 200; ++s) {
    const LocalPose before = animator.pose();
    for (Animator* each : {&animator, &actor.animator()}) {
      if (s % 60 == 10) each->queue(id(*each, s < 100 ? "jab" : "kick"));
    }
    animator.advance(tick);
    actor.step(tick);
    if (s % 3 != 0) continue;
    const ModelPose expected = to_model(hero().skeleton, animator.pose());
    on_threads(3)(
        3, [&](size_t /*thread*/) { EXPECT_TRUE(actor.pose().joints == expected.joints) << s; });
    ASSERT_TRUE(actor.previous_pose() == before) << s;
    ASSERT_TRUE(actor.animator().pose() == animator.pose()) << s;
  }
}

TEST_F(ActorBatches, AllocateNothing) {
  std::vector<Actor> actors(20, Actor(ActorDescription::make(hero(), options()).value()));
  std::vector<Affine> palettes(actors.size() * hero().model->skin.size());
  const size_t before = allocation_count();
  for (size_t s = 0; s < 100; ++s) {
    for (size_t a = 0; a < actors.size(); ++a) direct(actors[a], s, a);
    step(actors, tick, {.palettes = palettes});
  }
  EXPECT_EQ(allocation_count(), before);
}

TEST_F(ActorBatches, AnActorOfSeventyJointsTakesAtMostEightKilobytesBesideItsPoses) {
  std::vector<std::string> names(70);
  for (size_t j = 0; j < names.size(); ++j) names[j] = std::to_string(j);
  Character snake{.skeleton = chain(names), .model = std::make_shared<Model>(), .size = 70};
  add_clip(snake, "rest", 1, [](float /*time*/, LocalPose& /*pose*/) {});
  const ActorDescription description =
      ActorDescription::make(snake, {.constraints = {{"a", TwoBoneConstraint{{"1", "2", "3"}}},
                                                     {"b", TwoBoneConstraint{{"4", "5", "6"}}},
                                                     {"c", LookAtConstraint{{"8", "9"}}}}})
          .value();
  size_t held = 0;
  set_allocator(counting_allocator(held));
  const Actor actor(description);
  const size_t whole = sizeof actor + held;
  const std::array poses{actor.local_pose(), actor.previous_pose()};
  const size_t output = sizeof actor + held - whole;
  set_allocator({});
  EXPECT_LE(whole - output, 8000U);
}

TEST_F(ActorBatches, CompactClipsStayCompactWhenTheyArePreparedForPlaying) {
  const Character compact = compile(make_mannequin(), {}, {.layout = ClipLayout::compact}).value();
  Animator small(compact, {.base = "run"});
  Animator quick(hero(), {.base = "run"});
  const auto bytes = [](const Animator& animator) {
    size_t sum = 0;
    for (const Clip& clip : data_of(animator.repertoire()).clips) sum += clip.bytes();
    return sum;
  };
  EXPECT_LT(bytes(small), bytes(quick) / 2);
  for (int frame = 0; frame < 60; ++frame) {
    small.advance(1.0F / 30);
    quick.advance(1.0F / 30);
    const ModelPose a = to_model(hero().skeleton, small.pose());
    const ModelPose b = to_model(hero().skeleton, quick.pose());
    for (size_t j = 0; j < a.joints.size(); ++j)
      ASSERT_LT(glm::distance(a.joints[j].translation(), b.joints[j].translation()), 0.003)
          << frame;
  }
}

}  // namespace
}  // namespace sinew::test

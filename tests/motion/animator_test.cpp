#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/allocations.hpp"
#include "support/folder.hpp"

namespace sinew::test {
namespace {

/// Each clip holds the arm and the hand at an angle of its own, and the morph at that number, so a
/// pose tells the weights. "base" walks along Z at 1 m/s.
Character make_dummy() {
  Character character{
      .name = "dummy",
      .skeleton = Skeleton({{"Hips"}, {"Arm", 0, {y_axis}}, {"Hand", 1, {y_axis}}}, {{"smile"}}),
      .size = 2};
  for (const auto& [name, duration, angle] : {std::tuple("base", 2.0F, 0.0F),
                                              {"a", 1.5F, 0.1F},
                                              {"b", 1.5F, 0.2F},
                                              {"c", 1.5F, 0.3F},
                                              {"still", 0.0F, 0.4F}}) {
    add_clip(character, name, duration, [turn = angle](float time, LocalPose& pose) {
      pose.set_joint(0, {{0, 0, turn == 0 ? time : 0}});
      for (const size_t j : {1U, 2U}) pose.set_joint(j, {y_axis, axis_angle(x_axis, turn)});
      pose.morph_weights()[0] = turn;
    });
  }
  return character;
}

const Character dummy = make_dummy();

float angle(const Animator& animator, size_t joint = 1) {
  return twist_angle(animator.pose().joint(joint).rotation, x_axis);
}

/// The names of the moves, as each takes over.
std::string played(Animator& animator, float seconds) {
  std::string names;
  float last = 1e9F;
  for (long ticks = std::lround(seconds / tick); ticks > 0; --ticks) {
    const Animator::Status status = animator.status();
    if (status.action && status.time < last)
      names += animator.repertoire().move_name(status.playing.value_or(0));
    last = status.action ? status.time : 1e9F;
    animator.advance(tick);
  }
  return names;
}

TEST(Animator, AnActionStartsAtOnceAndBlendsOverFifteenFramesAndThenTheBaseComesBack) {
  Animator animator(dummy, {.base = "base"});
  run(animator, 0.5F);
  EXPECT_EQ(animator.queue(id(animator, "a")), Animator::Queued::started);
  animator.advance(tick);
  EXPECT_GT(angle(animator), 0);
  run(animator, 0.25F - tick);
  EXPECT_NEAR(angle(animator), 0.05, 1e-4);
  EXPECT_NEAR(animator.pose().morph_weights()[0], 0.05, 1e-4);
  run(animator, 0.25F);
  EXPECT_NEAR(angle(animator), 0.1, 1e-5);
  run(animator, 0.75F);
  EXPECT_NEAR(angle(animator), 0.05, 1e-4) << "half way through its last fifteen frames";
  run(animator, 0.25F);
  EXPECT_NEAR(angle(animator), 0, 1e-5);
  EXPECT_FALSE(animator.status().action);
}

TEST(Animator, TheBlendIsNoLongerThanWhatIsLeftOfTheCycleOrThanItsSetting) {
  for (const auto& [at, frames, own, seconds] : {std::tuple(3.7F, 15.0F, -1.0F, 0.3F),
                                                 {0.0F, 12.0F, -1.0F, 0.4F},
                                                 {0.0F, 15.0F, 24.0F, 0.8F}}) {
    Move move{.name = "a"};
    if (own > 0) move.blend_in = own;
    Animator animator(dummy, {.base = "base", .blend_frames = frames, .moves = {move}});
    run(animator, at);
    animator.queue(1);
    run(animator, seconds / 2);
    EXPECT_NEAR(angle(animator), 0.05, 1e-4) << seconds;
  }
}

TEST(Animator, AWaitingActionBlendsOverTheEndOfTheOneBefore) {
  Animator animator(dummy, {.base = "base", .moves = {{.name = "a", .speed = 1.5F}}});
  animator.queue(1);
  EXPECT_EQ(animator.queue(2), Animator::Queued::waiting);
  run(animator, 0.75F);
  EXPECT_NEAR(angle(animator), 0.15, 1e-4);
  EXPECT_EQ(animator.status().outgoing, 1U);
}

TEST(Animator, ActionsPlayInOrderAndAFullQueueRefusesMore) {
  Animator animator(dummy, {.base = "base", .queue_length = 3});
  for (const MoveId move : {3, 1, 1, 2}) EXPECT_NE(animator.queue(move), Animator::Queued::refused);
  EXPECT_EQ(animator.queue(3), Animator::Queued::refused);
  EXPECT_EQ(played(animator, 8), "caab");
}

TEST(Animator, PriorityCutsInCancelWindowsOpenAndStaleRequestsExpire) {
  const AnimatorOptions options{.base = "base",
                                .moves = {{.name = "a", .cancel = Window{0.6F, 0.7F}},
                                          {.name = "b", .expires = 0.5F},
                                          {.name = "c", .priority = 1}}};
  Animator animator(dummy, options);
  animator.queue(1);
  animator.queue(2);
  animator.queue(1);
  run(animator, 0.65F);
  EXPECT_EQ(animator.status().playing, 1U) << "b expired";
  EXPECT_NEAR(animator.status().time, 0.05, 1e-5);
  run(animator, 0.7F);
  EXPECT_EQ(animator.queue(1), Animator::Queued::waiting) << "the window has shut";
  EXPECT_EQ(animator.queue(3), Animator::Queued::started);
  EXPECT_EQ(played(animator, 5), "ca");
}

TEST(Animator, AHeldActionStaysUntilItIsCancelled) {
  Animator animator(dummy, {.base = "base", .moves = {{.name = "c", .hold = true}}});
  animator.queue(3);
  animator.queue(1);
  run(animator, 10);
  EXPECT_NEAR(angle(animator), 0.3, 1e-5);
  animator.cancel();
  run(animator, 0.5F);
  EXPECT_NEAR(angle(animator), 0, 1e-5);
}

TEST(Animator, AnInertialTransitionCarriesPoseAndVelocityAcross) {
  Character character{.skeleton = chain({"Hips", "Arm"})};
  for (const float rate : {2.0F, -1.0F}) {
    add_clip(character, rate > 0 ? "on" : "back", 4, [&](float time, LocalPose& pose) {
      pose.set_joint(1, {y_axis, axis_angle(x_axis, rate * time)});
    });
  }
  Animator animator(
      character, {.base = "on", .moves = {{.name = "back", .transition = Transition::inertial}}});
  run(animator, 0.5F);
  animator.queue(1);
  animator.advance(1e-3F);
  EXPECT_NEAR((angle(animator) - 1) / 1e-3, 2, 0.1);
  animator.advance(0.499F);
  EXPECT_NEAR(angle(animator), -0.5, 1e-3);
}

TEST(Animator, ACrossFadeDoesNotFlipWhenItsTwoSidesPassHalfATurnApart) {
  Character character{.skeleton = chain({"Hips", "Arm"})};
  add_clip(character, "rest", 2, [](float /*time*/, LocalPose& /*pose*/) {});
  add_clip(character, "spin", 2, [](float time, LocalPose& pose) {
    pose.set_joint(1, {y_axis, axis_angle(x_axis, 2.9F + time)});
  });
  Animator animator(character, {.base = "rest"});
  animator.queue(1);
  for (int i = 0; i < 40; ++i) {
    const Quat before = animator.pose().joint(1).rotation;
    animator.advance(tick);
    ASSERT_LT(angle_between(before, animator.pose().joint(1).rotation), 0.3) << i;
  }
}

TEST(Animator, ADirectBlendDoesNotFlipWithOrWithoutACrossFade) {
  Character character{.skeleton = chain({"Hips", "Arm"})};
  add_clip(character, "rest", 2, [](float /*time*/, LocalPose& /*pose*/) {});
  add_clip(character, "spin", 2, [](float time, LocalPose& pose) {
    pose.set_joint(1, {y_axis, axis_angle(x_axis, 2.9F + time)});
  });
  const auto max_turn = [&](bool cross_fade) {
    Animator animator(character, {.direct = {{"rest"}, {"spin", false, cross_fade}}});
    float max = 0;
    // The second fade starts past half a turn, and so goes the short way round.
    for (const float start : {0.0F, 1.0F}) {
      Quat before = no_rotation;
      for (int i = 0; i <= 40; ++i) {
        const float weight = static_cast<float>(i) / 40;
        animator.set_direct(0, {0, 0, 1 - weight});
        animator.set_direct(1, {start + weight / 2, 0, weight});
        animator.advance(tick);
        const Quat now = animator.pose().joint(1).rotation;
        max = std::max(max, angle_between(std::exchange(before, now), now));
        if (start > 0 && i == 20) {
          EXPECT_NEAR(angle(animator), (4.15 - 2 * pi) / 2, 0.01);
        }
      }
    }
    return max;
  };
  EXPECT_LT(max_turn(false), 0.2);
  EXPECT_LT(max_turn(true), 0.2);
}

/// Two arms that swing apart, through half a turn from each other.
Character make_swinger() {
  Character character{.skeleton = chain({"Hips", "Arm"}), .model = std::make_shared<Model>()};
  for (const float side : {1.0F, -1.0F}) {
    add_clip(character, side > 0 ? "up" : "down", 1, [=](float time, LocalPose& pose) {
      pose.set_joint(
          1, {y_axis, axis_angle(x_axis, 0.3F + side * (1.5F + 0.4F * std::sin(2 * pi * time)))});
    });
  }
  return character;
}

TEST(Animator, NoBlendSpaceOrLayerFlipsAJointWhoseClipsPassHalfATurnApart) {
  const Character character = make_swinger();
  const AnimatorOptions space{
      .base = "both",
      .values = {{"x", 0.5F}},
      .moves = {{.name = "both", .clips = {{"up", {0, 0}}, {"down", {1, 0}}}, .by = {"x"}}}};
  const AnimatorOptions layered{.base = "up",
                                .values = {{"x", 0.5F}},
                                .moves = {{.name = "over", .clips = {{"down"}}, .layer = "arm"}},
                                .layers = {{.name = "arm", .base = "over", .weight = "x"}}};
  for (const AnimatorOptions& options : {space, layered}) {
    Animator animator(character, options);
    for (int step = 0; step < 120; ++step) {
      animator.advance(tick);
      ASSERT_NEAR(angle(animator), 0.3, 0.01) << step;
    }
  }
  Crowd crowd(Repertoire::make(character, space).value(), 1);
  const CrowdRig rig(crowd.repertoire(), *character.model);
  LocalPose pose;
  for (int step = 0; step < 120; ++step) {
    crowd.advance(tick);
    crowd.local_pose(rig, 0, pose);
    ASSERT_NEAR(twist_angle(pose.joint(1).rotation, x_axis), 0.3, 0.01) << step;
  }
}

/// For each joint, the largest change of velocity between ticks, with the root motion applied.
void measure_jolts(Animator animator, const Skeleton& skeleton, int ticks,
                   const std::function<void(int, Animator&)>& press, std::vector<float>& jolts) {
  Transform node;
  std::array<std::vector<Vec3>, 3> places;
  for (int t = 0; t < ticks; ++t) {
    press(t, animator);
    animator.advance(tick);
    node = animator.root_motion().move(node);
    std::rotate(places.begin(), places.begin() + 1, places.end());
    places[2].clear();
    for (const Affine& joint : to_model(skeleton, animator.pose()).joints)
      places[2].push_back(to_affine(node).point(joint.translation()));
    for (size_t j = 0; t >= 2 && j < jolts.size(); ++j)
      jolts[j] = std::max(jolts[j], glm::length(places[2][j] - 2.0F * places[1][j] + places[0][j]));
  }
}

/// Every joint swings on a wave of its own, and the hips travel and turn.
void add_waves(Dice& dice, Character& character, const std::string& name, bool cycle) {
  const float duration = dice.number(0.7F, 1.6F);
  const Vec3 travel = dice.vector(0.8F) * Vec3{1, 0, 1};
  std::vector<std::array<Vec3, 3>> waves(character.skeleton.size());
  for (auto& wave : waves) wave = {dice.vector(0.5F), dice.vector(0.5F), dice.vector(pi)};
  const float beats = cycle ? 1 : dice.number(0.6F, 1.6F);
  add_clip(character, name, duration, [&](float time, LocalPose& pose) {
    for (size_t j = 0; j < waves.size(); ++j) {
      const auto& [mean, swing, lag] = waves[j];
      Vec3 angles = mean;
      for (int c = 0; c < 3; ++c)
        angles[c] += swing[c] * std::sin(2 * pi * beats * time / duration + lag[c]);
      pose.set_joint(j, {j == 0 ? y_axis + travel * time : 0.3F * y_axis,
                         from_euler(angles * (j == 0 ? 0.4F : 1))});
    }
  });
}

TEST(Animator, NoJointJoltsTwiceAsHardUnderRandomPressesAsWhenActionsPlaySingly) {
  for_all(60, [](Dice& dice) {
    Character character{.skeleton = chain({"Hips", "Spine", "Chest", "Arm", "Forearm", "Hand"}),
                        .size = 2};
    AnimatorOptions options{.base = "base"};
    add_waves(dice, character, "base", true);
    for (const char* name : {"a", "b", "c"}) {
      add_waves(dice, character, name, false);
      Move& move = options.moves.emplace_back(
          Move{.name = name, .priority = static_cast<int>(dice.index(2))});
      if (dice.index(2) == 0) move.cancel = Window{dice.number(0.1F, 0.6F), 9};
      if (dice.index(3) == 0) move.blend_in = dice.number(0, 15);
    }
    const Animator animator(character, options);
    std::vector<float> singly(character.skeleton.size());
    const auto cycle = static_cast<int>(character.clips[0].duration() * 60);
    for (int at = 3; at < cycle + 3; at += 4) {
      for (MoveId move = 1; move <= 3; ++move)
        measure_jolts(
            animator, character.skeleton, at + 130,
            [&](int t, Animator& a) {
              if (t == at) a.queue(move);
            },
            singly);
    }
    std::vector<float> mashed(singly.size());
    const size_t rarity = std::array<size_t, 3>{3, 15, 60}[dice.index(3)];
    measure_jolts(
        animator, character.skeleton, 3600,
        [&](int /*t*/, Animator& a) {
          if (dice.index(rarity) == 0) a.queue(static_cast<MoveId>(1 + dice.index(3)));
        },
        mashed);
    for (size_t j = 0; j < singly.size(); ++j)
      demand_near(mashed[j], 0, 2 * singly[j], "a joint's jolt");
  });
}

TEST(Animator, EventsFireExactlyOnceAtAnyTickLengthAndAcrossLoops) {
  const Repertoire repertoire =
      Repertoire::make(
          dummy,
          {.base = "base",
           .moves = {{.name = "base", .events = {{"start", 0}, {"end", 2}, {"middle", 0.7F}}},
                     {.name = "a", .events = {{"first", 0}, {"late", 1.45F}, {"last", 1.5F}}}}})
          .value();
  for_all(60, [&](Dice& dice) {
    Animator animator(repertoire);
    std::array<uint32_t, 6> counts{};
    const float longest = std::array{0.02F, 0.5F, 9.0F}[dice.index(3)];
    const auto pass = [&](float seconds) {
      while (seconds > 0) {
        const float step = std::min(dice.number(0, longest), seconds);
        animator.advance(step);
        seconds -= step;
        for (const FiredEvent& event : animator.events()) counts[event.index] += event.count;
      }
    };
    pass(20.5F);
    demand(counts == std::array<uint32_t, 6>{11, 10, 10}, "each loop fires each event");
    for (int i = 0; i < 4; ++i) {
      animator.queue(1);
      pass(dice.number(0, 1.6F));
    }
    pass(7);
    demand(counts[3] == 4 && counts[4] == 4 && counts[5] == 4, "each action fires each event");
  });
}

TEST(Animator, TheLengthOfTheStepsDoesNotChangeWhereItEnds) {
  const auto travel = [](int steps) {
    Animator animator(dummy, {.base = "base"});
    animator.queue(1);
    animator.queue(2);
    float z = 0;
    for (int i = 0; i < steps; ++i) {
      animator.advance(6 / static_cast<float>(steps));
      z += animator.root_motion().translation.z;
    }
    return z;
  };
  // Half speed through two blends of 0.5 s, and 3.5 s of walking.
  for (const int steps : {1, 7, 360}) EXPECT_NEAR(travel(steps), 4, 1e-4) << steps;
}

TEST(Animator, BlendSpacesWeighTheirClipsByNamedValues) {
  const Move line{
      .name = "line", .clips = {{"a", {0, 0}}, {"c", {4, 0}}, {"b", {1, 0}}}, .by = {"x"}};
  const Move square{.name = "square",
                    .clips = {{"base", {0, 0}}, {"a", {1, 0}}, {"b", {0, 1}}, {"c", {1, 1}}},
                    .by = {"x", "y"}};
  for (const auto& [base, x, y, expected] : {std::tuple("line", -3.0F, 0.0F, 0.1),
                                             {"line", 0.5F, 0.0F, 0.15},
                                             {"line", 3.25F, 7.0F, 0.275},
                                             {"line", 99.0F, 0.0F, 0.3},
                                             {"square", 0.0F, 1.0F, 0.2},
                                             {"square", 0.5F, 0.5F, 0.15},
                                             {"square", 1.0F, 0.5F, 0.2}}) {
    Animator animator(dummy, {.base = base, .values = {{"x"}, {"y"}}, .moves = {line, square}});
    run(animator, 0.1F);
    const float before = angle(animator);
    animator.set_value(0, x);
    animator.set_value(1, y);
    animator.advance(tick);
    EXPECT_NEAR(angle(animator), before, 0.01) << "the weights follow smoothly";
    run(animator, 2);
    EXPECT_NEAR(angle(animator), expected, 1e-4) << base << ' ' << x << ' ' << y;
  }
}

TEST(Animator, AMaskedLayerCoversOnlyItsJointsAndLeavesTheTravelAlone) {
  Animator animator(dummy, {.base = "base",
                            .moves = {{.name = "c", .layer = "upper"}},
                            .layers = {{.name = "upper", .mask = {{"Arm", 0.5F}, {"Hand"}}}}});
  animator.queue(3);
  run(animator, 0.75F);
  EXPECT_NEAR(angle(animator, 1), 0.15, 1e-4);
  EXPECT_NEAR(angle(animator, 2), 0.3, 1e-4);
  EXPECT_EQ(animator.pose().morph_weights()[0], 0);
  EXPECT_NEAR(animator.root_motion().translation.z, tick, 1e-6);
  run(animator, 1);
  EXPECT_NEAR(angle(animator, 2), 0, 1e-6);
}

TEST(Animator, AnAdditiveLayerAddsItsDifferenceByItsWeight) {
  Animator animator(
      dummy,
      {.base = "b",
       .values = {{"lean", 0.5F}},
       .moves = {{.name = "c", .layer = "lean"}},
       .layers = {
           {.name = "lean", .additive = true, .reference = "a", .base = "c", .weight = "lean"}}});
  EXPECT_NEAR(angle(animator), 0.2 + 0.5 * (0.3 - 0.1), 1e-4);
  EXPECT_NEAR(animator.pose().morph_weights()[0], 0.3, 1e-4);
}

TEST(Animator, TheStateMachineFollowsConditionsAndTheEndsOfClips) {
  Animator animator(
      dummy, {.base = "a",
              .values = {{"speed"}},
              .changes = {{.from = "a", .to = "b", .when = {{"speed", Condition::Test::above, 1}}},
                          {.from = "b", .to = "c", .at_end = true},
                          {.to = "a", .when = {{"speed", Condition::Test::below, 0}}}}});
  for (const auto& [speed, seconds, state] :
       {std::tuple(1.0F, 3.0F, 1U), {2.0F, 1.2F, 2U}, {2.0F, 0.2F, 3U}, {-1.0F, tick, 1U}}) {
    animator.set_value(0, speed);
    run(animator, seconds);
    EXPECT_EQ(animator.status().playing, state);
  }
}

TEST(Animator, NonsenseNeverMakesANaNOrAnAllocation) {
  const Repertoire repertoire =
      Repertoire::make(
          dummy,
          {.base = "still",
           .values = {{"x"}},
           .moves = {{.name = "space", .clips = {{"still", {0, 0}}, {"base", {1, 0}}}, .by = {"x"}},
                     {.name = "c", .layer = "top", .events = {{"go", 0}}, .expires = 0}},
           .layers = {{.name = "top", .weight = "x"}}})
          .value();
  for_all(40, [&](Dice& dice) {
    constexpr std::array odd{0.0F, -1.0F, NAN, INFINITY, 1e30F, 1e-30F, 1e-6F, tick, tick, 0.3F};
    Animator animator(repertoire);
    const size_t allocations = allocation_count();
    for (int i = 0; i < 300; ++i) {
      const auto move = static_cast<MoveId>(dice.index(6));
      if (dice.index(2) == 0) animator.queue(move);
      if (dice.index(5) == 0)
        animator.play(move, odd[dice.index(10)], static_cast<Transition>(dice.index(3)));
      if (dice.index(20) == 0) animator.cancel(dice.index(2), odd[dice.index(10)]);
      animator.set_value(0, odd[dice.index(10)]);
      animator.advance(odd[dice.index(10)]);
      demand_near(glm::length(animator.pose().joint(1).rotation), 1, 1e-4, "a rotation's length");
      demand(std::isfinite(animator.root_motion().translation.z +
                           animator.pose().joint(0).translation.z),
             "all is finite");
    }
    demand(allocation_count() == allocations, "nothing is allocated");
  });
}

TEST(Animator, UnknownNamesAreErrorsThatSuggestOthers) {
  const auto refuse = [](const AnimatorOptions& options) {
    return std::string(Repertoire::make(dummy, options).error().what());
  };
  EXPECT_CONTAINS(refuse({.base = "bsae"}),
                  R"(no clip or move "bsae" in dummy; did you mean "base"?)");
  EXPECT_CONTAINS(refuse({.moves = {{.name = "x"}}}), R"(no clip "x")");
  EXPECT_CONTAINS(refuse({.layers = {{.name = "l", .mask = {{"Hnad"}}}}}),
                  R"(no joint "Hnad" in dummy; did you mean "Hand"?)");
  EXPECT_CONTAINS(refuse({.moves = {{.name = "a", .speed = NAN}}}), "speed");
  EXPECT_THROW(Animator(dummy).queue(99), std::invalid_argument);
}

}  // namespace
}  // namespace sinew::test

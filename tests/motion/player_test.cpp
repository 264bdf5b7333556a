#include <cmath>

#include <gtest/gtest.h>

#include "motion/playlist.hpp"
#include "sinew/motion/player.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/allocations.hpp"
#include "support/rigs.hpp"

namespace sinew::test {
namespace {

/// One joint. Clip 0 goes 1 m/s along Z at height 0, and clip 1 goes 3 m/s at height 1; both loop.
/// Clip 2 rises from 0 to 1 on the spot, and does not.
Character make_traveller() {
  Character character{.skeleton = chain({"Hips"})};
  const auto add = [&](float duration, Vec3 from, Vec3 to) {
    std::vector<KeyPose> keys{{0, character.skeleton.rest_pose()},
                              {duration, character.skeleton.rest_pose()}};
    keys[0].pose.set_joint(0, {from});
    keys[1].pose.set_joint(0, {to});
    character.clips.emplace_back(character.skeleton, keys);
    character.clip_info.push_back({.travel = {0, 0, to.z}, .loops = from.y == to.y});
  };
  add(1, {0, 0, 0}, {0, 0, 1});
  add(0.5F, {0, 1, 0}, {0, 1, 1.5F});
  add(2, {0, 0, 0}, {0, 1, 0});
  return character;
}

const Character traveller = make_traveller();

Vec3 where(const Player& player) {
  static LocalPose pose;
  sample(traveller.skeleton, traveller.clips, player.layers(), pose);
  return pose.joint(0).translation;
}

TEST(Player, PlaysAClipAsItWasAuthoredAndWrapsAround) {
  Player player;
  player.play(traveller, 1);
  for (int step = 0; step < 101; ++step) player.advance(traveller, 0.07F);
  demand_near(where(player), {0, 1, 0.21F}, 1e-3);
}

TEST(Player, AFadeIsHalfDoneAtHalfItsTimeAndThenDropsTheOldClip) {
  Player player;
  player.play(traveller, 0);
  player.play(traveller, 1, 0.4F);
  player.advance(traveller, 0.2F);
  EXPECT_NEAR(where(player).y, 0.5, 1e-6);
  player.advance(traveller, 0.2F);
  EXPECT_EQ(player.layers().size(), 1U);
}

TEST(Player, NeverJumpsAndNeverAllocatesHoweverOftenItIsInterrupted) {
  for_all(30, [](Dice& dice) {
    Player player;
    player.play(traveller, 2);
    Vec3 last = where(player);
    const size_t rarity = Dice::count(1, 400);
    const size_t allocations = allocation_count();
    for (int tick = 0; tick < 1000; ++tick) {
      if (dice.index(rarity) == 0) player.play(traveller, static_cast<ClipId>(dice.index(3)));
      player.advance(traveller, 0.01F);
      // The fastest rise, and a metre's fade at its steepest.
      demand_near(where(player).y, last.y, 0.066, "the next height");
      last = where(player);
    }
    demand(allocation_count() == allocations, "nothing is allocated");
  });
}

TEST(Player, StartsAClipThatDoesNotLoopAgainAfterItsLastPose) {
  Player player;
  player.play(traveller, 2);
  player.advance(traveller, 2.01F);
  EXPECT_NEAR(where(player).y, 1, 1e-3);
  player.advance(traveller, 0.5F);
  EXPECT_NEAR(where(player).y, 0.25, 1e-3);
}

TEST(Player, IgnoresStepsThatMakeNoSense) {
  Player player;
  player.play(traveller, 0);
  for (const float seconds : {-1.0F, NAN, INFINITY}) player.advance(traveller, seconds);
  EXPECT_EQ(where(player), Vec3{0});
}

TEST(Playlist, PlaysClipsInTurnWithOverlappingFades) {
  Playlist playlist(traveller, std::array<ClipId, 2>{0, 2}, {.fade_seconds = 0.2F});
  EXPECT_FLOAT_EQ(playlist.duration(), 2.8F);
  Animator animator(traveller, playlist_moves(traveller));
  const auto step = [&](float seconds) { animator.advance(seconds); };
  playlist.advance(animator, 0.9F, step);
  EXPECT_EQ(animator.status().outgoing, 0U);
  EXPECT_NEAR(animator.status().weight, 0.5, 1e-5);
  EXPECT_NEAR(animator.status().time, 0.1, 1e-6);
  playlist.advance(animator, 2, step);
  EXPECT_EQ(animator.status().playing, 0U);
}

TEST(Playlist, RepeatsOnlyClipsThatLoop) {
  EXPECT_FLOAT_EQ(Playlist(traveller, std::array<ClipId, 1>{1}, {.min_seconds = 2.2F}).duration(),
                  2.5F);
  EXPECT_FLOAT_EQ(Playlist(traveller, std::array<ClipId, 1>{2}, {.min_seconds = 2.2F}).duration(),
                  2);
}

}  // namespace
}  // namespace sinew::test

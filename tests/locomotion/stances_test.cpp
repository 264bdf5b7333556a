#include "locomotion/heroes.hpp"

namespace sinew::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Each, Heroes, testing::ValuesIn(hero_files()), name_of_hero);

TEST_P(Heroes, HaveTheirOwnCrouchVaultAndStepUpWithNoSetUp) {
  std::map<std::string_view, std::string> firsts;
  for (const LocomotionRole& role : playable().roles())
    firsts.emplace(role.role, character().clip_info[role.clip].name);
  EXPECT_EQ(firsts["crouch_idle"], is_mannequin() ? "mannequin crouch_idle" : "Crouch_Idle_Loop");
  EXPECT_EQ(firsts["crouch_gait"], is_mannequin() ? "mannequin crouch_walk" : "Crouch_Fwd_Loop");
  EXPECT_EQ(firsts["vault"], is_mannequin() ? "mannequin vault" : "VaultFence");
  EXPECT_EQ(firsts["step_up"], is_mannequin() ? "mannequin step_up" : "Step Up");
  EXPECT_EQ(playable().matching() != nullptr, std::string_view(GetParam().name) == "matching");
}

TEST_P(Heroes, ChangeTheirStanceInStride) {
  const size_t crouch = playable().stance_id("crouch").value();
  const LocomotionInput input{z_axis * playable().walk_speed(crouch) * 0.7F};
  start_at(WorldPoint{0}, floor);
  for (int change = 0; change < 8; ++change) {
    Jerk toe;
    Jerk hips;
    run(floor, input, 1.3F + 0.13F * static_cast<float>(change), [&] {
      toe.add(at("leftToes"));
      hips.add(at("hips"));
      if (toe.seen == 60) hero->set_stance(change % 2 == 0 ? crouch : 0);
      if (toe.seen > 60) {
        ASSERT_NEAR(glm::length(hero->velocity()), input.velocity.z, human(0.1));
      }
    });
    run(floor, input, 0.5F, [&] {
      toe.add(at("leftToes"));
      hips.add(at("hips"));
    });
    EXPECT_LT(toe.max, human(0.06));
    // The real crouch has a kink of 1.7 cm in its own hips.
    EXPECT_LT(hips.max, human(is_mannequin() ? 0.01 : 0.017));
    EXPECT_EQ(at("head").y < 0.8 * character().skeleton.rest_in_model(joint("head")).translation.y,
              change % 2 == 0);
  }
}

TEST_P(Heroes, StayLowUnderABeamAndTurnThereWithoutStandingUp) {
  const size_t crouch = playable().stance_id("crouch").value();
  const float underside = playable().capsule(crouch).height / size + 0.05F;
  ASSERT_LT(underside, 1.45F);
  const Colliders level = level_with({{{4, 1, 2}, {0, underside + 0.5, 3}}});
  start_at(WorldPoint{0}, level);
  run(level, {walking()}, 3);
  EXPECT_LT(place().z, human(2));

  const auto stays_low = [&] {
    ASSERT_EQ(hero->stance(), crouch);
    ASSERT_LT(at("head").y, human(underside - 0.1));
  };
  hero->set_stance(crouch);
  while (place().z < human(3)) run(level, {walking()}, walk_tick);
  hero->set_stance(0);
  run(level, {.facing = -z_axis, .jump = true}, 2, stays_low);
  EXPECT_NEAR(std::abs(hero->heading()), pi, 0.01);
  EXPECT_TRUE(hero->capsule().grounded);
  run(level, {walking()}, 4);
  EXPECT_EQ(hero->stance(), 0U);
}

TEST_P(Heroes, RollUnderABeamAsInTheOpen) {
  if (is_mannequin()) GTEST_SKIP() << "it has no roll";
  const size_t crouch = playable().stance_id("crouch").value();
  const float underside = playable().capsule(crouch).height / size + 0.05F;
  const Colliders level = level_with({{{9, 1, 9}, {0, underside + 0.5, 6}}});
  hero->set_stance(crouch);
  start_at(WorldPoint{0}, level);
  hero->actor().animator().queue(move("Roll_RM"));
  Locomotion in_the_open = *hero;
  run(level, {}, 2, [&] {
    in_the_open.step({}, floor, walk_tick);
    ASSERT_NEAR(at("hips").y, in_the_open.actor().joint(joint("hips")).origin.y, 0.001);
  });
  EXPECT_GT(place().z, human(4));
}

TEST_F(Walking, AStanceHasItsOwnClipsCapsuleAndSettingsWhichCanChangeInPlay) {
  LocomotionOptions options;
  options.stances.push_back(
      {"sidle", {"cross_walk"}, 1.5F, 0.2F, LocomotionSettings{.max_speed = 0.5F}});
  walker = Locomotion(make_playable(hero(), options).value());
  const LocomotionDescription& own = walker.description();
  ASSERT_EQ(own.stance_count(), 3U);
  EXPECT_EQ(own.stance_name(2), "crouch");
  EXPECT_EQ(own.capsule(1).height, 1.5F);
  EXPECT_EQ(own.capsule(1).radius, 0.2F);
  const auto speed = [&] {
    walk(walker, level, {x_axis * 3.0F, z_axis}, 2);
    return walk(walker, level, {x_axis * 3.0F, z_axis}, 1).mean_velocity.x;
  };
  walker.set_stance(1);
  EXPECT_NEAR(speed(), 0.5, 0.01);
  walker.set_settings({.max_speed = 0.8F}, 1);
  EXPECT_NEAR(speed(), 0.8, 0.01);
  walker.set_stance(0);
  EXPECT_NEAR(speed(), 3, 0.01);
  EXPECT_THROW(walker.set_settings({.half_life = -1}), std::invalid_argument);

  options.stances[0].clips = {"kick"};
  EXPECT_NE(std::string(make_playable(hero(), options).error().what())
                .find("\"kick\" cannot be in a stance"),
            std::string::npos);
}

TEST(RealTakes, GiveACrouch) {
  const std::filesystem::path corpus = SINEW_SOURCE "/../shared/corpus";
  if (!std::filesystem::exists(corpus)) GTEST_SKIP() << "there is no corpus";
  const LocomotionDescription own =
      make_playable(load_character("mannequin", {corpus / "motion/short_takes"}).value()).value();
  const auto idle =
      std::find_if(own.roles().begin(), own.roles().end(),
                   [](const LocomotionRole& role) { return role.role == "crouch_idle"; });
  ASSERT_NE(idle, own.roles().end());
  const std::string& name = own.actor().character().clip_info[idle->clip].name;
  EXPECT_NE(name.find("Crouch"), std::string::npos) << name;
}

}  // namespace
}  // namespace sinew::test

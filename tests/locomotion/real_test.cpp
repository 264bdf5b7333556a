// Other people's characters and clips, if the corpus lies beside the checkout.

#include "locomotion/walking.hpp"
#include "sinew/formats/load.hpp"

namespace sinew::test {
namespace {

const std::filesystem::path& corpus() {
  static const std::filesystem::path path = SINEW_SOURCE "/../shared/corpus";
  return path;
}

struct RealWalker {
  const char* file;
  const char* clips;
  /// A cartoon's feet are longer than a tread, and its run leaps several metres.
  bool is_cartoon;
};

class RealWalkers : public testing::TestWithParam<RealWalker> {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(corpus())) GTEST_SKIP() << "there is no corpus";
  }
};

TEST_P(RealWalkers, AreSteadyOnTheLevelAndCleanOnStairsAndSlopes) {
  const auto [file, folder, is_cartoon] = GetParam();
  std::vector<std::filesystem::path> clips;
  if (folder != nullptr) clips.push_back(corpus() / folder);
  const LocomotionDescription description =
      make_playable(load_character(corpus() / file, clips).value()).value();
  expect_steady_on_the_level(description);
  expect_clean_on_stairs_and_slopes(description, is_cartoon ? 1.5F : 4.5F);
  if (!is_cartoon) expect_smooth_under_random_input(description, 300);
}

INSTANTIATE_TEST_SUITE_P(
    Each, RealWalkers,
    testing::Values(RealWalker{"mixamo/characters/ybot.glb", "locomotion", false},
                    RealWalker{"rigs/SK_Mannequin.FBX", "rigs/unreal_clips", false},
                    RealWalker{"mixamo/characters/Soldier.glb", nullptr, false},
                    RealWalker{"rigs/Knight.glb", nullptr, true},
                    RealWalker{"gltf/RobotExpressive.glb", nullptr, true}),
    [](const auto& each) { return std::filesystem::path(each.param.file).stem().string(); });

TEST(RealCreatures, ShowTheirOwnGaits) {
  if (!std::filesystem::exists(corpus())) GTEST_SKIP() << "there is no corpus";
  // In these clips the feet push back at different speeds, most of all in the fox's run, and the
  // locks take that out.
  for (const auto& [file, legs, max_stray] : {std::tuple("creatures/Wolf.glb", 4U, 0.05),
                                              {"creatures/Spider.glb", 8U, 0.03},
                                              {"gltf/Fox.glb", 4U, 0.08}}) {
    const Character character = load_character(corpus() / file).value();
    const LocomotionDescription description = make_playable(character).value();
    EXPECT_EQ(description.leg_count(), legs) << file;
    for (const auto& [role, clip, speed, direction] : description.roles()) {
      Locomotion creature(description);
      if (role == "gait") {
        EXPECT_LT(stray_from(character.clips[clip], creature, {z_axis * speed}, 2), max_stray)
            << file << ", " << character.clip_info[clip].name;
      }
    }
  }
}

}  // namespace
}  // namespace sinew::test

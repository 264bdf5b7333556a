#include <algorithm>
#include <map>

#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::test {
namespace {

const Character& mannequin() {
  static const Character character = compile(make_mannequin()).value();
  return character;
}

/// Sixty-one poses, from a clip's start to its end.
std::vector<ModelPose> cycle(std::string_view name) {
  const Clip& clip = mannequin().clips[mannequin().clip_id(name).value()];
  std::vector<ModelPose> poses;
  LocalPose local;
  for (int i = 0; i <= 60; ++i) {
    sample(mannequin().skeleton, clip, clip.duration() * static_cast<float>(i) / 60, local);
    poses.push_back(to_model(mannequin().skeleton, local));
  }
  return poses;
}

Vec3 where(const ModelPose& pose, std::string_view joint) {
  return pose.joints[mannequin().skeleton.find(joint).value()].translation();
}

TEST(Mannequin, IsOneClosedSurfaceWithNoHandles) {
  const Mesh& mesh = mannequin().model->meshes.at(0);
  const size_t triangles = mesh.indices.size() / 3;
  EXPECT_GE(triangles, 6000U);
  EXPECT_LE(triangles, 12000U);
  EXPECT_EQ(mesh.positions.size(), triangles / 2 + 2) << "Euler's formula for a sphere";
  std::map<std::pair<uint32_t, uint32_t>, int> edges;
  for (size_t i = 0; i < mesh.indices.size(); ++i)
    ++edges[{mesh.indices[i], mesh.indices[i / 3 * 3 + (i + 1) % 3]}];
  EXPECT_EQ(edges.size(), mesh.indices.size());
  for (const auto& [edge, uses] : edges) ASSERT_TRUE(edges.contains({edge.second, edge.first}));
}

TEST(Mannequin, StandsOnTheGroundFacingZWithMixamosJoints) {
  const ModelPose rest = to_model(mannequin().skeleton, mannequin().skeleton.rest_pose());
  const Bounds bounds = skinned_bounds(*mannequin().model, rest);
  EXPECT_NEAR(bounds.min.y, 0, 0.003);
  EXPECT_NEAR(bounds.max.y, 1.8, 0.02);
  EXPECT_EQ(mannequin().skeleton.size(), 65U);
  EXPECT_GT(where(rest, "LeftHandIndex4").x, 0.8);
  EXPECT_GT(where(rest, "RightToe_End").z, where(rest, "RightFoot").z);
}

TEST(Mannequin, EveryClipButTheFallEndsAsItBegins) {
  EXPECT_TRUE(mannequin().warnings.empty());
  for (const ClipInfo& info : mannequin().clip_info) {
    if (info.name == "fall") continue;
    const std::vector<ModelPose> poses = cycle(info.name);
    for (const Joint& joint : mannequin().skeleton.joints()) {
      EXPECT_LT(
          glm::distance(where(poses.back(), joint.name) - info.travel, where(poses[0], joint.name)),
          1e-3)
          << info.name << ' ' << joint.name;
    }
  }
}

TEST(Mannequin, APlantedFootDoesNotSlide) {
  // From the sole coming flat to the toes leaving, in sixtieths of the cycle.
  for (const auto& [name, first, last] : {std::tuple("idle", 0, 60),
                                          {"walk", 6, 36},
                                          {"run", 3, 18},
                                          {"cross_walk", 0, 18},
                                          {"jab", 0, 60},
                                          {"cross", 0, 60},
                                          {"kick", 0, 60},
                                          {"flinch", 0, 60},
                                          {"fall", 0, 18}}) {
    const std::vector<ModelPose> poses = cycle(name);
    for (int i = first; i <= last; ++i) {
      EXPECT_LT(glm::distance(where(poses[i], "LeftToeBase"), where(poses[first], "LeftToeBase")),
                0.003)
          << name << ' ' << i;
    }
  }
}

TEST(Mannequin, AStrikeDrawsBackGoesOutFastAndKeepsTheRearFootPlanted) {
  for (const auto& [name, fist] : {std::pair("jab", "LeftHand"), {"cross", "RightHand"}}) {
    const std::vector<ModelPose> poses = cycle(name);
    std::vector<float> reach;
    for (const ModelPose& pose : poses) {
      reach.push_back(where(pose, fist).z - where(poses[0], fist).z);
      EXPECT_LT(glm::distance(where(pose, "RightToeBase"), where(poses[0], "RightToeBase")), 0.003);
    }
    const auto farthest = std::max_element(reach.begin(), reach.end());
    const auto drawn = std::min_element(reach.begin(), farthest);
    EXPECT_LT(*drawn, -0.05) << name;
    EXPECT_GT(*farthest, 0.35) << name;
    EXPECT_LT(farthest - drawn, 17) << name;
  }
}

TEST(Mannequin, NoClipSinksIntoTheGround) {
  for (const ClipInfo& info : mannequin().clip_info) {
    float lowest = 0;
    for (const ModelPose& pose : cycle(info.name))
      lowest = std::min(lowest, skinned_bounds(*mannequin().model, pose).min.y);
    EXPECT_GT(lowest, -0.015) << info.name;
  }
}

TEST(Mannequin, TheWalkAlwaysTouchesTheGroundAndTheRunLeavesIt) {
  const auto lowest_points = [](std::string_view name) {
    Bounds range;
    for (const ModelPose& pose : cycle(name))
      range.add(skinned_bounds(*mannequin().model, pose).min);
    return std::pair(range.min.y, range.max.y);
  };
  EXPECT_GT(lowest_points("walk").first, -0.01);
  EXPECT_LT(lowest_points("walk").second, 0.005);
  EXPECT_GT(lowest_points("run").first, -0.01);
  EXPECT_GT(lowest_points("run").second, 0.04);
}

TEST(Mannequin, ArmsAndChestSwingAgainstTheLegsAndTheWeightGoesOverTheFoot) {
  for (const char* name : {"walk", "run"}) {
    const std::vector<ModelPose> poses = cycle(name);
    const auto lead = [&](const std::string& joint) {
      return where(poses[57], "Left" + joint).z - where(poses[57], "Right" + joint).z;
    };
    EXPECT_GT(lead("Foot"), 0.4) << name;
    EXPECT_GT(lead("UpLeg"), 0.01) << name;
    EXPECT_LT(lead("Arm"), -0.03) << name;
    EXPECT_LT(lead("Hand"), -0.3) << name;
    EXPECT_GT(where(poses[12], "Hips").x, 0.01) << name;
  }
}

}  // namespace
}  // namespace sinew::test

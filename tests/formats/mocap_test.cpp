// The mannequin's walk, saved as BVH in the ways that motion capture really is.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "formats/samples.hpp"
#include "sinew/math/rotation.hpp"
#include "support/remodel.hpp"

namespace sinew::test {
namespace {

struct Saving {
  /// From Sinew's axes to the file's.
  Quat axes = no_rotation;
  /// Whether the zero pose has those axes too.
  bool rest_on_axes = true;
  bool bones_along_x = false;
  bool absolute_root = false;
};

/// For the channels Zrotation Yrotation Xrotation.
std::string euler_text(Quat q) {
  const Vec3 x = q * x_axis;
  return fmt::format(" {} {} {}", std::atan2(x.y, x.x) / radians(1),
                     std::atan2(-x.z, std::hypot(x.x, x.y)) / radians(1),
                     std::atan2((q * y_axis).z, (q * z_axis).z) / radians(1));
}

std::string save_bvh(const Take& take, const Saving& saving) {
  const Skeleton& skeleton = mannequin().skeleton;
  const auto joints = skeleton.joints();
  // From each joint's axes in the file to the mannequin's.
  std::vector<Quat> axes(joints.size(),
                         saving.rest_on_axes ? glm::conjugate(saving.axes) : no_rotation);
  for (size_t j = joints.size(); saving.bones_along_x && j-- > 1;)
    axes[joints[j].parent] = rotation_between(x_axis, glm::normalize(joints[j].rest.translation));
  const auto numbers = [](Vec3 v) {
    return fmt::format(" {} {} {}", 100 * v.x, 100 * v.y, 100 * v.z);
  };
  const Vec3 root_offset = saving.axes * joints[0].rest.translation;
  std::string text = "HIERARCHY\n";
  std::vector<size_t> order;
  const std::function<void(size_t)> write_joint = [&](size_t j) {
    const Vec3 offset =
        j == 0 ? root_offset : glm::conjugate(axes[joints[j].parent]) * joints[j].rest.translation;
    text += fmt::format("{} {}\n{{\nOFFSET{}\nCHANNELS {} Zrotation Yrotation Xrotation\n",
                        j == 0 ? "ROOT" : "JOINT", joints[j].name, numbers(offset),
                        j == 0 ? "6 Xposition Yposition Zposition" : "3");
    order.push_back(j);
    for (size_t child = j + 1; child < joints.size(); ++child) {
      if (joints[child].parent == static_cast<int>(j)) write_joint(child);
    }
    text += "}\n";
  };
  write_joint(0);
  constexpr int frames = 31;
  text += fmt::format("MOTION\nFrames: {}\nFrame Time: {}\n", frames, take.duration / (frames - 1));
  for (int frame = 0; frame < frames; ++frame) {
    const LocalPose pose =
        evaluate(skeleton, take, take.duration * static_cast<float>(frame) / (frames - 1));
    text += numbers(saving.axes * pose.joint(0).translation -
                    (saving.absolute_root ? Vec3{0} : root_offset));
    for (const size_t j : order)
      text += euler_text((j == 0 ? saving.axes : glm::conjugate(axes[joints[j].parent])) *
                         pose.joint(j).rotation * axes[j]);
    text += '\n';
  }
  return text;
}

class Mocap : public testing::Test {
 protected:
  /// Returns the warnings, after checking the clip alone and on another rig.
  std::string expect_walks(const Saving& saving) const {
    const std::string file = folder.write("walk.bvh", save_bvh(walk, saving));
    const Character alone = load_character(file, {}, {.unit = 0.01F}).value();
    const Character hero = load_character("mannequin", {file}, {.unit = 0.01F}).value();
    for (const float time : {0.0F, 0.4F * walk.duration, walk.duration}) {
      const ModelPose truth = pose_in(mannequin().skeleton, walk, time);
      const ModelPose played = pose_of(alone, 0, time);
      const ModelPose moved = pose_of(hero, static_cast<int>(hero.clips.size()) - 1, time);
      for (size_t j = 0; j < truth.joints.size(); ++j) {
        const std::string& name = hero.skeleton.joints()[j].name;
        demand_near(played.joints[alone.joint_id(name).value()].translation(),
                    truth.joints[j].translation(), 2e-3, name + ", played alone");
        if (name.find("Hand") == std::string::npos || name.ends_with("Hand"))
          demand_near(moved.joints[j].translation(), truth.joints[j].translation(), 0.05,
                      name + ", retargeted");
      }
    }
    const ModelPose rest = pose_of(alone, -1);
    for (const char* name : {"Head", "LeftHand", "RightFoot"}) {
      const size_t joint = alone.joint_id(name).value();
      demand_near(rest.joints[joint].translation(),
                  pose_of(hero, -1).joints[hero.joint_id(name).value()].translation(), 0.08,
                  std::string(name) + " at rest");
    }
    std::string warnings;
    for (const std::string& warning : alone.warnings) warnings += warning.substr(file.size());
    return warnings;
  }

  Folder folder;
  const Take& walk = mannequin_take("walk");
  Quat z_up = axis_angle(x_axis, pi / 2);
};

TEST_F(Mocap, APlainFileNeedsNoGuess) { EXPECT_EQ(expect_walks({}), ""); }

TEST_F(Mocap, AZeroPoseThatIsNoBodyBecomesATPose) {
  EXPECT_EQ(expect_walks({.bones_along_x = true}),
            ": its zero pose is not that of a body; made a T pose from its motion");
}

TEST_F(Mocap, AbsolutePositionsBesideAnOffsetAreNotAddedToIt) {
  EXPECT_CONTAINS(expect_walks({.absolute_root = true}), "assumed that those are absolute");
}

TEST_F(Mocap, ZUpIsFoundWhateverTheZeroPoseAndTheRoot) {
  EXPECT_EQ(expect_walks({z_up}), ": states no up axis; assumed Z");
  EXPECT_CONTAINS(expect_walks({.axes = z_up, .rest_on_axes = false}), "assumed Z");
  EXPECT_CONTAINS(expect_walks({.axes = z_up, .bones_along_x = true, .absolute_root = true}),
                  "assumed Z");
}

TEST_F(Mocap, AFallIsNotTakenForAnotherUpAxis) {
  for (const Quat axes : {no_rotation, axis_angle(y_axis, pi)})
    EXPECT_TRUE(read_asset(folder.write("fall.bvh", save_bvh(mannequin_take("fall"), {axes})),
                           {.unit = 0.01F})
                    .value()
                    .warnings.empty());
}

TEST_F(Mocap, AStatedUpAxisOverridesTheGuess) {
  const std::string file = folder.write("walk.bvh", save_bvh(walk, {z_up}));
  for (const auto& [up, axis] : {std::pair(UpAxis::y, 2), {UpAxis::z, 1}}) {
    const Character clip = load_character(file, {}, {.unit = 0.01F, .up = up}).value();
    EXPECT_GT(pose_of(clip, 0).joints[clip.joint_id("Head").value()].translation()[axis], 1.5);
    EXPECT_TRUE(clip.warnings.empty());
  }
}

}  // namespace
}  // namespace sinew::test

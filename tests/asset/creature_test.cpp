#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "sinew/math/rotation.hpp"
#include "support/folder.hpp"
#include "support/remodel.hpp"

namespace sinew::test {
namespace {

/// A beast on four legs. Each bone's length and slant and each joint's axes are random, and its
/// tail has joints of these names.
Asset make_beast(Dice& dice, const std::vector<std::string>& tail) {
  std::vector<Joint> joints;
  std::vector<Transform> places;
  const auto add = [&](std::string name, int parent, Vec3 place) {
    places.push_back({place, dice.rotation()});
    const Affine above = parent == no_parent ? Affine{} : to_affine(places[parent]);
    joints.push_back(
        {std::move(name), parent, to_transform(inverse(above) * to_affine(places.back()))});
    return static_cast<int>(joints.size()) - 1;
  };
  const float height = dice.number(0.5F, 1.5F);
  const float length = height * dice.number(0.8F, 1.5F);
  const int hips = add("Hips", add("root", no_parent, Vec3{0}), {0, height, 0});
  const int chest = add("Chest", hips, {0, height, length});
  add("Head", chest, {0, height * dice.number(1, 1.5F), 1.4F * length});
  for (const auto& [limb, top] : {std::pair<std::string, int>("back", hips), {"front", chest}}) {
    for (const auto& [side, x] : {std::pair("_l", 0.2F), {"_r", -0.2F}}) {
      const Vec3 at = places[top].translation + x_axis * x;
      const int knee = add(limb + "_lower" + side, add(limb + "_upper" + side, top, at),
                           at + height * Vec3{0, -0.5F, dice.number(-0.2F, 0.2F)});
      add(limb + "_paw" + side, knee, at - y_axis * height);
    }
  }
  for (size_t i = 0; i < tail.size(); ++i)
    add(tail[i], i == 0 ? hips : static_cast<int>(joints.size()) - 1,
        {0, height, -0.2F * static_cast<float>(i + 1)});
  return {.name = "beast.glb", .skeleton = Skeleton(joints)};
}

Quat turn_from_rest(const Skeleton& skeleton, const Take& take, const std::string& name) {
  const size_t joint = skeleton.find(name).value();
  return to_transform(pose_in(skeleton, take, 1).joints[joint] *
                      inverse(pose_in(skeleton, {}, 0).joints[joint]))
      .rotation;
}

TEST(Creatures, TurnFromTheirOwnRestPoseAsTheClipDoesFromIts) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Asset horse = make_beast(dice, {"tail_1", "tail_2", "tail_3"});
    const Character dog =
        compile(make_beast(dice, {"Tail_Base", "Tail_Mid", "Tail_End", "Tail_Tip"})).value();
    const Skeleton& from = horse.skeleton;
    const auto hips_of = [](const Skeleton& skeleton, const Take& take) {
      return pose_in(skeleton, take, 1).joints[1].translation();
    };
    Take take{"amble", 1};
    for (size_t j = 1; j < from.size(); ++j) {
      const Quat turn = axis_angle(glm::normalize(dice.vector(1)), 0.3F);
      take.joints.push_back(
          {.joint = j,
           .rotation = {.times = {0}, .values = {from.joints()[j].rest.rotation * turn}}});
    }
    take.joints[0].translation.add(
        0, inverse(pose_in(from, {}, 0).joints[0]).point(hips_of(from, {}) + z_axis));
    horse.takes = {take};

    const BoundTakes bound = bind_takes(horse, dog).value();
    EXPECT_EQ(bound.binding.method, "retargeted joint by joint");
    EXPECT_EQ(bound.warnings, std::vector<std::string>{});
    EXPECT_TRUE(dog.humanoid.empty());
    const Take& moved = bound.takes.at(0);
    for (const auto& [theirs, ours] : {std::pair("Head", "Head"),
                                       {"front_lower_l", "front_lower_l"},
                                       {"tail_1", "Tail_Base"},
                                       {"tail_3", "Tail_Tip"}})
      EXPECT_LT(angle_between(turn_from_rest(from, take, theirs),
                              turn_from_rest(dog.skeleton, moved, ours)),
                1e-3)
          << ours;
    EXPECT_NEAR(hips_of(dog.skeleton, moved).z, hips_of(dog.skeleton, {}).y / hips_of(from, {}).y,
                1e-3)
        << "travel scales with the legs";
    EXPECT_LT(bound.binding.stretch, 1e-3);
  }
}

TEST(Creatures, AHumanoidsClipDoesNotFit) {
  Dice dice(1);
  Asset clips = mannequin();
  clips.name = "walk.fbx";
  EXPECT_CONTAINS(bind_takes(clips, compile(make_beast(dice, {"tail"})).value()).error().what(),
                  "walk.fbx: does not fit beast.glb: only 2 of its 65 bones have a pair there");
}

}  // namespace
}  // namespace sinew::test

#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/folder.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

/// The trunk from the hips to the head, then one side from the collarbone to the wrist and from the
/// hip to the toes. A "-" is a joint that the rig lacks, and "%" stands for the side.
struct Convention {
  const char* trunk;
  const char* side;
  std::array<const char*, 2> sides;
};

constexpr Convention mixamo{"Hips Spine Spine1 Spine2 Neck Head",
                            "%Shoulder %Arm %ForeArm %Hand %UpLeg %Leg %Foot %ToeBase",
                            {"Left", "Right"}};

const std::map<std::string, Convention> conventions{
    {"Mixamo", mixamo},
    {"Unreal",
     {"pelvis spine_01 spine_02 spine_03 neck_01 head",
      "clavicle_% upperarm_% lowerarm_% hand_% thigh_% calf_% foot_% ball_%",
      {"l", "r"}}},
    {"Unity",
     {"Hips Spine - Chest Neck Head",
      "%Shoulder %UpperArm %LowerArm %Hand %UpperLeg %LowerLeg %Foot %Toes",
      {"Left", "Right"}}},
    {"VRM",
     {"J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_UpperChest J_Bip_C_Neck J_Bip_C_Head",
      "J_Bip_%_Shoulder J_Bip_%_UpperArm J_Bip_%_LowerArm J_Bip_%_Hand J_Bip_%_UpperLeg "
      "J_Bip_%_LowerLeg J_Bip_%_Foot J_Bip_%_ToeBase",
      {"L", "R"}}},
    {"Rigify",
     {"DEF-spine DEF-spine.001 DEF-spine.002 DEF-spine.003 DEF-spine.004 DEF-spine.006",
      "DEF-shoulder.% DEF-upper_arm.% DEF-forearm.% DEF-hand.% DEF-thigh.% DEF-shin.% DEF-foot.% "
      "DEF-toe.%",
      {"L", "R"}}},
    {"Biped",
     {"Bip01_Pelvis Bip01_Spine - Bip01_Spine1 Bip01_Neck Bip01_Head",
      "Bip01_%_Clavicle Bip01_%_UpperArm Bip01_%_Forearm Bip01_%_Hand Bip01_%_Thigh Bip01_%_Calf "
      "Bip01_%_Foot Bip01_%_Toe0",
      {"L", "R"}}},
    {"Poser",
     {"hip abdomen - chest neck head",
      "%Collar %Shldr %ForeArm %Hand %Thigh %Shin %Foot %Toe",
      {"l", "r"}}},
    {"Daz",
     {"hip abdomenLower abdomenUpper chestUpper neckLower head",
      "%Collar %ShldrBend %ForearmBend %Hand %ThighBend %Shin %Foot %Toe",
      {"l", "r"}}},
    {"shoulders as upper arms",
     {"Hips - - Chest Neck Head",
      "%Collar %Shoulder %Elbow %Wrist %Hip %Knee %Ankle %Toe",
      {"Left", "Right"}}},
    {"no names", {"b0 b1 b2 b3 b4 b5", "b%0 b%1 b%2 b%3 b%4 b%5 b%6 b%7", {"1", "2"}}},
};

std::vector<std::string> names_of(const Convention& convention) {
  std::vector<std::string> names;
  std::istringstream trunk(convention.trunk);
  for (std::string name; trunk >> name;) names.push_back(name);
  for (const char* side : convention.sides) {
    std::istringstream limbs(convention.side);
    for (std::string name; limbs >> name;) names.push_back(replaced(name, "%", side));
  }
  return names;
}

class Retarget : public testing::Test {
 protected:
  Retarget() { source.takes = {source.takes[1], source.takes[3], source.takes[6]}; }

  /// The mannequin's joints under other names, with axes, an A pose and proportions of their own.
  Character rebuild(const Convention& convention, Dice& dice) const {
    const std::vector<std::string> names = names_of(convention);
    const ModelPose rest = to_model(source.skeleton, source.skeleton.rest_pose());
    const float size = dice.number(0.5F, 2);
    const float arms = dice.number(0.8F, 1.2F);
    const float droop = dice.number(0, 0.9F);
    std::vector<Joint> joints;
    std::vector<Transform> places;
    std::map<int, int> made{{no_parent, no_parent}};
    for (size_t i = 0; i < names.size(); ++i) {
      const size_t j = source.skeleton.find(own_names[i]).value();
      const int parent = made.at(source.skeleton.parents()[j]);
      made[static_cast<int>(j)] = names[i] == "-" ? parent : static_cast<int>(joints.size());
      if (names[i] == "-") continue;
      Vec3 at = rest.joints[j].translation();
      if (own_names[i].ends_with("ForeArm") || own_names[i].ends_with("Hand")) {
        const Vec3 shoulder =
            rest.joints[source.skeleton.find(at.x > 0 ? "LeftArm" : "RightArm").value()]
                .translation();
        at = shoulder + axis_angle(z_axis, at.x > 0 ? -droop : droop) * (at - shoulder) * arms;
      }
      places.push_back({at * size, dice.rotation()});
      const Affine above = parent == no_parent ? Affine{} : to_affine(places[parent]);
      joints.push_back({names[i], parent, to_transform(inverse(above) * to_affine(places.back()))});
    }
    return compile({.name = "hero.fbx", .skeleton = Skeleton(joints)}).value();
  }

  Asset source = make_mannequin();
  std::vector<std::string> own_names = names_of(mixamo);
};

/// Where the joints of some names are, at one moment.
std::vector<Vec3> places(const Skeleton& skeleton, const Take& take, float time,
                         const std::vector<std::string>& names) {
  const ModelPose pose = to_model(skeleton, evaluate(skeleton, take, time));
  std::vector<Vec3> found;
  found.reserve(names.size());
  for (const std::string& name : names)
    found.push_back(pose.joints[skeleton.find(name).value_or(0)].translation());
  return found;
}

TEST_F(Retarget, LimbsPointAlikeBonesKeepTheirLengthsAndPlantedFeetStayInEveryConvention) {
  Dice dice(1);
  for (const auto& [title, convention] : conventions) {
    SCOPED_TRACE(title);
    const Character hero = rebuild(convention, dice);
    const std::vector<std::string> names = names_of(convention);
    const BoundTakes bound = bind_takes(source, hero).value();
    EXPECT_EQ(bound.binding.method, "retargeted as a humanoid");
    const std::vector<Vec3> rest = places(hero.skeleton, {}, 0, names);
    const float scale = rest[0].y / places(source.skeleton, {}, 0, own_names)[0].y;
    for (size_t t = 0; t < source.takes.size(); ++t) {
      for (int frame = 0; static_cast<float>(frame) / 20 < source.takes[t].duration; ++frame) {
        const float time = static_cast<float>(frame) / 20;
        const std::vector<Vec3> theirs = places(source.skeleton, source.takes[t], time, own_names);
        const std::vector<Vec3> ours = places(hero.skeleton, bound.takes.at(t), time, names);
        for (const size_t bone : {7, 8, 10, 11, 15, 16, 18, 19}) {
          const Vec3 way = ours[bone + 1] - ours[bone];
          ASSERT_GT(glm::dot(glm::normalize(way), glm::normalize(theirs[bone + 1] - theirs[bone])),
                    std::cos(radians(10)))
              << names[bone] << " at " << time;
          ASSERT_NEAR(glm::length(way), glm::distance(rest[bone + 1], rest[bone]), 1e-4);
        }
        // With no mesh, it stands on its toe joints.
        for (const size_t foot : {12, 20})
          demand_near(ours[foot], theirs[foot] * scale - y_axis * rest[13].y, 0.005,
                      title + ": a foot");
      }
    }
  }
}

TEST_F(Retarget, ClipsWhoseRestPoseIsInMidStrideStillPutTheFeetDownFlat) {
  Dice dice(3);
  const Character hero = rebuild(conventions.at("Unreal"), dice);
  const std::vector<std::string> names = names_of(conventions.at("Unreal"));
  const Take expected = bind_takes(source, hero).value().takes.at(0);
  const Take run = make_mannequin().takes[2];
  for (int moment = 0; moment < 8; ++moment) {
    const LocalPose stride =
        evaluate(source.skeleton, run, run.duration * static_cast<float>(moment) / 8);
    std::vector<Joint> joints(source.skeleton.joints().begin(), source.skeleton.joints().end());
    for (size_t j = 0; j < joints.size(); ++j) joints[j].rest = stride.joint(j);
    const Asset posed{.skeleton = Skeleton(joints), .takes = {source.takes[0]}};
    const Take actual = bind_takes(posed, hero).value().takes.at(0);
    for (int frame = 0; frame < 20; ++frame) {
      const float time = expected.duration * static_cast<float>(frame) / 20;
      const std::vector<Vec3> want = places(hero.skeleton, expected, time, names);
      const std::vector<Vec3> got = places(hero.skeleton, actual, time, names);
      for (const size_t ankle : {12, 20})
        ASSERT_GT(glm::dot(glm::normalize(got[ankle + 1] - got[ankle]),
                           glm::normalize(want[ankle + 1] - want[ankle])),
                  std::cos(radians(10)))
            << names[ankle] << " at " << time << ", from moment " << moment;
    }
  }
}

TEST_F(Retarget, TheBindingSaysWhatDrivesWhatAndWhatWasLeftOut) {
  Dice dice(2);
  const Binding binding =
      bind_takes(source, rebuild(conventions.at("Unreal"), dice)).value().binding;
  const std::map<std::string, std::string> pairs(binding.pairs.begin(), binding.pairs.end());
  EXPECT_EQ(pairs.at("LeftForeArm"), "lowerarm_l");
  EXPECT_EQ(pairs.at("RightToeBase"), "ball_r");
  EXPECT_EQ(std::count(binding.left_out.begin(), binding.left_out.end(), "LeftHandIndex1"), 1);
  EXPECT_TRUE(binding.at_rest.empty());
}

}  // namespace
}  // namespace sinew::test

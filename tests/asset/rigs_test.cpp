// Each kind of rig that people bring, made from the mannequin.

#include <algorithm>

#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/folder.hpp"
#include "support/remodel.hpp"

namespace sinew::test {
namespace {

using Lines = std::vector<std::string>;

Asset clips_of(const Lines& names) {
  Asset clips{.name = "clips.fbx", .skeleton = mannequin().skeleton};
  for (const std::string& name : names) clips.takes.push_back(mannequin_take(name));
  return clips;
}

float degrees_between(Vec3 a, Vec3 b) {
  return std::acos(std::min(glm::dot(glm::normalize(a), glm::normalize(b)), 1.0F)) / radians(1);
}

/// That a take of a rig is the mannequin's own: its limbs point alike and keep their lengths, and
/// its feet are as high.
void demand_plays(const Remodel& rig, const Skeleton& skeleton, const Take& take,
                  Quat facing = no_rotation) {
  const Remodel plain;
  const Asset truth = plain.build({take.name});
  const ModelPose rest = pose_in(skeleton, {}, 0);
  for (int moment = 0; moment < 6; ++moment) {
    const float time = take.duration * static_cast<float>(moment) / 6;
    const ModelPose theirs = pose_in(truth.skeleton, truth.takes[0], time);
    const ModelPose ours = pose_in(skeleton, take, time);
    for (const std::string side : {"Left", "Right"}) {
      for (const auto& [from, to] :
           {std::pair("Arm", "ForeArm"), {"ForeArm", "Hand"}, {"UpLeg", "Leg"}, {"Leg", "Foot"}}) {
        const Vec3 bone = rig.place(ours, side + to) - rig.place(ours, side + from);
        const std::string what = take.name + ": " + side + from;
        demand_near(degrees_between(bone, facing * (plain.place(theirs, side + to) -
                                                    plain.place(theirs, side + from))),
                    0, 15, what);
        demand_near(glm::length(bone),
                    glm::distance(rig.place(rest, side + to), rig.place(rest, side + from)), 2e-3,
                    what + "'s length");
      }
      // A leg with no foot does not rise on its toes.
      demand_near(rig.place(ours, side + "Foot").y, plain.place(theirs, side + "Foot").y, 0.12,
                  take.name + ": the height of a foot");
    }
    demand_near(glm::distance(rig.place(ours, "Head"), rig.place(ours, "Hips")), 0.585, 0.04,
                "the trunk");
    demand_near(glm::distance(rig.place(ours, "LeftArm"), rig.place(ours, "Head")), 0.228, 0.07,
                "from a shoulder to the head");
  }
}

/// The mannequin's clips play on the rig, and the rig's on the mannequin.
void demand_both_ways(const Remodel& rig) {
  const Lines names{"walk", "kick"};
  const Character hero = compile(rig.build()).value();
  const BoundTakes onto = bind_takes(clips_of(names), hero).value();
  demand(onto.warnings.empty(), onto.warnings.empty() ? "" : onto.warnings[0]);
  for (const Take& take : onto.takes) demand_plays(rig, hero.skeleton, take);

  static const Character plain = compile(Remodel().build()).value();
  const BoundTakes back = bind_takes(rig.build(names), plain).value();
  demand(back.warnings.empty(), back.warnings.empty() ? "" : back.warnings[0]);
  for (const Take& take : back.takes) demand_plays(Remodel(), plain.skeleton, take);
}

void rename_limbs(Remodel& rig, Dice& dice) {
  const std::vector<Lines> conventions{
      {"UpperArm.%", "LowerArm.%", "Fist.%", "UpperLeg.%", "LowerLeg.%", "Foot.%"},
      {"arm_upper.%", "arm_lower.%", "hand.%", "leg_upper.%", "leg_lower.%", "foot.%"},
      {"%-arm", "%-forearm", "%-hand", "%-thigh", "%-leg", "%-foot"},
      {"% arm", "% elbow", "% wrist", "% leg", "% knee", "% ankle"},
      {"UpArm_%", "LoArm_%", "Hand_%", "UpLeg_%", "LoLeg_%", "Foot_%"}};
  const Lines& names = conventions[dice.index(conventions.size())];
  const Lines joints{"%Arm", "%ForeArm", "%Hand", "%UpLeg", "%Leg", "%Foot"};
  for (size_t i = 0; i < joints.size(); ++i) rig.rename(joints[i], names[i]);
}

TEST(Rigs, AGameRigPlaysHoweverItIsRenamedReparentedReorientedAndPruned) {
  for (uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const auto maybe = [&] { return dice.index(2) == 0; };
    const bool nameless = seed % 4 == 3;
    Remodel rig;
    rig.add_root();
    if (maybe()) {
      // Copies of the arm that move no skin, and come first in the file.
      rig.add("%ArmA", "Spine2", "%Arm");
      rig.add("%ArmB", "%ArmA", "%ForeArm");
      rig.add("%ArmC", "%ArmB", "%Hand");
      rig.add("%Pole", "Root", "%Leg");
      for (const auto& [joint, name] :
           {std::pair("%ArmA", "arm_ctl.%"), {"%ArmB", "ctl_forearm.%"}, {"%ArmC", "ctl_hand.%"}})
        rig.rename(joint, name);
    }
    if (maybe()) rig.prune("%Hand");
    const size_t feet = dice.index(3);
    if (feet == 1) rig.prune("%Foot");
    if (feet == 2) rig.reparent("%Foot", "Root");
    for (const char* joint : {"Neck", "%Shoulder", "Spine1"}) {
      if (maybe()) rig.remove(joint);
    }
    if (maybe() && !nameless) rig.reparent(rig.has("LeftShoulder") ? "%Shoulder" : "%Arm", "Hips");
    rename_limbs(rig, dice);
    if (nameless) rig.number_joints();
    rig.reorient(dice);
    EXPECT_NO_THROW(demand_both_ways(rig));
  }
}

TEST(Rigs, ALimbOfOneBonePointsAlongTheWholeOfTheClips) {
  Remodel rig;
  rig.prune("%ForeArm");
  rig.prune("%Leg");
  const Character hero = compile(rig.build()).value();
  const Take kick = bind_takes(clips_of({"kick"}), hero).value().takes.at(0);
  const Remodel plain;
  const Asset truth = plain.build({"kick"});
  const ModelPose ours = pose_in(hero.skeleton, kick, 0.4F);
  const ModelPose theirs = pose_in(truth.skeleton, truth.takes[0], 0.4F);
  for (const auto& [top, end] : {std::pair("LeftArm", "LeftHand"), {"RightUpLeg", "RightFoot"}})
    EXPECT_LT(degrees_between(rig.place(ours, end) - rig.place(ours, top),
                              plain.place(theirs, end) - plain.place(theirs, top)),
              8)
        << top;
}

TEST(Rigs, APelvisBesideTheSpineAndANeckOfTwistsComeAlong) {
  Dice dice(1);
  Remodel rig;
  rig.add_root();
  rig.add("Hip", "Root", "Hips");
  rig.reparent("Hips", "Hip");
  rig.reparent("Spine", "Hip");
  rig.rename("Hips", "Pelvis");
  rig.rename("Spine", "Waist");
  rig.rename("Neck", "NeckTwist01");
  rig.reorient(dice);
  demand_both_ways(rig);
  const Character hero = compile(rig.build()).value();
  EXPECT_EQ(hero.humanoid.joint(Role::hips), rig.index("Hip"));
  EXPECT_EQ(hero.humanoid.joint(Role::neck), rig.index("Neck"));
  const ModelPose end =
      pose_in(hero.skeleton, bind_takes(clips_of({"walk"}), hero).value().takes.at(0), 99);
  EXPECT_GT(rig.place(end, "Hip").z, 1);
  demand_near(rig.place(end, "Hip"), rig.place(end, "Hips"), 1e-4);
}

TEST(Rigs, ASuffixThatAllShareSaysNothing) {
  for (const std::string suffix : {"Bone", "_Armature", ".bind_01"}) {
    Remodel rig;
    for (const Joint& joint : mannequin().skeleton.joints())
      rig.rename(joint.name, joint.name + suffix);
    const Character hero = compile(rig.build()).value();
    EXPECT_EQ(hero.joint_id("head").value(), rig.index("Head")) << suffix;
    EXPECT_EQ(hero.joint_id("rightLittleDistal").value(), rig.index("RightHandPinky3")) << suffix;
    EXPECT_EQ(bind_takes(clips_of({"walk"}), hero).value().binding.method, "copied") << suffix;
  }
}

TEST(Rigs, AJointIsFoundByItsRoleInAnySpellingUnlessOneHasThatName) {
  Remodel rig;
  rig.prune("%Hand");
  rig.rename("%Shoulder", "%Collar", {"Left", "Right"});
  rig.rename("%Arm", "%Shoulder", {"Left", "Right"});
  const Character hero = compile(rig.build()).value();
  for (const char* name : {"leftUpperArm", "LeftUpperArm", "left_upper_arm", "LeftShoulder"})
    EXPECT_EQ(hero.joint_id(name).value(), rig.index("LeftArm")) << name;
  EXPECT_EQ(hero.joint_id("leftShoulder").value(), rig.index("LeftShoulder"));
  EXPECT_CONTAINS(hero.joint_id("leftHand").error().what(), "no joint of its body has that role");
  EXPECT_CONTAINS(hero.joint_id("leftUperArm").error().what(), "did you mean \"leftUpperArm\"");
}

TEST(Rigs, StatedRolesWinOverNames) {
  Remodel rig;
  rig.rename("Head", "Skull");
  rig.rename("HeadTop_End", "HairOnHead");
  Asset asset = rig.build();
  asset.humanoid.set(Role::head, rig.index("Head"));
  const Binding binding = bind_takes(clips_of({"walk"}), compile(asset).value()).value().binding;
  EXPECT_EQ(compile(asset).value().humanoid.joint(Role::head), rig.index("Head"));
  EXPECT_EQ(std::count(binding.pairs.begin(), binding.pairs.end(),
                       std::pair<std::string, std::string>("Head", "Skull")),
            1);
}

TEST(Rigs, SidesThatAreNamedTheWrongWayRoundGoByTheBodyWithAWarning) {
  Remodel rig;
  for (const Joint& joint : mannequin().skeleton.joints()) {
    if (joint.name.starts_with("Left"))
      rig.rename('%' + joint.name.substr(4), "%_" + joint.name.substr(4), {"R", "L"});
  }
  const Character hero = compile(rig.build()).value();
  const BoundTakes bound = bind_takes(clips_of({"kick"}), hero).value();
  EXPECT_EQ(hero.forward, z_axis);
  demand_plays(rig, hero.skeleton, bound.takes.at(0));
  EXPECT_CONTAINS(bound.warnings.at(0), "the joints that it calls right are on its left");
}

TEST(Rigs, ACharacterThatFacesAnotherWayWalksThatWay) {
  for (const bool nameless : {false, true}) {
    for (const float turn : {pi, pi / 2}) {
      const Quat facing = axis_angle(y_axis, turn);
      Remodel rig;
      rig.reshape([&](Vec3 place) { return facing * place; });
      if (nameless) rig.number_joints();
      const Character hero = compile(rig.build(), std::vector{clips_of({"walk"})}).value();
      demand_near(hero.forward, facing * z_axis, 1e-6);
      EXPECT_GT(glm::dot(hero.clip_info.at(0).travel, hero.forward), 1);
      demand_plays(rig, hero.skeleton, bind_takes(clips_of({"walk"}), hero).value().takes.at(0),
                   facing);
    }
  }
}

TEST(Rigs, TwistJointsTakeTheirShareAndIkTargetsFollow) {
  Dice dice(2);
  Remodel rig;
  rig.add_root();
  rig.add("%lowerarm_twist", "%ForeArm", "%ForeArm", "%Hand", 0.6F);
  rig.add("%thigh_twist", "%UpLeg", "%UpLeg", "%Leg", 0.25F);
  rig.add("%ik_hand", "Root", "%Hand");
  rig.add("%ik_foot", "Root", "%Foot");
  rig.rename("%Arm", "upperarm_%");
  rig.reorient(dice);
  const Character hero = compile(rig.build()).value();
  Asset clips = clips_of({"kick"});
  const auto turned = [&](const char* joint, Vec3 axis) {
    return JointTracks{.joint = clips.skeleton.find(joint).value(),
                       .rotation = {.times = {0}, .values = {axis_angle(axis, 1)}}};
  };
  clips.takes.push_back(
      {"wring", 1, 30, {turned("LeftHand", x_axis), turned("LeftUpLeg", y_axis)}});
  const BoundTakes bound = bind_takes(clips, hero).value();

  const ModelPose rest = pose_in(hero.skeleton, {}, 0);
  const auto turn_of = [&](const ModelPose& pose, const char* joint) {
    return to_transform(pose.joints[rig.index(joint)] * inverse(rest.joints[rig.index(joint)]))
        .rotation;
  };
  const ModelPose wrung = pose_in(hero.skeleton, bound.takes.at(1), 0);
  EXPECT_NEAR(twist_angle(turn_of(wrung, "LeftHand"), x_axis), 1, 0.01);
  EXPECT_NEAR(twist_angle(turn_of(wrung, "Leftlowerarm_twist"), x_axis), 0.6, 0.01);
  EXPECT_NEAR(twist_angle(turn_of(wrung, "Leftthigh_twist"), y_axis), 0.25, 0.01);
  const ModelPose kick = pose_in(hero.skeleton, bound.takes.at(0), 0.4F);
  for (const auto& [target, joint] :
       {std::pair("Rightik_foot", "RightFoot"), {"Leftik_hand", "LeftHand"}}) {
    demand_near(rig.place(kick, target), rig.place(kick, joint), 1e-3);
    EXPECT_LT(angle_between(turn_of(kick, target), turn_of(kick, joint)), 0.01);
  }
}

/// With short legs, a deep body and a large head, or the other way round.
Remodel with_proportions(float legs, float depth) {
  Remodel rig;
  rig.reshape([=](Vec3 p) {
    const float stout = glm::mix(1.0F, depth, std::clamp((p.y - 0.5F) / 0.3F, 0.0F, 1.0F));
    return Vec3{p.x, std::min(p.y, 0.9F) * legs + std::max(p.y - 0.9F, 0.0F), p.z * stout};
  });
  return rig;
}

/// How high the lowest skin of some joints is in the last pose of a take.
float lowest_skin(const Remodel& rig, const Character& hero, const Take& take,
                  const Lines& joints) {
  std::vector<bool> wanted(hero.skeleton.size());
  for (const std::string& joint : joints) wanted[rig.index(joint)] = true;
  const Mesh& mesh = hero.model->meshes.at(0);
  const std::vector<Vec3> posed = skin(*hero.model, pose_in(hero.skeleton, take, 99))[0].positions;
  float low = HUGE_VALF;
  for (size_t v = 0; v < posed.size(); ++v) {
    if (wanted[hero.model->skin[mesh.groups[mesh.first_group[v]].entries[0]].joint])
      low = std::min(low, posed[v].y);
  }
  return low;
}

TEST(Rigs, ABodyThatLiesOnTheFloorDoesSoOnAnyProportions) {
  const Remodel slim = with_proportions(1.15F, 0.8F);
  const Remodel stout = with_proportions(0.45F, 2.4F);
  const Character stout_hero = compile(stout.build()).value();
  const Character slim_hero = compile(slim.build()).value();
  Asset stout_clips = stout.build();
  stout_clips.takes = bind_takes(clips_of({"fall"}), stout_hero).value().takes;
  const Take slim_fall = bind_takes(stout_clips, slim_hero).value().takes.at(0);
  for (const Lines& part :
       {Lines{"Hips", "LeftUpLeg", "RightUpLeg"}, Lines{"Spine", "Spine1", "Spine2", "Head"}}) {
    EXPECT_NEAR(lowest_skin(stout, stout_hero, stout_clips.takes.at(0), part), 0, 0.04) << part[0];
    EXPECT_NEAR(lowest_skin(slim, slim_hero, slim_fall, part), 0, 0.04) << part[0];
  }
}

TEST(Rigs, ABodyThatSitsOrKneelsOnTheFloorDoesSoOnAnyProportions) {
  const Skeleton& skeleton = mannequin().skeleton;
  const auto posture = [&](float height, float thigh, float shin, float foot) {
    Take take{"posture",
              1,
              30,
              {{.joint = 0, .translation = {.times = {0}, .values = {{0, height, 0}}}}}};
    for (const std::string side : {"Left", "Right"}) {
      for (const auto& [joint, degrees] :
           {std::pair("UpLeg", thigh), {"Leg", shin}, {"Foot", foot}})
        take.joints.push_back(
            {.joint = skeleton.find(side + joint).value(),
             .rotation = {.times = {0}, .values = {axis_angle(x_axis, radians(degrees))}}});
    }
    return take;
  };
  const Asset clips{.name = "floor.fbx",
                    .skeleton = skeleton,
                    .takes = {posture(0.15F, -90, 3, 0), posture(0.52F, 0, 94, 60)}};
  for (const Remodel& rig : {with_proportions(0.5F, 2), with_proportions(1.3F, 0.8F)}) {
    const Character hero = compile(rig.build()).value();
    const BoundTakes bound = bind_takes(clips, hero).value();
    EXPECT_NEAR(lowest_skin(rig, hero, bound.takes.at(0), {"Hips", "LeftUpLeg"}), 0, 0.03);
    EXPECT_NEAR(lowest_skin(rig, hero, bound.takes.at(1), {"LeftUpLeg", "LeftLeg"}), 0, 0.03);
  }
}

TEST(Rigs, LimbsThatNothingDrivesAreNamedInAWarning) {
  Remodel torso;
  torso.prune("%UpLeg");
  torso.rename("%Arm", "upperarm_%");
  const BoundTakes bound =
      bind_takes(torso.build({"jab"}), compile(Remodel().build()).value()).value();
  EXPECT_EQ(bound.binding.undriven, (Lines{"left leg", "right leg"}));
  EXPECT_NEAR(bound.binding.skin_driven, 0.6, 0.1);
  EXPECT_CONTAINS(bound.warnings.at(0), "% of hero.glb, and not its left leg, right leg");
}

TEST(Rigs, ACharacterThatLacksALimbPlaysWithTheRest) {
  Remodel rig;
  rig.prune("RightShoulder");
  rig.rename("LeftArm", "upperarm_l");
  const Character hero = compile(rig.build()).value();
  const BoundTakes bound = bind_takes(clips_of({"jab"}), hero).value();
  EXPECT_EQ(bound.warnings, Lines{});
  const Remodel plain;
  const Asset truth = plain.build({"jab"});
  demand_near(rig.place(pose_in(hero.skeleton, bound.takes.at(0), 0.3F), "LeftHand"),
              plain.place(pose_in(truth.skeleton, truth.takes[0], 0.3F), "LeftHand"), 0.02);
}

TEST(Rigs, AMapCorrectsAWrongGuessAndOnlyForItsOwnFile) {
  Remodel rig;
  rig.rename("Head", "Skull");
  rig.rename("HeadTop_End", "HairOnHead");
  Asset asset = rig.build();
  asset.humanoid.set(Role::head, rig.index("HeadTop_End"));
  std::vector files{clips_of({"walk"}), clips_of({"kick"})};
  files[1].name = "moves/kick.fbx";
  CompileOptions options{.map = {{"head", "Skull", "map.txt:2", "Kick.fbx"}}};
  const Character hero = compile(asset, files, options).value();
  for (const auto& [binding, joint] :
       {std::pair(hero.bindings.at(0), "HairOnHead"), {hero.bindings.at(1), "Skull"}}) {
    const std::map<std::string, std::string> pairs(binding.pairs.begin(), binding.pairs.end());
    EXPECT_EQ(pairs.at("Head"), joint);
  }
  options.map[0].file = "run.fbx";
  EXPECT_STREQ(compile(asset, files, options).error().what(),
               "map.txt:2: none of the files of clips is \"run.fbx\"");
}

}  // namespace
}  // namespace sinew::test

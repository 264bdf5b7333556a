// The mannequin in the disguises that real rigs wear. Whatever it wears, its skin must move as it
// does with none.

#include <algorithm>

#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/contacts.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/folder.hpp"
#include "support/remodel.hpp"

namespace sinew::test {
namespace {

struct Disguise {
  const char* name;
  std::function<void(Remodel&, Dice&)> put_on;
};

void name_in_japanese(Remodel& rig) {
  for (const auto& [joint, name] : {std::pair("Hips", "下半身"),
                                    {"Spine", "上半身"},
                                    {"Spine1", "上半身2"},
                                    {"Spine2", "上半身3"},
                                    {"Neck", "首"},
                                    {"Head", "頭"},
                                    {"HeadTop_End", "頭先"},
                                    {"%Shoulder", "%肩"},
                                    {"%Arm", "%腕"},
                                    {"%ForeArm", "%ひじ"},
                                    {"%Hand", "%手首"},
                                    {"%UpLeg", "%足"},
                                    {"%Leg", "%ひざ"},
                                    {"%Foot", "%足首"},
                                    {"%ToeBase", "%つま先"},
                                    {"%HandIndex1", "%人指１"},
                                    {"%HandIndex2", "%人指２"},
                                    {"%HandIndex3", "%人指３"},
                                    {"%HandIndex4", "%人差指先"}})
    rig.rename(joint, name, {"左", "右"});
}

/// In the order in which they can be put on.
const std::vector<Disguise> disguises{
    {"helpers named for bones",
     [](Remodel& rig, Dice&) {
       rig.add("%_Humerus_MESH", "%Arm", "%Arm");
       rig.add("%_Tibia_MESH", "%Leg", "%Leg");
       rig.add("%_clavicle_out", "%Shoulder", "%Shoulder", "%Arm", 0.8F);
     }},
    {"twist bones in the chain",
     [](Remodel& rig, Dice& dice) {
       rig.add("%A1", "%Arm", "%Arm", "%ForeArm", dice.number(0.3F, 0.6F));
       rig.add("%A2", "%ForeArm", "%ForeArm", "%Hand", dice.number(0.3F, 0.6F));
       rig.reparent("%ForeArm", "%A1");
       rig.reparent("%Hand", "%A2");
     }},
    {"legs of three bones",
     [](Remodel& rig, Dice& dice) {
       rig.add("%Hock", "%Leg", "%Leg", "%Foot", dice.number(0.5F, 0.7F));
       rig.shift("%Hock", -z_axis * dice.number(0.1F, 0.2F));
       rig.reparent("%Foot", "%Hock");
       rig.rename("%Leg", "MidLeg.%");
       rig.rename("%Hock", "LowerLeg.%");
     }},
    {"a second pair of legs that deforms",
     [](Remodel& rig, Dice&) {
       std::string parent = "Hips";
       for (const std::string joint : {"%UpLeg", "%Leg", "%Foot", "%ToeBase"}) {
         rig.add(joint + "D", parent, joint);
         rig.reskin(joint, parent = joint + "D");
       }
     }},
    {"long hair",
     [](Remodel& rig, Dice&) {
       std::string parent = "Head";
       for (int i = 0; i < 4; ++i) {
         const std::string joint = "%Lock" + std::to_string(i);
         rig.add(joint, parent, "Head");
         rig.shift(parent = joint, {0.12F, 0.1F - 0.3F * static_cast<float>(i), -0.2F});
       }
     }},
    {"tips on the fingertips",
     [](Remodel& rig, Dice&) {
       for (const std::string finger : {"%HandThumb4", "%HandIndex4"}) {
         rig.add(finger + "_end", finger, finger);
         rig.shift(finger + "_end", 0.02F * x_axis);
       }
     }},
    {"three fingers as one",
     [](Remodel& rig, Dice&) {
       rig.prune("%HandRing1");
       rig.prune("%HandPinky1");
       for (const std::string number : {"1", "2", "3", "4"})
         rig.rename("%HandMiddle" + number, "Finger_0" + number);
     }},
    {"other names",
     [](Remodel& rig, Dice& dice) {
       const size_t kind = dice.index(3);
       if (kind == 0) return name_in_japanese(rig);
       if (kind == 1) return rig.number_joints();
       rig.rename("%Shoulder", "spine2.%");
       rig.rename("%Arm", "biceps.%");
       rig.rename("%ForeArm", "arm.%");
     }},
    {"a mesh called Head, and far cameras",
     [](Remodel& rig, Dice&) {
       rig.rename("Neck", "spine.004");
       rig.rename("Head", "spine.006");
       rig.add_node("Head", Vec3{0});
       rig.add_node("Producer Front", 150.0F * z_axis);
       rig.add_node("Producer Left", -150.0F * x_axis);
     }},
    {"rigid parts", [](Remodel& rig, Dice&) { rig.make_rigid(); }},
};

/// With no disguise. Its joints are renamed, so that its takes are never simply copied.
const Remodel& undisguised() {
  static const Remodel rig = [] {
    Remodel made;
    made.rename("%UpLeg", "thigh_%");
    return made;
  }();
  return rig;
}

const Character& undisguised_hero() {
  static const Character hero = compile(undisguised().build()).value();
  return hero;
}

/// The farthest that a character's skin gets from the mannequin's own, through one of its takes.
float skin_error(const Character& hero, const Take& take, const std::string& name) {
  const Asset truth = undisguised().build({name});
  // A mitten has no joints for these two fingers.
  const auto counts = [&](size_t vertex) {
    const Mesh& mesh = truth.model.meshes[0];
    const std::string& joint =
        truth.skeleton
            .joints()[truth.model.skin[mesh.groups[mesh.first_group[vertex]].entries[0]].joint]
            .name;
    return joint.find("Ring") == std::string::npos && joint.find("Pinky") == std::string::npos;
  };
  float worst = 0;
  for (const float share : {0.1F, 0.35F, 0.6F, 0.85F}) {
    const float time = share * take.duration;
    const std::vector<Vec3> ours =
        skin(*hero.model, pose_in(hero.skeleton, take, time))[0].positions;
    const std::vector<Vec3> theirs =
        skin(truth.model, pose_in(truth.skeleton, truth.takes[0], time))[0].positions;
    for (size_t v = 0; v < ours.size(); v += 7) {
      if (counts(v)) worst = std::max(worst, glm::distance(ours[v], theirs[v]));
    }
  }
  return worst;
}

void demand_same_motion(const Asset& clips, const Character& hero, float tolerance) {
  const BoundTakes bound = bind_takes(clips, hero).value();
  demand(bound.warnings.empty(), bound.warnings.empty() ? "" : bound.warnings[0]);
  for (const Take& take : bound.takes)
    demand_near(skin_error(hero, take, take.name), 0, tolerance, "the skin in " + take.name);
}

void demand_seen_through(const Remodel& rig) {
  const Character hero = compile(rig.build()).value();
  for (const auto& [role, joint] : {std::pair(Role::head, "Head"),
                                    {Role::left_shoulder, "LeftShoulder"},
                                    {Role::left_upper_arm, "LeftArm"},
                                    {Role::right_lower_arm, "RightForeArm"},
                                    {Role::right_hand, "RightHand"},
                                    {Role::left_index_proximal, "LeftHandIndex1"},
                                    {Role::left_middle_proximal, "LeftHandMiddle1"},
                                    {Role::right_thumb_metacarpal, "RightHandThumb1"}})
    demand(hero.humanoid.joint(role) == rig.index(joint), std::string("the role of ") + joint);
  demand_same_motion(undisguised().build({"walk", "jab"}), hero, 0.05F);
  demand_same_motion(rig.build({"walk", "jab"}), undisguised_hero(), 0.05F);
}

TEST(Disguises, EachAloneLeavesTheMotionAsItIs) {
  for (const Disguise& disguise : disguises) {
    for (uint32_t seed = 0; seed < 3; ++seed) {
      Dice dice(seed);
      Remodel rig;
      disguise.put_on(rig, dice);
      rig.reorient(dice);
      EXPECT_NO_THROW(demand_seen_through(rig)) << disguise.name << ", seed " << seed;
    }
  }
}

Remodel in_some_disguises(Dice& dice, std::string& worn) {
  Remodel rig;
  for (const Disguise& disguise : disguises) {
    if (dice.index(5) >= 2) continue;
    disguise.put_on(rig, dice);
    worn += std::string(disguise.name) + "; ";
  }
  rig.reorient(dice);
  return rig;
}

TEST(Disguises, SoDoesAnyMixOfThem) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    std::string worn;
    const Remodel rig = in_some_disguises(dice, worn);
    EXPECT_NO_THROW(demand_seen_through(rig)) << worn << "seed " << seed;
  }
}

/// A file of clips alone, with another rest pose. Its takes key every joint, so they do not change.
Asset resting_in(Asset asset, const LocalPose& rest) {
  std::vector<Joint> joints(asset.skeleton.joints().begin(), asset.skeleton.joints().end());
  for (size_t j = 0; j < joints.size(); ++j) joints[j].rest = rest.joint(j);
  return {.name = "clips.fbx", .skeleton = Skeleton(joints), .takes = std::move(asset.takes)};
}

TEST(Disguises, ARestPoseThatIsNoReferenceIsSeenThroughByTheClips) {
  for (uint32_t seed = 0; seed < 24; ++seed) {
    Dice dice(seed);
    std::string worn;
    Remodel rig;
    for (const size_t index : {0, 1, 7}) {
      if (dice.index(2) == 0) continue;
      disguises[index].put_on(rig, dice);
      worn += std::string(disguises[index].name) + "; ";
    }
    const Asset poses = rig.build({"run", "jab"});
    const Take& posing = poses.takes[seed % 2];
    LocalPose rest = evaluate(poses.skeleton, posing, dice.number(0, posing.duration));
    for (size_t j = 0; j < rest.joint_count(); ++j) {
      Transform local = rest.joint(j);
      // In mid-stride or in a stance it faces any way. A zero pose has every joint rolled and bent.
      if (seed % 3 == 2) local.rotation = dice.rotation();
      if (j == 0) local.rotation = axis_angle(y_axis, dice.number(-pi, pi)) * local.rotation;
      rest.set_joint(j, local);
    }
    const Asset clips = resting_in(rig.build({"walk"}), rest);
    const Take take = bind_takes(clips, undisguised_hero()).value().takes.at(0);
    const Asset truth = undisguised().build({"walk"});
    for (const float time : {0.1F, 0.4F, 0.7F, 1.0F}) {
      const ModelPose ours = pose_in(truth.skeleton, take, time);
      const ModelPose theirs = pose_in(truth.skeleton, truth.takes[0], time);
      for (const char* joint :
           {"Hips", "Spine1", "LeftArm", "LeftUpLeg", "RightLeg", "RightFoot"}) {
        const size_t j = undisguised().index(joint);
        EXPECT_LT(angle_between(to_transform(ours.joints[j]).rotation,
                                to_transform(theirs.joints[j]).rotation),
                  radians(25))
            << worn << "seed " << seed << ": " << joint;
        EXPECT_LT(glm::distance(ours.joints[j].translation(), theirs.joints[j].translation()),
                  0.08F)
            << worn << "seed " << seed << ": " << joint;
      }
    }
  }
}

TEST(Disguises, KneesThatAreBoundAskewDoNotRollTheLegs) {
  for_all(8, [](Dice& dice) {
    Remodel rig;
    rig.shift("%Leg",
              axis_angle(y_axis, dice.number(-pi, pi)) * z_axis * dice.number(0.06F, 0.12F));
    const Character hero = compile(rig.build()).value();
    const BoundTakes bound = bind_takes(undisguised().build({"walk"}), hero).value();
    const Asset truth = undisguised().build({"walk"});
    for (const char* joint : {"LeftUpLeg", "RightLeg"}) {
      const Vec3 ours =
          pose_in(hero.skeleton, bound.takes.at(0), 0.3F).joints[rig.index(joint)].column(0);
      const Vec3 theirs = pose_in(truth.skeleton, truth.takes[0], 0.3F)
                              .joints[undisguised().index(joint)]
                              .column(0);
      demand_near(angle_about(y_axis, ours, theirs), 0, radians(12), "the roll");
    }
  });
}

TEST(Heights, LongFeetStayOutOfTheFloor) {
  Remodel rig;
  rig.reshape([](Vec3 p) { return Vec3{p.x, p.y, p.y < 0.1F && p.z > 0 ? 3 * p.z : p.z}; });
  const Character hero = compile(rig.build()).value();
  const Take walk = bind_takes(undisguised().build({"walk"}), hero).value().takes.at(0);
  for (int moment = 0; moment < 20; ++moment) {
    const ModelPose pose =
        pose_in(hero.skeleton, walk, walk.duration * static_cast<float>(moment) / 20);
    EXPECT_NEAR(skinned_bounds(*hero.model, pose).min.y, 0, 0.035) << moment;
  }
}

TEST(Heights, ATakeThatSinksLateOnStandsOnTheFloorUntilThenAndSaysSo) {
  Asset clips = undisguised().build({"idle"});
  Track<Vec3>& hips = clips.takes[0].joints[0].translation;
  for (size_t k = 2 * hips.values.size() / 3; k < hips.values.size(); ++k)
    hips.values[k].y -= 0.27F;
  const Character hero = compile(Remodel().build()).value();
  const BoundTakes bound = bind_takes(clips, hero).value();
  EXPECT_NEAR(skinned_bounds(*hero.model, pose_in(hero.skeleton, bound.takes.at(0), 0.2F)).min.y, 0,
              0.01);
  EXPECT_NEAR(bound.binding.floor_gap, -0.27, 0.02);
  EXPECT_CONTAINS(bound.warnings.at(0), "m into the floor");
}

TEST(Travel, IsThatOfTheHipsThoughControlsOutnumberTheBody) {
  Remodel rig;
  rig.add_root();
  for (int i = 0; i < 80; ++i) rig.add("ctrl " + std::to_string(i), "Root", "Root");
  rig.reparent("Hips", "");
  const Character hero = compile(rig.build({"walk"})).value();
  EXPECT_NEAR(hero.clip_info.at(0).travel.z,
              compile(Remodel().build({"walk"})).value().clip_info.at(0).travel.z, 1e-3);
}

TEST(Retargeting, CarriesTheContactsOverToOtherProportions) {
  const Character source = compile(undisguised().build({"walk", "run"})).value();
  for_all(6, [&](Dice& dice) {
    Remodel rig;
    const float size = dice.number(0.2F, 5);
    const float legs = dice.number(0.5F, 1.3F);
    rig.reshape([=](Vec3 p) {
      return size * Vec3{p.x, std::min(p.y, 0.9F) * legs + std::max(p.y - 0.9F, 0.0F), p.z};
    });
    const Character hero =
        compile(rig.build(), std::vector{undisguised().build({"walk", "run"})}).value();
    for (size_t c = 0; c < 2; ++c) {
      const std::vector<Window> theirs = find_contacts(source, source.clips[c], true)[1].planted;
      const std::vector<Window> ours = find_contacts(hero, hero.clips[c], true)[1].planted;
      demand(ours.size() == 1 && theirs.size() == 1, "one stance a cycle");
      demand_near(ours[0].from, theirs[0].from, 0.04, "the landing");
      demand_near(ours[0].to, theirs[0].to, 0.04, "the lift");
    }
  });
}

TEST(Retargeting, MeasuresRollAndVeerAndWarnsOfThem) {
  Asset clips = undisguised().build({"walk"});
  const Character hero = compile(Remodel().build()).value();
  const Binding good = bind_takes(clips, hero).value().binding;
  EXPECT_LT(std::max({good.roll, good.veer, good.lean}), radians(10));
  EXPECT_NEAR(good.floor_gap, 0, 0.02);

  // The hips' joint is turned from how its skin was bound, and all that hangs on it is turned back.
  const Quat turn = axis_angle(y_axis, pi / 2);
  for (JointTracks& tracks : clips.takes[0].joints) {
    if (clips.skeleton.parents()[tracks.joint] > 0) continue;
    for (Quat& rotation : tracks.rotation.values)
      rotation = tracks.joint == 0 ? rotation * turn : glm::conjugate(turn) * rotation;
    for (Vec3& place : tracks.translation.values)
      place = tracks.joint == 0 ? place : glm::conjugate(turn) * place;
  }
  const BoundTakes bad = bind_takes(clips, hero).value();
  EXPECT_GT(std::min(bad.binding.roll, bad.binding.veer), radians(60));
  std::string warnings;
  for (const std::string& warning : bad.warnings) warnings += warning;
  EXPECT_CONTAINS(warnings, "is rolled by");
  EXPECT_CONTAINS(warnings, "degrees off the clip's way");
}

}  // namespace
}  // namespace sinew::test

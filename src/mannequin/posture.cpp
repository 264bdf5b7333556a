#include "mannequin/posture.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::mannequin {
namespace {

Quat turn(Vec3 axis, float degrees) { return axis_angle(axis, radians(degrees)); }

Quat facing(Vec3 degrees) { return from_euler(degrees * radians(1), EulerOrder::zxy); }

/// Turns a bone that points along `rest` to point along `bone`, with its X axis on `hinge`.
Quat aim(Vec3 rest, Vec3 bone, Vec3 hinge) {
  const auto frame = [](Vec3 along, Vec3 x) {
    const Vec3 y = glm::normalize(along);
    return from_axes(x, y, glm::cross(x, y));
  };
  return frame(bone, hinge) * glm::conjugate(frame(rest, x_axis));
}

/// Works out every joint's local rotation for one posture.
class Poser {
 public:
  Poser(const Rig& rig, const Posture& posture)
      : rig_(rig), posture_(posture), rotations_(rig.skeleton().size(), no_rotation) {
    pose_spine();
    for (const Hand hand : both_hands) {
      pose_leg(hand, posture.legs[static_cast<size_t>(hand)]);
      pose_arm(hand, posture.arms[static_cast<size_t>(hand)]);
    }
  }

  Quat rotation(size_t joint) const { return rotations_[joint]; }

 private:
  void set(std::string_view name, Hand hand, Quat on_left) {
    rotations_[rig_.joint(name, hand)] = glm::normalize(mirrored(hand, on_left));
  }

  void pose_spine() {
    const auto [pelvis, chest, head] = std::array{posture_.pelvis, posture_.chest, posture_.head};
    Quat parent = no_rotation;
    Vec3 above = rig_.position("Hips");
    Vec3 position = posture_.hips;
    for (const auto& [name, angles] : {std::pair("Hips", pelvis),
                                       {"Spine", glm::mix(pelvis, chest, 0.3F)},
                                       {"Spine1", glm::mix(pelvis, chest, 0.68F)},
                                       {"Spine2", chest},
                                       {"Neck", glm::mix(chest, head, 0.45F)},
                                       {"Head", head}}) {
      set(name, Hand::left, glm::conjugate(parent) * facing(angles));
      position += parent * (rig_.position(name) - above);
      above = rig_.position(name);
      if (name == std::string_view("Spine2")) chest_position_ = position;
      parent = facing(angles);
    }
  }

  /// Two-bone IK, with the knee over the toes.
  void pose_leg(Hand hand, const Posture::Leg& leg) {
    const Quat pelvis = mirrored(hand, facing(posture_.pelvis));
    const Vec3 hip =
        mirrored(hand, posture_.hips) + pelvis * (rig_.position("UpLeg") - rig_.position("Hips"));
    const Vec3 rest_thigh = rig_.position("Leg") - rig_.position("UpLeg");
    const Vec3 rest_shin = rig_.position("Foot") - rig_.position("Leg");
    const float thigh = glm::length(rest_thigh);
    const float shin = glm::length(rest_shin);

    const Vec3 down = glm::normalize(leg.ankle - hip);
    const float reach = std::min(glm::distance(leg.ankle, hip), 0.9999F * (thigh + shin));
    const Quat roll = turn(z_axis, leg.roll);
    const Vec3 sideways = roll * turn(y_axis, 0.6F * leg.turn_out) * x_axis;
    const Vec3 hinge = glm::normalize(sideways - down * glm::dot(sideways, down));
    const float along = (thigh * thigh - shin * shin + reach * reach) / (2 * reach);
    const Vec3 knee =
        down * along + glm::cross(down, hinge) * std::sqrt(thigh * thigh - along * along);

    const Quat upper = aim(rest_thigh, knee, hinge);
    const Quat lower = aim(rest_shin, down * reach - knee, hinge);
    set("UpLeg", hand, glm::conjugate(pelvis) * upper);
    set("Leg", hand, glm::conjugate(upper) * lower);
    set("Foot", hand, glm::conjugate(lower) * roll * facing({leg.pitch, leg.turn_out, 0}));
    set("ToeBase", hand, turn(x_axis, -leg.toes));
  }

  void pose_arm(Hand hand, const Posture::Arm& arm) {
    arm.reach ? reach(hand, arm, *arm.reach) : swing(hand, arm);
    for (size_t finger = 0; finger < finger_names.size(); ++finger)
      pose_finger(hand, finger, arm.grip);
  }

  /// Two-bone IK. The forearm and the hand share the roll.
  void reach(Hand hand, const Posture::Arm& arm, const Posture::Reach& goal) {
    const float upper_arm = rig_.position("ForeArm").x - rig_.position("Arm").x;
    const float forearm = rig_.position("Hand").x - rig_.position("ForeArm").x;
    // The collarbone goes forward with the hand.
    const Quat shoulder =
        turn(y_axis, goal.from_origin ? 0 : -30 * goal.wrist.z) * turn(z_axis, arm.shrug - 5);
    const Quat chest = mirrored(hand, facing(posture_.chest));
    const Vec3 top = mirrored(hand, chest_position_) +
                     chest * (rig_.position("Shoulder") - rig_.position("Spine2") +
                              shoulder * (rig_.position("Arm") - rig_.position("Shoulder")));
    const Vec3 wrist = goal.from_origin ? goal.wrist - top : goal.wrist;
    const Vec3 line = glm::normalize(wrist);
    const float length = std::min(glm::length(wrist), 0.995F * (upper_arm + forearm));
    const Vec3 hinge = glm::normalize(glm::cross(line, goal.elbow));
    const float along =
        (upper_arm * upper_arm - forearm * forearm + length * length) / (2 * length);
    const Vec3 elbow =
        line * along + glm::cross(hinge, line) * std::sqrt(upper_arm * upper_arm - along * along);
    const auto bone = [&](Vec3 way) { return from_axes(way, hinge, glm::cross(way, hinge)); };
    const Quat upper = bone(elbow / upper_arm);
    const Quat lower = bone((line * length - elbow) / forearm) * turn(x_axis, goal.roll / 2);

    set("Shoulder", hand, shoulder);
    set("Arm", hand, glm::conjugate(chest * shoulder) * upper);
    set("ForeArm", hand, glm::conjugate(upper) * lower);
    const Quat loose = turn(x_axis, goal.roll / 2);
    set("Hand", hand,
        goal.flat > 0 ? slerp(loose, glm::conjugate(lower) * turn(y_axis, -60), goal.flat) : loose);
  }

  void swing(Hand hand, const Posture::Arm& arm) {
    // The collarbone follows a little of the arm's swing.
    const Quat shoulder = turn(y_axis, -0.13F * arm.swing) * turn(z_axis, arm.shrug - 5);
    const Quat upper =
        turn(x_axis, -arm.swing) * turn(z_axis, arm.spread - 90) * turn(x_axis, arm.turn_in);
    set("Shoulder", hand, shoulder);
    set("Arm", hand, glm::conjugate(shoulder) * upper);
    set("ForeArm", hand, turn(y_axis, -arm.elbow));
    set("Hand", hand, turn(y_axis, -arm.wrist) * turn(z_axis, 14 * arm.grip - 8));
  }

  void pose_finger(Hand hand, size_t finger, float grip) {
    const Vec3 along = glm::normalize(rig_.position(finger_joint(finger, 2)) -
                                      rig_.position(finger_joint(finger, 1)));
    const bool thumb = finger == 0;
    const Vec3 hinge =
        glm::normalize(glm::cross(along, thumb ? Vec3{0.3F, -0.6F, -0.8F} : -y_axis));
    // The fingers are modelled spread. Relaxed, they close up, and the small ones curl more.
    const Vec3 gathered = thumb ? Vec3{0.84F, -0.36F, 0.40F} : glm::mix(along, x_axis, 0.9F);
    const float curl = thumb ? grip : grip + 0.05F * (1 - grip) * static_cast<float>(finger - 1);
    const std::array<float, 3> bends =
        thumb ? std::array{4.0F, 34.0F, 48.0F} : std::array{78.0F, 98.0F, 58.0F};
    for (int bone = 1; bone < 4; ++bone) {
      const Quat gather =
          bone == 1 ? rotation_between(along, glm::normalize(gathered)) : no_rotation;
      set(finger_joint(finger, bone), hand, gather * turn(hinge, curl * bends[bone - 1]));
    }
  }

  const Rig& rig_;
  const Posture& posture_;
  std::vector<Quat> rotations_;
  Vec3 chest_position_{0};
};

}  // namespace

Posture::Leg on_ball(const Rig& rig, Vec2 place, float lift, float pitch, float turn_out) {
  const Vec3 ball{place.x, rig.position("ToeBase").y + lift, place.y};
  return {.ankle = ball - axis_angle(y_axis, radians(turn_out)) *
                              axis_angle(x_axis, radians(pitch)) *
                              (rig.position("ToeBase") - rig.position("Foot")),
          .pitch = pitch,
          .turn_out = turn_out,
          .toes = pitch * (1 - smoothstep(0, 0.06F, lift))};
}

Take perform(const Rig& rig, std::string name, float duration,
             const std::function<Posture(float)>& posture_at) {
  Take take{.name = std::move(name), .duration = duration, .frame_rate = 30};
  for (size_t j = 0; j < rig.skeleton().size(); ++j) take.joints.push_back({.joint = j});
  const auto frames = static_cast<int>(std::lround(duration * 60));
  for (int frame = 0; frame <= frames; ++frame) {
    const float phase = static_cast<float>(frame) / static_cast<float>(frames);
    const Posture posture = posture_at(phase);
    const Poser poser(rig, posture);
    take.joints[rig.joint("Hips")].translation.add(phase * duration, posture.hips);
    for (JointTracks& tracks : take.joints) {
      tracks.rotation.add(phase * duration, poser.rotation(tracks.joint));
    }
  }
  return take;
}

}  // namespace sinew::mannequin

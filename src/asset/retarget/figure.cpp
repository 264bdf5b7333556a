#include "asset/retarget/figure.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::retarget {
namespace {

/// The rest pose, with the joints of the largest mesh turned on their parents as they were bound.
LocalPose bind_pose(const Skeleton& skeleton, const Model& model) {
  LocalPose pose = skeleton.rest_pose();
  const auto largest = std::max_element(
      model.meshes.begin(), model.meshes.end(),
      [](const Mesh& a, const Mesh& b) { return a.positions.size() < b.positions.size(); });
  if (largest == model.meshes.end()) return pose;
  std::vector<const Affine*> binds(skeleton.size());
  for (const InfluenceGroup& group : largest->groups) {
    for (size_t k = 0; k < group.entries.size(); ++k) {
      const SkinEntry& entry = model.skin[group.entries[k]];
      if (group.weights[k] > 0 && skeleton.joints()[entry.joint].bone)
        binds[entry.joint] = &entry.inverse_bind;
    }
  }
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const int parent = skeleton.parents()[j];
    if (binds[j] == nullptr || parent == no_parent || binds[parent] == nullptr) continue;
    Transform local = pose.joint(j);
    local.rotation = to_transform(*binds[parent] * inverse(*binds[j]), local.scale).rotation;
    pose.set_joint(j, local);
  }
  return pose;
}

Quat from_up_and_left(Vec3 up, Vec3 left) {
  const Vec3 y = normalize_or(up, y_axis);
  const Vec3 z = normalize_or(glm::cross(left, y), rotation_between(y_axis, y) * z_axis);
  return from_axes(glm::cross(y, z), y, z);
}

/// The frame with its axes on those of `grid`, if they are within an angle of that.
Quat snap(Quat frame, Quat grid, float most) {
  const auto nearest = [&](Vec3 axis) {
    const Vec3 v = glm::conjugate(grid) * frame * axis;
    const Vec3 size = glm::abs(v);
    const int c = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    Vec3 unit{0};
    unit[c] = std::copysign(1.0F, v[c]);
    return unit;
  };
  const Quat snapped = grid * from_up_and_left(nearest(y_axis), nearest(x_axis));
  return angle_between(snapped, frame) < most ? snapped : frame;
}

/// Turns a frame the short way, until its own `axis` lies along `way`.
Quat aim(Quat frame, Vec3 axis, Vec3 way) {
  return glm::normalize(rotation_between(frame * axis, normalize_or(way, frame * axis)) * frame);
}

/// Turns a frame about its own `axis`, by a share of what brings its `side` toward `way`.
Quat roll(Quat frame, Vec3 axis, Vec3 side, Vec3 way, float share = 1) {
  return axis_angle(frame * axis, share * angle_about(frame * axis, frame * side, way)) * frame;
}

class Surveyor {
 public:
  explicit Surveyor(Figure& figure)
      : figure_(figure), body_(figure.body), known_(figure.skeleton.size()) {}

  void run() {
    const auto& [left, right] = body_.sides;
    const Vec3 pelvis = middle(left.leg[0], right.leg[0]);
    const Vec3 trunk =
        (body_.head != absent ? at(body_.head) : middle(left.arm[0], right.arm[0])) - pelvis;
    const Quat hips = from_up_and_left(trunk, at(left.leg[0]) - at(right.leg[0]));
    const Quat chest = from_up_and_left(trunk, at(left.arm[0]) - at(right.arm[0]));
    figure_.upright = snap(hips, no_rotation, radians(20));
    const bool neutral = is_neutral(hips * x_axis, pelvis);
    figure_.flat_footed = neutral;

    set(body_.hips, neutral ? figure_.upright : hips);
    for (size_t i = 0; i < body_.spine.size(); ++i) {
      const float along = static_cast<float>(i + 1) / static_cast<float>(body_.spine.size());
      set(body_.spine[i], neutral ? figure_.upright : slerp(hips, chest, along));
    }
    const Quat top = frame(body_.chest());
    for (const Slot joint : body_.neck) set(joint, top);
    // Nothing shows which way a posed head faces but its own axes, which most rigs make square to
    // it.
    if (body_.head != absent)
      set(body_.head, neutral ? top : snap(top, figure_.rotations[body_.head], radians(30)));
    for (size_t s = 0; s < 2; ++s) {
      survey_arm(body_.sides[s], s == 0 ? x_axis : -x_axis, neutral);
      survey_leg(body_.sides[s]);
    }
    for (size_t j = 0; j < known_.size(); ++j) {
      const int parent = figure_.skeleton.parents()[j];
      if (!known_[j])
        figure_.frames[j] = parent == no_parent ? figure_.upright : figure_.frames[parent];
    }
  }

 private:
  Vec3 at(Slot joint) const { return figure_.at(joint); }
  Vec3 middle(Slot a, Slot b) const { return (at(a) + at(b)) / 2.0F; }
  Quat frame(Slot joint) const { return figure_.frames[joint]; }
  void set(Slot joint, Quat frame) {
    if (joint == absent) return;
    figure_.frames[joint] = frame;
    known_[joint] = true;
  }

  /// Whether it stands evenly on straight legs.
  bool is_neutral(Vec3 across, Vec3 pelvis) const {
    const auto& [left, right] = body_.sides;
    const float slack = 0.06F * figure_.leg_length();
    for (const auto& [a, b] : {std::pair(left.arm[1], right.arm[1]),
                               {left.arm[2], right.arm[2]},
                               {left.leg[1], right.leg[1]},
                               {left.leg[2], right.leg[2]}}) {
      const Vec3 image = at(a) - across * (2 * glm::dot(at(a) - pelvis, across));
      if (glm::distance(image, at(b)) > slack) return false;
    }
    return glm::distance(at(left.leg[0]), at(left.leg[2])) > 0.93F * figure_.leg_length();
  }

  /// The two bones of a limb, which lies along `axis` in the standard figure and bends toward
  /// `bend`. A straight limb is taken not to be twisted; a bent one shows how it is.
  void survey_limb(const std::array<Slot, 3>& joints, Quat from, Vec3 axis, Vec3 bend) {
    const Vec3 upper = normalize_or(at(joints[1]) - at(joints[0]), from * axis);
    const Vec3 lower = normalize_or(at(joints[2]) - at(joints[1]), upper);
    const float bent = smoothstep(radians(15), radians(30),
                                  static_cast<float>(repeatable::acos(glm::dot(upper, lower))));
    set(joints[0], roll(aim(from, axis, upper), axis, bend, lower, bent));
    set(joints[1], aim(frame(joints[0]), axis, lower));
  }

  void survey_arm(const Humanoid::Side& side, Vec3 out, bool neutral) {
    const Quat chest = frame(body_.chest());
    set(side.collar, chest);
    // A posed arm hangs, so its way there from hanging says more than that from the T pose.
    const Vec3 upper = normalize_or(at(side.arm[1]) - at(side.arm[0]), chest * out);
    const bool hangs = !neutral && glm::dot(upper, chest * y_axis) < -0.7F;
    survey_limb(side.arm, hangs ? aim(chest, out, chest * -y_axis) : chest, out, z_axis);

    Quat hand = frame(side.arm[1]);
    const Slot index = side.fingers[1][0];
    const Slot outer = side.fingers[4][0] != absent ? side.fingers[4][0] : side.fingers[3][0];
    if (index != absent && outer != absent)
      hand = roll(aim(hand, out, middle(index, outer) - at(side.arm[2])), out, z_axis,
                  at(index) - at(outer));
    set(side.arm[2], hand);
    for (const std::array<Slot, 4>& finger : side.fingers) {
      Quat bone = hand;
      for (size_t i = 0; i < finger.size() && finger[i] != absent; ++i) {
        if (i + 1 < finger.size() && finger[i + 1] != absent)
          bone = aim(bone, out, at(finger[i + 1]) - at(finger[i]));
        set(finger[i], bone);
      }
    }
  }

  void survey_leg(const Humanoid::Side& side) {
    const Quat hips = frame(body_.hips);
    survey_limb(side.leg, hips, -y_axis, -z_axis);
    // Legs that are spread wide may have taken the feet with them.
    const Vec3 leg = normalize_or(at(side.leg[2]) - at(side.leg[0]), y_axis);
    const bool spread = std::abs(glm::dot(leg, hips * x_axis)) > 0.2F;
    figure_.flat_footed = figure_.flat_footed && !spread;
    Quat foot = spread ? aim(figure_.upright, -y_axis, leg) : figure_.upright;
    const Slot toe = side.toe != absent ? side.toe : side.toe_tip;
    if (toe != absent) foot = roll(foot, y_axis, z_axis, at(toe) - at(side.leg[2]));
    // No ankle bends this far, so the foot is in the air, as in a stride. Its toes are taken to be
    // as far under it as an ordinary foot's.
    const Quat shin = frame(side.leg[1]);
    if (!figure_.flat_footed && angle_between(foot, shin) > radians(60))
      foot = toe == absent ? shin
                           : aim(shin, glm::normalize(Vec3{0, -1, 2}), at(toe) - at(side.leg[2]));
    for (const Slot joint : {side.leg[2], side.toe, side.toe_tip}) set(joint, foot);
  }

  Figure& figure_;
  const Humanoid& body_;
  std::vector<bool> known_;
};

}  // namespace

Figure::Figure(const Skeleton& rig, const Model& model, Humanoid found)
    : skeleton(rig),
      body(std::move(found)),
      local(bind_pose(rig, model)),
      reference(to_model(rig, local)),
      frames(rig.size(), no_rotation) {
  for (const Affine& matrix : reference.joints) rotations.push_back(to_transform(matrix).rotation);
  if (!body.whole()) return;
  Surveyor(*this).run();

  floor = glm::dot(at(body.sides[0].leg[2]), up());
  for (const Humanoid::Side& side : body.sides) {
    for (const Slot joint : {side.leg[2], side.toe, side.toe_tip}) {
      if (joint != absent) floor = std::min(floor, glm::dot(at(joint), up()));
    }
  }
  // The soles are a little under the lowest joint. What is farther under it is a stand or a shadow.
  const float deepest = floor - 0.2F * leg_length();
  float sole = 1e30F;
  for (const SkinnedMesh& mesh : skin(model, reference)) {
    for (const Vec3 position : mesh.positions) {
      if (glm::dot(position, up()) > deepest) sole = std::min(sole, glm::dot(position, up()));
    }
  }
  if (sole < floor + 0.05F * leg_length()) floor = sole;
}

float Figure::leg_length() const {
  float sum = 0;
  for (const Humanoid::Side& side : body.sides)
    sum += glm::distance(at(side.leg[0]), at(side.leg[1])) +
           glm::distance(at(side.leg[1]), at(side.leg[2]));
  return std::max(sum / 2, 1e-9F);
}

void Figure::level_foot(size_t side, Vec3 way) {
  const Humanoid::Side& own = body.sides[side];
  Quat foot = aim(frames[own.leg[2]], y_axis, way);
  const Slot toe = own.toe != absent ? own.toe : own.toe_tip;
  if (toe != absent) foot = roll(foot, y_axis, z_axis, at(toe) - at(own.leg[2]));
  for (const Slot joint : {own.leg[2], own.toe, own.toe_tip}) {
    if (joint != absent) frames[joint] = foot;
  }
}

}  // namespace sinew::retarget

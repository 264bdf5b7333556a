// Finds how each part of a humanoid lies in its reference pose.

#include <algorithm>
#include <cmath>

#include "asset/retarget/figure.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

/// A limb that is bent by less than this shows nothing of its roll, and one bent by more than that
/// is surely posed.
constexpr float min_telling_bend = radians(15);
constexpr float sure_bend = radians(50);
/// An elbow that is bound a little bent to the side or backward is a misplaced joint.
constexpr float max_bound_elbow_roll = radians(55);
/// The takes overrule the reference only if their hinge is this far from its, since an elbow or a
/// knee that is keyed by hand is no perfect hinge.
constexpr float max_hinge_doubt = radians(35);
/// How far a bone of a back that is at rest may lean from the line of the trunk.
constexpr float spine_slack = radians(20);

/// Turns a frame about its own `axis`, by a share of what brings its `side` toward `way`.
Quat roll(Quat frame, Vec3 axis, Vec3 side, Vec3 way, float share = 1) {
  return axis_angle(frame * axis, share * angle_about(frame * axis, frame * side, way)) * frame;
}

/// Turns a frame toward `way` only by what the angle between them exceeds `slack` by. A back is
/// curved by that much when it is at rest.
Quat aim_beyond(Quat frame, Vec3 axis, Vec3 way, float slack) {
  const float angle = angle_of(frame * axis, way);
  return angle > slack ? slerp(frame, aim(frame, axis, way), 1 - slack / angle) : frame;
}

/// The ways that a limb's middle joint folds in the rig's takes, as each of its two bones would see
/// that in the reference pose. They are zero unless it folds well, and always the same way.
std::array<Vec3, 2> find_folds(const Figure& figure, const Limb& limb) {
  // The sine of the mean bend, and how much of the bends is left in their sum.
  constexpr float min_bend = 0.25F;
  constexpr float min_agreement = 0.8F;
  if (!figure.is_real(limb[1])) return {};
  std::array<Vec3, 2> hinges{};
  float total = 0;
  for (const ModelPose& pose : figure.rig.motion()) {
    const auto bone = [&](size_t i) {
      return normalize_or(figure.place_in(pose, limb[i + 1]) - figure.place_in(pose, limb[i]),
                          Vec3{0});
    };
    const Vec3 hinge = glm::cross(bone(0), bone(1));
    total += glm::length(hinge);
    for (size_t i = 0; i < 2; ++i)
      hinges[i] += glm::conjugate(figure.turn_in(pose, limb[i])) * hinge;
  }
  if (!(total > min_bend * static_cast<float>(figure.rig.motion().size())) ||
      glm::length(hinges[0]) < min_agreement * total)
    return {};
  return {glm::cross(hinges[0], figure.at(limb[1]) - figure.at(limb[0])),
          glm::cross(hinges[1], figure.at(limb[2]) - figure.at(limb[1]))};
}

class Surveyor {
 public:
  explicit Surveyor(Figure& figure)
      : figure_(figure), body_(figure.body), known_(figure.places.size()) {}

  void run() {
    const auto& [left, right] = body_.sides;
    const Vec3 pelvis = middle(left.leg[0], right.leg[0]);
    const Vec3 trunk =
        (body_.head != absent ? at(body_.head) : middle(left.arm[0], right.arm[0])) - pelvis;
    const Quat hips = from_up_and_left(trunk, at(left.leg[0]) - at(right.leg[0]));
    const Quat chest = from_up_and_left(trunk, at(left.arm[0]) - at(right.arm[0]));
    const bool neutral = !figure_.from_motion && is_neutral(hips * x_axis, pelvis);
    // A figure on straight legs may be hunched, and still stand upright.
    const Vec3 legs = normalize_or(pelvis - middle(left.leg[2], right.leg[2]), y_axis);
    const bool plumb = neutral && legs.y > 0.98F;
    figure_.upright = snap(hips, no_rotation, radians(plumb ? 40 : 20));
    // That takes out a hunch. A body that is turned on the spot stays turned.
    if (angle_of(figure_.upright * x_axis, hips * x_axis) > radians(12))
      figure_.upright = from_up_and_left(figure_.upright * y_axis, hips * x_axis);
    figure_.flat_footed = neutral;

    set(body_.hips, neutral ? figure_.upright : hips);
    for (size_t i = 0; i < body_.spine.size(); ++i) {
      const float along = static_cast<float>(i + 1) / static_cast<float>(body_.spine.size());
      set(body_.spine[i], neutral ? figure_.upright : slerp(hips, chest, along));
    }
    for (const Slot joint : body_.neck) set(joint, frame(body_.chest()));
    if (!neutral) follow_back();
    const Quat top = frame(body_.neck.empty() ? body_.chest() : body_.neck.back());
    // Nothing shows which way a posed head faces but its own axes, which most rigs make square to
    // it.
    if (body_.head != absent)
      set(body_.head, neutral ? top : snap(crown(top), figure_.rotations[body_.head], radians(30)));
    for (size_t s = 0; s < 2; ++s) {
      survey_arm(body_.sides[s], s == 0 ? x_axis : -x_axis, neutral);
      survey_leg(body_.sides[s], neutral);
    }
    for (Slot j = 0; j < figure_.rig.size(); ++j) {
      const Slot parent = figure_.rig.parent(j);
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

  /// In a crouch or a crawl, each bone of the back leans its own way.
  void follow_back() {
    std::vector<Slot> column = body_.spine;
    column.insert(column.end(), body_.neck.begin(), body_.neck.end());
    if (body_.head != absent) column.push_back(body_.head);
    for (size_t i = 0; i + 1 < column.size(); ++i)
      set(column[i],
          aim_beyond(frame(column[i]), y_axis, at(column[i + 1]) - at(column[i]), spine_slack));
  }

  /// Leans the frame of a posed head toward the tip that marks its top, if it has one.
  Quat crown(Quat head) const {
    for (const Slot child : figure_.rig.children(body_.head)) {
      const Vec3 way = at(child) - at(body_.head);
      if (figure_.rig.label(child).tip && glm::length(way) > 0.1F * figure_.leg_length())
        return aim_beyond(head, y_axis, way, spine_slack);
    }
    return head;
  }

  /// Whether it stands evenly on straight legs.
  bool is_neutral(Vec3 across, Vec3 pelvis) const {
    const auto& [left, right] = body_.sides;
    // An auto-rigger places a skin's joints only roughly, and one arm may be the longer.
    const float slack = (figure_.rig.has_skin() ? 0.15F : 0.06F) * figure_.leg_length();
    const auto image = [&](Vec3 v) { return v - across * (2 * glm::dot(v, across)); };
    for (size_t i = 1; i < 3; ++i) {
      if (glm::distance(image(at(left.leg[i]) - pelvis), at(right.leg[i]) - pelvis) > slack ||
          angle_of(image(at(left.arm[i]) - at(left.arm[0])), at(right.arm[i]) - at(right.arm[0])) >
              2 * slack / figure_.leg_length())
        return false;
    }
    // A skin is bound standing, however bent the legs are.
    const float straight = figure_.rig.has_skin() ? 0.75F : 0.93F;
    return glm::distance(at(left.leg[0]), at(left.leg[2])) > straight * figure_.leg_length();
  }

  /// The two bones of a limb, which lies along `axis` in the standard figure and folds toward
  /// `fold`. There are three proposals for its roll: none, that of its bend in the reference, and
  /// that of its bends in the takes. A slight bend is believed only if it asks for less than
  /// `max_roll`.
  void survey_limb(const Limb& joints, Quat from, Vec3 axis, Vec3 fold, float max_roll) {
    const Vec3 upper = normalize_or(at(joints[1]) - at(joints[0]), from * axis);
    const Vec3 lower = normalize_or(at(joints[2]) - at(joints[1]), upper);
    const auto roll_to = [&](Quat frame, Vec3 way) {
      return angle_about(frame * axis, frame * fold, way);
    };
    const Quat plain = aim(from, axis, upper);
    const float bend = angle_of(upper, lower);
    const float plausible =
        1 - smoothstep(max_roll, max_roll + min_telling_bend, std::abs(roll_to(plain, lower)));
    const float share = smoothstep(min_telling_bend, 2 * min_telling_bend, bend) *
                        std::max(plausible, smoothstep(sure_bend, 1.3F * sure_bend, bend));
    const Quat at_rest = roll(plain, axis, fold, lower, share);
    set(joints[0], at_rest);
    set(joints[1], aim(at_rest, axis, lower));

    const std::array<Vec3, 2> folds = find_folds(figure_, joints);
    if (folds[0] == Vec3{0} || std::abs(roll_to(at_rest, folds[0])) < max_hinge_doubt) return;
    set(joints[0], roll(at_rest, axis, fold, folds[0]));
    // A forearm turns on its own, so the lower bone follows only if its own folds bear that out.
    const Quat following = aim(frame(joints[0]), axis, lower);
    if (std::abs(roll_to(following, folds[1])) < std::abs(roll_to(frame(joints[1]), folds[1])))
      set(joints[1], following);
  }

  void survey_arm(const Anatomy::Side& side, Vec3 out, bool neutral) {
    const Quat chest = frame(body_.chest());
    set(side.collar, chest);
    // A posed arm hangs, so its way there from hanging says more than that from the T pose.
    const Vec3 upper = normalize_or(at(side.arm[1]) - at(side.arm[0]), chest * out);
    const bool hangs = !neutral && glm::dot(upper, chest * y_axis) < -0.7F;
    survey_limb(side.arm, hangs ? aim(chest, out, chest * -y_axis) : chest, out, z_axis,
                neutral ? max_bound_elbow_roll : pi);

    Quat hand = frame(side.arm[1]);
    const Slot index = side.fingers[1][0];
    Slot outer = absent;
    for (size_t f = 2; f < 5; ++f)
      outer = side.fingers[f][0] != absent ? side.fingers[f][0] : outer;
    // Fingers that start at one point say nothing of the palm.
    if (index != absent && outer != absent &&
        glm::distance(at(index), at(outer)) > 0.1F * glm::distance(at(index), at(side.arm[2])) &&
        glm::distance(at(side.arm[2]), middle(index, outer)) >
            glm::distance(at(index), at(outer)) / 4)
      hand = roll(aim(hand, out, middle(index, outer) - at(side.arm[2])), out, z_axis,
                  at(index) - at(outer));
    set(side.arm[2], hand);
    for (const Finger& finger : side.fingers) {
      Quat bone = hand;
      for (size_t i = 0; i < finger.size() && finger[i] != absent; ++i) {
        if (i + 1 < finger.size() && finger[i + 1] != absent)
          bone = aim(bone, out, at(finger[i + 1]) - at(finger[i]));
        set(finger[i], bone);
      }
    }
  }

  void survey_leg(const Anatomy::Side& side, bool neutral) {
    const Quat hips = frame(body_.hips);
    const Slot toe = side.toe != absent ? side.toe : side.toe_tip;
    // A standing body's knees face forward, however askew an auto-rigger has placed them.
    survey_limb(side.leg, hips, -y_axis, -z_axis, neutral ? 0 : pi);
    // Legs that are spread wide may have taken the feet with them.
    const Vec3 leg = normalize_or(at(side.leg[2]) - at(side.leg[0]), y_axis);
    const bool spread = std::abs(glm::dot(leg, hips * x_axis)) > 0.2F;
    figure_.flat_footed = figure_.flat_footed && !spread;
    Quat foot = spread ? aim(figure_.upright, -y_axis, leg) : figure_.upright;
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
  const Anatomy& body_;
  std::vector<bool> known_;
};

/// The way in the reference pose that is up when a foot is flat, which it is when both the ankle
/// and the toes are at their lowest.
Vec3 usual_up(const Figure& figure, Slot ankle, Slot toe, std::span<const BodyPose> poses) {
  std::vector<float> lifts(poses.size());
  for (const Slot joint : {ankle, toe}) {
    std::vector<float> heights;
    for (const BodyPose& pose : poses)
      heights.push_back(
          (pose.places[ankle] + pose.turns[ankle] * (figure.at(joint) - figure.at(ankle))).y);
    const float low = low_level(heights);
    for (size_t f = 0; f < lifts.size(); ++f)
      lifts[f] += std::abs(heights[f] - low) / figure.leg_length();
  }
  Vec3 up{0};
  for (size_t f = 0; f < lifts.size(); ++f)
    up += glm::conjugate(poses[f].turns[ankle]) * y_axis /
          (1e-8F + lifts[f] * lifts[f] * lifts[f] * lifts[f]);
  return up;
}

}  // namespace

Quat aim(Quat frame, Vec3 axis, Vec3 way) {
  return glm::normalize(rotation_between(frame * axis, normalize_or(way, frame * axis)) * frame);
}

Quat fit_rotation(std::span<const PointPair> pairs, Quat start) {
  Vec3 centre{0};
  for (const PointPair& pair : pairs) centre += pair.from / static_cast<float>(pairs.size());
  // Gauss-Newton steps: the torque of springs between the pairs, over the shape's inertia.
  for (int step = 0; step < 4; ++step) {
    Vec3 torque{0};
    glm::mat3 spread{0};
    for (const auto& [from, to] : pairs) {
      const Vec3 arm = start * (from - centre);
      torque += glm::cross(arm, to);
      spread += glm::outerProduct(arm, arm);
    }
    const float size = spread[0][0] + spread[1][1] + spread[2][2];
    if (!(size > 1e-20F)) break;
    const Vec3 turn = glm::inverse(glm::mat3{1.01F} - spread / size) * (torque / size);
    start = glm::normalize(
        axis_angle(normalize_or(turn, x_axis), std::min(glm::length(turn), 1.0F)) * start);
  }
  return start;
}

void survey_frames(Figure& figure) { Surveyor(figure).run(); }

void level_feet(Figure& figure, std::span<const BodyPose> poses) {
  for (const Anatomy::Side& side : figure.body.sides) {
    const Slot ankle = side.leg[2];
    if (figure.flat_footed || !figure.is_real(ankle)) continue;
    const Slot toe = side.toe != absent ? side.toe : side.toe_tip;
    const Vec3 up = usual_up(figure, ankle, toe != absent ? toe : ankle, poses);
    // On tiptoe throughout, or lying down, it never is.
    if (glm::dot(normalize_or(up, y_axis), figure.frames[ankle] * y_axis) <= 0.7F) continue;

    Quat foot = aim(figure.frames[ankle], y_axis, up);
    if (toe != absent) foot = roll(foot, y_axis, z_axis, figure.at(toe) - figure.at(ankle));
    for (const Slot joint : {ankle, side.toe, side.toe_tip}) {
      if (joint != absent) figure.frames[joint] = foot;
    }
  }
}

}  // namespace sinew::retarget

#include "asset/retarget/hands.hpp"

#include <algorithm>
#include <cmath>

#include "asset/retarget/posed_arm.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

// Lengths are in legs.

/// The trunk leans no further to bring a short arm to the floor.
constexpr float max_lean = radians(20);
/// An arm that touches nothing turns no further to stay out of the body, so that it keeps its pose.
constexpr float max_free_turn = radians(16);
/// A correction is averaged over this long either way, so that no elbow pops.
constexpr float smoothing_seconds = 0.14F;
/// The outline of a body with no skin is only a guess, so what nearly touches is taken to touch.
constexpr float sure_touch = 0.04F;
constexpr float no_touch = 0.12F;
/// An elbow's joint stays this far from the skin, if the source's does.
constexpr float elbow_margin = 0.02F;
/// From the elbow to the palm, in upper arms.
constexpr float usual_palm_reach = 1.15F;
/// A touch starts to be given up when it takes a bone this deep into the body, and is wholly given
/// up at the second depth.
constexpr float kept_depth = 0.03F;
constexpr float lost_depth = 0.13F;
/// An arm that is lost in the body swings out in steps, since the way out changes as it goes.
constexpr int swing_steps = 10;
constexpr float max_swing_step = radians(10);
/// Hands that touch each other are brought together and taken out of the body this often.
constexpr int meeting_passes = 4;
/// Pushing out sets in over this depth.
constexpr float softness = 0.015F;

/// Rises from 0 with no kink, and is soon all but `x`.
float soft_positive(float x, float width) {
  return x > 0 ? x * x / (x + width * width / (x + width)) : 0;
}

/// Returns the share of `x` that stays under 1. It is all but whole while `x` is small.
float soft_share(float x) { return 1 / std::sqrt(std::sqrt(1 + x * x * x * x)); }

}  // namespace

Hands::Hands(const Performer& from, const Performer& to, const Drives& drives,
             const Affine& to_target, const Frames& frames, float floor)
    : from_(from),
      to_(to),
      to_target_(to_target),
      frames_(frames),
      floor_(floor),
      leg_(to.figure.leg_length()),
      ratio_(leg_ / from.figure.leg_length()) {
  for (size_t s = 0; s < 2; ++s) {
    const Limb& theirs = from.figure.body.sides[s].arm;
    const Limb& ours = to.figure.body.sides[s].arm;
    active_[s] = from.figure.found.limb_count() == 4 && from.figure.is_real(theirs[1]) &&
                 to.figure.is_real(ours[1]) && drives[ours[0]].from == theirs[0] &&
                 drives[ours[1]].from == theirs[1];
  }
  if (active_[0] || active_[1]) holds_ = find_holds(from, frames, floor / ratio_);
}

/// The palm or, if either body has no hand, where that would be on a straight wrist.
Vec3 Hands::grip(const Performer& of, const BodyPose& pose, size_t side) const {
  const auto has_hand = [side](const Performer& one) {
    return one.figure.is_real(one.figure.body.sides[side].arm[2]);
  };
  const Vec3 palm = of.surface.palm(pose, side);
  if (has_hand(from_) && has_hand(to_)) return palm;
  const auto& [shoulder, elbow, wrist] = of.figure.body.sides[side].arm;
  const Vec3 forearm = pose.places[wrist] - pose.places[elbow];
  // A forearm with no hand may reach as far as the fingers would.
  const float reach =
      has_hand(of)
          ? glm::length(forearm) + glm::distance(palm, pose.places[wrist])
          : std::min(glm::length(forearm),
                     usual_palm_reach * glm::distance(pose.places[elbow], pose.places[shoulder]));
  return pose.places[elbow] + normalize_or(forearm, Vec3{0}) * reach;
}

/// The same spot of the character's body. Between two parts, the nearer counts far more.
Vec3 Hands::on_body(const Spots& spots, size_t side, const BodyPose& pose) const {
  const bool guessed = !from_.figure.rig.has_skin() && to_.figure.rig.has_skin();
  Vec4 sum{0};
  for (size_t part = 0; part < spots.size(); ++part) {
    Spot spot = spots[part];
    const float gap = spot.gap - from_.surface.palm_depth(side) * ratio_;
    float weight = 1 / (0.05F + std::max(gap / leg_, -0.03F));
    for (int i = 0; i < 3; ++i) weight *= weight / 10;
    spot.gap = to_.surface.palm_depth(side) +
               gap * (guessed ? smoothstep(sure_touch, no_touch, gap / leg_) : 1);
    sum += Vec4{to_.surface.place(pose, part, spot), 1} * weight;
  }
  return Vec3{sum} / sum.w;
}

/// The source's palm at the character's size, lifted by as much as the character's is thicker.
Vec3 Hands::floor_palm(const BodyPose& source, size_t side) const {
  const float thicker = to_.surface.palm_depth(side) - from_.surface.palm_depth(side) * ratio_;
  return to_target_.point(grip(from_, source, side)) + y_axis * (thicker - floor_);
}

/// A hand stays where it came down, for as long as the source's does.
Vec3 Hands::on_floor(const BodyPose& source, size_t side, Vec3 palm, float hold) {
  const Vec3 theirs = floor_palm(source, side);
  floor_offsets_[side] =
      glm::mix(horizontal(palm - theirs), floor_offsets_[side], smoothstep(0.5F, 0.9F, hold));
  return theirs + floor_offsets_[side];
}

/// Returns how far the shoulders must come down for the hands to reach the floor, as far as there
/// is room under the chest and the head.
float Hands::floor_shortfall(const Holds& holds, const BodyPose& source,
                             const BodyPose& pose) const {
  float shortfall = 0;
  for (size_t s = 0; s < 2; ++s) {
    if (!active_[s] || holds.floor[s] == 0) continue;
    const float wanted = floor_palm(source, s).y - grip(to_, pose, s).y;
    const float reached = PosedArm(to_.figure, pose, s).reachable(y_axis * wanted).y;
    if (wanted < 0) shortfall = std::max(shortfall, (reached - wanted) * holds.floor[s]);
  }
  if (shortfall == 0) return 0;
  for (const size_t part : {Surface::chest, Surface::head}) {
    const Vec3 below = horizontal(to_.surface.place(pose, part, {}));
    shortfall = std::min(shortfall, std::max(to_.surface.locate(pose, part, below).gap, 0.0F));
  }
  return shortfall;
}

/// Leans the spine. The arms and the head keep their turns.
void Hands::lower_shoulders(float drop, BodyPose& pose) const {
  const Anatomy& body = to_.figure.body;
  if (drop == 0 || body.spine.empty()) return;
  const Vec3 trunk =
      (pose.places[body.sides[0].arm[0]] + pose.places[body.sides[1].arm[0]]) / 2.0F -
      pose.places[body.spine[0]];
  // Its length is the lever, so an upright trunk, which would gain nothing, does not lean.
  const Vec3 hinge = glm::cross(y_axis, trunk);
  const float lever = glm::length(hinge);
  const float angle =
      std::min(drop / std::max(lever, 1e-6F), max_lean * lever / glm::length(trunk));
  const Quat lean = axis_angle(normalize_or(hinge, x_axis), angle);
  for (const Slot joint : body.spine) pose.turns[joint] = lean * pose.turns[joint];
  to_.figure.place_joints(pose);
}

/// Returns the offset that takes a point out of the body, to a margin or to where the source's is
/// if that is deeper.
Vec3 Hands::way_out(const Spots& spots, const BodyPose& pose, Vec3 point, float margin) const {
  Vec3 offset{0};
  for (size_t part = 0; part < spots.size(); ++part) {
    const Spot own = to_.surface.locate(pose, part, point + offset);
    const float wanted = std::min(spots[part].gap, margin);
    const float depth = soft_positive(wanted - own.gap, softness * leg_);
    if (depth == 0) continue;
    // A point that is deep inside leaves on the side where the source's is.
    const Vec3 way =
        glm::mix(own.way, spots[part].way, smoothstep(0.02F * leg_, 0.2F * leg_, depth));
    const Vec3 outside =
        to_.surface.place(pose, part, {own.along, normalize_or(way, own.way), wanted});
    offset += (outside - point - offset) * (depth / (wanted - own.gap));
  }
  return offset;
}

Vec3 Hands::elbow_way_out(const BodyPose& source, size_t side, const BodyPose& pose) const {
  const auto& [shoulder, elbow, wrist] = to_.figure.body.sides[side].arm;
  const Spots spots =
      from_.surface.locate_all(source, source.places[from_.figure.body.sides[side].arm[1]], ratio_);
  const Vec3 upper = pose.places[elbow] - pose.places[shoulder];
  const Vec3 offset = way_out(spots, pose, pose.places[elbow], elbow_margin * leg_);
  // An elbow that cannot get out, as on a short arm, swings no more than one that just can.
  return offset /
         std::sqrt(1 + 8 * glm::dot(offset, offset) / std::max(glm::dot(upper, upper), 1e-12F));
}

/// Returns the rotation vector about the shoulder that takes a forearm and its hand out of the
/// body. It is for an arm that is too short to go round, which IK would lead straight through.
Vec3 Hands::swing_out(const BodyPose& source, size_t side, const Spots& palm_spots,
                      const BodyPose& pose) const {
  const auto mid_forearm = [&](const Performer& of, const BodyPose& posed) {
    return (posed.places[of.figure.body.sides[side].arm[1]] + grip(of, posed, side)) / 2.0F;
  };
  const std::array probes{
      std::pair{mid_forearm(to_, pose),
                from_.surface.locate_all(source, mid_forearm(from_, source), ratio_)},
      std::pair{grip(to_, pose, side), palm_spots}};
  float depth = 0;
  for (const auto& [point, spots] : probes)
    depth = std::max(depth, glm::length(way_out(spots, pose, point, 0)) / leg_);
  if (depth <= kept_depth) return Vec3{0};

  const Vec3 shoulder = pose.places[to_.figure.body.sides[side].arm[0]];
  Quat swing = no_rotation;
  for (const auto& [point, spots] : probes) {
    for (int step = 0; step < swing_steps; ++step) {
      const Vec3 lever = swing * (point - shoulder);
      const Vec3 offset = way_out(spots, pose, shoulder + lever, 0);
      if (offset == Vec3{0}) break;
      const float turn = glm::length(offset) / std::max(glm::length(lever), 1e-6F);
      swing = axis_angle(normalize_or(glm::cross(lever, offset), x_axis),
                         std::min(turn, max_swing_step)) *
              swing;
    }
  }
  return rotation_vector(swing) * smoothstep(kept_depth, lost_depth, depth);
}

void Hands::swing_elbows(const Wish& wish, BodyPose& pose) const {
  if (wish.elbows[0] == Vec3{0} && wish.elbows[1] == Vec3{0}) return;
  const Quat chest = pose.turns[to_.figure.body.chest()];
  for (size_t s = 0; s < 2; ++s) {
    const auto& [shoulder, elbow, wrist] = to_.figure.body.sides[s].arm;
    const Vec3 upper = pose.places[elbow] - pose.places[shoulder];
    if (wish.elbows[s] != Vec3{0})
      pose.turns[shoulder] =
          aim(no_rotation, normalize_or(upper, y_axis), upper + chest * wish.elbows[s]) *
          pose.turns[shoulder];
  }
  to_.figure.place_joints(pose);
}

/// From the right palm to the left. Palms that touch are their own thickness apart, and the rest of
/// the source's distance scales.
Vec3 Hands::palm_span(const BodyPose& source) const {
  const Vec3 span =
      to_target_.point(grip(from_, source, 0)) - to_target_.point(grip(from_, source, 1));
  const float theirs = (from_.surface.palm_depth(0) + from_.surface.palm_depth(1)) * ratio_;
  const float ours = to_.surface.palm_depth(0) + to_.surface.palm_depth(1);
  return span * (1 + (ours - theirs) / std::max(glm::length(span), theirs));
}

/// Returns how far each wrist must move for its palm to touch what the source's does, from outside
/// the body and within the arm's reach.
std::array<Vec3, 2> Hands::wrist_offsets(const Holds& holds, const BodyPose& source,
                                         const std::array<Spots, 2>& spots, const BodyPose& pose) {
  std::array<Vec3, 2> palms{};
  std::array<Vec3, 2> goals{};
  for (size_t s = 0; s < 2; ++s) {
    goals[s] = palms[s] = grip(to_, pose, s);
    if (holds.body[s] > 0) goals[s] = glm::mix(goals[s], on_body(spots[s], s, pose), holds.body[s]);
    goals[s] = glm::mix(goals[s], on_floor(source, s, palms[s], holds.floor[s]), holds.floor[s]);
  }
  const float together =
      active_[0] && active_[1] ? std::max(holds.meeting, holds.prop * holds.unsupported()) : 0;
  const Vec3 wanted_span = glm::mix(goals[0] - goals[1], palm_span(source), together);
  const Vec3 shortfall = wanted_span - (goals[0] - goals[1]);
  goals = {goals[0] + shortfall / 2.0F, goals[1] - shortfall / 2.0F};

  const std::array arms{PosedArm(to_.figure, pose, 0), PosedArm(to_.figure, pose, 1)};
  std::array<Vec3, 2> offsets{};
  // Each pass takes the hands out of the body and into reach, and the next brings them together
  // again.
  for (int pass = 0; pass < (together > 0 ? meeting_passes : 1); ++pass) {
    const Vec3 miss =
        (wanted_span - (palms[0] + offsets[0] - palms[1] - offsets[1])) * together / 2.0F;
    for (size_t s = 0; s < 2; ++s) {
      if (pass > 0)
        goals[s] = glm::mix(goals[s], palms[s] + offsets[s], together) + (s == 0 ? miss : -miss);
      const Vec3 clear = goals[s] + way_out(spots[s], pose, goals[s], to_.surface.palm_depth(s));
      offsets[s] = arms[s].reachable(clear - palms[s]);
    }
  }
  return offsets;
}

Hands::Wish Hands::wish_for(size_t frame, BodyPose pose) {
  const Holds& holds = holds_[frame];
  const BodyPose source = frames_.source(frame);
  Wish wish{.drop = floor_shortfall(holds, source, pose)};
  lower_shoulders(wish.drop, pose);

  const Quat to_chest = glm::conjugate(pose.turns[to_.figure.body.chest()]);
  const std::array posed{PosedArm(to_.figure, pose, 0), PosedArm(to_.figure, pose, 1)};
  std::array<Spots, 2> spots;
  for (size_t s = 0; s < 2; ++s) {
    if (active_[s]) wish.elbows[s] = to_chest * elbow_way_out(source, s, pose);
    spots[s] = from_.surface.locate_all(source, grip(from_, source, s), ratio_);
  }
  swing_elbows(wish, pose);

  const std::array<Vec3, 2> offsets = wrist_offsets(holds, source, spots, pose);
  std::array<float, 2> swing_shares{};
  for (size_t s = 0; s < 2; ++s) {
    if (!active_[s]) continue;
    PosedArm(to_.figure, pose, s).move_wrist(offsets[s], pose);
    const float hold = holds.firmest(s);
    const float share =
        soft_share(posed[s].turn_in(pose) / glm::mix(max_free_turn, pi, hold * hold));
    wish.elbows[s] *= share;
    wish.wrists[s] = to_chest * offsets[s] * share;
    swing_shares[s] = hold * share;
  }

  if (swing_shares[0] > 0 || swing_shares[1] > 0) to_.figure.place_joints(pose);
  for (size_t s = 0; s < 2; ++s) {
    if (swing_shares[s] > 0)
      wish.swings[s] = to_chest * swing_out(source, s, spots[s], pose) * swing_shares[s];
  }
  return wish;
}

/// Grants the mean of the wishes within `reach` frames.
void Hands::grant(size_t frame, size_t reach, BodyPose& pose) const {
  reach = std::min({reach, frame, wishes_.size() - 1 - frame});
  Wish mean;
  for (size_t f = frame - reach; f <= frame + reach; ++f) {
    const float weight = static_cast<float>(reach + 1 - (std::max(f, frame) - std::min(f, frame))) /
                         static_cast<float>((reach + 1) * (reach + 1));
    mean.drop += wishes_[f].drop * weight;
    for (size_t s = 0; s < 2; ++s) {
      mean.elbows[s] += wishes_[f].elbows[s] * weight;
      mean.wrists[s] += wishes_[f].wrists[s] * weight;
      mean.swings[s] += wishes_[f].swings[s] * weight;
    }
  }
  lower_shoulders(mean.drop, pose);
  swing_elbows(mean, pose);
  const Quat chest = pose.turns[to_.figure.body.chest()];
  for (size_t s = 0; s < 2; ++s) {
    const PosedArm arm(to_.figure, pose, s);
    if (glm::length(mean.wrists[s]) >= 1e-5F * leg_) arm.move_wrist(chest * mean.wrists[s], pose);
    if (mean.swings[s] != Vec3{0}) arm.swing(chest * mean.swings[s], pose);
  }
  to_.figure.place_joints(pose);
}

void Hands::add(BodyPose pose, const std::function<void(BodyPose)>& take) {
  if (holds_.empty()) return take(std::move(pose));
  wishes_.push_back(wish_for(wishes_.size(), pose));
  waiting_.push_back(std::move(pose));
  const size_t reach = frames_.within(smoothing_seconds);
  for (; waiting_.size() > (wishes_.size() < frames_.count ? reach : 0); waiting_.pop_front()) {
    grant(wishes_.size() - waiting_.size(), reach, waiting_.front());
    take(std::move(waiting_.front()));
  }
}

}  // namespace sinew::retarget

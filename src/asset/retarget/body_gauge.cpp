#include "asset/retarget/body_gauge.hpp"

#include <algorithm>
#include <cmath>

#include "asset/retarget/posture.hpp"

namespace sinew::retarget {
namespace {

/// A limb whose mean bend has a smaller sine than this does not show its roll.
constexpr float min_mean_bend = 0.3F;
/// In legs: a source that is never lower than the first is in the air, and one that is within the
/// second of its own lowest touches the floor.
constexpr float max_grounded_height = 0.05F;
constexpr float touching_height = 0.02F;

/// The unit vector to the top of a left limb from that of its twin.
Vec3 across(const Figure& figure, const BodyPose& pose, size_t left_limb) {
  return normalize_or(
      pose.places[figure.body.limb(left_limb)[0]] - pose.places[figure.body.limb(left_limb + 1)[0]],
      x_axis);
}

/// The axis that a limb bends about, times the sine of its bend.
Vec3 hinge_of(const BodyPose& pose, const Limb& limb) {
  return glm::cross(normalize_or(pose.places[limb[1]] - pose.places[limb[0]], Vec3{0}),
                    normalize_or(pose.places[limb[2]] - pose.places[limb[1]], Vec3{0}));
}

float hunch_of(const Figure& figure) {
  return angle_of(trunk_in(figure, figure.rig.reference()), figure.up());
}

}  // namespace

BodyGauge::BodyGauge(const Performer& from, const Performer& to)
    : source_(from),
      target_(to),
      from_(from.figure),
      to_(to.figure),
      facing_(facing_between(from_, to_)),
      rolls_(to_.places.size(), Vec2{0}) {}

void BodyGauge::add(const ModelPose& source, const ModelPose& target, bool seated) {
  const BodyPose theirs = from_.read(source);
  const BodyPose ours = to_.read(target);
  add_rolls(theirs, ours);
  add_step(from_, theirs, travels_[0]);
  add_step(to_, ours, travels_[1]);
  if (!seated)
    lean_ = std::max(lean_, angle_of(facing_ * trunk_in(from_, source), trunk_in(to_, target)));
  lows_[0].push_back(source_.hull.lowest(from_, theirs) * to_.leg_length() / from_.leg_length());
  lows_[1].push_back(target_.hull.lowest(to_, ours));
  ++moments_;
}

void BodyGauge::finish_take(Binding& binding) {
  binding.roll = 0;
  for (const Vec2 sum : rolls_) {
    if (glm::length(sum) > min_mean_bend * static_cast<float>(moments_))
      binding.roll = std::max(binding.roll, angle_of({sum, 0}, x_axis));
  }
  if (glm::length(travels_[0].sum) > from_.leg_length())
    binding.veer = std::max(binding.veer, angle_of(travels_[0].sum, travels_[1].sum));
  // Each keeps the hunch that it was built with.
  binding.lean = std::max(binding.lean, lean_ - hunch_of(from_) - hunch_of(to_));
  // The source's floor may be at any height, so its lowest moments are taken to be on it.
  const float level = low_level(lows_[0]);
  const float leg = to_.leg_length();
  for (size_t m = 0; m < lows_[0].size(); ++m) {
    const bool touches =
        level < max_grounded_height * leg && lows_[0][m] < level + touching_height * leg;
    const float gap = lows_[1][m];
    if ((touches || gap < 0) && std::abs(gap) > std::abs(binding.floor_gap))
      binding.floor_gap = gap;
  }
  travels_ = {};
  lows_ = {};
}

/// Adds the angle from the skin's left to the source's `left`, weighted by the length of that.
void BodyGauge::add_roll(const BodyPose& ours, Slot joint, Vec3 left) {
  if (!to_.is_real(joint)) return;
  const Quat frame = ours.turns[joint] * to_.frames[joint];
  // A skin that is bound standing has its left where the whole body has, whatever its joints say.
  const Vec3 skin = (to_.flat_footed ? ours.turns[joint] * to_.upright : frame) * x_axis;
  const Vec3 wanted = facing_ * left;
  rolls_[joint] += Vec2{glm::dot(skin, wanted), glm::dot(glm::cross(skin, wanted), frame * y_axis)};
}

void BodyGauge::add_rolls(const BodyPose& theirs, const BodyPose& ours) {
  const Vec3 hips = across(from_, theirs, 2);
  add_roll(ours, to_.body.hips, hips);
  const std::vector<Slot>& spine = to_.body.spine;
  for (size_t i = 0; i < spine.size(); ++i)
    add_roll(ours, spine[i],
             glm::mix(hips, across(from_, theirs, 0),
                      static_cast<float>(i + 1) / static_cast<float>(spine.size())));
  for (size_t s = 0; s < 2; ++s) {
    const Anatomy::Side& side = to_.body.sides[s];
    for (size_t i = 0; i < 2 && to_.is_real(side.leg[1]); ++i)
      add_roll(ours, side.leg[i], hinge_of(theirs, from_.body.sides[s].leg));
    if (!to_.is_real(side.arm[1])) continue;
    // In the standard figure an elbow's hinge is vertical.
    const Vec3 elbow = glm::conjugate(ours.turns[side.arm[0]] * to_.frames[side.arm[0]]) * facing_ *
                       hinge_of(theirs, from_.body.sides[s].arm);
    rolls_[side.arm[0]] += Vec2{s == 0 ? -elbow.y : elbow.y, elbow.z};
  }
}

void BodyGauge::add_step(const Figure& figure, const BodyPose& pose, Travel& travel) const {
  const Vec3 pelvis = horizontal(figure.pelvis(pose.places));
  const Vec3 left = horizontal(across(figure, pose, 2));
  const Vec3 step = lows_[0].empty() ? Vec3{0} : pelvis - travel.last;
  travel = {pelvis,
            travel.sum + Vec3{glm::dot(step, left), 0, glm::dot(step, glm::cross(left, y_axis))}};
}

}  // namespace sinew::retarget

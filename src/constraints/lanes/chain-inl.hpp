// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_CHAIN_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_CHAIN_INL
#undef SINEW_CONSTRAINTS_CHAIN_INL
#else
#define SINEW_CONSTRAINTS_CHAIN_INL
#endif

#include "constraints/lanes/poses-inl.hpp"
#include "constraints/lanes/turns-inl.hpp"

/// IK for a chain of any length.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// Holds a joint to its limit. `above` is how what it hangs from is turned from the rest pose.
inline Rotation limited(const Rotation& own, const Rotation& above, const JointLimit& limit) {
  const Rotation bend = conjugate(above) * own;
  if (limit.hinge) {
    const Vector axis = normalize_or(splat(*limit.hinge), splat(x_axis));
    const float middle = (limit.min_angle + limit.max_angle) / 2;
    const Real angle = middle + wrap_angle(twist_angle(bend, axis) - middle);
    return above * axis_angle(axis, max(limit.min_angle, min(angle, limit.max_angle)));
  }
  const Real angle = angle_of(bend);
  const Mask beyond = angle > limit.max_angle;
  if (!any(beyond)) return own;
  return select(beyond, above * part_of(bend, std::max(limit.max_angle, 0.0F) / angle), own);
}

/// A chain apart from its skeleton, so that a pass costs only its own joints.
class Chain {
 public:
  Chain(const Poses& poses, const ChainIk& ik, const Vector& target)
      : target_(target), base_(splat(no_rotation)), limits_(ik.limits), count_(ik.joints.size()) {
    for (size_t i = 0; i < count_; ++i) {
      places_[i] = poses.position(ik.joints[i]);
      turns_[i] = poses.turn_from_rest(ik.joints[i]);
    }
    const int parent = poses.skeleton().parents()[ik.joints[0]];
    if (parent != no_parent) base_ = poses.turn_from_rest(static_cast<size_t>(parent));
  }

  void descend(Mask going, int iterations) {
    const Real close = 1e-5F * distance(places_[0], places_[count_ - 1]);
    Mask curled = in_all(false);
    for (int pass = 0; pass < iterations && any(going); ++pass) {
      const Real before = miss();
      for (size_t i = count_ - 1; i-- > 0;) turn(going, i, toward_target(i));
      going = going && !(miss() <= close);
      // A chain that lies on the line through its target has no better way to turn. Curling gives
      // one.
      Mask stuck = going && !curled && !(before - miss() > 1e-3F * before);
      if (any(stuck)) stuck = stuck && in_line();
      if (any(stuck)) curl(stuck);
      curled = curled || stuck;
    }
  }

  /// Returns how what joint `i` hangs from is turned from the rest pose.
  SINEW_INLINE const Rotation& above(size_t i) const { return i == 0 ? base_ : turns_[i - 1]; }
  /// Returns how joint `i` is turned from that.
  SINEW_INLINE Rotation bend(size_t i) const { return conjugate(above(i)) * turns_[i]; }

 private:
  SINEW_INLINE Real miss() const { return distance(places_[count_ - 1], target_); }
  SINEW_INLINE bool is_hinge(size_t i) const { return !limits_.empty() && limits_[i].hinge; }
  Vector hinge(size_t i) const {
    return above(i) * normalize_or(splat(*limits_[i].hinge), splat(x_axis));
  }

  Rotation toward_target(size_t i) const {
    const Vector from = places_[count_ - 1] - places_[i];
    const Vector to = target_ - places_[i];
    return is_hinge(i) ? turn_about(hinge(i), from, to) : turn_toward(from, to);
  }

  Mask in_line() const {
    const Vector line =
        normalize_or(target_ - places_[0], normalize_or(places_[1] - places_[0], splat(y_axis)));
    Real whole = 0;
    Real aside = 0;
    for (size_t i = 1; i < count_; ++i) {
      whole = whole + distance(places_[i - 1], places_[i]);
      aside = max(aside, length(across(places_[i] - places_[0], line)));
    }
    return aside < 0.01F * whole && distance(places_[0], target_) < 0.999F * whole;
  }

  void curl(Mask mask) {
    const Vector side = any_across(normalize_or(places_[1] - places_[0], splat(y_axis)));
    for (size_t i = 1; i + 1 < count_; ++i) {
      const bool backward = is_hinge(i) && limits_[i].min_angle + limits_[i].max_angle < 0;
      turn(mask, i, axis_angle(is_hinge(i) ? hinge(i) : side, backward ? -0.3F : 0.3F));
    }
  }

  void turn(Mask mask, size_t i, const Rotation& wanted) {
    const Rotation by =
        limits_.empty()
            ? wanted
            : normalize(limited(wanted * turns_[i], above(i), limits_[i]) * conjugate(turns_[i]));
    const Vector pivot = places_[i];
    for (size_t k = i; k < count_; ++k) {
      places_[k] = select(mask, pivot + by * (places_[k] - pivot), places_[k]);
      turns_[k] = select(mask, normalize(by * turns_[k]), turns_[k]);
    }
  }

  Vector target_;
  Rotation base_;
  std::array<Vector, max_chain_length> places_;
  std::array<Rotation, max_chain_length> turns_;
  std::span<const JointLimit> limits_;
  size_t count_;
};

inline void solve_chain(detail::PoseGroup& group, std::span<const ChainIk> jobs) {
  const Poses poses(group);
  const std::span<const size_t> joints = jobs[0].joints;
  const Vector target = gather(jobs, &ChainIk::target);
  const Effect effect = effect_of(jobs);
  const Mask acts = effect.acts && is_finite(target);
  if (!any(acts)) return;
  Chain chain(poses, jobs[0], target);
  std::array<Rotation, max_chain_length> bends;
  for (size_t i = 0; i + 1 < joints.size(); ++i) bends[i] = chain.bend(i);
  chain.descend(acts, jobs[0].iterations);
  Rotation turn = chain.above(0);
  for (size_t i = 0; i + 1 < joints.size(); ++i) {
    turn = turn * slerp(bends[i], chain.bend(i), effect.weight);
    poses.turn(acts, joints.subspan(i), turn * conjugate(poses.turn_from_rest(joints[i])));
  }
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif

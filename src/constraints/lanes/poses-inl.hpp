// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_POSES_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_POSES_INL
#undef SINEW_CONSTRAINTS_POSES_INL
#else
#define SINEW_CONSTRAINTS_POSES_INL
#endif

#include <algorithm>

#include "constraints/group_solvers.hpp"
#include "math/lanes/gather-inl.hpp"

/// What all solvers work through.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// Reads and edits the poses of a group in model space. `Poser` describes the functions of the same
/// names. Each change is made only in the lanes of its mask.
class Poses {
 public:
  SINEW_INLINE explicit Poses(detail::PoseGroup& group) : group_(group) {}

  SINEW_INLINE const Skeleton& skeleton() const { return group_.skeleton(); }
  SINEW_INLINE Matrix matrix(size_t joint) const { return load_matrix(group_.matrix(joint)); }
  SINEW_INLINE Vector position(size_t joint) const { return load_column(group_.matrix(joint), 3); }
  SINEW_INLINE Rotation rotation(size_t joint) const { return rotation_of(matrix(joint)); }
  SINEW_INLINE Rotation turn_from_rest(size_t joint) const {
    return rotation(joint) * conjugate(splat(skeleton().rest_in_model(joint).rotation));
  }

  SINEW_INLINE Rotation local_rotation(size_t joint) const {
    const float* const x = group_.component(detail::PoseLayout::rotation, joint);
    return {load(x + 3 * group_.plane_size()), load_planes(x)};
  }
  SINEW_INLINE void set_local_rotation(Mask mask, size_t joint, const Rotation& rotation) const {
    const Rotation kept = select(mask, rotation, local_rotation(joint));
    float* const x = group_.component(detail::PoseLayout::rotation, joint);
    store_planes(kept.v, x);
    store(kept.w, x + 3 * group_.plane_size());
    group_.turned(joint);
  }
  SINEW_INLINE void add_to_morph(Mask mask, size_t morph, Real amount) const {
    const Real weight = load(group_.morph(morph));
    store(select(mask, weight + amount, weight), group_.morph(morph));
  }

  /// The quaternion of a turn may have any length, if its first joint carries the others.
  SINEW_INLINE void turn(Mask mask, size_t joint, const Rotation& turn) const {
    set_local_rotation(mask, joint, turned(joint, turn));
  }
  void turn(Mask mask, std::span<const size_t> joints, const Rotation& by) const {
    turn(mask, joints[0], by);
    for (size_t i = 1; i < joints.size(); ++i) {
      if (!detail::is_loose(skeleton(), joints, i)) [[likely]]
        continue;
      const Vector arm = position(joints[i]) - position(joints[0]);
      turn(mask, joints[i], by);
      shift(mask, joints[i], by * arm - arm);
    }
  }

  /// Returns where an uneven scale may keep the limb from ending up as its turns would take
  /// vectors.
  SINEW_INLINE Mask turn_limb(Mask mask, const std::array<size_t, 3>& joints, const Rotation& bend,
                              const Rotation& swing) const {
    const auto [top, middle, end] = joints;
    if (!skeleton().carries(top, middle) || !skeleton().carries(middle, end)) [[unlikely]] {
      turn(mask, std::span(joints).subspan(1), bend);
      turn(mask, joints, swing);
      return mask;
    }
    const Matrix over_middle = parent_matrix(middle);
    const Matrix over_top = parent_matrix(top);
    const Mask even = keeps_angles(over_middle) && keeps_angles(over_top);
    const Rotation bent = turn_locally(over_middle, even, bend, local_rotation(middle));
    set_local_rotation(mask, top, turn_locally(over_top, even, swing, local_rotation(top)));
    set_local_rotation(mask, middle, bent);
    return mask && !even;
  }

  void shift(Mask mask, size_t joint, const Vector& offset) const {
    const Vector by = vector_by(inverse(parent_matrix(joint)), offset);
    float* const x = group_.component(detail::PoseLayout::translation, joint);
    const Vector before = load_planes(x);
    store_planes(select(mask, before + by, before), x);
    group_.shifted(joint);
  }

  /// Turns a joint that has no parent about the origin, and then shifts it.
  void carry_root(Mask mask, size_t joint, const Rotation& turn, const Vector& offset) const {
    float* const x = group_.component(detail::PoseLayout::translation, joint);
    const Vector before = load_planes(x);
    store_planes(select(mask, turn * before + offset, before), x);
    set_local_rotation(mask, joint, turn * local_rotation(joint));
    group_.shifted(joint);
  }

 private:
  SINEW_INLINE Vector load_planes(const float* x) const {
    return {load(x), load(x + group_.plane_size()), load(x + 2 * group_.plane_size())};
  }
  SINEW_INLINE void store_planes(const Vector& v, float* x) const {
    store(v.x, x);
    store(v.y, x + group_.plane_size());
    store(v.z, x + 2 * group_.plane_size());
  }
  SINEW_INLINE Matrix parent_matrix(size_t joint) const {
    const int parent = skeleton().parents()[joint];
    return parent == no_parent ? splat(Affine{}) : matrix(static_cast<size_t>(parent));
  }
  Rotation turned(size_t joint, const Rotation& turn) const {
    return turn_locally(parent_matrix(joint), turn, local_rotation(joint));
  }

  detail::PoseGroup& group_;
};

/// How much a constraint acts in each lane.
struct Effect {
  Mask acts;
  /// It is at most 1.
  Real weight;
};

template <class Job>
SINEW_INLINE Effect effect_of(std::span<const Job> jobs) {
  const Real weight = gather(jobs, &Job::weight);
  return {first_lanes(jobs.size()) && weight > 0, min(weight, 1)};
}

/// Gathers an optional vector, which is not finite where there is none.
template <class Job>
SINEW_INLINE Vector gather_optional(std::span<const Job> jobs, std::optional<Vec3> Job::* field) {
  return gather(jobs, [=](const Job& job) { return (job.*field).value_or(Vec3{HUGE_VALF}); });
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif

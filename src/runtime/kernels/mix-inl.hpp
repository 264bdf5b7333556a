// Included once for each instruction set.
#if defined(SINEW_MIX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_MIX_INL
#undef SINEW_MIX_INL
#else
#define SINEW_MIX_INL
#endif

#include "runtime/kernels/kernels.hpp"
#include "runtime/kernels/lanes-inl.hpp"
#include "runtime/pose_layout.hpp"

/// Layers, cross-fades and inertialization, with one joint in each lane. All are exact.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

using Lanes = hn::Vec<Wide>;
using Quats = Four<Wide>;

/// A pose's floats.
template <class Pose>
struct Planes {
  decltype(PoseLayout::channels(std::declval<Pose&>()).data()) at;
  size_t size;
  size_t stride;

  HWY_INLINE explicit Planes(Pose& pose)
      : at(PoseLayout::channels(pose).data()),
        size(PoseLayout::channels(pose).size()),
        stride(PoseLayout::padded(pose.joint_count())) {}

  HWY_INLINE Quats rotations(size_t joint) const { return load_planes(Wide{}, at + joint, stride); }
  HWY_INLINE Lanes operator[](size_t channel) const { return hn::Load(Wide{}, at + channel); }
  HWY_INLINE size_t first_linear() const { return PoseLayout::translation * stride; }
};

HWY_INLINE Lanes all(float value) { return hn::Set(Wide{}, value); }

HWY_INLINE Quats product(const Quats& a, const Quats& b) {
  return {a.w * b.x + a.x * b.w + (a.y * b.z - a.z * b.y),
          a.w * b.y + a.y * b.w + (a.z * b.x - a.x * b.z),
          a.w * b.z + a.z * b.w + (a.x * b.y - a.y * b.x),
          a.w * b.w - a.x * b.x - (a.y * b.y + a.z * b.z)};
}

HWY_INLINE Quats conjugate(const Quats& q) {
  return {hn::Neg(q.x), hn::Neg(q.y), hn::Neg(q.z), q.w};
}

/// `q`, or its negative where that is nearer to `guide`.
HWY_INLINE Quats beside(const Quats& q, const Quats& guide) {
  return scaled(q, hn::CopySignToAbs(all(1), dot<Flavour::exact>(q, guide)));
}

HWY_INLINE Quats nlerp(const Quats& a, const Quats& b, Lanes weight) {
  const Quats sum = mul_add<Flavour::exact>(b, weight, scaled(a, all(1) - weight));
  const Lanes squared = hn::Max(dot<Flavour::exact>(sum, sum), all(1e-30F));
  return scaled(sum, inverse_sqrt<Flavour::exact>(Wide{}, squared));
}

/// Adds a masked share of `to - from` to all that is not a rotation. `from` may be `pose`.
HWY_INLINE void add_linear(Planes<LocalPose> pose, const float* to, const float* from,
                           const JointMask& mask, float weight) {
  const Wide d;
  const size_t morphs = PoseLayout::planes * pose.stride;
  for (size_t j = 0; j < pose.stride; j += hn::Lanes(d)) {
    const Lanes share = hn::Load(d, &mask.joints()[j]) * all(weight);
    for (size_t c = pose.first_linear() + j; c < morphs; c += pose.stride)
      hn::Store(pose[c] + (hn::Load(d, to + c) - hn::Load(d, from + c)) * share, d, pose.at + c);
  }
  const Lanes share = all(mask.morphs() * weight);
  for (size_t c = morphs; c < pose.size; c += hn::Lanes(d))
    hn::Store(pose[c] + (hn::Load(d, to + c) - hn::Load(d, from + c)) * share, d, pose.at + c);
}

inline void overlay(LocalPose& pose, const LocalPose& over, const JointMask& mask, float weight) {
  const Planes a(pose);
  const Planes b(over);
  for (size_t j = 0; j < pose.joint_count(); j += hn::Lanes(Wide{})) {
    const Quats under = a.rotations(j);
    const Lanes share = hn::Load(Wide{}, &mask.joints()[j]) * all(weight);
    store_planes(nlerp(under, beside(b.rotations(j), under), share), a.at + j, a.stride);
  }
  add_linear(a, b.at, a.at, mask, weight);
}

inline void add(LocalPose& pose, const LocalPose& difference, const LocalPose& rest,
                const JointMask& mask, float weight) {
  const Planes a(pose);
  const Planes b(difference);
  const Quats none{all(0), all(0), all(0), all(1)};
  for (size_t j = 0; j < pose.joint_count(); j += hn::Lanes(Wide{})) {
    const Lanes share = hn::Load(Wide{}, &mask.joints()[j]) * all(weight);
    const Quats turn = nlerp(none, beside(b.rotations(j), none), share);
    store_planes(product(a.rotations(j), turn), a.at + j, a.stride);
  }
  add_linear(a, b.at, Planes(rest).at, mask, weight);
}

inline void cross_fade(LocalPose& pose, const LocalPose& to, float weight, float* last) {
  const Wide d;
  const Planes a(pose);
  const Planes b(to);
  float* const last_to = last + 4 * a.stride;
  for (size_t j = 0; j < pose.joint_count(); j += hn::Lanes(d)) {
    const Quats p = beside(a.rotations(j), load_planes(d, last + j, a.stride));
    const Quats q = beside(b.rotations(j), load_planes(d, last_to + j, a.stride));
    store_planes(p, last + j, a.stride);
    store_planes(q, last_to + j, a.stride);
    store_planes(nlerp(p, q, all(weight)), a.at + j, a.stride);
  }
  for (size_t c = a.first_linear(); c < a.size; c += hn::Lanes(d))
    hn::Store(a[c] + (b[c] - a[c]) * all(weight), d, a.at + c);
}

/// Modified Rodrigues parameters: the axis times tan(angle / 4). Like a rotation vector they can be
/// scaled and added, but the way there and back needs no trigonometry.
HWY_INLINE Quats to_rodrigues(const Quats& q) {
  return scaled(q, all(1) / hn::Max(all(1) + q.w, all(0.1F)));
}

HWY_INLINE Quats from_rodrigues(Lanes x, Lanes y, Lanes z) {
  const Lanes factor = all(2) / (all(1) + x * x + (y * y + z * z));
  return {x * factor, y * factor, z * factor, factor - all(1)};
}

inline void measure_switch(const Inertia::Switch& at, float* difference) {
  const Wide d;
  const Planes shown(at.shown);
  const Planes before(at.shown_before);
  const Planes next(at.next);
  const Planes after(at.next_after);
  float* const rates = difference + shown.size;
  const Lanes ahead = all(at.seconds_after / at.seconds_before);
  const Lanes per_second = all(1 / at.seconds_after);
  const Quats none{all(0), all(0), all(0), all(1)};
  for (size_t j = 0; j < at.shown.joint_count(); j += hn::Lanes(d)) {
    const Quats now = shown.rotations(j);
    const Quats last_step = beside(product(now, conjugate(before.rotations(j))), none);
    const Quats step = scaled(to_rodrigues(last_step), ahead);
    const Quats soon = product(from_rodrigues(step.x, step.y, step.z), now);
    const Quats gap = beside(product(now, conjugate(next.rotations(j))), none);
    const Quats gap_soon = beside(product(soon, conjugate(after.rotations(j))), gap);
    const Quats start = to_rodrigues(gap);
    store_planes(start, difference + j, shown.stride);
    store_planes(
        scaled(mul_add<Flavour::exact>(start, all(-1), to_rodrigues(gap_soon)), per_second),
        rates + j, shown.stride);
  }
  for (size_t c = shown.first_linear(); c < shown.size; c += hn::Lanes(d)) {
    hn::Store(shown[c] - next[c], d, difference + c);
    hn::Store(((shown[c] - before[c]) * ahead - (after[c] - next[c])) * per_second, d, rates + c);
  }
}

inline void add_difference(LocalPose& pose, const float* difference, float share, float seconds) {
  const Wide d;
  const Planes a(pose);
  const float* const rates = difference + a.size;
  for (size_t j = 0; j < pose.joint_count(); j += hn::Lanes(d)) {
    const Quats p =
        mul_add<Flavour::exact>(load_planes(d, rates + j, a.stride), all(seconds),
                                scaled(load_planes(d, difference + j, a.stride), all(share)));
    store_planes(product(from_rodrigues(p.x, p.y, p.z), a.rotations(j)), a.at + j, a.stride);
  }
  for (size_t c = a.first_linear(); c < a.size; c += hn::Lanes(d)) {
    const Lanes left = hn::Load(d, difference + c) * all(share);
    hn::Store(a[c] + (left + hn::Load(d, rates + c) * all(seconds)), d, a.at + c);
  }
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

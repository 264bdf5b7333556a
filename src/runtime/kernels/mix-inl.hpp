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

/// Layers, cross-fades and inertialization, with one joint in each lane. All are exact. A joint
/// with no share of a layer keeps its very bits, so it is the same with that layer left out.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

using Lanes = hn::Vec<Wide>;
using Quats = Four<Wide>;
using Ints = hn::RebindToSigned<Wide>;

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

HWY_INLINE Quats choose(hn::Mask<Wide> mask, const Quats& yes, const Quats& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z), hn::IfThenElse(mask, yes.w, no.w)};
}

inline void add_linear(LocalPose& changed, const LocalPose& to_pose, const LocalPose& from_pose,
                       const JointMask& mask, float weight) {
  const Wide d;
  const Planes pose(changed);
  const float* const to = Planes(to_pose).at;
  const float* const from = Planes(from_pose).at;
  const size_t morphs = PoseLayout::planes * pose.stride;
  for (size_t j = 0; j < pose.stride; j += hn::Lanes(d)) {
    const Lanes share = hn::Load(d, &mask.joints()[j]) * all(weight);
    const auto none = share == all(0);
    if (hn::AllTrue(d, none)) continue;
    for (size_t c = pose.first_linear() + j; c < morphs; c += pose.stride) {
      const Lanes moved = pose[c] + (hn::Load(d, to + c) - hn::Load(d, from + c)) * share;
      hn::Store(hn::IfThenElse(none, pose[c], moved), d, pose.at + c);
    }
  }
  if (mask.morphs() == 0) return;
  const Lanes share = all(mask.morphs() * weight);
  for (size_t c = morphs; c < pose.size; c += hn::Lanes(d))
    hn::Store(pose[c] + (hn::Load(d, to + c) - hn::Load(d, from + c)) * share, d, pose.at + c);
}

/// Replaces the rotations that have a share with `mix(joint, under, over, share)`.
template <class Mix>
HWY_INLINE void mix_rotations(const RotationLayer& layer, Mix mix) {
  const Wide d;
  const auto [under, over, joints, mask, weight] = layer;
  const size_t stride = PoseLayout::padded(joints);
  const float* const shares = mask.joints().data();
  for (size_t j = 0; j < joints; j += hn::Lanes(d)) {
    const Lanes share = hn::Load(d, shares + j) * all(weight);
    const auto none = share == all(0);
    if (hn::AllTrue(d, none)) continue;
    const Quats own = load_planes(d, under + j, stride);
    store_planes(choose(none, own, mix(j, own, load_planes(d, over + j, stride), share)), under + j,
                 stride);
  }
}

inline void overlay_rotations(const RotationLayer& layer, const float* guide) {
  mix_rotations(layer, [&](size_t j, const Quats& under, const Quats& over,
                           const Lanes& share) HWY_ATTR {
    const auto whole = share == all(1);
    if (hn::AllTrue(Wide{}, hn::Or(whole, share == all(0)))) return over;
    Lanes side = dot<Flavour::exact>(over, under);
    if (guide != nullptr) {
      const Quats way = load_planes(Wide{}, guide + j, PoseLayout::padded(layer.joints));
      side = side + dot<Flavour::exact>(way, over) * dot<Flavour::exact>(way, under);
    }
    return choose(whole, over, nlerp(under, scaled(over, hn::CopySignToAbs(all(1), side)), share));
  });
}

inline void add_rotation_layer(const RotationLayer& layer) {
  mix_rotations(layer, [](size_t /*joint*/, const Quats& under, const Quats& difference,
                          const Lanes& share) HWY_ATTR {
    const Quats none{all(0), all(0), all(0), all(1)};
    return product(under, nlerp(none, beside(difference, none), share));
  });
}

HWY_INLINE Lanes load_bytes(const int8_t* from) {
  return widen_to_floats(Wide{}, hn::LoadU(hn::Rebind<int8_t, Wide>{}, from));
}

/// Stores numbers from -1 to 1, times 127.
HWY_INLINE void store_bytes(Lanes numbers, int8_t* to) {
  const hn::Rebind<int8_t, Wide> bytes;
  hn::StoreU(hn::DemoteTo(bytes, hn::ConvertTo(Ints{}, numbers * all(127))), bytes, to);
}

inline void cross_fade(LocalPose& pose, const LocalPose& to, float weight, const int8_t* last,
                       int8_t* next) {
  const Wide d;
  const Planes a(pose);
  const Planes b(to);
  for (size_t j = 0; j < pose.joint_count(); j += hn::Lanes(d)) {
    const Quats p = a.rotations(j);
    const Quats q = b.rotations(j);
    const Quats turn = product(conjugate(p), q);
    Lanes side = turn.w;
    if (last != nullptr) {
      side = dot<Flavour::exact, Wide>(
          turn, {load_bytes(last + j), load_bytes(last + j + a.stride),
                 load_bytes(last + j + 2 * a.stride), load_bytes(last + j + 3 * a.stride)});
    }
    const Lanes sign = hn::CopySignToAbs(all(1), side);
    store_planes(nlerp(p, scaled(q, sign), all(weight)), a.at + j, a.stride);
    if (next == nullptr) continue;
    store_bytes(turn.x * sign, next + j);
    store_bytes(turn.y * sign, next + j + a.stride);
    store_bytes(turn.z * sign, next + j + 2 * a.stride);
    store_bytes(turn.w * sign, next + j + 3 * a.stride);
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

/// Floats that are rounded to their upper sixteen bits.
HWY_INLINE Lanes load_halves(const uint16_t* from) {
  const auto halves = hn::PromoteTo(Ints{}, hn::LoadU(hn::Rebind<uint16_t, Wide>{}, from));
  return hn::BitCast(Wide{}, hn::ShiftLeft<16>(halves));
}

HWY_INLINE void store_halves(Lanes numbers, uint16_t* to) {
  const hn::RebindToUnsigned<Wide> bits;
  const hn::Rebind<uint16_t, Wide> halves;
  const auto rounded = hn::ShiftRight<16>(hn::BitCast(bits, numbers) + hn::Set(bits, 0x8000));
  hn::StoreU(hn::DemoteTo(halves, hn::BitCast(Ints{}, rounded)), halves, to);
}

inline void measure_switch(const Inertia::Switch& at, float* differences, uint16_t* rates) {
  const Wide d;
  const Planes shown(at.shown);
  const Planes before(at.shown_before);
  const Planes next(at.next);
  const Planes after(at.next_after);
  const auto store = [&](size_t index, Lanes difference, Lanes change) HWY_ATTR {
    hn::Store(difference, d, differences + index);
    store_halves(change * all(1 / at.seconds_after), rates + index);
  };
  const Lanes ahead = all(at.seconds_after / at.seconds_before);
  const Quats none{all(0), all(0), all(0), all(1)};
  for (size_t j = 0; j < at.shown.joint_count(); j += hn::Lanes(d)) {
    const Quats now = shown.rotations(j);
    const Quats last_step = beside(product(now, conjugate(before.rotations(j))), none);
    const Quats step = scaled(to_rodrigues(last_step), ahead);
    const Quats soon = product(from_rodrigues(step.x, step.y, step.z), now);
    const Quats gap = beside(product(now, conjugate(next.rotations(j))), none);
    const Quats gap_soon = beside(product(soon, conjugate(after.rotations(j))), gap);
    const Quats start = to_rodrigues(gap);
    const Quats end = to_rodrigues(gap_soon);
    store(j, start.x, end.x - start.x);
    store(j + shown.stride, start.y, end.y - start.y);
    store(j + 2 * shown.stride, start.z, end.z - start.z);
  }
  for (size_t c = shown.first_linear(); c < shown.size; c += hn::Lanes(d))
    store(c - shown.stride, shown[c] - next[c],
          (shown[c] - before[c]) * ahead - (after[c] - next[c]));
}

inline void add_difference(LocalPose& pose, const float* differences, const uint16_t* rates,
                           Inertia::Remainder remainder) {
  const Wide d;
  const Planes a(pose);
  const auto left = [&](size_t index) HWY_ATTR {
    return hn::Load(d, differences + index) * all(remainder.share) +
           load_halves(rates + index) * all(remainder.seconds);
  };
  for (size_t j = 0; j < pose.joint_count(); j += hn::Lanes(d)) {
    const Quats turn = from_rodrigues(left(j), left(j + a.stride), left(j + 2 * a.stride));
    store_planes(product(turn, a.rotations(j)), a.at + j, a.stride);
  }
  for (size_t c = a.first_linear(); c < a.size; c += hn::Lanes(d))
    hn::Store(a[c] + left(c - a.stride), d, a.at + c);
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

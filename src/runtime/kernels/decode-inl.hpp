// Included once for each instruction set.
#if defined(SINEW_DECODE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_DECODE_INL
#undef SINEW_DECODE_INL
#else
#define SINEW_DECODE_INL
#endif

#include <array>
#include <type_traits>

#include "runtime/clip_data.hpp"
#include "runtime/kernels/lanes-inl.hpp"

/// From a clip's stored keys to the turns of its joints at one moment, in either layout.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

using Decoded = hn::CappedTag<float, ClipData::decoded_at_once>;

template <class V>
HWY_INLINE hn::Vec<Decoded> to_floats(V numbers) {
  if constexpr (std::is_same_v<V, hn::Vec<Decoded>>) {
    return numbers;
  } else {
    return widen_to_floats(Decoded{}, numbers);
  }
}

/// The stored rotations of some turning joints at one key, whose words are `run` apart.
template <bool Narrow>
HWY_INLINE Four<Decoded> load_key(const int16_t* words, size_t run) {
  const hn::Rebind<int16_t, Decoded> d;
  const auto x = hn::LoadU(d, words);
  const auto y = hn::LoadU(d, words + run);
  const auto z = hn::LoadU(d, words + 2 * run);
  if constexpr (Narrow) {
    const auto last = hn::Set(d, 15);
    const auto w = hn::ShiftLeft<12>(x) | hn::ShiftLeft<8>(y & last) | hn::ShiftLeft<4>(z & last);
    return {to_floats(hn::AndNot(last, x)), to_floats(hn::AndNot(last, y)),
            to_floats(hn::AndNot(last, z)), to_floats(w)};
  } else {
    return {to_floats(x), to_floats(y), to_floats(z), to_floats(hn::LoadU(d, words + 3 * run))};
  }
}

/// Joints are sampled so many at a time, through planes of scratch with room past their ends.
inline constexpr size_t joint_tile = 128;
inline constexpr size_t turn_stride = joint_tile + 2 * PoseLayout::widest_vector;

/// A still joint reads the next one's turn, times 0, so the one past the end must be a number too.
HWY_INLINE void end_turns(float* end) {
  const auto zero = hn::Zero(Decoded{});
  store_planes<Decoded>({zero, zero, zero, zero}, end, turn_stride);
}

/// How far `count` of the turning joints, from the one at `slot`, are from their middles.
template <Flavour F, bool Narrow>
HWY_INLINE void decode_turns(const ClipData& clip, ClipData::Place place, size_t slot, size_t count,
                             float* HWY_RESTRICT turns) {
  const Decoded d;
  const size_t run = clip.turning_count;
  const int16_t* const from = clip.rotations.data() + place.key * (Narrow ? 3 : 4) * run + slot;
  const int16_t* const to = clip.rotations.data() + place.next * (Narrow ? 3 : 4) * run + slot;
  const float* const steps = clip.steps.data() + slot;
  const auto fraction = hn::Set(d, place.fraction);
  size_t t = 0;
  for (; t < count; t += hn::Lanes(d)) {
    const Four<Decoded> a = load_key<Narrow>(from + t, run);
    const Four<Decoded> b = load_key<Narrow>(to + t, run);
    const Four<Decoded> step = load_planes(d, steps + t, run);
    store_planes<Decoded>({mul_add<F>(b.x - a.x, fraction, a.x) * step.x,
                           mul_add<F>(b.y - a.y, fraction, a.y) * step.y,
                           mul_add<F>(b.z - a.z, fraction, a.z) * step.z,
                           mul_add<F>(b.w - a.w, fraction, a.w) * step.w},
                          turns + t, turn_stride);
  }
  end_turns(turns + t);
}

/// A vector whose 128-bit blocks are at `row` plus each of `starts`.
template <class D>
HWY_INLINE hn::Vec<D> load_quads(D d, const uint8_t* row, const uint32_t* starts) {
  if constexpr (hn::MaxLanes(D{}) == 16) {
    return hn::LoadU(d, row + starts[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_quads(half, row, starts + hn::MaxLanes(D{}) / 32),
                       load_quads(half, row, starts));
  }
}

/// Some neighbouring columns of a compact clip, ready to be read from any row.
class Columns {
 public:
  /// `first` is a multiple of four.
  HWY_INLINE Columns(const BitFields& fields, size_t first) : starts_(&fields.quads[first / 4]) {
    alignas(16) static constexpr std::array<uint8_t, 16> lowest{0, 0, 0, 0, 4,  4,  4,  4,
                                                                8, 8, 8, 8, 12, 12, 12, 12};
    const Words d;
    const auto description = hn::LoadU(d, &fields.columns[first]);
    const auto byte =
        lookup_bytes(hn::BitCast(Bytes{}, description), hn::LoadDup128(Bytes{}, lowest.data()));
    shuffle_ = hn::BitCast(Bytes{}, hn::BitCast(d, byte) + hn::Set(d, 0x03020100));
    const auto spare = hn::ShiftRight<11>(description) & hn::Set(d, 31);
    up_ = spare - (hn::ShiftRight<8>(description) & hn::Set(d, 7));
    down_ = hn::BitCast(Numbers{}, spare);
    step_ = hn::BitCast(Decoded{}, description & hn::Set(d, BitFields::step_mask));
  }

  HWY_INLINE hn::Vec<Decoded> read(const uint8_t* row) const {
    const Decoded d;
    const auto bytes = lookup_bytes(load_quads(Bytes{}, row, starts_), shuffle_);
    const auto numbers = hn::BitCast(Numbers{}, hn::BitCast(Words{}, bytes) << up_) >> down_;
    return (hn::ConvertTo(d, numbers) + hn::Set(d, 0.5F)) * step_;
  }

 private:
  using Bytes = hn::Repartition<uint8_t, Decoded>;
  using Words = hn::RebindToUnsigned<Decoded>;
  using Numbers = hn::RebindToSigned<Decoded>;

  const uint32_t* starts_;
  hn::Vec<Bytes> shuffle_;
  hn::Vec<Words> up_;
  hn::Vec<Numbers> down_;
  hn::Vec<Decoded> step_;
};

/// The same as `decode_turns` for a compact clip, from a `slot` that is a multiple of four. A turn
/// is a quaternion of any length, less the identity.
template <Flavour F>
HWY_INLINE void decode_compact_turns(const ClipData& clip, ClipData::Place place, size_t slot,
                                     size_t count, float* HWY_RESTRICT turns) {
  const Decoded d;
  const BitFields& fields = clip.fields;
  const uint8_t* const from = &fields.rows[place.key * fields.row_bytes];
  const uint8_t* const to = &fields.rows[place.next * fields.row_bytes];
  const auto one = hn::Set(d, 1.0F);
  const auto half = hn::Set(d, 0.5F);
  size_t t = 0;
  for (; t < count; t += hn::Lanes(d)) {
    const Columns x(fields, slot + t);
    const Columns y(fields, slot + t + fields.run);
    const Columns z(fields, slot + t + size_t{2} * fields.run);
    // The parameters p stand for the quaternion (p, (1 - p.p) / 2), whose length is 1 - w.
    const auto key = [&](const uint8_t* row) HWY_ATTR {
      Four<Decoded> q{x.read(row), y.read(row), z.read(row)};
      q.w = sub_mul<F>(half, half, mul_add<F>(q.z, q.z, mul_add<F>(q.y, q.y, q.x * q.x)));
      return q;
    };
    const Four<Decoded> a = key(from);
    const Four<Decoded> b = key(to);
    // Each key takes the other's length, which evens them out with no division.
    const auto share_a = hn::Set(d, 1 - place.fraction) * (one - b.w);
    const auto share_b = hn::CopySignToAbs(hn::Set(d, place.fraction) * (one - a.w), dot<F>(a, b));
    Four<Decoded> turn = mul_add<F>(b, share_b, scaled(a, share_a));
    turn.w = turn.w - one;
    store_planes(turn, turns + t, turn_stride);
  }
  end_turns(turns + t);
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

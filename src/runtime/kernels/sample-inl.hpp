// Included once for each instruction set.
#if defined(SINEW_SAMPLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_SAMPLE_INL
#undef SINEW_SAMPLE_INL
#else
#define SINEW_SAMPLE_INL
#endif

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/inside.hpp"
#include "runtime/kernels/decode-inl.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/kernels/lanes-inl.hpp"

/// Sampling and blending, with one joint in each lane.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

HWY_INLINE bool counts(float weight) {
  return weight > 0 && weight <= std::numeric_limits<float>::max();
}

/// Which inputs of a blend count, and how much they weigh together.
struct Shares {
  size_t first = 0;
  size_t last = 0;
  size_t count = 0;
  double total = 0;

  template <class Input>
  HWY_INLINE explicit Shares(std::span<const Input> inputs) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!counts(inputs[i].weight)) continue;
      if (count++ == 0) first = i;
      last = i;
      total += inputs[i].weight;
    }
  }

  HWY_INLINE float of(float weight) const { return static_cast<float>(weight / total); }
};

/// Adds weighted rotations to the running sums at `sums`, the short way unless there is a guide.
/// The first input starts the sums and the last one normalizes them.
template <Flavour F, class D>
HWY_INLINE void add_rotations(const Four<D>& rotations, hn::Vec<D> weight, bool first, bool last,
                              float* sums, size_t stride, const float* guide = nullptr) {
  const D d;
  const auto guided =
      guide == nullptr ? hn::Zero(d) : dot<F>(load_planes(d, guide, stride), rotations);
  Four<D> sum;
  if (first) {
    sum = scaled(rotations, hn::CopySignToAbs(weight, guided));
  } else {
    sum = load_planes(d, sums, stride);
    sum = mul_add<F>(rotations, hn::CopySignToAbs(weight, dot<F>(sum, rotations) + guided), sum);
    if (last) sum = scaled(sum, inverse_sqrt<F>(d, dot<F>(sum, sum)));
  }
  store_planes(sum, sums, stride);
}

/// A layer that counts.
struct Moment {
  const ClipData* clip;
  ClipData::Place place;
  float share;
};

/// The turning joints are packed together; a permutation spreads them to their own lanes.
/// `turning` gets 1 for each of those, and 0 for a still joint.
template <Flavour F, ClipLayout Layout>
HWY_INLINE Four<Wide> add_turns(const Four<Wide>& middles, const uint16_t* turning_before,
                                const float* turns, hn::Vec<Wide>& turning) {
  const Wide d;
  const hn::RebindToSigned<Wide> ints;
  const hn::Rebind<uint16_t, Wide> shorts;
  const auto before = hn::PromoteTo(ints, hn::LoadU(shorts, turning_before));
  const auto after = hn::PromoteTo(ints, hn::LoadU(shorts, turning_before + 1));
  Four<Wide> own = lookup_lanes(d, load_planes(d, turns, turn_stride),
                                before - hn::Set(ints, turning_before[0]));
  if constexpr (Layout == ClipLayout::compact) own = product(middles, own);
  turning = hn::ConvertTo(d, after - before);
  return mul_add<F>(own, turning, middles);
}

/// A layer's rotations, over one tile of joints.
template <Flavour F, ClipLayout Layout = ClipLayout::fast>
class Tile {
 public:
  HWY_INLINE Tile(const Moment& moment, size_t begin, size_t end)
      : before_(moment.clip->turning_before.data()),
        middle_(moment.clip->middle.data()),
        compact_middle_(moment.clip->fields.middles.data()),
        slot_(Layout == ClipLayout::compact ? before_[begin] / 4 * 4 : before_[begin]),
        share_(moment.share) {
    const size_t count = before_[end] - slot_;
    if constexpr (Layout == ClipLayout::compact) {
      decode_compact_turns<F>(*moment.clip, moment.place, slot_, count, turns_.data());
    } else if (moment.clip->narrow) {
      decode_turns<F, true>(*moment.clip, moment.place, slot_, count, turns_.data());
    } else {
      decode_turns<F, false>(*moment.clip, moment.place, slot_, count, turns_.data());
    }
  }

  /// At any length, with a weight that makes up for that.
  struct Rotations {
    Four<Wide> values;
    hn::Vec<Wide> weight;
  };

  /// Of the joints from `j` on.
  HWY_INLINE Rotations at(size_t j, size_t stride) const {
    const Wide d;
    Four<Wide> q = middles(j, stride);
    const auto share = hn::Set(d, share_);
    auto turning = hn::Zero(d);
    const bool still = before_[j + hn::Lanes(d)] == before_[j];
    if (!still) q = add_turns<F, Layout>(q, before_ + j, &turns_[before_[j] - slot_], turning);
    // In the fast layout, a still joint's is of unit length but for its last bits. Those must not
    // depend on which joints share its vector.
    if (still && Layout == ClipLayout::fast) return {q, share};
    const auto weight = share * inverse_sqrt<F>(d, dot<F>(q, q));
    if (F == Flavour::fast || Layout == ClipLayout::compact) return {q, weight};
    return {q, hn::IfThenElse(turning == hn::Zero(d), share, weight)};
  }

 private:
  HWY_INLINE Four<Wide> middles(size_t j, size_t stride) const {
    if constexpr (Layout == ClipLayout::fast) return load_planes(Wide{}, middle_ + j, stride);
    const auto plane = [&](size_t c) HWY_ATTR {
      const auto words = hn::LoadU(hn::Rebind<int16_t, Wide>{}, compact_middle_ + c * stride + j);
      return widen_to_floats(Wide{}, words);
    };
    return {plane(0), plane(1), plane(2), plane(3)};
  }

  const uint16_t* before_;
  const float* middle_;
  const int16_t* compact_middle_;
  size_t slot_;
  float share_;
  HWY_ALIGN std::array<float, 4 * turn_stride> turns_;
};

template <Flavour F, ClipLayout Layout>
HWY_NOINLINE void add_clip_rotations(const Moment& moment, bool first, bool last,
                                     const float* guide, float* HWY_RESTRICT sums) {
  const size_t joints = moment.clip->joint_count;
  const size_t stride = PoseLayout::padded(joints);
  for (size_t begin = 0; begin < joints; begin += joint_tile) {
    const size_t end = std::min(begin + joint_tile, joints);
    const Tile<F, Layout> tile(moment, begin, end);
    for (size_t j = begin; j < end; j += hn::Lanes(Wide{})) {
      const auto [q, weight] = tile.at(j, stride);
      add_rotations<F>(q, weight, first, last, sums + j, stride,
                       guide == nullptr ? nullptr : guide + j);
    }
  }
}

/// The usual blend, of two, in fewer steps.
template <Flavour F>
HWY_INLINE void blend_clip_rotations(const Moment& one, const Moment& other,
                                     float* HWY_RESTRICT out) {
  const Wide d;
  const auto squares = hn::Set(d, one.share * one.share + other.share * other.share);
  const size_t joints = one.clip->joint_count;
  const size_t stride = PoseLayout::padded(joints);
  for (size_t begin = 0; begin < joints; begin += joint_tile) {
    const size_t end = std::min(begin + joint_tile, joints);
    const Tile<F> first(one, begin, end);
    const Tile<F> second(other, begin, end);
    for (size_t j = begin; j < end; j += hn::Lanes(Wide{})) {
      const auto [a, weight_a] = first.at(j, stride);
      const auto [b, weight_b] = second.at(j, stride);
      // The sum's length follows from the shares and the angle, without waiting for the sum.
      const auto cosine = dot<F>(a, b);
      const auto factor =
          inverse_sqrt<F>(d, mul_add<F>(weight_a * weight_b, hn::Abs(cosine + cosine), squares));
      store_planes(
          mul_add<F>(b, hn::CopySignToAbs(weight_b * factor, cosine), scaled(a, weight_a * factor)),
          out + j, stride);
    }
  }
}

template <Flavour F, class Number>
HWY_INLINE void add_offsets(const OffsetTable<Number>& table, ClipData::Place place, float share,
                            const SampleOutput& out) {
  const Decoded d;
  const hn::Rebind<Number, Decoded> numbers;
  const size_t width = table.columns.size();
  for (size_t first = 0; first < width; first += hn::Lanes(d)) {
    const auto a = to_floats(hn::LoadU(numbers, &table.numbers[place.key * width + first]));
    const auto b = to_floats(hn::LoadU(numbers, &table.numbers[place.next * width + first]));
    HWY_ALIGN std::array<float, hn::MaxLanes(Decoded{})> shares;
    hn::Store(mul_add<F>(b - a, hn::Set(d, place.fraction), a) * hn::Set(d, share), d,
              shares.data());
    const size_t count = std::min(shares.size(), width - first);
    for (size_t c = 0; c < count; ++c) {
      const auto [channel, unit] = table.columns[first + c];
      out.channels[channel * out.spacing] += shares[c] * unit;
    }
  }
}

template <Flavour F>
HWY_INLINE void add_clip_offsets(const Moment& moment, const SampleOutput& out) {
  if (out.channels == nullptr) return;
  const auto& [bytes, shorts, floats] = moment.clip->offsets;
  add_offsets<F>(bytes, moment.place, moment.share, out);
  add_offsets<F>(shorts, moment.place, moment.share, out);
  add_offsets<F>(floats, moment.place, moment.share, out);
  for (const HeldOffset& held : moment.clip->held)
    out.channels[held.channel * out.spacing] += held.offset * moment.share;
}

template <Flavour F>
void sample(const Skeleton& skeleton, std::span<const Clip> clips, const Blend& blend,
            const SampleOutput& output) {
  const SampleOutput out = output;
  const std::span<const ClipSample> samples = blend.samples;
  const Shares shares(samples);
  if (shares.count == 0) {
    std::copy_n(PoseLayout::channels(skeleton.rest_pose()).data(),
                4 * PoseLayout::padded(skeleton.size()), out.rotations);
    return;
  }
  const auto moment_of = [&](size_t i) HWY_ATTR {
    const ClipData& clip = data_of(clips[samples[i].clip]);
    return Moment{&clip, clip.locate(samples[i].time), shares.of(samples[i].weight)};
  };
  const auto is_fast = [&](size_t i) {
    return data_of(clips[samples[i].clip]).layout == ClipLayout::fast;
  };
  if (shares.count == 2 && blend.guide == nullptr && is_fast(shares.first) &&
      is_fast(shares.last)) {
    const std::array pair{moment_of(shares.first), moment_of(shares.last)};
    for (const Moment& moment : pair) add_clip_offsets<F>(moment, out);
    return blend_clip_rotations<F>(pair[0], pair[1], out.rotations);
  }
  for (size_t i = shares.first; i <= shares.last; ++i) {
    if (!counts(samples[i].weight)) continue;
    const Moment moment = moment_of(i);
    const auto add = is_fast(i) ? add_clip_rotations<F, ClipLayout::fast>
                                : add_clip_rotations<F, ClipLayout::compact>;
    add(moment, i == shares.first, i == shares.last, shares.count > 1 ? blend.guide : nullptr,
        out.rotations);
    add_clip_offsets<F>(moment, out);
  }
}

template <Flavour F>
void blend(const Skeleton& skeleton, std::span<const WeightedPose> poses, LocalPose& out) {
  const Wide d;
  const Shares shares(poses);
  if (shares.total == 0) {
    out = skeleton.rest_pose();
    return;
  }
  const size_t stride = PoseLayout::padded(skeleton.size());
  const std::span<float> sums = PoseLayout::channels(out);
  double weight_so_far = 0;
  for (size_t i = shares.first; i <= shares.last; ++i) {
    if (!counts(poses[i].weight)) continue;
    const float* const input = PoseLayout::channels(poses[i].pose).data();
    const auto share = hn::Set(d, shares.of(poses[i].weight));
    const bool first = i == shares.first;
    for (size_t j = 0; j < skeleton.size(); j += hn::Lanes(d)) {
      add_rotations<F>(load_planes(d, input + j, stride), share, first, i == shares.last, &sums[j],
                       stride);
    }
    // A running mean, unlike a sum of shares, leaves a value that all inputs agree on untouched.
    weight_so_far += poses[i].weight;
    const auto pull = hn::Set(d, static_cast<float>(poses[i].weight / weight_so_far));
    for (size_t c = PoseLayout::translation * stride; c < sums.size(); c += hn::Lanes(d)) {
      const auto value = hn::Load(d, input + c);
      const auto mean = first ? value : hn::Load(d, &sums[c]);
      hn::Store(mul_add<F>(value - mean, pull, mean), d, &sums[c]);
    }
  }
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

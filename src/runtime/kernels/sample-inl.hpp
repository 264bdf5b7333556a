// Included once for each instruction set.
#if defined(SINEW_SAMPLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_SAMPLE_INL
#undef SINEW_SAMPLE_INL
#else
#define SINEW_SAMPLE_INL
#endif

#include <algorithm>
#include <limits>

#include "runtime/clip_data.hpp"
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
  double total = 0;

  template <class Input>
  HWY_INLINE explicit Shares(std::span<const Input> inputs) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!counts(inputs[i].weight)) continue;
      if (total == 0) first = i;
      last = i;
      total += inputs[i].weight;
    }
  }

  HWY_INLINE float of(float weight) const { return static_cast<float>(weight / total); }
};

/// Adds weighted rotations to the running sums at `sums`, the short way. The first input starts
/// the sums and the last one normalizes them.
template <Flavour F, class D>
HWY_INLINE void add_rotations(const Four<D>& rotations, hn::Vec<D> weight, bool first, bool last,
                              float* sums, size_t stride) {
  const D d;
  Four<D> sum;
  if (first) {
    sum = scaled(rotations, weight);
  } else {
    sum = load_planes(d, sums, stride);
    sum = mul_add<F>(rotations, hn::CopySignToAbs(weight, dot<F>(sum, rotations)), sum);
    if (last) sum = scaled(sum, inverse_sqrt<F>(d, dot<F>(sum, sum)));
  }
  store_planes(sum, sums, stride);
}

template <class V>
HWY_INLINE hn::Vec<Wide> to_floats(V words) {
  return hn::ConvertTo(Wide{}, hn::PromoteTo(hn::RebindToSigned<Wide>{}, words));
}

/// The stored rotations of some turning joints at one key, whose words are `run` apart.
template <bool Narrow>
HWY_INLINE Four<Wide> load_key(const int16_t* words, size_t run) {
  const hn::Rebind<int16_t, Wide> d;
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

template <Flavour F, bool Narrow>
HWY_INLINE void add_clip_rotations(const ClipData& clip, ClipData::Place place, float share,
                                   bool first, bool last, float* HWY_RESTRICT sums) {
  const Wide d;
  const hn::RebindToSigned<Wide> ints;
  const hn::Rebind<uint16_t, Wide> shorts;
  const size_t joints = clip.joint_count;
  const size_t stride = PoseLayout::padded(joints);
  const size_t run = clip.turning_count;
  const uint16_t* const turning_before = clip.turning_before.data();
  const float* const middle = clip.middle.data();
  const float* const steps = clip.steps.data();
  const int16_t* const from_key = clip.rotations.data() + place.key * (Narrow ? 3 : 4) * run;
  const int16_t* const to_key = clip.rotations.data() + place.next * (Narrow ? 3 : 4) * run;
  const auto fraction = hn::Set(d, place.fraction);

  for (size_t j = 0; j < joints; j += hn::Lanes(d)) {
    Four<Wide> q = load_planes(d, middle + j, stride);
    const int32_t slot = turning_before[j];
    if (turning_before[j + hn::Lanes(d)] != slot) {
      // The turning joints are packed together; a permutation spreads them to their own lanes.
      const auto before = hn::PromoteTo(ints, hn::LoadU(shorts, turning_before + j));
      const auto after = hn::PromoteTo(ints, hn::LoadU(shorts, turning_before + j + 1));
      const auto spread = hn::IndicesFromVec(d, before - hn::Set(ints, slot));
      const auto turns = hn::ConvertTo(d, after - before);
      const Four<Wide> a = load_key<Narrow>(from_key + slot, run);
      const Four<Wide> b = load_key<Narrow>(to_key + slot, run);
      const Four<Wide> step = load_planes(d, steps + slot, run);
      q = mul_add<F, Wide>(
          {hn::TableLookupLanes(mul_add<F>(b.x - a.x, fraction, a.x) * step.x, spread),
           hn::TableLookupLanes(mul_add<F>(b.y - a.y, fraction, a.y) * step.y, spread),
           hn::TableLookupLanes(mul_add<F>(b.z - a.z, fraction, a.z) * step.z, spread),
           hn::TableLookupLanes(mul_add<F>(b.w - a.w, fraction, a.w) * step.w, spread)},
          turns, q);
    }
    add_rotations<F>(q, hn::Set(d, share) * inverse_sqrt<F>(d, dot<F>(q, q)), first, last, sums + j,
                     stride);
  }
}

template <size_t Spacing, class Number>
HWY_INLINE void add_offsets(const OffsetTable<Number>& table, ClipData::Place place, float share,
                            float* HWY_RESTRICT channels) {
  const size_t width = table.columns.size();
  const Number* const from = table.numbers.data() + place.key * width;
  const Number* const to = table.numbers.data() + place.next * width;
  for (size_t c = 0; c < width; ++c) {
    const auto [channel, unit] = table.columns[c];
    const float number =
        static_cast<float>(from[c]) + static_cast<float>(to[c] - from[c]) * place.fraction;
    channels[channel * Spacing] += number * unit * share;
  }
}

/// Blends layers. `rotations` is four planes. The other channels are added to what is in
/// `channels`, where they lie `Spacing` floats apart.
template <Flavour F, size_t Spacing>
HWY_INLINE void add_layers(const Skeleton& skeleton, std::span<const Clip> clips,
                           std::span<const Layer> layers, float* rotations, float* channels) {
  const Shares shares(layers);
  if (shares.total == 0) {
    std::copy_n(PoseLayout::channels(skeleton.rest_pose()).data(),
                4 * PoseLayout::padded(skeleton.size()), rotations);
    return;
  }
  for (size_t i = shares.first; i <= shares.last; ++i) {
    if (!counts(layers[i].weight)) continue;
    const ClipData& clip = clips[layers[i].clip].data();
    const ClipData::Place place = clip.locate(layers[i].time);
    const float share = shares.of(layers[i].weight);
    const bool first = i == shares.first;
    const bool last = i == shares.last;
    clip.narrow ? add_clip_rotations<F, true>(clip, place, share, first, last, rotations)
                : add_clip_rotations<F, false>(clip, place, share, first, last, rotations);
    const auto& [bytes, shorts, floats] = clip.offsets;
    add_offsets<Spacing>(bytes, place, share, channels);
    add_offsets<Spacing>(shorts, place, share, channels);
    add_offsets<Spacing>(floats, place, share, channels);
    for (const HeldOffset& held : clip.held) {
      channels[held.channel * Spacing] += held.offset * share;
    }
  }
}

template <Flavour F>
void sample(const Skeleton& skeleton, std::span<const Clip> clips, std::span<const Layer> layers,
            LocalPose& out) {
  const std::span<const float> rest = PoseLayout::channels(skeleton.rest_pose());
  float* const channels = PoseLayout::channels(out).data();
  const size_t after_rotations = PoseLayout::translation * PoseLayout::padded(skeleton.size());
  std::copy(rest.data() + after_rotations, rest.data() + rest.size(), channels + after_rotations);
  add_layers<F, 1>(skeleton, clips, layers, channels, channels);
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

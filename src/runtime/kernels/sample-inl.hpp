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

template <Flavour F, class D>
HWY_INLINE hn::Vec<D> decode(D d, const int16_t* from, const int16_t* to, hn::Vec<D> fraction) {
  const hn::Rebind<int16_t, D> shorts;
  const hn::RebindToSigned<D> ints;
  const auto a = hn::ConvertTo(d, hn::PromoteTo(ints, hn::LoadU(shorts, from)));
  const auto b = hn::ConvertTo(d, hn::PromoteTo(ints, hn::LoadU(shorts, to)));
  return mul_add<F>(b - a, fraction, a);
}

template <Flavour F>
HWY_INLINE void add_clip_rotations(const ClipData& clip, ClipData::Place place, float share,
                                   bool first, bool last, float* HWY_RESTRICT sums) {
  const Wide d;
  const hn::RebindToSigned<Wide> ints;
  const size_t joints = clip.joint_count;
  const size_t stride = PoseLayout::padded(joints);
  const size_t run = clip.turning_count;
  const int32_t* const turning_before = clip.turning_before.data();
  const float* const middle = clip.middle.data();
  const float* const steps = clip.step.data();
  const int16_t* const from_key = clip.rotations.data() + place.key * 4 * run;
  const int16_t* const to_key = clip.rotations.data() + place.next * 4 * run;
  const auto fraction = hn::Set(d, place.fraction);

  for (size_t j = 0; j < joints; j += hn::Lanes(d)) {
    Four<Wide> q = load_planes(d, middle + j, stride);
    const int32_t slot = turning_before[j];
    if (turning_before[j + hn::Lanes(d)] != slot) {
      // The turning joints are packed together; a permutation spreads them to their own lanes.
      const auto spread =
          hn::IndicesFromVec(d, hn::LoadU(ints, turning_before + j) - hn::Set(ints, slot));
      const int16_t* const a = from_key + slot;
      const int16_t* const b = to_key + slot;
      const Four<Wide> step = load_planes(d, steps + j, stride);
      const auto x = hn::TableLookupLanes(decode<F>(d, a, b, fraction), spread);
      const auto y = hn::TableLookupLanes(decode<F>(d, a + run, b + run, fraction), spread);
      const auto z = hn::TableLookupLanes(decode<F>(d, a + 2 * run, b + 2 * run, fraction), spread);
      const auto w = hn::TableLookupLanes(decode<F>(d, a + 3 * run, b + 3 * run, fraction), spread);
      q = {mul_add<F>(x, step.x, q.x), mul_add<F>(y, step.y, q.y), mul_add<F>(z, step.z, q.z),
           mul_add<F>(w, step.w, q.w)};
    }
    add_rotations<F>(q, hn::Set(d, share) * inverse_sqrt<F>(d, dot<F>(q, q)), first, last, sums + j,
                     stride);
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
    add_clip_rotations<F>(clip, place, share, i == shares.first, i == shares.last, rotations);

    const size_t moving = clip.moving_channels.size();
    const float* const a = clip.moving_offsets.data() + place.key * moving;
    const float* const b = clip.moving_offsets.data() + place.next * moving;
    for (size_t m = 0; m < moving; ++m) {
      channels[clip.moving_channels[m] * Spacing] +=
          (a[m] + (b[m] - a[m]) * place.fraction) * share;
    }
    for (const ClipData::Held& held : clip.held) {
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

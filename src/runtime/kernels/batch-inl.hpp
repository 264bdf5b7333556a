// Included once for each instruction set.
#if defined(SINEW_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_BATCH_INL
#undef SINEW_BATCH_INL
#else
#define SINEW_BATCH_INL
#endif

#include "runtime/inside.hpp"
#include "runtime/kernels/hierarchy-inl.hpp"
#include "runtime/kernels/sample-inl.hpp"

/// From layers to palettes for many characters. Sampling has a joint in each lane, since a key is
/// stored that way. After a transpose, the tree is walked with a character in each lane, where no
/// lane waits for another.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

using Group = hn::CappedTag<float, max_batch_lanes>;
inline constexpr size_t group_size = hn::MaxLanes(Group{});

/// A row of `outer * inner`, in the same order of operations as `multiply`.
template <Flavour F>
HWY_INLINE Four<Group> row_times(const Four<Group>& row, const Matrices<Group>& inner) {
  Four<Group> sum = scaled(inner.row0, row.x);
  sum.w = mul_add<F>(inner.row0.w, row.x, row.w);
  return mul_add<F>(inner.row2, row.z, mul_add<F>(inner.row1, row.y, sum));
}

/// A matrix of scratch is twelve vectors in a row.
HWY_INLINE Four<Group> load_row(const float* matrices, size_t index, size_t row) {
  return load_planes(Group{}, matrices + (index * affine_floats + 4 * row) * group_size,
                     group_size);
}

HWY_INLINE void store_row(const Four<Group>& value, float* matrices, size_t index, size_t row) {
  store_planes(value, matrices + (index * affine_floats + 4 * row) * group_size, group_size);
}

HWY_INLINE Four<Group> splat(const Vec4& row) {
  const Group d;
  return {hn::Set(d, row.x), hn::Set(d, row.y), hn::Set(d, row.z), hn::Set(d, row.w)};
}

/// Fetches the next group's palettes into the cache, a few lines at a time through all the stages.
/// They are written at many places at once, which the CPU does not predict, and fetched all
/// together they would wait for memory.
class Lookahead {
 public:
  HWY_INLINE explicit Lookahead(std::span<const Affine> palettes)
      : at_(std::as_bytes(palettes).data()), end_(at_ + palettes.size_bytes()) {}

  template <ptrdiff_t Lines>
  HWY_INLINE void fetch() {
    if (end_ - at_ < Lines * 64) return;
    HWY_UNROLL(16)
    for (ptrdiff_t line = 0; line < Lines; ++line) prefetch_line(at_ + line * 64);
    at_ += Lines * 64;
  }

 private:
  const std::byte* at_;
  const std::byte* end_;
};

HWY_INLINE void put_to_rest(const float* rest, size_t channel, float* local) {
  hn::Store(hn::Set(Group{}, rest[channel]), Group{}, local + channel * group_size);
}

/// Takes back what `sample_group` added to the rest pose, which is seldom to many channels.
HWY_INLINE void undo_offsets(const BatchJob& job, std::span<const ClipSample> layers, size_t each,
                             float* local) {
  const float* const rest = PoseLayout::channels(job.skeleton.rest_pose()).data();
  const auto undo = [&](const auto& list) HWY_ATTR {
    for (const auto& item : list) put_to_rest(rest, item.channel, local);
  };
  for (size_t i = 0; i < layers.size(); ++i) {
    const bool done =
        i >= each && layers[i - each].clip == layers[i].clip && counts(layers[i - each].weight);
    if (done || !counts(layers[i].weight)) continue;
    const ClipData& clip = data_of(job.clips[layers[i].clip]);
    const auto& [bytes, shorts, floats] = clip.offsets;
    undo(bytes.columns);
    undo(shorts.columns);
    undo(floats.columns);
    undo(clip.held);
  }
}

/// Samples the layers of `count` characters. In `local`, each character's four planes of rotations
/// come first. Every other channel is a vector, and must be at rest.
template <Flavour F>
HWY_INLINE void sample_group(const BatchJob& job, std::span<const ClipSample> layers, size_t count,
                             float* local, Lookahead& ahead) {
  const size_t stride = PoseLayout::padded(job.skeleton.size());
  const size_t each = layers.size() / count;
  for (size_t lane = 0; lane < group_size; ++lane) {
    ahead.fetch<16>();
    add_layers<F, group_size>(job.skeleton, job.clips,
                              lane < count ? layers.subspan(lane * each, each) : layers.first(0),
                              local + lane * 4 * stride, local + lane);
  }
}

/// The rotations of four neighbouring joints, with a character in each lane.
class FourJoints {
 public:
  HWY_INLINE FourJoints(const float* rotations, size_t stride)
      : rotations_(rotations), stride_(stride) {}

  HWY_INLINE Four<Group> rotation(size_t joint) {
    if (joint / 4 != loaded_) {
      loaded_ = joint / 4;
      for (size_t c = 0; c < 4; ++c) {
        store_planes(load_records(Group{}, rotations_ + c * stride_ + 4 * loaded_, 4 * stride_),
                     &values_[c * group_size], 4 * group_size);
      }
    }
    return load_planes(Group{}, &values_[joint % 4 * 4 * group_size], group_size);
  }

 private:
  const float* rotations_;
  size_t stride_;
  size_t loaded_ = ~size_t{0};
  HWY_ALIGN std::array<float, 16 * group_size> values_;
};

template <Flavour F>
HWY_INLINE void joint_to_model(const BatchStep& step, const Four<Group>& rotation,
                               const float* HWY_RESTRICT planes, size_t stride, float* model) {
  Matrices<Group> m = unscaled_matrices<F>(rotation, planes, stride);
  if (step.scaled) scale_matrices(m, planes, stride);
  if (step.parent_slot == BatchStep::none) {
    store_row(m.row0, model, step.slot, 0);
    store_row(m.row1, model, step.slot, 1);
    store_row(m.row2, model, step.slot, 2);
    return;
  }
  for (size_t r = 0; r < 3; ++r)
    store_row(row_times<F>(load_row(model, step.parent_slot, r), m), model, step.slot, r);
}

/// The lanes' matrices are `stride` floats apart.
template <Flavour F>
HWY_INLINE void entry_to_palettes(const SkinEntry& entry, const float* HWY_RESTRICT model,
                                  size_t slot, float* HWY_RESTRICT to, size_t stride) {
  const auto& rows = entry.inverse_bind.rows;
  const Matrices<Group> bind{splat(rows[0]), splat(rows[1]), splat(rows[2])};
  for (size_t r = 0; r < 3; ++r)
    store_records(row_times<F>(load_row(model, slot, r), bind), to + 4 * r, stride);
}

template <Flavour F>
HWY_INLINE void group_to_palettes(const BatchJob& job, const BatchPlan& plan,
                                  const float* HWY_RESTRICT local, float* HWY_RESTRICT model,
                                  std::span<Affine> palettes, Lookahead& ahead) {
  const std::span<const SkinEntry> skin = job.skin;
  const size_t stride = PoseLayout::padded(job.skeleton.size());
  const bool full = palettes.size() == group_size * skin.size();
  FourJoints joints(local, stride);
  size_t done = 0;
  for (const BatchStep& step : plan.steps) {
    joint_to_model<F>(step, joints.rotation(step.joint), local + step.joint * group_size,
                      stride * group_size, model);
    for (; done < step.entries_end; ++done) {
      const size_t e = plan.entries[done];
      ahead.fetch<group_size * 5 / 8>();
      // The last group may be short of characters, and its spare lanes have nowhere to go.
      HWY_ALIGN std::array<float, affine_floats * group_size> spill;
      entry_to_palettes<F>(skin[e], model, step.slot, full ? floats(&palettes[e]) : spill.data(),
                           (full ? skin.size() : 1) * affine_floats);
      for (size_t at = e, lane = 0; !full && at < palettes.size(); at += skin.size(), ++lane)
        std::copy_n(&spill[lane * affine_floats], affine_floats, floats(&palettes[at]));
    }
  }
}

template <Flavour F>
void batch(const BatchJob& job, const BatchPlan& plan, float* scratch) {
  const size_t characters = job.palettes.size() / job.skin.size();
  const size_t each = job.layers.size() / characters;
  const std::span<const float> rest = PoseLayout::channels(job.skeleton.rest_pose());
  float* const local = scratch;
  float* const model = local + rest.size() * group_size;
  for (size_t c = PoseLayout::translation * PoseLayout::padded(job.skeleton.size());
       c < rest.size(); ++c)
    put_to_rest(rest.data(), c, local);
  for (size_t first = 0; first < characters; first += group_size) {
    const size_t count = std::min(group_size, characters - first);
    const std::span<const ClipSample> layers = job.layers.subspan(first * each, count * each);
    Lookahead ahead(
        job.palettes.subspan((first + count) * job.skin.size(),
                             std::min(group_size, characters - first - count) * job.skin.size()));
    sample_group<F>(job, layers, count, local, ahead);
    group_to_palettes<F>(job, plan, local, model,
                         job.palettes.subspan(first * job.skin.size(), count * job.skin.size()),
                         ahead);
    undo_offsets(job, layers, each, local);
  }
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

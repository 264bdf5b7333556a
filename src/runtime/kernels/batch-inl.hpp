// Included once for each instruction set.
#if defined(SINEW_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_BATCH_INL
#undef SINEW_BATCH_INL
#else
#define SINEW_BATCH_INL
#endif

#include "runtime/kernels/hierarchy-inl.hpp"
#include "runtime/kernels/sample-inl.hpp"

/// From layers to palettes for many characters. Sampling has a joint in each lane, since a key is
/// stored that way. After a transpose, the tree is walked with a character in each lane, where no
/// lane waits for another.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

using Group = hn::CappedTag<float, most_batch_lanes>;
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
/// They are written at eight places at once, which the CPU does not foresee, and fetched all
/// together they would wait for memory.
class Lookahead {
 public:
  HWY_INLINE explicit Lookahead(std::span<const Affine> palettes)
      : at_(std::as_bytes(palettes).data()), end_(at_ + palettes.size_bytes()) {}

  template <ptrdiff_t Lines>
  HWY_INLINE void fetch() {
    if (end_ - at_ < Lines * 64) return;
    HWY_UNROLL(16)
    for (ptrdiff_t line = 0; line < Lines; ++line) __builtin_prefetch(at_ + line * 64, 1, 2);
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
    const ClipData& clip = job.clips[layers[i].clip].data();
    const auto& [bytes, shorts, floats] = clip.offsets;
    undo(bytes.columns);
    undo(shorts.columns);
    undo(floats.columns);
    undo(clip.held);
  }
}

/// Fills `local`, a pose at rest whose every channel is a vector, from the layers of `count`
/// characters.
template <Flavour F>
HWY_INLINE void sample_group(const BatchJob& job, std::span<const ClipSample> layers, size_t count,
                             float* HWY_RESTRICT rotations, float* HWY_RESTRICT local,
                             Lookahead& ahead) {
  const Group d;
  const size_t joints = job.skeleton.size();
  const size_t stride = PoseLayout::padded(joints);
  const size_t each = layers.size() / count;
  for (size_t lane = 0; lane < group_size; ++lane) {
    ahead.fetch<16>();
    add_layers<F, group_size>(job.skeleton, job.clips,
                              lane < count ? layers.subspan(lane * each, each) : layers.first(0),
                              rotations + lane * 4 * stride, local + lane);
  }
  for (size_t plane = 0; plane < 4; ++plane) {
    for (size_t c = plane * stride; c < plane * stride + joints; c += 4) {
      store_planes(load_records(d, rotations + c, 4 * stride), local + c * group_size, group_size);
    }
  }
}

template <Flavour F>
HWY_INLINE void joint_to_model(std::span<const int> parents, size_t joint,
                               const float* HWY_RESTRICT local, float* HWY_RESTRICT model) {
  const size_t stride = PoseLayout::padded(parents.size()) * group_size;
  const Matrices<Group> m = local_matrices<F>(Group{}, local + joint * group_size, stride);
  if (parents[joint] == no_parent) {
    store_row(m.row0, model, joint, 0);
    store_row(m.row1, model, joint, 1);
    store_row(m.row2, model, joint, 2);
    return;
  }
  const auto parent = static_cast<size_t>(parents[joint]);
  for (size_t r = 0; r < 3; ++r)
    store_row(row_times<F>(load_row(model, parent, r), m), model, joint, r);
}

/// The lanes' matrices are `stride` floats apart.
template <Flavour F>
HWY_INLINE void entry_to_palettes(const SkinEntry& entry, const float* HWY_RESTRICT model,
                                  float* HWY_RESTRICT to, size_t stride) {
  const auto& rows = entry.inverse_bind.rows;
  const Matrices<Group> bind{splat(rows[0]), splat(rows[1]), splat(rows[2])};
  for (size_t r = 0; r < 3; ++r)
    store_records(row_times<F>(load_row(model, entry.joint, r), bind), to + 4 * r, stride);
}

/// An entry is written soon after its joint is made, while that is still in the nearest cache.
template <Flavour F>
HWY_INLINE void group_to_palettes(const BatchJob& job, const float* HWY_RESTRICT local,
                                  float* HWY_RESTRICT model, std::span<Affine> palettes,
                                  Lookahead& ahead) {
  const std::span<const int> parents = job.skeleton.parents();
  const std::span<const SkinEntry> skin = job.skin;
  const bool full = palettes.size() == group_size * skin.size();
  // So that an entry does not wait for its joint.
  constexpr size_t lead = 4;
  size_t made = 0;
  for (size_t e = 0; e < skin.size(); ++e) {
    for (; made < parents.size() && made <= skin[e].joint + lead; ++made)
      joint_to_model<F>(parents, made, local, model);
    ahead.fetch<group_size * 5 / 8>();
    // The last group may be short of characters, and its spare lanes have nowhere to go.
    HWY_ALIGN std::array<float, affine_floats * group_size> spill;
    entry_to_palettes<F>(skin[e], model, full ? floats(&palettes[e]) : spill.data(),
                         (full ? skin.size() : 1) * affine_floats);
    for (size_t at = e, lane = 0; !full && at < palettes.size(); at += skin.size(), ++lane)
      std::copy_n(&spill[lane * affine_floats], affine_floats, floats(&palettes[at]));
  }
}

template <Flavour F>
void batch(const BatchJob& job, float* scratch) {
  const size_t characters = job.palettes.size() / job.skin.size();
  const size_t each = job.layers.size() / characters;
  float* const local = scratch;
  float* const model = local + PoseLayout::channels(job.skeleton.rest_pose()).size() * group_size;
  // The untransposed rotations are done with before the first model matrix is written.
  float* const rotations = model;
  const std::span<const float> rest = PoseLayout::channels(job.skeleton.rest_pose());
  for (size_t c = PoseLayout::translation * PoseLayout::padded(job.skeleton.size());
       c < rest.size(); ++c)
    put_to_rest(rest.data(), c, local);
  for (size_t first = 0; first < characters; first += group_size) {
    const size_t count = std::min(group_size, characters - first);
    const std::span<const ClipSample> layers = job.layers.subspan(first * each, count * each);
    Lookahead ahead(
        job.palettes.subspan((first + count) * job.skin.size(),
                             std::min(group_size, characters - first - count) * job.skin.size()));
    sample_group<F>(job, layers, count, rotations, local, ahead);
    group_to_palettes<F>(job, local, model,
                         job.palettes.subspan(first * job.skin.size(), count * job.skin.size()),
                         ahead);
    undo_offsets(job, layers, each, local);
  }
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

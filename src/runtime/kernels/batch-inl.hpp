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

HWY_INLINE void put_to_rest(const float* rest, size_t channel, float* local) {
  hn::Store(hn::Set(Group{}, rest[channel]), Group{}, local + channel * group_size);
}

/// Takes back what `sample_group` added to the rest pose, which is seldom to many channels.
HWY_INLINE void undo_offsets(const BatchJob& job, std::span<const Layer> layers, size_t each,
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
HWY_INLINE void sample_group(const BatchJob& job, std::span<const Layer> layers, size_t count,
                             float* HWY_RESTRICT rotations, float* HWY_RESTRICT local) {
  const Group d;
  const size_t joints = job.skeleton.size();
  const size_t stride = PoseLayout::padded(joints);
  const size_t each = layers.size() / count;
  for (size_t lane = 0; lane < group_size; ++lane) {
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
HWY_INLINE void group_to_model(std::span<const int> parents, const float* HWY_RESTRICT local,
                               float* HWY_RESTRICT model) {
  const size_t stride = PoseLayout::padded(parents.size()) * group_size;
  for (size_t j = 0; j < parents.size(); ++j) {
    const Matrices<Group> m = local_matrices<F>(Group{}, local + j * group_size, stride);
    if (parents[j] == no_parent) {
      store_row(m.row0, model, j, 0);
      store_row(m.row1, model, j, 1);
      store_row(m.row2, model, j, 2);
      continue;
    }
    const auto parent = static_cast<size_t>(parents[j]);
    for (size_t r = 0; r < 3; ++r) {
      store_row(row_times<F>(load_row(model, parent, r), m), model, j, r);
    }
  }
}

template <Flavour F>
HWY_INLINE void group_to_palettes(std::span<const SkinEntry> skin, const float* HWY_RESTRICT model,
                                  size_t count, bool more_follow, Affine* HWY_RESTRICT palettes) {
  constexpr size_t line_floats = 16;
  for (size_t e = 0; e < skin.size(); ++e) {
    // Eight places are written at once, which the CPU does not foresee, so the next group's are
    // fetched now.
    for (size_t at = 0; more_follow && at < affine_floats * group_size; at += line_floats)
      __builtin_prefetch(floats(palettes + (skin.size() + e) * group_size) + at, 1, 2);
    const auto& rows = skin[e].inverse_bind.rows;
    const Matrices<Group> bind{splat(rows[0]), splat(rows[1]), splat(rows[2])};
    // The last group may be short of characters, and its spare lanes have nowhere to go.
    HWY_ALIGN std::array<float, affine_floats * group_size> spill;
    const bool full = count == group_size;
    float* const to = full ? floats(palettes + e) : spill.data();
    const size_t stride = full ? skin.size() * affine_floats : affine_floats;
    for (size_t r = 0; r < 3; ++r) {
      store_records(row_times<F>(load_row(model, skin[e].joint, r), bind), to + 4 * r, stride);
    }
    for (size_t lane = 0; !full && lane < count; ++lane) {
      std::copy_n(&spill[lane * affine_floats], affine_floats,
                  floats(palettes + lane * skin.size() + e));
    }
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
    const std::span<const Layer> layers = job.layers.subspan(first * each, count * each);
    sample_group<F>(job, layers, count, rotations, local);
    group_to_model<F>(job.skeleton.parents(), local, model);
    undo_offsets(job, layers, each, local);
    group_to_palettes<F>(job.skin, model, count, first + 2 * group_size <= characters,
                         &job.palettes[first * job.skin.size()]);
  }
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

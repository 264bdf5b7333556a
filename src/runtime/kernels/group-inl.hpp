// Included once for each instruction set.
#if defined(SINEW_GROUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_GROUP_INL
#undef SINEW_GROUP_INL
#else
#define SINEW_GROUP_INL
#endif

#include "runtime/inside.hpp"
#include "runtime/kernels/hierarchy-inl.hpp"

/// The kernels of a `PoseGroup`. Sampling has a joint in each lane, since a key is stored that way.
/// After a transpose, the tree is walked with a character in each lane, where no lane waits for
/// another.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

using Group = hn::CappedTag<float, max_lanes>;
inline constexpr size_t group_size = hn::MaxLanes(Group{});

/// A row of `outer * inner`, in the same order of operations as `multiply`.
template <Flavour F>
HWY_INLINE Four<Group> row_times(const Four<Group>& row, const Matrices<Group>& inner) {
  Four<Group> sum = scaled(inner.row0, row.x);
  sum.w = mul_add<F>(inner.row0.w, row.x, row.w);
  if constexpr (F == Flavour::fast)
    return mul_add<F>(inner.row2, row.z, mul_add<F>(inner.row1, row.y, sum));
  const Four<Group> rest = mul_add<F>(inner.row1, row.y, scaled(inner.row2, row.z));
  return {sum.x + rest.x, sum.y + rest.y, sum.z + rest.z, sum.w + rest.w};
}

/// A matrix is twelve vectors in a row.
inline constexpr size_t matrix_size = affine_floats * group_size;

HWY_INLINE Four<Group> load_row(const float* matrix, size_t row) {
  return load_planes(Group{}, matrix + 4 * row * group_size, group_size);
}

HWY_INLINE void store_row(const Four<Group>& value, float* matrix, size_t row) {
  store_planes(value, matrix + 4 * row * group_size, group_size);
}

HWY_INLINE Four<Group> splat(const Vec4& row) {
  const Group d;
  return {hn::Set(d, row.x), hn::Set(d, row.y), hn::Set(d, row.z), hn::Set(d, row.w)};
}

inline void splat_channels(const float* numbers, size_t count, float* lanes) {
  for (size_t c = 0; c < count; ++c)
    hn::Store(hn::Set(Group{}, numbers[c]), Group{}, lanes + c * group_size);
}

inline Departures take_pose(const Skeleton& skeleton, const LocalPose& pose,
                            float* HWY_RESTRICT rotations, float* HWY_RESTRICT lane) {
  const Group d;
  const hn::RebindToUnsigned<Group> bits;
  const size_t stride = PoseLayout::padded(skeleton.size());
  const float* const values = PoseLayout::channels(pose).data();
  const float* const rest = PoseLayout::channels(skeleton.rest_pose()).data();
  for (size_t c = 0; c < 4 * stride; c += group_size)
    hn::Store(hn::Load(d, values + c), d, rotations + c);
  // Copies three components of some joints if any differs from the rest pose, even in a zero's
  // sign.
  const auto copy_moved = [&](size_t first) HWY_ATTR {
    const auto change = [&](size_t c) HWY_ATTR {
      return hn::Xor(hn::Load(d, values + c), hn::Load(d, rest + c));
    };
    const auto changes =
        hn::Or(hn::Or(change(first), change(first + stride)), change(first + 2 * stride));
    if (hn::AllTrue(bits, hn::BitCast(bits, changes) == hn::Zero(bits))) return false;
    for (size_t plane = first; plane < first + 3 * stride; plane += stride) {
      for (size_t c = plane; c < plane + group_size; ++c) lane[c * group_size] = values[c];
    }
    return true;
  };
  Departures departures;
  for (size_t j = 0; j < skeleton.size(); j += group_size) {
    if (copy_moved(PoseLayout::translation * stride + j))
      departures.translated_end = j + group_size;
    if (copy_moved(PoseLayout::scale * stride + j)) departures.scaled = true;
  }
  const size_t morphs = PoseLayout::planes * stride;
  for (size_t c = morphs; c < morphs + skeleton.morphs().size(); ++c)
    lane[c * group_size] = values[c];
  return departures;
}

inline void gather_rotations(size_t joints, const float* HWY_RESTRICT rotations,
                             float* HWY_RESTRICT local) {
  const size_t stride = PoseLayout::padded(joints);
  for (size_t plane = 0; plane < 4 * stride; plane += stride) {
    for (size_t c = plane; c < plane + joints; c += 4)
      store_planes(load_records(Group{}, rotations + c, 4 * stride), local + c * group_size,
                   group_size);
  }
}

/// `planes` is at the joint's first component. A root has no `parent`.
template <Flavour F>
HWY_INLINE void joint_to_model(const float* HWY_RESTRICT planes, size_t plane_size, bool scaled,
                               const float* parent, float* model) {
  Matrices<Group> m =
      unscaled_matrices<F>(load_planes(Group{}, planes, plane_size), planes, plane_size);
  if (scaled) scale_matrices(m, planes, plane_size);
  if (parent == nullptr) {
    store_row(m.row0, model, 0);
    store_row(m.row1, model, 1);
    store_row(m.row2, model, 2);
    return;
  }
  for (size_t r = 0; r < 3; ++r) store_row(row_times<F>(load_row(parent, r), m), model, r);
}

inline void group_to_model(const Skeleton& skeleton, std::span<const uint32_t> joints,
                           const float* local, float* model) {
  const size_t plane_size = PoseLayout::padded(skeleton.size()) * group_size;
  for (const uint32_t joint : joints) {
    const int parent = skeleton.parents()[joint];
    joint_to_model<Flavour::exact>(local + joint * group_size, plane_size, true,
                                   parent == no_parent ? nullptr : model + parent * matrix_size,
                                   model + joint * matrix_size);
  }
}

/// Block i of the vector goes `offset` floats into palette 4 i.
template <class D>
HWY_INLINE void scatter_blocks(D d, hn::Vec<D> v, Affine* const* palettes, size_t offset) {
  constexpr size_t lanes = hn::MaxLanes(D{});
  if constexpr (lanes == 4) {
    hn::StoreU(v, d, floats(palettes[0]) + offset);
  } else {
    const hn::Half<D> half;
    scatter_blocks(half, hn::LowerHalf(half, v), palettes, offset);
    scatter_blocks(half, hn::UpperHalf(half, v), palettes + lanes / 2, offset);
  }
}

template <Flavour F>
HWY_INLINE void entry_to_palettes(const SkinEntry& entry, const float* HWY_RESTRICT model,
                                  Affine* const* HWY_RESTRICT palettes, size_t index) {
  const auto& rows = entry.inverse_bind.rows;
  const Matrices<Group> bind{splat(rows[0]), splat(rows[1]), splat(rows[2])};
  for (size_t r = 0; r < 3; ++r) {
    const Four<Group> records = transpose_blocks(row_times<F>(load_row(model, r), bind));
    const size_t offset = index * affine_floats + 4 * r;
    scatter_blocks(Group{}, records.x, palettes, offset);
    scatter_blocks(Group{}, records.y, palettes + 1, offset);
    scatter_blocks(Group{}, records.z, palettes + 2, offset);
    scatter_blocks(Group{}, records.w, palettes + 3, offset);
  }
}

template <Flavour F>
void group_to_palettes(const PaletteJob& job, Lookahead& next) {
  // Copies, which the compiler knows that no store to a palette changes.
  std::array<Affine*, group_size> palettes;
  std::copy_n(job.palettes, group_size, palettes.begin());
  Lookahead ahead = next;
  const auto [plan, local, plane_size, scaled, slots, outputs] = job;
  const SkinEntry* const skin = plan.skin().data();
  const uint32_t* const entries = plan.entries().data();
  size_t done = 0;
  for (const SkinPlan::Step step : plan.steps()) {
    float* const model = slots + step.slot * matrix_size;
    joint_to_model<F>(
        local + step.joint * group_size, plane_size, scaled || step.scaled,
        step.parent_slot == SkinPlan::Step::none ? nullptr : slots + step.parent_slot * matrix_size,
        model);
    for (; done < step.entries_end; ++done) {
      ahead.fetch<group_size * 5 / 8>();
      entry_to_palettes<F>(skin[entries[done]], model, palettes.data(), entries[done]);
    }
  }
  next = ahead;
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

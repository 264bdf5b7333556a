// Included once for each instruction set.
#if defined(SINEW_HIERARCHY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_HIERARCHY_INL
#undef SINEW_HIERARCHY_INL
#else
#define SINEW_HIERARCHY_INL
#endif

#include <algorithm>
#include <array>

#include "runtime/kernels/kernels.hpp"
#include "runtime/kernels/lanes-inl.hpp"
#include "runtime/pose_layout.hpp"

/// Local-to-model and the palette for a group of one, with the rows of a matrix side by side in a
/// vector.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

HWY_INLINE float* floats(Affine* matrices) { return reinterpret_cast<float*>(matrices); }
HWY_INLINE const float* floats(const Affine* matrices) {
  return reinterpret_cast<const float*>(matrices);
}

/// A matrix in each lane.
template <class D>
struct Matrices {
  Four<D> row0, row1, row2;
};

/// Lane i goes to the twelve floats at `to + i * stride`.
template <class D>
HWY_INLINE void store_matrices(const Matrices<D>& m, float* to, size_t stride) {
  store_records(m.row0, to, stride);
  store_records(m.row1, to + 4, stride);
  store_records(m.row2, to + 8, stride);
}

/// From rotations, and the translations among the planes of a local pose, `stride` floats apart.
template <Flavour F, class D>
HWY_INLINE Matrices<D> unscaled_matrices(const Four<D>& q, const float* planes, size_t stride) {
  const D d;
  const float* const t = planes + PoseLayout::translation * stride;
  const auto x2 = q.x + q.x;
  const auto y2 = q.y + q.y;
  const auto z2 = q.z + q.z;
  const auto xy = q.x * y2;
  const auto xz = q.x * z2;
  const auto yz = q.y * z2;
  const auto one = hn::Set(d, 1.0F);
  const auto less_xx = sub_mul<F>(one, q.x, x2);
  const auto less_yy = sub_mul<F>(one, q.y, y2);
  return {{sub_mul<F>(less_yy, q.z, z2), sub_mul<F>(xy, q.w, z2), mul_add<F>(q.w, y2, xz),
           hn::LoadU(d, t)},
          {mul_add<F>(q.w, z2, xy), sub_mul<F>(less_xx, q.z, z2), sub_mul<F>(yz, q.w, x2),
           hn::LoadU(d, t + stride)},
          {sub_mul<F>(xz, q.w, y2), mul_add<F>(q.w, x2, yz), sub_mul<F>(less_xx, q.y, y2),
           hn::LoadU(d, t + 2 * stride)}};
}

template <class D>
HWY_INLINE void scale_matrices(Matrices<D>& m, const float* planes, size_t stride) {
  const D d;
  const float* const s = planes + PoseLayout::scale * stride;
  const auto scale = [&](const Four<D>& row) HWY_ATTR {
    return Four<D>{row.x * hn::LoadU(d, s), row.y * hn::LoadU(d, s + stride),
                   row.z * hn::LoadU(d, s + 2 * stride), row.w};
  };
  m = {scale(m.row0), scale(m.row1), scale(m.row2)};
}

/// From the ten planes of a local pose.
template <Flavour F, class D>
HWY_INLINE Matrices<D> local_matrices(D d, const float* planes, size_t stride) {
  Matrices<D> m = unscaled_matrices<F>(load_planes(d, planes, stride), planes, stride);
  scale_matrices(m, planes, stride);
  return m;
}

/// One matrix, in as few vectors as will hold it: `first` has three rows, two or one.
struct Rows {
  static constexpr size_t lanes = hn::MaxLanes(Wide{});
  static constexpr size_t more = lanes >= affine_floats ? 0 : (affine_floats - lanes) / 4;
  hn::Vec<Wide> first;
  hn::Vec<Quad> second, third;

  static HWY_INLINE Rows load(const float* from) {
    const Wide d;
    Rows rows;
    if constexpr (more == 0) rows.first = hn::MaskedLoad(hn::FirstN(d, affine_floats), d, from);
    if constexpr (more > 0) rows.first = hn::LoadU(d, from);
    if constexpr (more > 0) rows.second = hn::LoadU(Quad{}, from + lanes);
    if constexpr (more > 1) rows.third = hn::LoadU(Quad{}, from + lanes + 4);
    return rows;
  }

  /// These two are for where there is room for sixteen floats.
  static HWY_INLINE Rows load_padded(const float* from) {
    return more == 0 ? Rows{hn::LoadU(Wide{}, from)} : load(from);
  }
  HWY_INLINE void store_padded(float* to) const {
    more == 0 ? hn::StoreU(first, Wide{}, to) : store(to);
  }

  HWY_INLINE void store(float* to) const {
    const Wide d;
    if constexpr (more == 0) hn::BlendedStore(first, hn::FirstN(d, affine_floats), d, to);
    if constexpr (more > 0) hn::StoreU(first, d, to);
    if constexpr (more > 0) hn::StoreU(second, Quad{}, to + lanes);
    if constexpr (more > 1) hn::StoreU(third, Quad{}, to + lanes + 4);
  }
};

template <Flavour F, class D>
HWY_INLINE hn::Vec<D> rows_times(D d, hn::Vec<D> rows, const float* inner) {
  // Adding -0 changes nothing, not even a zero's sign, so the bits are those of a batch.
  const hn::RebindToUnsigned<D> bits;
  alignas(16) static constexpr std::array<uint32_t, 4> last{0, 0, 0, ~0U};
  alignas(16) static constexpr std::array<float, 4> zeros{-0.0F, -0.0F, -0.0F, 0};
  auto sum = hn::Or(hn::And(rows, hn::BitCast(d, hn::LoadDup128(bits, last.data()))),
                    hn::LoadDup128(d, zeros.data()));
  sum = mul_add<F>(hn::Broadcast<0>(rows), hn::LoadDup128(d, inner), sum);
  if constexpr (F == Flavour::fast)
    return hn::MulAdd(hn::Broadcast<2>(rows), hn::LoadDup128(d, inner + 8),
                      hn::MulAdd(hn::Broadcast<1>(rows), hn::LoadDup128(d, inner + 4), sum));
  // The next joint waits for this one, so the terms are summed in pairs and not in a chain.
  return sum + mul_add<F>(hn::Broadcast<1>(rows), hn::LoadDup128(d, inner + 4),
                          hn::Broadcast<2>(rows) * hn::LoadDup128(d, inner + 8));
}

template <Flavour F>
HWY_INLINE Rows multiply(Rows outer, const float* inner) {
  outer.first = rows_times<F>(Wide{}, outer.first, inner);
  if constexpr (Rows::more > 0) outer.second = rows_times<F>(Quad{}, outer.second, inner);
  if constexpr (Rows::more > 1) outer.third = rows_times<F>(Quad{}, outer.third, inner);
  return outer;
}

/// Writes the matrices of the joints from `begin` up to `end`. Those before must be up to date.
template <Flavour F, class D>
HWY_INLINE void joints_to_model(D d, const Skeleton& skeleton, const float* planes, size_t begin,
                                size_t end, Affine* model) {
  const std::span<const int> parents = skeleton.parents();
  const size_t stride = PoseLayout::padded(parents.size());
  HWY_ALIGN std::array<float, affine_floats * hn::MaxLanes(D{})> block;
  Rows last{};
  if (begin > 0) last = Rows::load(floats(model + begin - 1));
  for (size_t j = begin; j < end;) {
    const size_t first = std::min(j, stride - hn::Lanes(d));
    store_matrices(local_matrices<F>(d, planes + first, stride), block.data(), affine_floats);
    for (const size_t stop = std::min(first + hn::Lanes(d), end); j < stop; ++j) {
      const float* const matrix = &block[(j - first) * affine_floats];
      if (parents[j] == no_parent) {
        last = Rows::load(matrix);
      } else {
        // Most joints follow their parent, which is then still in a register.
        if (parents[j] + size_t{1} != j) last = Rows::load(floats(model + parents[j]));
        last = multiply<F>(last, matrix);
      }
      last.store(floats(model + j));
    }
  }
}

template <Flavour F>
void to_model(const Skeleton& skeleton, const float* local, size_t begin, size_t end,
              Affine* model) {
  using Narrow = hn::CappedTag<float, 8>;
  // Most branches are a few joints long.
  if (hn::MaxLanes(Wide{}) > hn::MaxLanes(Narrow{}) && end - begin <= hn::MaxLanes(Narrow{}))
    return joints_to_model<F>(Narrow{}, skeleton, local, begin, end, model);
  joints_to_model<F>(Wide{}, skeleton, local, begin, end, model);
}

template <Flavour F>
void to_palette(std::span<const SkinEntry> skin, const Affine* model, Affine* palette) {
  for (const SkinEntry& entry : skin) {
    multiply<F>(Rows::load(floats(model + entry.joint)), floats(&entry.inverse_bind))
        .store(floats(palette++));
  }
}

template <Flavour F>
void to_world(const Affine& placement, std::span<const Affine> model, Affine* world) {
  const Rows outer = Rows::load(floats(&placement));
  for (const Affine& joint : model) multiply<F>(outer, floats(&joint)).store(floats(world++));
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

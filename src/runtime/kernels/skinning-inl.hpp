// Included once for each instruction set.
#if defined(SINEW_SKINNING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_SKINNING_INL
#undef SINEW_SKINNING_INL
#else
#define SINEW_SKINNING_INL
#endif

#include "runtime/kernels/hierarchy-inl.hpp"

/// Skinning. Each vertex's matrix is blended row by row; then a vertex in each lane is transformed.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

inline constexpr size_t vertex_block = hn::MaxLanes(Wide{});

struct Three {
  hn::Vec<Wide> x, y, z;
};

HWY_INLINE Three load_vectors(const Vec3* from) {
  Three v;
  hn::LoadInterleaved3(Wide{}, reinterpret_cast<const float*>(from), v.x, v.y, v.z);
  return v;
}

HWY_INLINE void store_vectors(const Three& v, Vec3* to) {
  hn::StoreInterleaved3(v.x, v.y, v.z, Wide{}, reinterpret_cast<float*>(to));
}

template <Flavour F, class A, class B>
HWY_INLINE hn::Vec<Wide> dot3(const A& a, const B& b) {
  return mul_add<F>(a.z, b.z, mul_add<F>(a.y, b.y, a.x * b.x));
}

template <Flavour F>
HWY_INLINE Three cross(const Four<Wide>& a, const Four<Wide>& b) {
  return {sub_mul<F>(a.y * b.z, a.z, b.y), sub_mul<F>(a.z * b.x, a.x, b.z),
          sub_mul<F>(a.x * b.y, a.y, b.x)};
}

/// Matrices in scratch are this far apart, so that each is in one cache line.
inline constexpr size_t matrix_stride = 16;
struct alignas(64) PaddedMatrix {
  std::array<float, matrix_stride> values;
};

HWY_INLINE Rows rows_of(const Affine& matrix) { return Rows::load(floats(&matrix)); }
HWY_INLINE Rows rows_of(const PaddedMatrix& matrix) {
  return Rows::load_padded(matrix.values.data());
}

/// Adds a weighted matrix to a sum or, as the `First`, starts it.
template <Flavour F, bool First, class Matrix>
HWY_INLINE void add_matrix(const InfluenceGroup& group, size_t i, const Matrix* palette,
                           Rows& sum) {
  const Rows rows = rows_of(palette[group.entries[i]]);
  const auto wide = hn::Set(Wide{}, group.weights[i]);
  const auto quad = hn::Set(Quad{}, group.weights[i]);
  sum.first = First ? rows.first * wide : mul_add<F>(rows.first, wide, sum.first);
  if constexpr (Rows::more > 0)
    sum.second = First ? rows.second * quad : mul_add<F>(rows.second, quad, sum.second);
  if constexpr (Rows::more > 1)
    sum.third = First ? rows.third * quad : mul_add<F>(rows.third, quad, sum.third);
}

template <Flavour F, bool First, class Matrix>
HWY_INLINE void add_group(const InfluenceGroup& group, const Matrix* palette, Rows& sum) {
  add_matrix<F, First>(group, 0, palette, sum);
  add_matrix<F, false>(group, 1, palette, sum);
  add_matrix<F, false>(group, 2, palette, sum);
  add_matrix<F, false>(group, 3, palette, sum);
}

template <Flavour F, class Matrix>
HWY_INLINE void blend_block(const Mesh& mesh, size_t first, size_t count, const Matrix* palette,
                            float* HWY_RESTRICT out) {
  const InfluenceGroup* const groups = mesh.groups.data();
  const uint32_t* const starts = mesh.first_group.data() + first;
  Rows sum{};
  if (starts[count] - starts[0] == count) {
    const InfluenceGroup* const own = groups + starts[0];
    for (size_t i = 0; i < count; ++i) {
      add_group<F, true>(own[i], palette, sum);
      sum.store_padded(out + i * matrix_stride);
    }
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    add_group<F, true>(groups[starts[i]], palette, sum);
    for (uint32_t g = starts[i] + 1; g < starts[i + 1]; ++g)
      add_group<F, false>(groups[g], palette, sum);
    sum.store_padded(out + i * matrix_stride);
  }
}

/// Transforms a block of vertices, each by its own matrix.
template <Flavour F>
HWY_INLINE void transform_block(const float* matrices, const Vec3* positions, const Vec3* normals,
                                Vec3* out_positions, Vec3* out_normals) {
  const Wide d;
  const Four<Wide> a = load_records(d, matrices, matrix_stride);
  const Four<Wide> b = load_records(d, matrices + 4, matrix_stride);
  const Four<Wide> c = load_records(d, matrices + 8, matrix_stride);
  const Three p = load_vectors(positions);
  store_vectors({dot3<F>(a, p) + a.w, dot3<F>(b, p) + b.w, dot3<F>(c, p) + c.w}, out_positions);

  // The cofactors are the inverse transpose times the determinant, of which only the sign matters.
  const Three n = load_vectors(normals);
  const Three cofactors = cross<F>(b, c);
  const Three turned{dot3<F>(cofactors, n), dot3<F>(cross<F>(c, a), n), dot3<F>(cross<F>(a, b), n)};
  const auto squared = hn::Max(dot3<F>(turned, turned), hn::Set(d, 1e-36F));
  const auto factor = hn::CopySignToAbs(inverse_sqrt<F>(d, squared), dot3<F>(cofactors, a));
  store_vectors({turned.x * factor, turned.y * factor, turned.z * factor}, out_normals);
}

template <Flavour F>
void skin(const Mesh& mesh, const Vec3* positions, const Vec3* normals, const SkinningJob& job) {
  const size_t vertices = mesh.positions.size();
  std::array<PaddedMatrix, 256> padded;
  const bool pads = job.palette.size() <= std::min(padded.size(), vertices);
  for (size_t e = 0; pads && e < job.palette.size(); ++e)
    rows_of(job.palette[e]).store_padded(padded[e].values.data());
  HWY_ALIGN std::array<float, matrix_stride * vertex_block> matrices{};
  for (size_t first = 0; first < vertices; first += vertex_block) {
    const size_t count = std::min(vertex_block, vertices - first);
    if (pads) blend_block<F>(mesh, first, count, padded.data(), matrices.data());
    if (!pads) blend_block<F>(mesh, first, count, job.palette.data(), matrices.data());
    if (count == vertex_block) {
      transform_block<F>(matrices.data(), positions + first, normals + first, &job.positions[first],
                         &job.normals[first]);
      continue;
    }
    std::array<Vec3, vertex_block> last_positions{};
    std::array<Vec3, vertex_block> last_normals{};
    std::copy_n(positions + first, count, last_positions.data());
    std::copy_n(normals + first, count, last_normals.data());
    transform_block<F>(matrices.data(), last_positions.data(), last_normals.data(),
                       last_positions.data(), last_normals.data());
    std::copy_n(last_positions.data(), count, &job.positions[first]);
    std::copy_n(last_normals.data(), count, &job.normals[first]);
  }
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

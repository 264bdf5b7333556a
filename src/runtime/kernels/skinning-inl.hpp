// Included once for each instruction set.
#if defined(SINEW_SKINNING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_SKINNING_INL
#undef SINEW_SKINNING_INL
#else
#define SINEW_SKINNING_INL
#endif

#include "runtime/kernels/hierarchy-inl.hpp"

/// Skinning, a tile of vertices at a time. Each vertex's matrix is blended row by row; then a
/// vertex in each lane is transformed; then the normals are brought to unit length. As one loop,
/// the three make a chain too long for a CPU to overlap with the next.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

inline constexpr size_t vertex_block = hn::MaxLanes(Wide{});
inline constexpr size_t vertex_tile = 64;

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

template <Flavour F, class A, class B>
HWY_INLINE Three cross(const A& a, const B& b) {
  return {sub_mul<F>(a.y * b.z, a.z, b.y), sub_mul<F>(a.z * b.x, a.x, b.z),
          sub_mul<F>(a.x * b.y, a.y, b.x)};
}

/// One coordinate of points, from a row of their matrices.
template <Flavour F>
HWY_INLINE hn::Vec<Wide> place(const Four<Wide>& row, const Three& p) {
  return mul_add<F>(row.z, p.z, mul_add<F>(row.y, p.y, mul_add<F>(row.x, p.x, row.w)));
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

template <class D>
HWY_INLINE hn::Vec<Quad> first_quad(D /*d*/, hn::Vec<D> v) {
  if constexpr (hn::MaxLanes(D{}) == 4) {
    return v;
  } else {
    return first_quad(hn::Half<D>{}, hn::LowerHalf(hn::Half<D>{}, v));
  }
}

/// Adds a weighted matrix to a sum or, as the `First`, starts it.
template <Flavour F, bool First>
HWY_INLINE void add_matrix(const Rows& rows, hn::Vec<Wide> weight, Rows& sum) {
  const auto quad = first_quad(Wide{}, weight);
  sum.first = First ? rows.first * weight : mul_add<F>(rows.first, weight, sum.first);
  if constexpr (Rows::more > 0)
    sum.second = First ? rows.second * quad : mul_add<F>(rows.second, quad, sum.second);
  if constexpr (Rows::more > 1)
    sum.third = First ? rows.third * quad : mul_add<F>(rows.third, quad, sum.third);
}

template <Flavour F, bool First, class Matrix>
HWY_INLINE void add_group(const InfluenceGroup& group, const Matrix* palette, Rows& sum) {
  const auto weights = hn::LoadDup128(Wide{}, group.weights.data());
  add_matrix<F, First>(rows_of(palette[group.entries[0]]), hn::Broadcast<0>(weights), sum);
  add_matrix<F, false>(rows_of(palette[group.entries[1]]), hn::Broadcast<1>(weights), sum);
  add_matrix<F, false>(rows_of(palette[group.entries[2]]), hn::Broadcast<2>(weights), sum);
  add_matrix<F, false>(rows_of(palette[group.entries[3]]), hn::Broadcast<3>(weights), sum);
}

template <Flavour F, class Matrix>
HWY_INLINE void blend_tile(const Mesh& mesh, size_t first, size_t count, const Matrix* palette,
                           float* HWY_RESTRICT out) {
  const InfluenceGroup* const groups = mesh.groups.data();
  const uint32_t* const starts = mesh.first_group.data() + first;
  Rows sum{};
  if (starts[count] - starts[0] == count) {
    const InfluenceGroup* const own = groups + starts[0];
    HWY_UNROLL(4)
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

/// Transforms whole blocks of vertices, each by its own matrix.
template <Flavour F>
HWY_INLINE void transform_tile(const float* matrices, size_t count, const Vec3* positions,
                               const Vec3* normals, Vec3* out_positions, Vec3* out_normals) {
  const Wide d;
  // Planes of the normals' x, y and z at any length, and of the determinants.
  HWY_ALIGN std::array<float, 4 * vertex_tile> turned;
  for (size_t v = 0; v < count; v += vertex_block) {
    const float* const rows = matrices + v * matrix_stride;
    const Three p = load_vectors(positions + v);
    const Four<Wide> a = load_records(d, rows, matrix_stride);
    const Four<Wide> b = load_records(d, rows + 4, matrix_stride);
    const Four<Wide> c = load_records(d, rows + 8, matrix_stride);
    store_vectors({place<F>(a, p), place<F>(b, p), place<F>(c, p)}, out_positions + v);

    // The cofactors are the inverse transpose times the determinant, of which only the sign
    // matters. They give n.(b x c), n.(c x a) and n.(a x b), of which two share a cross product.
    const Three n = load_vectors(normals + v);
    const Three cn = cross<F>(c, n);
    const Three ab = cross<F>(a, b);
    store_planes<Wide>({dot3<F>(b, cn), hn::Neg(dot3<F>(a, cn)), dot3<F>(ab, n), dot3<F>(ab, c)},
                       &turned[v], vertex_tile);
  }
  for (size_t v = 0; v < count; v += vertex_block) {
    const Four<Wide> n = load_planes(d, &turned[v], vertex_tile);
    const auto squared = hn::Max(dot3<F>(n, n), hn::Set(d, 1e-36F));
    const auto factor = hn::CopySignToAbs(inverse_sqrt<F>(d, squared), n.w);
    store_vectors({n.x * factor, n.y * factor, n.z * factor}, out_normals + v);
  }
}

template <Flavour F>
void skin(const Mesh& mesh, const Vec3* positions, const Vec3* normals, const SkinningJob& job) {
  const size_t vertices = mesh.positions.size();
  std::array<PaddedMatrix, 256> padded;
  const bool pads = job.palette.size() <= std::min(padded.size(), vertices);
  for (size_t e = 0; pads && e < job.palette.size(); ++e)
    rows_of(job.palette[e]).store_padded(padded[e].values.data());
  alignas(64) std::array<float, matrix_stride * vertex_tile> matrices{};
  for (size_t first = 0; first < vertices; first += vertex_tile) {
    const size_t count = std::min(vertex_tile, vertices - first);
    if (pads) blend_tile<F>(mesh, first, count, padded.data(), matrices.data());
    if (!pads) blend_tile<F>(mesh, first, count, job.palette.data(), matrices.data());
    if (count == vertex_tile) {
      transform_tile<F>(matrices.data(), count, positions + first, normals + first,
                        &job.positions[first], &job.normals[first]);
      continue;
    }
    std::array<Vec3, vertex_tile> last_positions{};
    std::array<Vec3, vertex_tile> last_normals{};
    std::copy_n(positions + first, count, last_positions.data());
    std::copy_n(normals + first, count, last_normals.data());
    transform_tile<F>(matrices.data(), count, last_positions.data(), last_normals.data(),
                      last_positions.data(), last_normals.data());
    std::copy_n(last_positions.data(), count, &job.positions[first]);
    std::copy_n(last_normals.data(), count, &job.normals[first]);
  }
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

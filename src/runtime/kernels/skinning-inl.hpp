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

template <Flavour F>
HWY_INLINE void blend_matrices(const InfluenceGroup* group, const InfluenceGroup* end,
                               const Affine* palette, float* HWY_RESTRICT out) {
  const Quad d;
  auto row0 = hn::Zero(d);
  auto row1 = hn::Zero(d);
  auto row2 = hn::Zero(d);
  for (; group != end; ++group) {
    for (size_t i = 0; i < 4; ++i) {
      const float* const matrix = floats(palette + group->entries[i]);
      const auto weight = hn::Set(d, group->weights[i]);
      row0 = mul_add<F>(hn::LoadU(d, matrix), weight, row0);
      row1 = mul_add<F>(hn::LoadU(d, matrix + 4), weight, row1);
      row2 = mul_add<F>(hn::LoadU(d, matrix + 8), weight, row2);
    }
  }
  hn::Store(row0, d, out);
  hn::Store(row1, d, out + 4);
  hn::Store(row2, d, out + 8);
}

/// Transforms a block of vertices, each by its own matrix.
template <Flavour F>
HWY_INLINE void transform_block(const float* matrices, const Vec3* positions, const Vec3* normals,
                                Vec3* out_positions, Vec3* out_normals) {
  const Wide d;
  const Four<Wide> a = load_records(d, matrices, affine_floats);
  const Four<Wide> b = load_records(d, matrices + 4, affine_floats);
  const Four<Wide> c = load_records(d, matrices + 8, affine_floats);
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
  const InfluenceGroup* const groups = mesh.groups.data();
  const uint32_t* const first_group = mesh.first_group.data();
  HWY_ALIGN std::array<float, affine_floats * vertex_block> matrices{};
  for (size_t first = 0; first < vertices; first += vertex_block) {
    const size_t count = std::min(vertex_block, vertices - first);
    for (size_t i = 0; i < count; ++i) {
      blend_matrices<F>(groups + first_group[first + i], groups + first_group[first + i + 1],
                        job.palette.data(), &matrices[i * affine_floats]);
    }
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

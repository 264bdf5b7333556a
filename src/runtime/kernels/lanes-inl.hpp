// Included once for each instruction set.
#if defined(SINEW_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_LANES_INL
#undef SINEW_LANES_INL
#else
#define SINEW_LANES_INL
#endif

#include <hwy/highway.h>

#include "sinew/runtime/simd.hpp"

/// What the kernels are built from: arithmetic in two flavours, and moves between records in
/// memory and lanes of vectors.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<float, 16>;
using Quad = hn::FixedTag<float, 4>;

template <Flavour F, class V>
HWY_INLINE V mul_add(V a, V b, V c) {
  if constexpr (F == Flavour::fast) return hn::MulAdd(a, b, c);
  return a * b + c;
}

/// c - a * b
template <Flavour F, class V>
HWY_INLINE V sub_mul(V c, V a, V b) {
  if constexpr (F == Flavour::fast) return hn::NegMulAdd(a, b, c);
  return c - a * b;
}

template <Flavour F, class D>
HWY_INLINE hn::Vec<D> inverse_sqrt(D d, hn::Vec<D> x) {
  // Only x86 has an estimate that one Newton step makes as good as a float.
  if constexpr (F == Flavour::fast && HWY_TARGET <= HWY_SSE4) {
    const auto guess = hn::ApproximateReciprocalSqrt(x);
    return guess * hn::NegMulAdd(x * hn::Set(d, 0.5F), guess * guess, hn::Set(d, 1.5F));
  }
  return hn::Set(d, 1.0F) / hn::Sqrt(x);
}

/// Four components, each of a vector's worth of things: quaternions, or rows of matrices.
template <class D>
struct Four {
  hn::Vec<D> x, y, z, w;
};

template <Flavour F, class D>
HWY_INLINE hn::Vec<D> dot(const Four<D>& a, const Four<D>& b) {
  return mul_add<F>(a.y, b.y, a.x * b.x) + mul_add<F>(a.w, b.w, a.z * b.z);
}

template <class D>
HWY_INLINE Four<D> scaled(const Four<D>& a, hn::Vec<D> factor) {
  return {a.x * factor, a.y * factor, a.z * factor, a.w * factor};
}

/// a * factor + b
template <Flavour F, class D>
HWY_INLINE Four<D> mul_add(const Four<D>& a, hn::Vec<D> factor, const Four<D>& b) {
  return {mul_add<F>(a.x, factor, b.x), mul_add<F>(a.y, factor, b.y), mul_add<F>(a.z, factor, b.z),
          mul_add<F>(a.w, factor, b.w)};
}

/// Of quaternions, and always exact.
template <class D>
HWY_INLINE Four<D> product(const Four<D>& a, const Four<D>& b) {
  return {a.w * b.x + a.x * b.w + (a.y * b.z - a.z * b.y),
          a.w * b.y + a.y * b.w + (a.z * b.x - a.x * b.z),
          a.w * b.z + a.z * b.w + (a.x * b.y - a.y * b.x),
          a.w * b.w - a.x * b.x - (a.y * b.y + a.z * b.z)};
}

/// From four arrays that are `stride` floats apart.
template <class D>
HWY_INLINE Four<D> load_planes(D d, const float* from, size_t stride) {
  return {hn::LoadU(d, from), hn::LoadU(d, from + stride), hn::LoadU(d, from + 2 * stride),
          hn::LoadU(d, from + 3 * stride)};
}

template <class D>
HWY_INLINE void store_planes(const Four<D>& a, float* to, size_t stride) {
  const D d;
  hn::StoreU(a.x, d, to);
  hn::StoreU(a.y, d, to + stride);
  hn::StoreU(a.z, d, to + 2 * stride);
  hn::StoreU(a.w, d, to + 3 * stride);
}

/// Transposes the 4x4 matrix that lies in each 128-bit block.
template <class D>
HWY_INLINE Four<D> transpose_blocks(const Four<D>& a) {
  const D d;
  const hn::Repartition<uint64_t, D> pairs;
  const auto xy_low = hn::BitCast(pairs, hn::InterleaveLower(d, a.x, a.y));
  const auto xy_high = hn::BitCast(pairs, hn::InterleaveUpper(d, a.x, a.y));
  const auto zw_low = hn::BitCast(pairs, hn::InterleaveLower(d, a.z, a.w));
  const auto zw_high = hn::BitCast(pairs, hn::InterleaveUpper(d, a.z, a.w));
  return {hn::BitCast(d, hn::InterleaveLower(pairs, xy_low, zw_low)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, xy_low, zw_low)),
          hn::BitCast(d, hn::InterleaveLower(pairs, xy_high, zw_high)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, xy_high, zw_high))};
}

/// A vector whose 128-bit blocks are `stride` floats apart in memory.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const float* from, size_t stride) {
  constexpr size_t lanes = hn::MaxLanes(D{});
  if constexpr (lanes == 4) {
    return hn::LoadU(d, from);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, from + lanes / 8 * stride, stride),
                       load_blocks(half, from, stride));
  }
}

template <class D>
HWY_INLINE void store_blocks(D d, hn::Vec<D> v, float* to, size_t stride) {
  constexpr size_t lanes = hn::MaxLanes(D{});
  if constexpr (lanes == 4) {
    hn::StoreU(v, d, to);
  } else {
    const hn::Half<D> half;
    store_blocks(half, hn::LowerHalf(half, v), to, stride);
    store_blocks(half, hn::UpperHalf(half, v), to + lanes / 8 * stride, stride);
  }
}

/// Lane i gets the four floats at `from + i * stride`.
template <class D>
HWY_INLINE Four<D> load_records(D d, const float* from, size_t stride) {
  return transpose_blocks<D>({load_blocks(d, from, 4 * stride),
                              load_blocks(d, from + stride, 4 * stride),
                              load_blocks(d, from + 2 * stride, 4 * stride),
                              load_blocks(d, from + 3 * stride, 4 * stride)});
}

template <class D>
HWY_INLINE void store_records(const Four<D>& a, float* to, size_t stride) {
  const D d;
  const Four<D> records = transpose_blocks(a);
  store_blocks(d, records.x, to, 4 * stride);
  store_blocks(d, records.y, to + stride, 4 * stride);
  store_blocks(d, records.z, to + 2 * stride, 4 * stride);
  store_blocks(d, records.w, to + 3 * stride, 4 * stride);
}

/// On WebAssembly, Highway 1.0 does these two a byte at a time.
template <class V, class Indices>
HWY_INLINE Indices lookup_bytes(V bytes, Indices from) {
#if HWY_TARGET == HWY_WASM
  return Indices{wasm_i8x16_swizzle(bytes.raw, from.raw)};
#else
  return hn::TableLookupBytes(bytes, from);
#endif
}
template <class D, class Indices>
HWY_INLINE Four<D> lookup_lanes(D d, const Four<D>& values, Indices from) {
#if HWY_TARGET == HWY_WASM
  const hn::DFromV<Indices> ints;
  const auto bytes = from * hn::Set(ints, 0x04040404) + hn::Set(ints, 0x03020100);
  const auto one = [&](hn::Vec<D> v) {
    return hn::BitCast(d, lookup_bytes(hn::BitCast(ints, v), bytes));
  };
  return {one(values.x), one(values.y), one(values.z), one(values.w)};
#else
  const auto lanes = hn::IndicesFromVec(d, from);
  return {hn::TableLookupLanes(values.x, lanes), hn::TableLookupLanes(values.y, lanes),
          hn::TableLookupLanes(values.z, lanes), hn::TableLookupLanes(values.w, lanes)};
#endif
}

/// Converts whole numbers of 8 or 16 bits.
template <class D, class V>
HWY_INLINE hn::Vec<D> widen_to_floats(D d, V numbers) {
  auto wide = hn::PromoteTo(hn::RebindToSigned<D>{}, numbers);
#if HWY_TARGET == HWY_WASM && __clang_major__ == 14
  // Clang 14 joins the two steps into one, which it then does a lane at a time.
  asm("" : "+r"(wide.raw));
#endif
  return hn::ConvertTo(d, wide);
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Included once for each instruction set.
#if defined(SINEW_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_SEARCH_INL
#undef SINEW_SEARCH_INL
#else
#define SINEW_SEARCH_INL
#endif

#include "runtime/kernels/kernels.hpp"
#include "runtime/kernels/lanes-inl.hpp"

/// The distances from a point to boxes or to other points, with one of those in each lane.
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

template <bool Boxes>
uint32_t bound_costs(const float* block, const float* query, float limit, float* costs) {
  const Wide d;
  constexpr size_t planes = Boxes ? 2 : 1;
  // The first axes tell most apart, so the memory of the others is often not read.
  constexpr size_t half = search_axes / 2;
  uint32_t found = 0;
  for (size_t lane = 0; lane < search_width; lane += hn::Lanes(d)) {
    const float* plane = block + lane + search_width;
    auto sum = hn::Load(d, block + lane);
    auto other_sum = hn::Zero(d);
    for (size_t axis = 0; axis < search_axes; ++axis, plane += planes * search_width) {
      if (axis == half && hn::AllFalse(d, sum + other_sum <= hn::Set(d, limit))) break;
      auto nearest = hn::Load(d, plane);
      const auto own = hn::Set(d, query[axis]);
      if constexpr (Boxes)
        nearest = hn::Min(hn::Max(own, nearest), hn::Load(d, plane + search_width));
      const auto last = sum;
      sum = mul_add<Flavour::fast>(nearest - own, nearest - own, other_sum);
      other_sum = last;
    }
    hn::StoreU(sum + other_sum, d, costs + lane);
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(d, sum + other_sum <= hn::Set(d, limit), bits.data());
    found |= (bits[0] | uint32_t{bits[1]} << 8U) << lane;
  }
  return found;
}

}  // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Included once for each width of lanes.
#if defined(SINEW_MATH_REAL_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_MATH_REAL_INL
#undef SINEW_MATH_REAL_INL
#else
#define SINEW_MATH_REAL_INL
#endif

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "math/lanes/target.hpp"

/// A number in each lane, and a truth value in each lane.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// Adding this to a float of under 2^22 rounds it to a whole number, which is then in its last
/// bits.
inline constexpr float rounding_shift = 0x1.8p23F;

#ifdef HWY_TARGET

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
inline constexpr size_t width = hn::MaxLanes(Tag{});

struct Mask {
  hn::Mask<Tag> bits;
};

struct Real {
  hn::Vec<Tag> v;

  Real() = default;
  SINEW_INLINE Real(hn::Vec<Tag> lanes) : v(lanes) {}
  SINEW_INLINE Real(float number) : v(hn::Set(Tag{}, number)) {}
};

SINEW_INLINE Real operator+(Real a, Real b) { return hn::Add(a.v, b.v); }
SINEW_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.v, b.v); }
SINEW_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.v, b.v); }
SINEW_INLINE Real operator/(Real a, Real b) { return hn::Div(a.v, b.v); }
SINEW_INLINE Real operator-(Real a) { return hn::Neg(a.v); }
SINEW_INLINE Mask operator<(Real a, Real b) { return {hn::Lt(a.v, b.v)}; }
SINEW_INLINE Mask operator>(Real a, Real b) { return {hn::Gt(a.v, b.v)}; }
SINEW_INLINE Mask operator<=(Real a, Real b) { return {hn::Le(a.v, b.v)}; }
SINEW_INLINE Mask operator>=(Real a, Real b) { return {hn::Ge(a.v, b.v)}; }
SINEW_INLINE Mask operator==(Real a, Real b) { return {hn::Eq(a.v, b.v)}; }
SINEW_INLINE Mask operator&&(Mask a, Mask b) { return {hn::And(a.bits, b.bits)}; }
SINEW_INLINE Mask operator||(Mask a, Mask b) { return {hn::Or(a.bits, b.bits)}; }
SINEW_INLINE Mask operator!(Mask a) { return {hn::Not(a.bits)}; }

SINEW_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag{}, mask.bits); }
SINEW_INLINE Real select(Mask mask, Real yes, Real no) {
  return hn::IfThenElse(mask.bits, yes.v, no.v);
}
SINEW_INLINE Real sqrt(Real x) { return hn::Sqrt(x.v); }
SINEW_INLINE Real abs(Real x) { return hn::Abs(x.v); }
SINEW_INLINE Real copysign(Real size, Real sign) { return hn::CopySign(size.v, sign.v); }
SINEW_INLINE Real load(const float* from) { return hn::LoadU(Tag{}, from); }
SINEW_INLINE void store(Real value, float* to) { hn::StoreU(value.v, Tag{}, to); }

/// Returns 2 to a whole power from -126 to 127.
SINEW_INLINE Real power_of_two(Real exponent) {
  const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag>{}, (exponent + (rounding_shift + 127)).v);
  return hn::BitCast(Tag{}, hn::ShiftLeft<23>(bits));
}

#else

inline constexpr size_t width = 1;
using Mask = bool;
using Real = float;

SINEW_INLINE bool any(Mask mask) { return mask; }
SINEW_INLINE Real select(Mask mask, Real yes, Real no) { return mask ? yes : no; }
SINEW_INLINE Real sqrt(Real x) { return std::sqrt(x); }
SINEW_INLINE Real abs(Real x) { return std::abs(x); }
SINEW_INLINE Real copysign(Real size, Real sign) { return std::copysign(size, sign); }
SINEW_INLINE Real load(const float* from) { return *from; }
SINEW_INLINE void store(Real value, float* to) { *to = value; }

SINEW_INLINE Real power_of_two(Real exponent) {
  Real power = exponent + (rounding_shift + 127);
  uint32_t bits = 0;
  std::memcpy(&bits, &power, sizeof bits);
  bits <<= 23U;
  std::memcpy(&power, &bits, sizeof bits);
  return power;
}

#endif

/// Returns a mask that is the same in all lanes.
SINEW_INLINE Mask in_all(bool truth) { return Real{truth ? 1.0F : 0.0F} > 0; }

/// Where a NaN is involved these return `a`, as the standard's do. The instructions for them differ
/// between CPUs in that.
SINEW_INLINE Real min(Real a, Real b) { return select(b < a, b, a); }
SINEW_INLINE Real max(Real a, Real b) { return select(a < b, b, a); }
SINEW_INLINE Real clamp(Real x, Real low, Real high) { return min(max(x, low), high); }
SINEW_INLINE Real mix(Real a, Real b, Real share) { return a * (1 - share) + b * share; }
SINEW_INLINE Mask is_finite(Real x) { return abs(x) < HUGE_VALF; }
/// Returns the nearest whole number, of one that is under 2^22 in size.
SINEW_INLINE Real nearest_whole(Real x) { return (x + rounding_shift) - rounding_shift; }

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif

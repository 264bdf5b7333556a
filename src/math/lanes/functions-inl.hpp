// Included once for each width of lanes.
#if defined(SINEW_MATH_FUNCTIONS_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_MATH_FUNCTIONS_INL
#undef SINEW_MATH_FUNCTIONS_INL
#else
#define SINEW_MATH_FUNCTIONS_INL
#endif

#include "math/lanes/real-inl.hpp"
#include "sinew/math/vector.hpp"

/// The repeatable functions in floats. Each is a Taylor series on a reduced range, and is good to
/// two units in the last place.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

struct SineCosine {
  Real sine, cosine;
};

/// It is precise for up to a thousand radians.
inline SineCosine sin_cos(Real radians) {
  const Real quarters = nearest_whole(radians * (2 / pi));
  // pi/2 in three parts. The first two are short, so their products with `quarters` are exact.
  const Real x = ((radians - quarters * 1.5703125F) - quarters * 4.837512969970703125e-4F) -
                 quarters * 7.54978995489188e-8F;
  const Real u = x * x;
  const Real sine =
      x + x * u * (-1.0F / 6 + u * (1.0F / 120 + u * (-1.0F / 5040 + u * (1.0F / 362880))));
  const Real cosine =
      1 +
      u * (-0.5F + u * (1.0F / 24 + u * (-1.0F / 720 + u * (1.0F / 40320 - u * (1.0F / 3628800)))));
  // From -2 to 2.
  const Real quadrant = quarters - 4 * nearest_whole(quarters * 0.25F);
  const Mask odd = abs(quadrant) == 1;
  const Real even_sign = 1 - abs(quadrant);
  return {select(odd, cosine * quadrant, sine * even_sign),
          select(odd, -sine * quadrant, cosine * even_sign)};
}

inline Real atan2(Real y, Real x) {
  const Real low = min(abs(y), abs(x));
  const Real high = max(abs(y), abs(x));
  // Past the tangent of pi/8, the angle is taken from the diagonal.
  const Mask diagonal = low > high * 0.41421356F;
  const Real t =
      select(diagonal, low - high, low) / select(diagonal, low + high, select(high == 0, 1, high));
  const Real u = t * t;
  const Real v = u * u;
  // The terms are summed in two chains, which need not wait for each other.
  const Real added = 1.0F / 5 + v * (1.0F / 9 + v * (1.0F / 13 + v * (1.0F / 17)));
  const Real taken = 1.0F / 3 + v * (1.0F / 7 + v * (1.0F / 11 + v * (1.0F / 15)));
  const Real octant = select(diagonal, pi / 4, 0) + (t + t * (v * added - u * taken));
  const Real acute = select(abs(y) > abs(x), pi / 2 - octant, octant);
  return copysign(select(x < 0, pi - acute, acute), y);
}

/// A result under 1e-37 is 0, and none is over 1e38.
inline Real exp(Real x) {
  const Real held = clamp(x, -86, 87.4F);
  const Real doublings = nearest_whole(held * std::numbers::log2e_v<float>);
  // The logarithm of 2 in two parts.
  const Real r = (held - doublings * 0.693359375F) + doublings * 2.12194440e-4F;
  const Real u = r * r;
  const Real tail = (0.5F + r * (1.0F / 6)) +
                    u * ((1.0F / 24 + r * (1.0F / 120)) + u * (1.0F / 720 + r * (1.0F / 5040)));
  return select(x < -86, 0, (1 + (r + u * tail)) * power_of_two(doublings));
}

/// Returns an angle less whole turns, from -pi to pi.
SINEW_INLINE Real wrap_angle(Real radians) {
  return radians - nearest_whole(radians * (0.5F / pi)) * (2 * pi);
}

/// Returns the share of a gap that is left after `seconds`, if it halves every `half_life`.
SINEW_INLINE Real decay(Real half_life, Real seconds) {
  return exp(-std::numbers::ln2_v<float> * seconds / half_life);
}

/// A `Damped` in each lane.
struct Spring {
  Real value, rate;
};

SINEW_INLINE Spring select(Mask mask, const Spring& yes, const Spring& no) {
  return {select(mask, yes.value, no.value), select(mask, yes.rate, no.rate)};
}

/// Advances a critically damped spring. `half_life` must be positive.
inline Spring follow(Spring spring, Real goal, Real half_life, Real seconds) {
  const Real gap = spring.value - goal;
  // It arrives, rather than creeping closer for ever.
  const Mask moves = !(abs(gap) < 1e-5F && abs(spring.rate) < 1e-3F);
  if (!any(moves)) return {goal, 0};
  const Real pull = 1.678347F / half_life;  // (1 + x) e^-x is a half there
  const Real left = exp(-pull * seconds);
  const Real drift = (spring.rate + pull * gap) * seconds;
  return {select(moves, goal + (gap + drift) * left, goal),
          select(moves, (spring.rate - pull * drift) * left, 0)};
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif

#include "sinew/math/repeatable.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "math/lanes/functions-inl.hpp"

namespace sinew::repeatable {
namespace {

constexpr double pi = std::numbers::pi;

constexpr auto inverse_factorials = [] {
  std::array<double, 18> table{1};
  for (size_t n = 1; n < table.size(); ++n) table[n] = table[n - 1] / static_cast<double>(n);
  return table;
}();

/// Sum of x^k / (first + k * stride)!, as far as the table goes.
double series(double x, int first, int stride) {
  const int last = static_cast<int>(inverse_factorials.size()) - 1;
  double sum = 0;
  for (int n = last - (last - first) % stride; n >= first; n -= stride) {
    sum = sum * x + inverse_factorials[static_cast<size_t>(n)];
  }
  return sum;
}

/// sin(radians + quarter_turns * pi/2).
double shifted_sine(double radians, int quarter_turns) {
  if (!std::isfinite(radians)) return std::numeric_limits<double>::quiet_NaN();
  if (std::abs(radians) > 1e6) radians = std::fmod(radians, 2 * pi);
  // pi/2 in two parts. The first has 33 bits, so its product with `quarters` is exact.
  constexpr double quarter_high = 0x1.921fb544p0;
  constexpr double quarter_low = 6.077100506506192e-11;
  const double quarters = std::floor(radians * (2 / pi) + 0.5);
  const double x = (radians - quarters * quarter_high) - quarters * quarter_low;
  const int quadrant = (static_cast<int>(quarters) + quarter_turns) & 3;
  const double value = quadrant % 2 == 0 ? x * series(-x * x, 1, 2) : series(-x * x, 0, 2);
  return quadrant < 2 ? value : -value;
}

/// For 0 <= x <= 1. Each halving of the angle makes the series converge four times as fast.
double arctangent(double x) {
  double factor = 1;
  while (x > 0.2) {
    x /= 1 + std::sqrt(1 + x * x);
    factor *= 2;
  }
  static constexpr std::array<double, 11> inverse_odds{1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15,
                                                       1.0 / 13, 1.0 / 11, 1.0 / 9,  1.0 / 7,
                                                       1.0 / 5,  1.0 / 3,  1.0};
  double sum = 0;
  for (const double term : inverse_odds) sum = term - sum * x * x;
  return factor * x * sum;
}

}  // namespace

float sin(float radians) {
  return std::abs(radians) > 1e3F ? static_cast<float>(sin(double{radians}))
                                  : lanes::one::sin_cos(radians).sine;
}

float cos(float radians) {
  return std::abs(radians) > 1e3F ? static_cast<float>(cos(double{radians}))
                                  : lanes::one::sin_cos(radians).cosine;
}

float atan2(float y, float x) { return lanes::one::atan2(y, x); }

float exp(float x) { return lanes::one::exp(x); }

double sin(double radians) { return shifted_sine(radians, 0); }

double cos(double radians) { return shifted_sine(radians, 1); }

double atan2(double y, double x) {
  const double run = std::abs(x);
  const double rise = std::abs(y);
  if (run == 0 && rise == 0) return 0;
  const double acute = rise <= run ? arctangent(rise / run) : pi / 2 - arctangent(run / rise);
  return std::copysign(x < 0 ? pi - acute : acute, y);
}

double exp(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -800.0, 800.0);
  constexpr double ln2_high = 0x1.62e42feep-1;
  constexpr double ln2_low = 1.9082149292705877e-10;
  const double doublings = std::floor(x * std::numbers::log2e + 0.5);
  const double rest = (x - doublings * ln2_high) - doublings * ln2_low;
  // The terms are summed in four chains, which need not wait for one another.
  const double square = rest * rest;
  const auto chain = [&](int first) { return series(square * square, first, 4); };
  const double near_one = (chain(0) + rest * chain(1)) + square * (chain(2) + rest * chain(3));
  return doublings == 0 ? near_one : std::ldexp(near_one, static_cast<int>(doublings));
}

double log(double x) {
  if (!(x > 0)) return std::numeric_limits<double>::quiet_NaN();
  int doublings = 0;
  const double near_one = std::frexp(x * std::numbers::sqrt2, &doublings) * std::numbers::sqrt2;
  // log(m) = 2 atanh((m - 1) / (m + 1))
  const double u = (near_one - 1) / (near_one + 1);
  double sum = 0;
  for (int odd = 23; odd > 0; odd -= 2) sum = sum * u * u + 1.0 / odd;
  return 2 * u * sum + (doublings - 1) * std::numbers::ln2;
}

}  // namespace sinew::repeatable

#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string_view>

#include "sinew/math/transform.hpp"

namespace sinew::test {

/// Random values for one case of a property.
class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  /// From `low` to `high`, both included. RapidCheck shrinks these when a case fails.
  static size_t count(size_t low, size_t high);
  size_t index(size_t size) { return random_() % size; }
  float number(float low, float high);
  Vec3 vector(float reach) {
    return {number(-reach, reach), number(-reach, reach), number(-reach, reach)};
  }
  Quat rotation();

 private:
  std::mt19937 random_;
};

/// Tries a property on many cases, the same ones in every run, and fails the test with the smallest
/// that throws.
void for_all(int cases, const std::function<void(Dice&)>& property);

/// These throw when they do not hold.
void demand(bool condition, std::string_view what);
void demand_near(double actual, double expected, double tolerance, std::string_view what);
void demand_near(Vec3 actual, Vec3 expected, double tolerance, std::string_view what = "a point");
void demand_near(const Affine& actual, const Affine& expected, double tolerance,
                 std::string_view what = "a matrix");

}  // namespace sinew::test

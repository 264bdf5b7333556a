#include "support/property.hpp"

#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace sinew::test {

size_t Dice::count(size_t low, size_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

float Dice::number(float low, float high) {
  return low + (high - low) * static_cast<float>(random_() >> 8) / static_cast<float>(1 << 24);
}

Quat Dice::rotation() {
  const float w = number(-1, 1);
  return glm::normalize(Quat{w, vector(1)});
}

void for_all(int cases, const std::function<void(Dice&)>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(
      [&] {
        Dice dice(
            *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint32_t>())));
        property(dice);
      },
      rc::detail::TestMetadata{}, parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

void demand(bool condition, std::string_view what) {
  if (!condition) throw std::runtime_error(fmt::format("it is not so that {}", what));
}

void demand_near(double actual, double expected, double tolerance, std::string_view what) {
  if (std::abs(actual - expected) <= tolerance) return;
  throw std::runtime_error(
      fmt::format("{} is {}, not {} within {}", what, actual, expected, tolerance));
}

void demand_near(Vec3 actual, Vec3 expected, double tolerance, std::string_view what) {
  if (glm::distance(actual, expected) <= tolerance) return;
  throw std::runtime_error(fmt::format("{} is ({}, {}, {}), not ({}, {}, {}) within {}", what,
                                       actual.x, actual.y, actual.z, expected.x, expected.y,
                                       expected.z, tolerance));
}

void demand_near(const Affine& actual, const Affine& expected, double tolerance,
                 std::string_view what) {
  for (int c = 0; c < 4; ++c) demand_near(actual.column(c), expected.column(c), tolerance, what);
}

}  // namespace sinew::test

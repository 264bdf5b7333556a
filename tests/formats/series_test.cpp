#include "cooked/series.hpp"

#include <cmath>
#include <cstring>

#include <gtest/gtest.h>

#include "sinew/result.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

TEST(Series, AnyNumbersComeBackAsTheyWere) {
  for_all(200, [](Dice& dice) {
    const size_t length = Dice::count(1, 60);
    const float reach = std::exp2(dice.number(0, 38));
    const float grid = std::exp2(std::round(dice.number(-20, 4)));
    std::vector<int64_t> whole;
    std::vector<float> any;
    std::vector<float> coarse;
    while (whole.size() < length) {
      whole.push_back(std::llround(dice.number(-reach, reach)));
      any.push_back(dice.number(-1, 1) * std::exp2(dice.number(-100, 100)));
      coarse.push_back(grid * static_cast<float>(std::lround(dice.number(-999, 999))));
    }
    cooked::SeriesWriter writer;
    writer.add(any);
    writer.add(whole);
    writer.add(coarse);
    cooked::SeriesReader reader(writer.bytes());
    demand(reader.floats(length) == any && reader.integers(length) == whole &&
               reader.floats(length) == coarse,
           "the same numbers");
  });
}

TEST(Series, ASmoothCurveTakesFewBitsAndIsMissedWhenCutShort) {
  std::vector<int64_t> curve(1000);
  for (size_t k = 0; k < curve.size(); ++k)
    curve[k] = std::llround(30000 * std::sin(0.02 * static_cast<double>(k)));
  cooked::SeriesWriter writer;
  writer.add(curve);
  EXPECT_LT(writer.bytes().size(), curve.size() / 2);
  EXPECT_THROW(cooked::SeriesReader(std::string_view(writer.bytes()).substr(0, 99)).integers(1000),
               Error);
}

}  // namespace
}  // namespace sinew::test

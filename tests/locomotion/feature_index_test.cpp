#include "sinew/locomotion/feature_index.hpp"

#include <gtest/gtest.h>

#include "sinew/runtime/simd.hpp"
#include "support/allocations.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

/// Rows that wander, as the frames of a take do, with some of them twice.
std::vector<float> wandering_rows(Dice& dice, size_t count, size_t dimensions, float offset) {
  std::vector<float> rows;
  for (size_t i = 0; i < count * dimensions; ++i) {
    const float last = i < dimensions ? offset : rows[i - dimensions];
    rows.push_back(
        i / dimensions % 7 == 3 ? last : glm::mix(last, offset, 0.02F) + dice.number(-0.2F, 0.2F));
  }
  return rows;
}

TEST(FeatureIndex, FindsWhatTryingEveryRowDoesOnEveryInstructionSet) {
  const std::string_view usual = instruction_set();
  for_all(60, [](Dice& dice) {
    const auto dimensions = static_cast<size_t>(dice.number(1, 40));
    const auto count = static_cast<size_t>(std::exp(dice.number(0, 8.6F)));
    const std::vector<float> rows = wandering_rows(dice, count, dimensions, dice.number(-50, 50));
    std::vector<float> penalties(count, 0);
    for (size_t r = count / 2; r < count; ++r) penalties[r] = dice.number(-0.5F, 0.5F);
    const FeatureIndex index(rows, dimensions, penalties);
    for (int q = 0; q < 10; ++q) {
      const auto near = static_cast<size_t>(dice.number(0, 0.999F) * static_cast<float>(count));
      std::vector<float> query(index.row(near).begin(), index.row(near).end());
      for (float& number : query) number += dice.number(-0.1F, 0.1F) * static_cast<float>(q);
      const FeatureSearch search{q % 3 == 0 ? 2 : HUGE_VALF, near, near + static_cast<size_t>(q)};
      const auto cost_of = [&](size_t row) {
        double cost = penalties[row];
        for (size_t f = 0; f < dimensions; ++f)
          cost += std::pow(double{query[f]} - rows[row * dimensions + f], 2);
        return row >= search.skip_begin && row < search.skip_end ? HUGE_VAL : cost;
      };
      double lowest = search.max_cost;
      for (size_t row = 0; row < count; ++row) lowest = std::min(lowest, cost_of(row));
      const std::optional<FeatureMatch> found = index.nearest(query, search);
      demand(found.has_value() == (lowest < search.max_cost), "it finds a row if there is one");
      if (!found) continue;
      demand_near(cost_of(found->row), lowest, 1e-6 * (1 + std::abs(lowest)), "the best cost");
      demand_near(found->cost, lowest, 1e-5 * (1 + std::abs(lowest)), "the cost that it gives");
      for (const std::string_view set : instruction_sets()) {
        use_instruction_set(set);
        const FeatureMatch again = index.nearest(query, search).value();
        demand(again.row == found->row && again.cost == found->cost, "the same bits");
      }
    }
  });
  use_instruction_set(usual);
}

TEST(FeatureIndex, GivesTheFirstOfRowsThatAreAlikeAndAllocatesNothing) {
  const FeatureIndex index(std::vector<float>(3000, 1), 3);
  const size_t allocations = allocation_count();
  EXPECT_EQ(index.nearest(std::array{1.0F, 2.0F, 3.0F}, {.skip_end = 5}).value().row, 5U);
  EXPECT_EQ(allocation_count(), allocations);
}

TEST(FeatureIndex, RefusesWhatIsNoTableOfNumbers) {
  EXPECT_THROW(FeatureIndex(std::array{1.0F, 2.0F, 3.0F}, 2), std::invalid_argument);
  EXPECT_THROW(FeatureIndex(std::array{1.0F, NAN}, 2), std::invalid_argument);
  EXPECT_THROW(FeatureIndex(std::array{1.0F}, 1).nearest({}), std::invalid_argument);
  EXPECT_FALSE(FeatureIndex(std::array{1.0F}, 1).nearest(std::array{NAN}));
  EXPECT_FALSE(FeatureIndex({}, 1).nearest(std::array{0.0F}));
}

}  // namespace
}  // namespace sinew::test

#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "sinew/export.hpp"

namespace sinew::detail {
struct FeatureTree;
}

namespace SINEW_EXPORT sinew {

/// The row that a search found, and its cost.
struct FeatureMatch {
  size_t row = 0;
  float cost = 0;
};

/// Narrows a search of a `FeatureIndex`.
struct FeatureSearch {
  /// Only a row that costs less than this is found. Give the cost of playing on, less that of a
  /// transition: the lower it is, the faster the search.
  float max_cost = std::numeric_limits<float>::infinity();
  /// The rows from the first of these up to the second are passed over, such as those just played.
  size_t skip_begin = 0;
  size_t skip_end = 0;
};

/// Finds the nearest of many rows of features, which is the search of motion matching. The *cost*
/// of a row is its squared distance from the query plus its penalty, so scale each feature by its
/// weight beforehand. The search is exact, and gives the same answer on every machine: the row of
/// lowest cost, or the first of several.
///
/// It is immutable, copies share their data, and a search allocates nothing.
class FeatureIndex {
 public:
  static constexpr size_t max_dimensions = 256;

  /// Copies rows of `dimensions` numbers each. `penalties` is empty, or has one for each row, which
  /// may be negative. Throws `std::invalid_argument` if the sizes do not fit, or a number is not
  /// within 1e15.
  FeatureIndex(std::span<const float> rows, size_t dimensions,
               std::span<const float> penalties = {});

  size_t size() const;
  size_t dimensions() const;
  std::span<const float> row(size_t index) const;
  float penalty(size_t index) const;

  /// Returns nothing if no row qualifies, or the query is not finite.
  std::optional<FeatureMatch> nearest(std::span<const float> query,
                                      const FeatureSearch& search = {}) const;

 private:
  std::shared_ptr<const detail::FeatureTree> tree_;
};

}  // namespace sinew

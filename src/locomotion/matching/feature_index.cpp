// The rows are projected onto their principal axes, and sorted into a tree of boxes there. A
// distance in that projection is never more than the true one, so it rules rows out. The few that
// are left are measured in full, in one order of operations, and only that decides the answer.

#include "sinew/locomotion/feature_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "math/float_mode.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/polyfills.hpp"
#include "runtime/require.hpp"

namespace sinew {
namespace detail {

using Projected = std::array<float, search_axes>;

struct FeatureTree {
  size_t dimensions = 0;
  std::vector<float> rows;
  std::vector<float> penalties;
  std::vector<float> mean;
  /// For each dimension, its part in each principal axis.
  std::vector<Projected> axes;
  /// The largest squared distance of a row from the mean, plus the largest size of a penalty.
  float spread = 0;
  /// The rows in the order of the leaves.
  std::vector<uint32_t> order;
  /// The blocks of the leaves, and then those of each level of boxes. The last has one block.
  std::vector<AlignedFloats> levels;
};

namespace {

constexpr float max_feature = 1e15F;
/// The axes are found from at most about this many rows, in so many rounds. Rough ones only make
/// the search a little slower.
constexpr size_t max_axis_rows = 4096, axis_rounds = 24;
/// A bound may be too high by rounding, but by far less than this share of the squares in it.
constexpr float rounding_share = 2e-5F;
/// An empty lane of a block has this penalty, which passes no limit.
constexpr float absent = std::numeric_limits<float>::quiet_NaN();

constexpr size_t block_size(size_t level) {
  return search_width * (1 + search_axes * (level > 0 ? 2 : 1));
}

std::vector<double> covariance_of(const FeatureTree& tree) {
  const size_t n = tree.dimensions;
  std::vector<double> sums(n * n);
  const size_t count = tree.penalties.size();
  for (size_t r = 0; r < count; r += count / max_axis_rows + 1) {
    const float* const row = &tree.rows[r * n];
    for (size_t a = 0; a < n; ++a) {
      for (size_t b = 0; b < n; ++b)
        sums[a * n + b] += double{row[a] - tree.mean[a]} * (row[b] - tree.mean[b]);
    }
  }
  return sums;
}

/// Finds the principal axes by orthogonal iteration.
void find_axes(FeatureTree& tree) {
  const size_t n = tree.dimensions;
  std::vector<double> covariance = covariance_of(tree);
  // With this no axis can vanish, even if the rows are all alike.
  const double floor = 1e-6 * *std::max_element(covariance.begin(), covariance.end()) + 1e-60;
  for (size_t a = 0; a < n; ++a) covariance[a * n + a] += floor;
  std::vector<std::vector<double>> axes(std::min(n, search_axes), std::vector<double>(n, 0.1));
  for (size_t k = 0; k < axes.size(); ++k) axes[k][k] = 1;
  const auto dot = [](const std::vector<double>& a, const double* b) {
    return std::inner_product(a.begin(), a.end(), b, 0.0);
  };
  for (size_t round = 0; round < axis_rounds * axes.size(); ++round) {
    const size_t k = round % axes.size();
    std::vector<double> next(n);
    for (size_t a = 0; a < n; ++a) next[a] = dot(axes[k], &covariance[a * n]);
    for (size_t earlier = 0; earlier < k; ++earlier) {
      const double along = dot(next, axes[earlier].data());
      for (size_t a = 0; a < n; ++a) next[a] -= along * axes[earlier][a];
    }
    const double length = std::sqrt(dot(next, next.data()));
    for (size_t a = 0; a < n; ++a) axes[k][a] = next[a] / length;
  }
  tree.axes.assign(n, {});
  for (size_t k = 0; k < axes.size(); ++k) {
    for (size_t a = 0; a < n; ++a) tree.axes[a][k] = static_cast<float>(axes[k][a]);
  }
}

/// Returns the projection, and the squared distance from the mean.
std::pair<Projected, float> project(const FeatureTree& tree, const float* row) {
  Projected point{};
  float square = 0;
  for (size_t a = 0; a < tree.dimensions; ++a) {
    const float offset = row[a] - tree.mean[a];
    square += offset * offset;
    for (size_t k = 0; k < search_axes; ++k) point[k] += offset * tree.axes[a][k];
  }
  return {point, square};
}

struct Entry {
  Projected point;
  uint32_t row;
};

/// Splits along the axis of most variance, at powers of two, so that each box is a run of leaves.
void sort_into_leaves(std::span<Entry> entries) {
  if (entries.size() <= search_width) return;
  Projected sum{};
  Projected variance{};
  float count = 0;
  for (size_t e = 0; e < entries.size(); e += entries.size() / 256 + 1) {
    count += 1;
    for (size_t k = 0; k < search_axes; ++k) {
      const float offset = entries[e].point[k] - entries[0].point[k];
      sum[k] += offset;
      variance[k] += offset * offset;
    }
  }
  for (size_t k = 0; k < search_axes; ++k) variance[k] -= sum[k] / count * sum[k];
  const auto axis =
      static_cast<size_t>(std::max_element(variance.begin(), variance.end()) - variance.begin());
  const size_t half = std::bit_ceil(entries.size()) / 2;
  std::nth_element(entries.begin(), entries.begin() + static_cast<ptrdiff_t>(half), entries.end(),
                   [&](const Entry& a, const Entry& b) { return a.point[axis] < b.point[axis]; });
  sort_into_leaves(entries.first(half));
  sort_into_leaves(entries.subspan(half));
}

/// Adds a level with a lane for each of `count` things, and returns where one's penalty goes.
auto add_level(FeatureTree& tree, size_t count) {
  const size_t size = block_size(tree.levels.size());
  AlignedFloats& blocks =
      tree.levels.emplace_back((count + search_width - 1) / search_width * size);
  const auto lane_of = [first = blocks.data(), size](size_t index) {
    return first + index / search_width * size + index % search_width;
  };
  for (size_t index = count; index % search_width != 0; ++index) *lane_of(index) = absent;
  return lane_of;
}

/// Adds the boxes round the blocks of the last level, which has `count` things in it.
void add_boxes(FeatureTree& tree, size_t count) {
  const size_t below = tree.levels.size() - 1;
  const size_t planes = below > 0 ? 2 : 1;
  const auto lane_of = add_level(tree, (count + search_width - 1) / search_width);
  for (size_t box = 0; box * search_width < count; ++box) {
    const float* const block = &tree.levels[below][box * block_size(below)];
    const auto plane = [&](size_t index) {
      return std::span(block + index * search_width,
                       std::min(search_width, count - box * search_width));
    };
    const auto lowest = [](auto all) { return *std::min_element(all.begin(), all.end()); };
    const auto highest = [](auto all) { return *std::max_element(all.begin(), all.end()); };
    float* const lane = lane_of(box);
    lane[0] = lowest(plane(0));
    for (size_t k = 0; k < search_axes; ++k) {
      lane[(1 + 2 * k) * search_width] = lowest(plane(1 + planes * k));
      lane[(2 + 2 * k) * search_width] = highest(plane(planes + planes * k));
    }
  }
}

void build(FeatureTree& tree) {
  const size_t count = tree.penalties.size();
  std::vector<double> sums(tree.dimensions);
  for (size_t r = 0; r < count; ++r) {
    for (size_t a = 0; a < tree.dimensions; ++a) sums[a] += tree.rows[r * tree.dimensions + a];
  }
  for (const double sum : sums)
    tree.mean.push_back(static_cast<float>(sum / static_cast<double>(count)));
  find_axes(tree);
  std::vector<Entry> entries(count);
  for (uint32_t r = 0; r < count; ++r) {
    const auto [point, square] = project(tree, &tree.rows[r * tree.dimensions]);
    entries[r] = {point, r};
    tree.spread = std::max(tree.spread, square + std::abs(tree.penalties[r]));
  }
  sort_into_leaves(entries);
  const auto lane_of = add_level(tree, count);
  tree.order.reserve(count);
  for (const auto& [point, row] : entries) {
    float* const lane = lane_of(tree.order.size());
    lane[0] = tree.penalties[row];
    for (size_t k = 0; k < search_axes; ++k) lane[(1 + k) * search_width] = point[k];
    tree.order.push_back(row);
  }
  for (size_t left = count; left > search_width; left = (left + search_width - 1) / search_width)
    add_boxes(tree, left);
}

class Search {
 public:
  Search(const FeatureTree& tree, const float* query, const FeatureSearch& options)
      : tree_(tree), query_(query), options_(options), lowest_(options.max_cost) {
    std::tie(point_, slack_) = project(tree, query);
    slack_ = (slack_ + tree.spread) * rounding_share;
  }

  std::optional<FeatureMatch> run() {
    if (std::isfinite(slack_)) visit(tree_.levels.size() - 1, 0);
    return best_ ? std::optional(FeatureMatch{*best_, lowest_}) : std::nullopt;
  }

 private:
  void visit(size_t level, size_t block) {
    std::array<float, search_width> costs;
    const uint32_t found = (level > 0 ? kernels_.bound_boxes : kernels_.bound_points)(
        &tree_.levels[level][block * block_size(level)], point_.data(), lowest_ + slack_,
        costs.data());
    if (found == 0) return;
    // A cost's bits sort as it does, once it is positive, and the lowest ones can hold its lane.
    std::array<uint32_t, search_width> keys;
    size_t count = 0;
    for (uint32_t left = found; left != 0; left &= left - 1) {
      const auto lane = static_cast<uint32_t>(std::countr_zero(left));
      keys[count++] = (bit_cast<uint32_t>(costs[lane] + tree_.spread) & ~lane_bits) | lane;
    }
    std::iter_swap(keys.begin(), std::min_element(keys.begin(), keys.begin() + count));
    for (size_t k = 0; k < count; ++k) {
      const size_t lane = keys[k] & lane_bits;
      if (!(costs[lane] <= lowest_ + slack_)) continue;
      const size_t child = block * search_width + lane;
      level > 0 ? visit(level - 1, child) : measure(tree_.order[child]);
    }
  }

  void measure(size_t row) {
    if (row >= options_.skip_begin && row < options_.skip_end) return;
    const float* const own = &tree_.rows[row * tree_.dimensions];
    const auto square = [&](size_t a) { return (own[a] - query_[a]) * (own[a] - query_[a]); };
    std::array<float, 4> sums{};
    size_t a = 0;
    for (; a + sums.size() <= tree_.dimensions; a += sums.size()) {
      for (size_t s = 0; s < sums.size(); ++s) sums[s] += square(a + s);
    }
    for (; a < tree_.dimensions; ++a) sums[0] += square(a);
    const float cost = (sums[0] + sums[1]) + (sums[2] + sums[3]) + tree_.penalties[row];
    if (!(cost < lowest_ || (cost == lowest_ && best_ && row < *best_))) return;
    lowest_ = cost;
    best_ = row;
  }

  static constexpr uint32_t lane_bits = search_width - 1;
  const Kernels& kernels_ = kernels(Flavour::fast);
  const FeatureTree& tree_;
  const float* query_;
  const FeatureSearch& options_;
  Projected point_;
  float slack_ = 0;
  float lowest_;
  std::optional<size_t> best_;
};

}  // namespace
}  // namespace detail

FeatureIndex::FeatureIndex(std::span<const float> rows, size_t dimensions,
                           std::span<const float> penalties) {
  const detail::StandardFloats floats;
  require(dimensions > 0 && dimensions <= max_dimensions, "a row needs from 1 to 256 features");
  const size_t count = rows.size() / dimensions;
  require(rows.size() % dimensions == 0 && count <= UINT32_MAX,
          "the features are no whole number of rows, or over four billion rows");
  require(penalties.empty() || penalties.size() == count, "each row needs a penalty, or none does");
  const auto is_sound = [](float number) { return std::abs(number) < detail::max_feature; };
  require(std::all_of(rows.begin(), rows.end(), is_sound) &&
              std::all_of(penalties.begin(), penalties.end(), is_sound),
          "a feature or a penalty is not finite, or is vast");
  auto tree = std::make_shared<detail::FeatureTree>(detail::FeatureTree{
      dimensions, {rows.begin(), rows.end()}, {penalties.begin(), penalties.end()}});
  tree->penalties.resize(count);
  if (count > 0) detail::build(*tree);
  tree_ = std::move(tree);
}

size_t FeatureIndex::size() const { return tree_->penalties.size(); }
size_t FeatureIndex::dimensions() const { return tree_->dimensions; }

std::span<const float> FeatureIndex::row(size_t index) const {
  require(index < size(), "the index has no such row");
  return std::span(tree_->rows).subspan(index * dimensions(), dimensions());
}

float FeatureIndex::penalty(size_t index) const {
  require(index < size(), "the index has no such row");
  return tree_->penalties[index];
}

std::optional<FeatureMatch> FeatureIndex::nearest(std::span<const float> query,
                                                  const FeatureSearch& search) const {
  const detail::StandardFloats floats;
  require(query.size() == dimensions(), "the query needs as many features as a row");
  if (size() == 0) return std::nullopt;
  return detail::Search(*tree_, query.data(), search).run();
}

}  // namespace sinew

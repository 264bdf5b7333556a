#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sinew/math/world_space.hpp"

namespace sinew::detail {

/// An axis-aligned box in the world.
struct WorldBox {
  WorldPoint min{0};
  WorldPoint max{0};

  bool overlaps(const WorldBox& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.z <= other.max.z &&
           other.min.z <= max.z && min.y <= other.max.y && other.min.y <= max.y;
  }
};

/// A broad phase: a bounding-volume hierarchy over boxes that each have an index. It is quick
/// enough to build again at every step, and allocates only when it is made or copied.
class BoxTree {
 public:
  static constexpr uint32_t any_index = UINT32_MAX;

  explicit BoxTree(size_t capacity) : items_(capacity), nodes_(capacity / 2 + capacity / 4 + 1) {}

  void clear() { count_ = 0; }
  /// Adds a box, up to the capacity. One with a NaN in it overlaps nothing, and is left out.
  void add(uint32_t index, const WorldBox& box) {
    if (box.overlaps(box)) items_[count_++] = {box, index};
  }
  /// Makes what was added ready to search.
  void build();

  /// Calls `visit` with the index of each box that overlaps `box`. It returns a limit, and from
  /// then on only lower indices are visited. Low ones tend to come first.
  template <class Visit>
  void search(const WorldBox& box, Visit visit) const {
    uint32_t limit = any_index;
    if (count_ > 0) search(0, box, limit, visit);
  }

  /// Calls `visit` with the index of each box that `box` meets as it moves by `offset`. It returns
  /// a fraction of the offset, and from then on only boxes that are met by then are visited.
  template <class Visit>
  void cast(const WorldBox& box, const WorldPoint& offset, Visit visit) const {
    const Path path(box, offset);
    double limit = 1;
    if (count_ > 0 && path.may_meet(nodes_[0].box)) cast(0, path, limit, visit);
  }

 private:
  /// Halving leaves at least three items in each leaf, which bounds the number of nodes.
  static constexpr uint32_t max_leaf = 6;

  /// A box that moves.
  struct Path {
    WorldBox start;
    /// All that it passes through.
    WorldBox whole;
    /// The reciprocal of its offset, or 0 along an axis on which it stays.
    WorldPoint pace{0};

    Path(const WorldBox& box, const WorldPoint& offset)
        : start(box), whole{box.min + glm::min(offset, 0.0), box.max + glm::max(offset, 0.0)} {
      for (int axis = 0; axis < 3; ++axis) pace[axis] = offset[axis] != 0 ? 1 / offset[axis] : 0;
    }

    /// It has no branches, since none could be predicted.
    bool may_meet(const WorldBox& box) const {
      const WorldPoint gap = glm::max(box.min - whole.max, whole.min - box.max);
      return std::max(std::max(gap.x, gap.y), gap.z) <= 0;
    }

    /// Returns the fraction of its offset at which it meets a box that it may meet, or else 2.
    double entry(const WorldBox& box) const {
      double enter = 0;
      double leave = 1;
      for (int axis = 0; axis < 3; ++axis) {
        if (pace[axis] == 0) continue;
        const double low = (box.min[axis] - start.max[axis]) * pace[axis];
        const double high = (box.max[axis] - start.min[axis]) * pace[axis];
        enter = std::max(enter, std::min(low, high));
        leave = std::min(leave, std::max(low, high));
      }
      return enter <= leave ? enter : 2;
    }
  };

  struct Item {
    WorldBox box;
    uint32_t index = 0;
  };
  /// A leaf has the items from `first` up to `end`. Any other node has two children, of which one
  /// is the next node.
  struct Node {
    WorldBox box;
    uint32_t min_index = 0;
    uint32_t first = 0;
    uint32_t end = 0;
    uint32_t other_child = 0;
  };

  /// Returns the first node after those that it has used.
  uint32_t split(uint32_t node, uint32_t first, uint32_t end);

  template <class Visit>
  void search(uint32_t at, const WorldBox& box, uint32_t& limit, Visit& visit) const {
    const Node& node = nodes_[at];
    if (node.min_index >= limit || !node.box.overlaps(box)) return;
    if (node.other_child == 0) {
      for (uint32_t i = node.first; i < node.end; ++i) {
        if (items_[i].index < limit && items_[i].box.overlaps(box)) limit = visit(items_[i].index);
      }
      return;
    }
    const bool next_is_lower = nodes_[at + 1].min_index == node.min_index;
    search(next_is_lower ? at + 1 : node.other_child, box, limit, visit);
    search(next_is_lower ? node.other_child : at + 1, box, limit, visit);
  }

  template <class Visit>
  void cast(uint32_t at, const Path& path, double& limit, Visit& visit) const {
    // A short path mostly meets one child, and then needs no order.
    while (nodes_[at].other_child != 0) {
      const uint32_t other = nodes_[at].other_child;
      const bool meets_next = path.may_meet(nodes_[at + 1].box);
      const bool meets_other = path.may_meet(nodes_[other].box);
      if (meets_next != meets_other) {
        at = meets_next ? at + 1 : other;
        continue;
      }
      if (!meets_next) return;
      std::pair near{path.entry(nodes_[at + 1].box), at + 1};
      std::pair far{path.entry(nodes_[other].box), other};
      if (far.first < near.first) std::swap(near, far);
      if (near.first <= limit) cast(near.second, path, limit, visit);
      if (far.first > limit) return;
      at = far.second;
    }
    // The items that it may meet are listed first, with no branch.
    std::array<uint32_t, max_leaf> met{};
    size_t count = 0;
    for (uint32_t i = nodes_[at].first; i < nodes_[at].end; ++i) {
      met[count] = i;
      count += path.may_meet(items_[i].box) ? 1 : 0;
    }
    for (const uint32_t i : std::span(met).first(count)) {
      if (path.entry(items_[i].box) <= limit) limit = visit(items_[i].index);
    }
  }

  std::vector<Item> items_;
  uint32_t count_ = 0;
  std::vector<Node> nodes_;
};

}  // namespace sinew::detail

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

 private:
  /// Halving leaves at least three items in each leaf, which bounds the number of nodes.
  static constexpr uint32_t max_leaf = 6;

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

  std::vector<Item> items_;
  uint32_t count_ = 0;
  std::vector<Node> nodes_;
};

}  // namespace sinew::detail

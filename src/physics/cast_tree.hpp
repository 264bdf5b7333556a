#pragma once

#include "physics/box_tree.hpp"

namespace sinew::detail {

/// A bounding-volume hierarchy over boxes that never move, for rays and sweeps. Each node tests
/// its four children side by side, in floats, with enough margin that rounding hides nothing.
class CastTree {
 public:
  CastTree() = default;
  explicit CastTree(std::span<const WorldBox> boxes);

  /// Calls `visit` with the index of each box that `box` meets as it moves by `offset`, and maybe
  /// of some that it only nears. It returns a fraction of the offset, and from then on only boxes
  /// that are met by then are visited.
  template <class Visit>
  void cast(const WorldBox& box, Vec3 offset, Visit visit) const;

 private:
  static constexpr int width = 4;
#if defined(__GNUC__)
  /// Four floats are in the base instruction set of every target, so this needs no dispatch.
  using Lanes = float __attribute__((vector_size(width * sizeof(float))));
  static Lanes max(Lanes a, Lanes b) { return a > b ? a : b; }
  static Lanes min(Lanes a, Lanes b) { return a < b ? a : b; }
#else
  using Lanes = Vec4;
  static Lanes max(Lanes a, Lanes b) { return glm::max(a, b); }
  static Lanes min(Lanes a, Lanes b) { return glm::min(a, b); }
#endif
  /// It marks a child that is a box, and not a node.
  static constexpr uint32_t leaf = 1U << 31U;
  /// Quartering 2^31 boxes takes 16 levels, each of which leaves at most three children waiting.
  static constexpr size_t max_waiting = 16 * (width - 1) + width;

  /// Its corners are relative to `centre_`. A child that is not there is inside out.
  struct Node {
    Lanes corners[2][3];  // NOLINT(modernize-avoid-c-arrays): a template would drop the attribute
    std::array<uint32_t, width> children;
  };
  struct Item {
    Vec3 min, max;
    uint32_t index;
  };
  /// Adds a node for two items or more, or for the only one.
  uint32_t add_node(std::span<Item> items);

  WorldPoint centre_{0};
  /// No corner is further from that along any axis.
  float reach_ = 0;
  std::vector<Node> nodes_;
};

template <class Visit>
void CastTree::cast(const WorldBox& box, Vec3 offset, Visit visit) const {
  if (nodes_.empty()) return;
  // Along each axis: the side of a child that it enters by, and its own sides that enter and leave.
  std::array<size_t, 3> side{};
  Vec3 front;
  Vec3 back;
  Vec3 pace;
  for (int axis = 0; axis < 3; ++axis) {
    const auto low = static_cast<float>(box.min[axis] - centre_[axis]);
    const auto high = static_cast<float>(box.max[axis] - centre_[axis]);
    const float margin = 1e-6F * (reach_ + std::abs(low) + std::abs(high)) + 1e-20F;
    const bool down = offset[axis] < 0;
    side[axis] = static_cast<size_t>(down);
    front[axis] = down ? low - margin : high + margin;
    back[axis] = down ? high + margin : low - margin;
    pace[axis] = (down ? -1.0F : 1.0F) / std::max(std::abs(offset[axis]), 1e-25F);
  }
  struct Waiting {
    uint32_t child;
    float enter;
  };
  std::array<Waiting, max_waiting> waiting;
  size_t count = 0;
  float limit = 1;
  for (uint32_t at = 0;; at = waiting[--count].child) {
    if ((at & leaf) != 0) {
      limit = visit(at & ~leaf);
    } else {
      const Node& node = nodes_[at];
      Lanes enter{};
      Lanes leave{limit, limit, limit, limit};
      for (int axis = 0; axis < 3; ++axis) {
        enter = max(enter, (node.corners[side[axis]][axis] - front[axis]) * pace[axis]);
        leave = min(leave, (node.corners[1 - side[axis]][axis] - back[axis]) * pace[axis]);
      }
      // The children that it meets are listed with no branch, since none could be predicted.
      const size_t first = count;
      for (int c = 0; c < width; ++c) {
        waiting[count] = {node.children[c], enter[c]};
        count += static_cast<size_t>(enter[c] <= leave[c]);
      }
      if (count > first + 1 && waiting[first].enter < waiting[count - 1].enter)
        std::swap(waiting[first], waiting[count - 1]);
    }
    while (count > 0 && waiting[count - 1].enter > limit) --count;
    if (count == 0) return;
  }
}

}  // namespace sinew::detail

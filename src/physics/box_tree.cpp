#include "physics/box_tree.hpp"

#include <algorithm>

namespace sinew::detail {

void BoxTree::build() {
  if (count_ > 0) split(0, 0, count_);
}

uint32_t BoxTree::split(uint32_t node, uint32_t first, uint32_t end) {
  Node& own = nodes_[node] = {items_[first].box, items_[first].index, first, end};
  WorldPoint max_corner = own.box.min;
  for (uint32_t i = first + 1; i < end; ++i) {
    own.box = {glm::min(own.box.min, items_[i].box.min), glm::max(own.box.max, items_[i].box.max)};
    own.min_index = std::min(own.min_index, items_[i].index);
    max_corner = glm::max(max_corner, items_[i].box.min);
  }
  if (end - first <= max_leaf) return node + 1;

  const WorldPoint spread = max_corner - own.box.min;
  const int axis = spread.x >= std::max(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
  const uint32_t middle = first + (end - first) / 2;
  std::nth_element(
      items_.begin() + first, items_.begin() + middle, items_.begin() + end,
      [axis](const Item& a, const Item& b) { return a.box.min[axis] < b.box.min[axis]; });
  own.other_child = split(node + 1, first, middle);
  return split(own.other_child, middle, end);
}

}  // namespace sinew::detail

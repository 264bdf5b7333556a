#include "physics/cast_tree.hpp"

#include "sinew/math/bounds.hpp"

namespace sinew::detail {

CastTree::CastTree(std::span<const WorldBox> boxes) {
  if (boxes.empty()) return;
  WorldBox all = boxes[0];
  for (const WorldBox& box : boxes) all = {glm::min(all.min, box.min), glm::max(all.max, box.max)};
  centre_ = (all.min + all.max) / 2.0;
  const WorldPoint half = all.max - centre_;
  reach_ = static_cast<float>(std::max({half.x, half.y, half.z}));
  std::vector<Item> items;
  items.reserve(boxes.size());
  for (const WorldBox& box : boxes)
    items.push_back({box.min - centre_, box.max - centre_, static_cast<uint32_t>(items.size())});
  nodes_.reserve(boxes.size() / 2);
  add_node(items);
}

uint32_t CastTree::add_node(std::span<Item> items) {
  const auto halve = [](std::span<Item> part) {
    Bounds spread;
    for (const Item& item : part) spread.add(item.min + item.max);
    const Vec3 size = spread.extent();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    // Whole nodes of boxes are kept together.
    const size_t middle =
        part.size() > width ? (part.size() / 2 + width - 1) / width * width : part.size() / 2;
    std::nth_element(part.begin(), part.begin() + static_cast<ptrdiff_t>(middle), part.end(),
                     [axis](const Item& a, const Item& b) {
                       return a.min[axis] + a.max[axis] < b.min[axis] + b.max[axis];
                     });
    return std::array{part.first(middle), part.subspan(middle)};
  };
  const size_t index = nodes_.size();
  nodes_.emplace_back();
  size_t child = 0;
  for (const std::span<Item> half : halve(items)) {
    for (const std::span<Item> part : items.size() > width && half.size() <= width
                                          ? std::array{half, std::span<Item>{}}
                                          : halve(half)) {
      Bounds box;
      for (const Item& item : part) box.add(Bounds{item.min, item.max});
      const uint32_t own =
          part.size() > 1 ? add_node(part) : leaf | (part.empty() ? 0 : part[0].index);
      Node& node = nodes_[index];
      for (int axis = 0; axis < 3; ++axis) {
        node.corners[0][axis][child] = box.min[axis];
        node.corners[1][axis][child] = box.max[axis];
      }
      node.children[child++] = own;
    }
  }
  return static_cast<uint32_t>(index);
}

}  // namespace sinew::detail

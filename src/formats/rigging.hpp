#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "sinew/runtime/model.hpp"

/// What every reader needs to turn a file's nodes and skins into a skeleton and a palette.
namespace sinew {

/// Nodes in depth-first order, so that each comes after its parent; siblings keep their order.
/// `parents` has an index or `no_parent` for each. Throws `Error` if they form a cycle.
std::vector<size_t> parents_first(std::span<const int> parents);

/// Adds entries to a model's skin, and lets meshes share those that are equal.
class SkinBuilder {
 public:
  explicit SkinBuilder(std::vector<SkinEntry>& skin) : skin_(skin) {}

  uint16_t entry(size_t joint, const Affine& inverse_bind);

 private:
  std::vector<SkinEntry>& skin_;
  std::multimap<size_t, uint16_t> by_joint_;
};

/// From sixteen numbers, column by column.
template <class Number>
Affine from_column_major(std::span<const Number> m) {
  const auto column = [&](size_t c) { return Vec3(m[4 * c], m[4 * c + 1], m[4 * c + 2]); };
  return Affine::from_columns(column(0), column(1), column(2), column(3));
}

}  // namespace sinew

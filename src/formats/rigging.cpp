#include "formats/rigging.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "sinew/result.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew {

std::vector<size_t> parents_first(std::span<const int> parents) {
  std::vector<std::vector<size_t>> children(parents.size());
  std::vector<size_t> pending;
  for (size_t node = parents.size(); node-- > 0;) {
    (parents[node] == no_parent ? pending : children[parents[node]]).push_back(node);
  }
  std::vector<size_t> order;
  while (!pending.empty()) {
    const size_t node = order.emplace_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), children[node].begin(), children[node].end());
  }
  if (order.size() != parents.size())
    throw Error("its nodes form a cycle: one is its own ancestor");
  return order;
}

uint16_t SkinBuilder::entry(size_t joint, const Affine& inverse_bind) {
  const auto [first, end] = by_joint_.equal_range(joint);
  const auto equal = std::find_if(first, end, [&](const auto& candidate) {
    return skin_[candidate.second].inverse_bind == inverse_bind;
  });
  if (equal != end) return equal->second;

  constexpr size_t max_count = std::numeric_limits<uint16_t>::max();
  if (skin_.size() >= max_count)
    throw Error(fmt::format("is over the limit of {} skin joints", max_count));
  skin_.push_back({static_cast<uint32_t>(joint), inverse_bind});
  return by_joint_.emplace(joint, static_cast<uint16_t>(skin_.size() - 1))->second;
}

}  // namespace sinew

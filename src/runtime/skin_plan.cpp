#include "runtime/skin_plan.hpp"

#include <utility>

namespace sinew::detail {

void SkinPlan::reserve(size_t joints, size_t skin_length) {
  skin_.reserve(skin_length);
  entries_.reserve(skin_length);
  steps_.reserve(joints);
  words_.reserve(4 * joints);
}

void SkinPlan::plan(const Skeleton& skeleton, std::span<const SkinEntry> skin) {
  reserve(skeleton.size(), skin.size());
  const std::span<const int> parents = skeleton.parents();
  const size_t joints = parents.size();
  words_.assign(4 * joints, 0);
  const auto part = [&](size_t index) { return std::span(words_).subspan(index * joints, joints); };
  const std::span entry_counts = part(0);
  const std::span children_left = part(1);
  const std::span slots = part(2);
  const std::span free_slots = part(3);
  for (const SkinEntry& entry : skin) ++entry_counts[entry.joint];
  const auto is_needed = [&](size_t j) { return entry_counts[j] + children_left[j] > 0; };
  for (size_t j = joints; j-- > 0;) {
    if (is_needed(j) && parents[j] != no_parent) ++children_left[parents[j]];
  }

  steps_.clear();
  size_t free_count = 0;
  uint32_t slot_count = 0;
  uint32_t entries_end = 0;
  for (uint32_t j = 0; j < joints; ++j) {
    if (!is_needed(j)) continue;
    const uint32_t parent_slot = parents[j] == no_parent ? Step::none : slots[parents[j]];
    if (parents[j] != no_parent && --children_left[parents[j]] == 0)
      free_slots[free_count++] = parent_slot;
    slots[j] = free_count > 0 ? free_slots[--free_count] : slot_count++;
    if (children_left[j] == 0) free_slots[free_count++] = slots[j];
    // From here on, the count is where the joint's next entry goes.
    entries_end += std::exchange(entry_counts[j], entries_end);
    steps_.push_back(
        {j, parent_slot, slots[j], entries_end, skeleton.joints()[j].rest.scale != Vec3{1}});
  }
  skin_.assign(skin.begin(), skin.end());
  entries_.resize(skin.size());
  for (uint32_t e = 0; e < skin.size(); ++e) entries_[entry_counts[skin[e].joint]++] = e;
}

}  // namespace sinew::detail

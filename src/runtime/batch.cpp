#include "sinew/runtime/batch.hpp"

#include <utility>

#include "runtime/check_arguments.hpp"
#include "runtime/inside.hpp"
#include "runtime/kernels/kernels.hpp"

namespace sinew {
namespace {

using detail::BatchStep;

bool animates_scale(const BatchJob& job) {
  return std::any_of(job.layers.begin(), job.layers.end(), [&](const ClipSample& layer) {
    return layer.weight > 0 && data_of(job.clips[layer.clip]).scales;
  });
}

/// The words of `Batch::indices_` that each joint needs, beside one for each entry of the skin.
constexpr size_t words_a_joint = 4;

/// Plans the walk down the tree. It leaves out joints that no entry depends on, and gives a
/// matrix's slot to another once its last child is made, so that the few in use stay in the nearest
/// cache.
detail::BatchPlan plan_walk(const BatchJob& job, std::span<uint32_t> words,
                            std::span<BatchStep> steps) {
  const std::span<const int> parents = job.skeleton.parents();
  const size_t joints = parents.size();
  std::fill_n(words.begin(), 2 * joints, 0);
  const std::span entry_counts = words.first(joints);
  const std::span children_left = words.subspan(joints, joints);
  const std::span slots = words.subspan(2 * joints, joints);
  const std::span free_slots = words.subspan(3 * joints, joints);
  const std::span entries = words.subspan(words_a_joint * joints, job.skin.size());
  for (const SkinEntry& entry : job.skin) ++entry_counts[entry.joint];
  const auto is_needed = [&](size_t j) { return entry_counts[j] + children_left[j] > 0; };
  for (size_t j = joints; j-- > 0;) {
    if (is_needed(j) && parents[j] != no_parent) ++children_left[parents[j]];
  }

  const bool all_scaled = animates_scale(job);
  size_t step_count = 0;
  size_t free_count = 0;
  uint32_t slot_count = 0;
  uint32_t entries_end = 0;
  for (uint32_t j = 0; j < joints; ++j) {
    if (!is_needed(j)) continue;
    const uint32_t parent_slot = parents[j] == no_parent ? BatchStep::none : slots[parents[j]];
    if (parents[j] != no_parent && --children_left[parents[j]] == 0)
      free_slots[free_count++] = parent_slot;
    slots[j] = free_count > 0 ? free_slots[--free_count] : slot_count++;
    if (children_left[j] == 0) free_slots[free_count++] = slots[j];
    // From here on, the count is where the joint's next entry goes.
    entries_end += std::exchange(entry_counts[j], entries_end);
    steps[step_count++] = {j, parent_slot, slots[j], entries_end,
                           all_scaled || job.skeleton.joints()[j].rest.scale != Vec3{1}};
  }
  for (uint32_t e = 0; e < job.skin.size(); ++e) entries[entry_counts[job.skin[e].joint]++] = e;
  return {steps.first(step_count), entries};
}

template <class List>
void grow(List& list, size_t size) {
  if (list.size() < size) list.resize(size);
}

}  // namespace

void Batch::reserve(const Skeleton& skeleton, size_t skin_length) {
  grow(scratch_, detail::batch_scratch_size(skeleton));
  grow(indices_, words_a_joint * skeleton.size() + skin_length);
  grow(steps_, skeleton.size());
}

void Batch::run(const BatchJob& job, Flavour flavour) {
  if (job.palettes.empty()) return;
  require(!job.skin.empty() && job.palettes.size() % job.skin.size() == 0,
          "a palette needs one matrix for each entry");
  detail::each_of(job.layers.size(), job.palettes.size() / job.skin.size());
  detail::check_layers(job.skeleton, job.clips, job.layers);
  detail::check_skin(job.skin, job.skeleton.size());
  reserve(job.skeleton, job.skin.size());
  detail::kernels(flavour).batch(job, plan_walk(job, indices_, steps_), scratch_.data());
}

}  // namespace sinew

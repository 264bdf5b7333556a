#include "sinew/runtime/batch.hpp"

#include "runtime/check_arguments.hpp"
#include "runtime/scratch.hpp"

namespace sinew {

// NOLINTBEGIN(readability-convert-member-functions-to-static): the manual calls them on an object
void Batch::reserve(const Skeleton& skeleton, size_t skin_length) {
  detail::Scratch::of_this_thread().reserve_group(skeleton, skin_length);
}

void Batch::run(const BatchJob& job, Flavour flavour) {
  if (job.palettes.empty()) return;
  require(!job.skin.empty() && job.palettes.size() % job.skin.size() == 0,
          "a palette needs one matrix for each entry");
  const size_t each = detail::each_of(job.layers.size(), job.palettes.size() / job.skin.size());
  detail::check_layers(job.skeleton, job.clips, job.layers);
  detail::check_skin(job.skin, job.skeleton.size());
  detail::Scratch& scratch = detail::Scratch::of_this_thread();
  const detail::SkinPlan& plan = scratch.plan(job.skeleton, job.skin);
  pose_in_groups(job.skeleton, plan, scratch.group(), job.palettes, flavour,
                 [&](detail::PoseGroup& group, size_t lane, size_t character) {
                   group.sample(lane, job.clips, {job.layers.subspan(character * each, each)},
                                flavour);
                 });
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace sinew

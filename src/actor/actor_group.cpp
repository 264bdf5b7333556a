#include "actor/actor_group.hpp"

#include "actor/stages.hpp"
#include "runtime/kernels/kernels.hpp"

namespace sinew::detail {

const ModelPose& ActorGroup::read(size_t lane, std::span<const size_t> joints) const {
  Scratch& scratch = Scratch::of_this_thread();
  scratch.reserve_group(data.skeleton(), 0);
  ModelPose& pose = scratch.model();
  for (const size_t joint : joints) pose.joints[joint] = poses.matrix(joint, lane);
  pose.morph_weights.resize(data.skeleton().morphs().size());
  for (size_t m = 0; m < pose.morph_weights.size(); ++m)
    pose.morph_weights[m] = poses.morph(m)[lane];
  return pose;
}

Grouper::Grouper(const GroupStages& stages) : stages_(stages), capacity_(widest_group()) {}

void Grouper::add(const GroupMember& member, std::span<const uint32_t> constraints) {
  const SkinPlan* const plan = &member.state->pose.plan();
  auto* bucket = std::find_if(buckets_.begin(), buckets_.end(), [&](const Bucket& open) {
    return open.plan == plan && open.constraints.data() == constraints.data();
  });
  if (bucket == buckets_.end()) {
    // An empty bucket is taken if there is one, and otherwise the fullest is made so.
    bucket =
        std::max_element(buckets_.begin(), buckets_.end(), [](const Bucket& a, const Bucket& b) {
          const auto rank = [](const Bucket& open) {
            return open.members.size() == 0 ? max_lanes : open.members.size();
          };
          return rank(a) < rank(b);
        });
    run(*bucket);
    bucket->plan = plan;
    bucket->constraints = constraints;
  }
  bucket->members.push_back(member);
  if (bucket->members.size() == capacity_) run(*bucket);
}

void Grouper::flush() {
  for (Bucket& bucket : buckets_) run(bucket);
}

void Grouper::run(Bucket& bucket) {
  for (std::span<const GroupMember> left = bucket.members.all(); !left.empty();) {
    const Skeleton& skeleton = left[0].state->data().skeleton();
    const size_t width = group_width(left.size());
    Scratch& scratch = Scratch::of_this_thread();
    const bool moved = scratch.reserve_group(skeleton, bucket.plan->skin().size());
    if (moved || !poses_ || &poses_->skeleton() != &skeleton || poses_->width() != width)
      poses_.emplace(skeleton, scratch.group(), width);
    const size_t count = std::min(width, left.size());
    run(bucket, left.first(count));
    left = left.subspan(count);
  }
  bucket.members.clear();
}

/// This is the row of stages.
void Grouper::run(const Bucket& bucket, std::span<const GroupMember> members) {
  PoseGroup& poses = *poses_;
  const ActorData& data = members[0].state->data();
  const ActorGroup group{data, poses, members};
  const size_t entries = bucket.plan->skin().size();
  // Where palettes lie side by side, the next group's most likely follow.
  const Affine* const next = members.back().palette + (stages_.palettes ? entries : 0);
  const bool in_a_row = stages_.palettes && next == members[0].palette + members.size() * entries;
  poses.ahead = in_a_row ? Lookahead(std::span(next, std::min<size_t>(palettes_end - next,
                                                                      members.size() * entries)))
                         : Lookahead();

  poses.begin();
  for (size_t lane = 0; lane < members.size(); ++lane) {
    if (stages_.palettes && !in_a_row) prefetch(members[lane].palette, entries);
    members[lane].state->pose.load(poses, lane);
  }
  poses.gather();
  for (size_t lane = 0; lane < members.size(); ++lane)
    members[lane].state->pose.load_corrections(poses, lane);

  if (stages_.grounding != nullptr) (*stages_.grounding)(group);

  for (size_t lane = 0;
       stages_.animated_frames && !data.early_joints.empty() && lane < members.size(); ++lane)
    keep_animated_frames(*members[lane].state, group.read(lane, data.early_joints));

  constrain(group, bucket.constraints, stages_.grounds);

  for (size_t lane = 0; !data.late_joints.empty() && lane < members.size(); ++lane) {
    const ModelPose& pose = group.read(lane, data.late_joints);
    keep_attachments(*members[lane].state, pose);
    if (stages_.finish) sweep_volumes(*members[lane].state, pose);
  }
  for (size_t lane = 0; stages_.finish && lane < members.size(); ++lane)
    finish_placement(*members[lane].state);

  if (!stages_.palettes) return;
  LaneList<Affine*> palettes;
  for (const GroupMember& member : members) palettes.push_back(member.palette);
  poses.write_palettes(*bucket.plan, palettes.all(), Flavour::exact);
}

}  // namespace sinew::detail

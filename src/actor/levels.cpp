// Works out what each level of detail of a description leaves out.

#include "actor/actor_data.hpp"
#include "motion/small_joints.hpp"
#include "runtime/inside.hpp"

namespace sinew {
namespace detail {
namespace {

/// What the parts of a step cost, in joints that are sampled and skinned. They are rounded from
/// `sinew-bench`, and matter only to how a budget is shared out.
constexpr float animator_work = 20;
constexpr float layer_work_per_joint = 0.5F;
constexpr float constraint_work_per_joint = 8;

/// A flag for each joint. A marked joint's ancestors are marked too.
class Marks {
 public:
  explicit Marks(const Skeleton& skeleton)
      : parents_(skeleton.parents()), marked_(skeleton.size()) {}
  void add(std::span<const size_t> joints) {
    for (const size_t joint : joints) {
      for (auto j = static_cast<int>(joint); j != no_parent && !marked_[j]; j = parents_[j])
        marked_[j] = true;
    }
  }
  bool operator[](size_t joint) const { return marked_[joint]; }

 private:
  std::span<const int> parents_;
  std::vector<bool> marked_;
};

bool DetailLevel::Stages::* stage_of(const Solver& solver) {
  using Stages = DetailLevel::Stages;
  if (std::holds_alternative<FeetSolver>(solver)) return &Stages::feet;
  if (std::holds_alternative<LookAtSolver>(solver) || std::holds_alternative<GazeSolver>(solver))
    return &Stages::look;
  if (std::holds_alternative<SpringBonesSolver>(solver) ||
      std::holds_alternative<AvatarSpringsSolver>(solver))
    return &Stages::springs;
  return &Stages::ik;
}

/// Returns the last level that has a stage.
float last_with(std::span<const DetailLevel> levels, bool DetailLevel::Stages::* stage) {
  const auto first_without = std::find_if(
      levels.begin(), levels.end(), [&](const DetailLevel& level) { return level.without.*stage; });
  return first_without == levels.end() ? every_level
                                       : static_cast<float>(first_without - levels.begin());
}

/// Says when each stage is left out. Those that move what must be exact never are. Returns whether
/// anything must be.
bool schedule_stages(ActorData& actor, std::span<const DetailLevel> levels) {
  Marks exact(actor.skeleton());
  bool any_exact = !actor.volumes.empty();
  bool reads_morphs = false;
  for (const HitVolumeData& volume : actor.volumes)
    exact.add(std::array{volume.shape.joint, volume.shape.to_joint});
  for (const AttachmentData& attachment : actor.attachments) {
    if (attachment.exact) exact.add(attachment.joints);
    any_exact = any_exact || attachment.exact;
    reads_morphs = reads_morphs || attachment.surface;
  }
  reads_morphs = reads_morphs && any_exact;
  // A constraint depends only on those that run before it.
  for (size_t turn = actor.order.size(); turn-- > 0;) {
    ConstraintData& constraint = actor.constraints[actor.order[turn]];
    const bool moves_exact =
        std::any_of(constraint.writes.begin(), constraint.writes.end(),
                    [&](size_t joint) { return exact[joint]; }) ||
        (reads_morphs && std::holds_alternative<GazeSolver>(constraint.solver));
    if (moves_exact) exact.add(constraint.joints);
    constraint.until = moves_exact ? every_level : last_with(levels, stage_of(constraint.solver));
    actor.constraints_until = std::max(actor.constraints_until, constraint.until);
  }
  for (const LayerData& layer : data_of(actor.repertoire).layers) {
    bool moves_exact = reads_morphs && layer.mask.morphs() > 0;
    for (size_t j = 0; j < actor.skeleton().size(); ++j)
      moves_exact = moves_exact || (exact[j] && layer.mask.joints()[j] > 0);
    actor.layers_until.push_back(moves_exact ? every_level
                                             : last_with(levels, &DetailLevel::Stages::layers));
  }
  // Grounding moves the whole body.
  if (!any_exact) actor.grounding_until = last_with(levels, &DetailLevel::Stages::feet);
  if (!reads_morphs) actor.expressions_until = last_with(levels, &DetailLevel::Stages::expressions);
  return any_exact;
}

std::vector<bool> frozen_joints(const ActorData& actor, size_t level, std::span<const float> reach,
                                float min_reach) {
  Marks used(actor.skeleton());
  used.add(actor.early_joints);
  used.add(actor.late_joints);
  used.add(actor.grounded.turned);
  for (const ConstraintData& constraint : actor.constraints) {
    if (constraint.until >= static_cast<float>(level)) used.add(constraint.joints);
  }
  std::vector<bool> frozen(actor.skeleton().size());
  for (size_t j = 0; j < reach.size(); ++j) {
    const int parent = actor.skeleton().parents()[j];
    // A joint that moves no skin costs nothing, and may be a socket that the host reads.
    frozen[j] = parent != no_parent && !used[j] &&
                (frozen[parent] || (reach[j] > 0 && reach[j] < min_reach));
  }
  return frozen;
}

JointSet make_joint_set(const ActorData& actor, const std::vector<bool>& frozen) {
  const Skeleton& skeleton = actor.skeleton();
  JointSet set;
  std::vector<SkinEntry> skin = actor.character->model->skin;
  for (size_t j = 0; j < frozen.size(); ++j) {
    if (!frozen[j] || frozen[skeleton.parents()[j]]) continue;
    if (!set.frozen) set.frozen.emplace(skeleton, 0);
    set.frozen->set_branch(skeleton, j, 1);
  }
  for (SkinEntry& entry : skin) {
    if (entry.joint >= skeleton.size()) throw Error("its skin is of another skeleton");
    for (; frozen[entry.joint]; entry.joint = skeleton.parents()[entry.joint])
      entry.inverse_bind = to_affine(actor.frozen_pose.joint(entry.joint)) * entry.inverse_bind;
  }
  const size_t stride = PoseLayout::padded(skeleton.size());
  for (const uint32_t channel : actor.corrected) {
    if (channel >= PoseLayout::planes * stride || !frozen[channel % stride])
      set.corrected.push_back(channel);
  }
  set.plan.plan(skeleton, skin);
  return set;
}

float work_of(const ActorData& actor, size_t level, const LevelData& data) {
  const auto joints = static_cast<float>(actor.skeleton().size());
  float work = (joints + static_cast<float>(actor.joint_sets[data.joints].plan.steps().size())) / 2;
  for (size_t l = 1; l < actor.layers_until.size(); ++l)
    work +=
        share_at(static_cast<float>(level), actor.layers_until[l]) * layer_work_per_joint * joints;
  for (const ConstraintData& constraint : actor.constraints)
    work += share_at(static_cast<float>(level), constraint.until) * constraint_work_per_joint *
            static_cast<float>(constraint.writes.size());
  work += share_at(static_cast<float>(level), actor.grounding_until) * constraint_work_per_joint *
          static_cast<float>(actor.grounded.turned.size());
  return animator_work + work / static_cast<float>(data.period);
}

void check_levels(std::span<const DetailLevel> levels) {
  if (levels.size() > max_detail_levels)
    throw Error("an actor has at most " + std::to_string(max_detail_levels) + " levels of detail");
  for (size_t l = 0; l < levels.size(); ++l) {
    const std::string about = "level of detail " + std::to_string(l + 1) + ": ";
    if (!(levels[l].distance > (l == 0 ? 0 : levels[l - 1].distance) &&
          std::isfinite(levels[l].distance)))
      throw Error(about + "its distance must be more than that of the level before");
    if (levels[l].period < 1 || levels[l].period > max_detail_period)
      throw Error(about + "its period must be from 1 to " + std::to_string(max_detail_period));
    if (!(levels[l].min_reach >= 0)) throw Error(about + "its min_reach must not be negative");
  }
}

}  // namespace

void add_levels(ActorData& actor, std::span<const DetailLevel> levels) {
  check_levels(levels);
  const bool every_step = schedule_stages(actor, levels);
  std::vector<float> reach;
  if (std::any_of(levels.begin(), levels.end(),
                  [](const DetailLevel& level) { return level.min_reach > 0; })) {
    reach = find_reach(actor.skeleton(), *actor.character->model);
    actor.frozen_pose = Animator(actor.repertoire).pose();
  }
  std::vector<bool> frozen(actor.skeleton().size());
  actor.joint_sets.push_back(make_joint_set(actor, frozen));
  LevelData data;
  float min_reach = 0;
  for (size_t l = 0; l <= levels.size(); ++l) {
    if (l > 0) {
      min_reach = std::max(min_reach, levels[l - 1].min_reach);
      const std::vector<bool> before =
          std::exchange(frozen, frozen_joints(actor, l, reach, min_reach));
      if (frozen != before) actor.joint_sets.push_back(make_joint_set(actor, frozen));
      data = {levels[l - 1].distance, every_step ? 1 : std::max(data.period, levels[l - 1].period),
              actor.joint_sets.size() - 1};
    }
    data.work = work_of(actor, l, data);
    actor.levels.push_back(data);
  }
}

}  // namespace detail

std::vector<DetailLevel> default_levels(const Character& character) {
  // The numbers are for a person, whose size is about 2.5 m with the arms out.
  const float metre = character.size > 0 && std::isfinite(character.size)
                          ? std::clamp(character.size / 2.5F, 1e-6F, 1e6F)
                          : 1;
  return {{10 * metre, 1, 0.14F * metre, {.expressions = true}},
          {20 * metre, 2, 0, {.feet = true, .look = true, .springs = true}},
          {40 * metre, 4, 0, {.ik = true}},
          {80 * metre, 8}};
}

}  // namespace sinew

// The public side of the constraints: checks the arguments, then solves a group of one.

#include "sinew/constraints/poser.hpp"

#include <stdexcept>

#include "constraints/lanes/all-inl.hpp"
#include "constraints/poser_group.hpp"
#include "runtime/require.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace detail {

const GroupSolvers& solvers_for(const PoseGroup& group) {
  return group.width() == 1 ? lanes::one::solvers : vector_solvers(group.width());
}

void check_joints(const Skeleton& skeleton, std::span<const size_t> joints) {
  for (const size_t joint : joints)
    require(joint < skeleton.size(), "the skeleton has no such joint");
}

void check_springs(const Skeleton& skeleton, const Avatar& avatar) {
  for (const BoneCollider& collider : avatar.colliders)
    check_joints(skeleton, {&collider.joint, 1});
  for (const SpringJoint& spring : avatar.springs) {
    require(spring.joint < skeleton.size() && spring.centre.value_or(0) < skeleton.size(),
            "the avatar is of another skeleton");
    for (const uint32_t collider : spring.colliders)
      require(collider < avatar.colliders.size(), "the avatar has no such collider");
  }
}

GazeRig::GazeRig(const Character& character) : head(character.humanoid.joint(Role::head)) {
  if (!character.avatar.eyes.by_expressions) {
    eyes = {character.humanoid.joint(Role::left_eye), character.humanoid.joint(Role::right_eye)};
    return;
  }
  constexpr std::array names{"lookLeft", "lookRight", "lookUp", "lookDown"};
  for (size_t i = 0; i < names.size(); ++i)
    expressions[i] = character.avatar.find_expression(names[i]);
}

}  // namespace detail

using detail::PoserGroup;

Poser::Poser(const Skeleton& skeleton, LocalPose& local, ModelPose& model)
    : skeleton_(skeleton), local_(local), model_(model) {
  require(detail::PoseLayout::alike(local, skeleton.rest_pose()) &&
              model.joints.size() == skeleton.size() &&
              model.morph_weights.size() <= skeleton.morphs().size(),
          "a pose is of another skeleton");
}

void Poser::refuse_joint() { throw std::invalid_argument("the skeleton has no such joint"); }

Quat Poser::rotation(size_t joint) const {
  detail::check_joints(skeleton_, {&joint, 1});
  return to_quat(rotation_of(lanes::one::splat(model_.joints[joint])));
}

Quat Poser::turn_from_rest(size_t joint) const {
  const Quat now = rotation(joint);
  return now * glm::conjugate(skeleton_.rest_in_model(joint).rotation);
}

void Poser::turn(std::span<const size_t> joints, Quat turn) {
  require(!joints.empty(), "a turn needs a joint");
  PoserGroup group(*this, joints);
  lanes::one::Poses(group).turn(true, joints, lanes::one::splat(turn));
}

void Poser::turn_limb(const std::array<size_t, 3>& joints, Quat bend, Quat swing) {
  PoserGroup group(*this, joints);
  lanes::one::Poses(group).turn_limb(true, joints, lanes::one::splat(bend),
                                     lanes::one::splat(swing));
}

void Poser::shift(size_t joint, Vec3 offset) {
  PoserGroup group(*this, {&joint, 1});
  lanes::one::Poses(group).shift(true, joint, lanes::one::splat(offset));
}

void Poser::set_local(size_t joint, const Transform& transform) {
  local_.set_joint(joint, transform);
  PoserGroup(*this).turned(joint);
}

void Poser::update() { to_model(skeleton_, local_, model_); }

void solve(Poser& poser, const TwoBoneIk& ik) {
  PoserGroup group(poser, ik.joints);
  lanes::one::solve_two_bone(group, {&ik, 1});
}

void solve(Poser& poser, const Hold& hold) {
  require(hold.wrist.twist_joints.size() <= max_chain_length, "there are too many twist joints");
  detail::check_joints(poser.skeleton(), hold.wrist.twist_joints);
  PoserGroup group(poser, hold.joints);
  lanes::one::solve_hold(group, {&hold, 1});
}

void solve(Poser& poser, const LookAt& look) {
  require(look.joints.size() <= max_chain_length, "a look-at has at most 64 joints");
  PoserGroup group(poser, look.joints);
  lanes::one::solve_look_at(group, {&look, 1});
}

void solve(Poser& poser, const Aim& aim) {
  require(aim.joints.size() <= max_chain_length, "an aim has at most 64 joints");
  PoserGroup group(poser, aim.joints);
  lanes::one::solve_aim(group, {&aim, 1});
}

void solve(Poser& poser, const ChainIk& ik) {
  require(ik.joints.size() >= 2 && ik.joints.size() <= max_chain_length,
          "a chain has 2 to 64 joints");
  require(ik.limits.empty() || ik.limits.size() + 1 == ik.joints.size(),
          "a chain needs a limit for each joint but the last");
  PoserGroup group(poser, ik.joints);
  lanes::one::solve_chain(group, {&ik, 1});
}

void solve(Poser& poser, const CopyTransform& copy) {
  PoserGroup group(poser, {&copy.joint, 1});
  lanes::one::solve_copy(group, {&copy, 1});
}

bool can_gaze(const Character& character) {
  const Humanoid& roles = character.humanoid;
  return roles.joint(Role::head) && (character.avatar.eyes.by_expressions ||
                                     roles.joint(Role::left_eye) || roles.joint(Role::right_eye));
}

void solve(Poser& poser, const Gaze& gaze) {
  require(
      detail::PoseLayout::alike(poser.skeleton().rest_pose(), gaze.character.skeleton.rest_pose()),
      "the character is of another skeleton");
  PoserGroup group(poser);
  lanes::one::solve_gaze(group, detail::GazeRig(gaze.character), {&gaze, 1});
}

void solve(Poser& poser, const FootPlacement& feet, std::span<FootState> states, float seconds) {
  require(states.size() == feet.legs.size() && states.size() <= detail::max_legs,
          "each of at most 16 legs needs a state");
  for (const auto& [joints, toe] : feet.legs)
    detail::check_joints(poser.skeleton(),
                         std::array{joints[0], joints[1], joints[2], toe.value_or(0)});
  if (!(feet.weight > 0)) return std::fill(states.begin(), states.end(), FootState{});
  PoserGroup group(poser, {&feet.hips, 1});
  const detail::FeetJob job{feet.legs, feet.hips,   feet.placement, static_cast<bool>(feet.ground),
                            feet.lock, feet.weight, states.data(),  seconds};
  lanes::one::solve_feet(group, {&job, 1}, [&feet](const detail::FootProbes& probes) {
    for (size_t p = 0; p < probes.size(); ++p) probes.answer(0, p, feet.ground(probes.point(0, p)));
  });
}

void solve(Poser& poser, const SpringBones& bones, std::span<BoneTip> tips, float seconds) {
  require(tips.size() + 1 == bones.joints.size(), "each bone needs a tip");
  for (const BoneCollider& collider : bones.colliders)
    detail::check_joints(poser.skeleton(), {&collider.joint, 1});
  if (!(bones.weight > 0)) return std::fill(tips.begin(), tips.end(), BoneTip{});
  PoserGroup group(poser, bones.joints);
  const detail::SpringsJob<SpringBones> job{bones, tips.data(), seconds};
  lanes::one::solve_spring_bones(group, {&job, 1});
}

void solve(Poser& poser, const AvatarSprings& springs, std::span<BoneTip> tips, float seconds) {
  require(tips.size() == springs.avatar.springs.size(), "each spring needs a tip");
  detail::check_springs(poser.skeleton(), springs.avatar);
  if (!(springs.weight > 0)) return std::fill(tips.begin(), tips.end(), BoneTip{});
  PoserGroup group(poser);
  const detail::SpringsJob<AvatarSprings> job{springs, tips.data(), seconds};
  lanes::one::solve_avatar_springs(group, {&job, 1});
}

}  // namespace sinew

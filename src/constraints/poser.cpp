#include "sinew/constraints/poser.hpp"

#include <algorithm>
#include <stdexcept>

#include "constraints/local_turn.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/pose_layout.hpp"
#include "runtime/require.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

void check_joints(const Skeleton& skeleton, std::span<const size_t> joints) {
  require(!joints.empty(), "a turn needs a joint");
  for (const size_t joint : joints)
    require(joint < skeleton.size(), "the skeleton has no such joint");
}

}  // namespace

Poser::Poser(const Skeleton& skeleton, LocalPose& local, ModelPose& model)
    : skeleton_(skeleton), local_(local), model_(model) {
  require(local.joint_count() == skeleton.size() && model.joints.size() == skeleton.size(),
          "a pose is of another skeleton");
}

void Poser::refuse_joint() { throw std::invalid_argument("the skeleton has no such joint"); }

[[gnu::flatten]] Quat Poser::rotation(size_t joint) const {
  require(joint < skeleton_.size(), "the skeleton has no such joint");
  return Axes(model_.joints[joint]).rotation();
}

Quat Poser::turn_from_rest(size_t joint) const {
  const Quat now = rotation(joint);
  return now * glm::conjugate(skeleton_.rest_in_model(joint).rotation);
}

const Affine& Poser::parent_matrix(size_t joint) const {
  static constexpr Affine identity;
  const int parent = skeleton_.parents()[joint];
  return parent == no_parent ? identity : model_.joints[static_cast<size_t>(parent)];
}

[[gnu::flatten]] void Poser::turn_in_place(size_t joint, Quat turn) {
  const Quat before = detail::PoseLayout::rotation_of(local_, joint);
  detail::PoseLayout::set_rotation(local_, joint, turn_locally(parent_matrix(joint), turn, before));
}

bool Poser::bring_along(std::span<const size_t> joints, Quat turn) {
  bool any = false;
  for (size_t i = 1; i < joints.size(); ++i) {
    const auto carries = [&](size_t above) { return skeleton_.carries(above, joints[i]); };
    // The joint before it in the list is nearly always its parent.
    if (std::any_of(joints.rend() - static_cast<ptrdiff_t>(i), joints.rend(), carries)) continue;
    const Vec3 arm = position(joints[i]) - position(joints[0]);
    turn_in_place(joints[i], turn);
    Transform local = local_.joint(joints[i]);
    local.translation += inverse(parent_matrix(joints[i])).vector(turn * arm - arm);
    local_.set_joint(joints[i], local);
    any = true;
  }
  return any;
}

void Poser::turn(std::span<const size_t> joints, Quat turn) {
  check_joints(skeleton_, joints);
  turn_in_place(joints[0], turn);
  for (const size_t joint : bring_along(joints, turn) ? joints : joints.first(1))
    update_branch(joint);
}

void Poser::turn_limb(const std::array<size_t, 3>& joints, Quat bend, Quat swing) {
  check_joints(skeleton_, joints);
  const auto [top, middle, end] = joints;
  if (!skeleton_.carries(top, middle) || !skeleton_.carries(middle, end)) {
    turn(std::array{middle, end}, bend);
    return turn(joints, swing);
  }
  turn_in_place(middle, bend);
  turn_in_place(top, swing);
  update_branch(top);
}

void Poser::shift(size_t joint, Vec3 offset) {
  Transform local = local_.joint(joint);
  local.translation += inverse(parent_matrix(joint)).vector(offset);
  set_local(joint, local);
}

void Poser::set_local(size_t joint, const Transform& transform) {
  local_.set_joint(joint, transform);
  update_branch(joint);
}

void Poser::update() { to_model(skeleton_, local_, model_); }

void Poser::update_branch(size_t joint) {
  detail::kernels(Flavour::exact)
      .update_model(skeleton_, local_, joint, skeleton_.branch_end(joint), model_.joints.data());
}

}  // namespace sinew

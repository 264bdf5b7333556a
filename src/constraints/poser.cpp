#include "sinew/constraints/poser.hpp"

#include <algorithm>

#include "constraints/local_turn.hpp"
#include "runtime/require.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {

Poser::Poser(const Skeleton& skeleton, LocalPose& local, ModelPose& model)
    : skeleton_(skeleton), local_(local), model_(model) {
  require(local.joint_count() == skeleton.size() && model.joints.size() == skeleton.size(),
          "a pose is of another skeleton");
}

Vec3 Poser::position(size_t joint) const {
  require(joint < skeleton_.size(), "the skeleton has no such joint");
  return model_.joints[joint].translation();
}

Quat Poser::rotation(size_t joint) const { return joint_frame(model_, joint).rotation; }

Quat Poser::turn_from_rest(size_t joint) const {
  const Quat now = rotation(joint);
  Affine rest;
  for (auto j = static_cast<int>(joint); j != no_parent; j = skeleton_.parents()[j])
    rest = to_affine(skeleton_.joints()[j].rest) * rest;
  return now * glm::conjugate(to_transform(rest).rotation);
}

Affine Poser::parent_matrix(size_t joint) const {
  const int parent = skeleton_.parents()[joint];
  return parent == no_parent ? Affine{} : model_.joints[static_cast<size_t>(parent)];
}

void Poser::turn(std::span<const size_t> joints, Quat turn) {
  const Vec3 pivot = position(joints[0]);
  for (size_t i = 0; i < joints.size(); ++i) {
    const Vec3 arm = position(joints[i]) - pivot;
    const auto carries = [&](size_t above) { return skeleton_.carries(above, joints[i]); };
    if (std::any_of(joints.begin(), joints.begin() + static_cast<ptrdiff_t>(i), carries)) continue;
    const Affine parent = parent_matrix(joints[i]);
    Transform local = local_.joint(joints[i]);
    local.rotation = turn_locally(parent, turn, local.rotation);
    if (i > 0) local.translation += inverse(parent).vector(turn * arm - arm);
    local_.set_joint(joints[i], local);
  }
  update();
}

void Poser::shift(size_t joint, Vec3 offset) {
  Transform local = local_.joint(joint);
  local.translation += inverse(parent_matrix(joint)).vector(offset);
  set_local(joint, local);
}

void Poser::set_local(size_t joint, const Transform& transform) {
  local_.set_joint(joint, transform);
  update();
}

void Poser::update() { to_model(skeleton_, local_, model_); }

}  // namespace sinew

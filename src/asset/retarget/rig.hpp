#pragma once

#include <vector>

#include "asset/retarget/labels.hpp"
#include "sinew/asset/take.hpp"
#include "sinew/runtime/model.hpp"

namespace sinew::retarget {

/// The index of a joint, or `absent`.
using Slot = int;
inline constexpr Slot absent = -1;

/// The angle between two vectors of any length, in radians.
float angle_of(Vec3 a, Vec3 b);

/// A vertex in the reference pose, with the joint that moves it most.
struct SkinPoint {
  Vec3 place{0};
  Slot joint = absent;
  float area = 0;
};

/// All the evidence of what a skeleton's joints are: their names, the tree, where they stand, what
/// they move, and how the file's own takes move them. The skeleton and the model must outlive it.
class Rig {
 public:
  /// The reference pose is the bind pose or, with no skin, the rest pose.
  Rig(const Skeleton& skeleton, const Model& model, std::span<const Take> takes = {});

  /// Makes another pose the reference.
  void set_reference(LocalPose pose);
  /// Moves a joint in the reference so that it stands to another as it did when the skin was bound,
  /// although that one does not carry it.
  void attach(Slot joint, Slot to);
  /// Returns where that would put the joint.
  Vec3 place_on(Slot joint, Slot to) const;

  const Skeleton& skeleton() const { return skeleton_; }
  Slot size() const { return static_cast<Slot>(skeleton_.size()); }
  const std::string& name(Slot joint) const { return skeleton_.joints()[joint].name; }
  const Label& label(Slot joint) const { return labels_[joint]; }
  /// On a figure of rigid parts, which has no bones, every node counts as one unless it only holds
  /// its parent's mesh.
  bool is_bone(Slot joint) const {
    return has_bones_ ? skeleton_.joints()[joint].bone : !is_mesh_node(joint);
  }
  /// Whether a node is no bone, and is there only to hold a mesh. Its place says nothing.
  bool is_mesh_node(Slot joint) const;

  Slot parent(Slot joint) const { return joint == absent ? absent : skeleton_.parents()[joint]; }
  const std::vector<Slot>& children(Slot joint) const { return children_[joint]; }
  /// Whether `joint` is `top` or under it. False if either is absent.
  bool carries(Slot top, Slot joint) const {
    return top != absent && joint != absent && ranks_[joint] >= ranks_[top] &&
           ranks_[joint] < ranks_[top] + counts_[top];
  }
  /// The lowest joint that carries both.
  Slot fork(Slot a, Slot b) const;
  /// The first joint from this one up whose name has no side.
  Slot centre_above(Slot joint) const;

  const LocalPose& local() const { return local_; }
  const ModelPose& reference() const { return reference_; }
  Vec3 at(Slot joint) const { return reference_.joints[joint].translation(); }
  float distance(Slot a, Slot b) const { return glm::distance(at(a), at(b)); }
  /// Poses from all through the takes. There are none if the rig has no takes.
  const std::vector<ModelPose>& motion() const { return motion_; }
  /// The diagonal of the bones' box.
  float extent() const { return extent_; }

  bool has_skin() const { return !skin_.empty(); }
  const std::vector<SkinPoint>& skin() const { return skin_; }
  /// The share of the skin's area that a joint moves itself, and with all that is under it. With no
  /// skin, each bone has an equal share.
  float own_share(Slot joint) const { return own_shares_[joint]; }
  float branch_share(Slot joint) const { return branch_shares_[joint]; }
  bool moves_skin(Slot joint) const { return !has_skin() || branch_shares_[joint] > 0; }
  /// The middle of the skin under a joint, if it has any.
  std::optional<Vec3> skin_centre(Slot joint) const;

  /// Where a bone ends that has no joint at its end: by what hangs on it, by its skin, or by how
  /// the bone before it, which starts at `before`, lies on its own joint's axes.
  Vec3 far_end(Slot joint, Slot before) const;

 private:
  void measure_skin();
  /// From a joint's space to another's, as they stood when the skin was bound.
  Affine bound_relation(Slot joint, Slot to) const;

  const Skeleton& skeleton_;
  const Model& model_;
  std::vector<Label> labels_;
  std::vector<std::vector<Slot>> children_;
  /// Each joint's place in depth-first order, and how many joints it carries.
  std::vector<int> ranks_;
  std::vector<int> counts_;
  bool has_bones_ = false;
  /// Each joint's inverse bind matrix, or null.
  std::vector<const Affine*> binds_;
  LocalPose local_;
  ModelPose rest_;
  ModelPose reference_;
  std::vector<ModelPose> motion_;
  bool skin_counts_ = false;
  float extent_ = 0;
  std::vector<SkinPoint> skin_;
  std::vector<float> own_shares_;
  std::vector<float> branch_shares_;
  /// Of each branch: its skin's places weighted by area, and in w that area.
  std::vector<Vec4> moments_;
};

/// The frame with its axes on those of `grid`, if they are within `max_angle` of that.
Quat snap(Quat frame, Quat grid, float max_angle);

/// The frame whose Y is along `up`, and whose X is as near to `left` as it can be.
Quat from_up_and_left(Vec3 up, Vec3 left);

}  // namespace sinew::retarget

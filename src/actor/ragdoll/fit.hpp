#pragma once

#include "sinew/actor/ragdoll.hpp"

/// The parts of fitting a ragdoll to a character.
namespace sinew::detail {

/// Poses from all over a character's clips.
std::vector<LocalPose> survey_poses(const Character& character);

/// A patch of skin, or of a bone where there is no skin.
struct SkinPatch {
  Vec3 position;
  float area;
  /// The joint that has the most weight on it.
  size_t joint;
};
/// Leaves out what hangs from spring bones.
std::vector<SkinPatch> skin_patches(const Character& character, const ModelPose& pose);

/// Returns the body that a joint belongs to, which is the nearest at or above it, or -1.
int body_of_joint(const Skeleton& skeleton, std::span<const RagdollBody> bodies, int joint);

/// Returns a humanoid's bodies with their joints, parents, frames and limits. It is empty for any
/// other character.
std::vector<RagdollBody> humanoid_bodies(const Character& character);
/// Returns the joints that carry the most skin, in their order.
std::vector<size_t> creature_joints(const Character& character, std::span<const SkinPatch> patches);

/// Gives a body its capsule and its mass. Its frame must be set.
void fit_capsule(const Character& character, const ModelPose& pose,
                 std::span<const SkinPatch> patches, size_t index, std::span<RagdollBody> bodies);

/// A ragdoll's bodies, and the pose of its other joints.
struct FittedRagdoll {
  std::vector<RagdollBody> bodies;
  /// The joints between and under the bodies are as they are on average, so hands are half closed.
  LocalPose limp;
};
/// Throws `Error`.
FittedRagdoll fit_bodies(const Character& character, const RagdollOptions& options);

/// A clip that gets up from lying down.
struct GetUpClip {
  ClipId clip;
  bool from_back;
};
std::vector<GetUpClip> find_get_up_clips(const Character& character);

}  // namespace sinew::detail

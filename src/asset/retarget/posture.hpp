#pragma once

#include "asset/retarget/figure.hpp"

/// Weighs the evidence for how a humanoid stands in its file: which pose is a reference, which way
/// is up, and which way it faces.
namespace sinew::retarget {

/// Returns the mean pose of the takes, if that is far more like a body at rest than the rig's
/// reference pose is. In some motion capture the rest pose is only every bone laid along one axis.
std::optional<LocalPose> find_better_reference(const Rig& rig, const Anatomy& body,
                                               std::span<const Take> takes);

/// Sets a humanoid's `forward` and `facing_doubtful`.
void find_forward(Figure& figure);

/// Returns how well a whole humanoid stands or lies on a floor at 0 with `up` for up: 1 point for
/// its posture, 1 for its height, and up to 1 for its rest pose. Its takes are moved by `shift`.
float score_up(const Figure& figure, Vec3 up, Vec3 shift = Vec3{0});

/// Returns how far over the origin along `up` the lowest bone of a rig usually is in its takes or,
/// if it has none, in its reference pose.
float usual_low(const Rig& rig, Vec3 up);

/// The unit vector from between the hips to between the shoulders.
Vec3 trunk_in(const Figure& figure, const ModelPose& pose);

}  // namespace sinew::retarget

#pragma once

#include "asset/arrays/positions.hpp"

/// HumanML3D's features (Guo and others 2022), to and from the positions of SMPL's first 22 joints.
namespace sinew::arrays {

inline constexpr size_t feature_count = 263;

/// It uses the root's motion and the joints' positions. The rotations among the features are not
/// local ones, and show no twist.
std::vector<Vec3> from_features(std::span<const float> features);

/// The motion is first moved to start at the origin, facing +Z. The last frame's velocities are
/// those of the one before.
std::vector<float> to_features(Positions positions);

}  // namespace sinew::arrays

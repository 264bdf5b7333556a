#pragma once

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/model.hpp"
#include "support/property.hpp"

/// Made-up skeletons, motion and meshes.
namespace sinew::test {

/// A forest in which some joints have non-uniform or mirrored scale.
Skeleton random_skeleton(Dice& dice, size_t joints, size_t morphs);

/// At uneven times. Some joints hold still, and quaternions come with either sign.
std::vector<KeyPose> random_keys(Dice& dice, const Skeleton& skeleton, size_t count);

std::vector<SkinEntry> random_skin(Dice& dice, const Skeleton& skeleton, size_t entries);

/// With one to eleven influences a vertex, which are also added to `influences`. It has no
/// triangles.
Mesh random_mesh(Dice& dice, size_t vertices, size_t entries, size_t morphs,
                 std::vector<Influence>& influences);

/// Joints a metre apart, up the Y axis.
Skeleton chain(const std::vector<std::string>& names);

}  // namespace sinew::test

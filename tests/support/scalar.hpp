#pragma once

#include <glm/ext/matrix_double4x4.hpp>

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/skinning.hpp"

/// The kernels written the plain way, a joint or a vertex at a time, in doubles and with glm's own
/// matrices: what the SIMD versions are compared with.
namespace sinew::test::scalar {

LocalPose sample(std::span<const KeyPose> keys, float time);
LocalPose blend(std::span<const LocalPose> poses, std::span<const float> weights);

glm::dmat4 to_matrix(const Transform& transform);
glm::dmat4 to_matrix(const Affine& affine);
Affine to_affine(const glm::dmat4& matrix);

std::vector<Affine> to_model(const Skeleton& skeleton, const LocalPose& pose);
std::vector<Affine> to_palette(std::span<const SkinEntry> skin, std::span<const Affine> model);

SkinnedMesh skin(const Mesh& mesh, std::span<const Influence> influences,
                 std::span<const Affine> palette, std::span<const float> morph_weights);

}  // namespace sinew::test::scalar

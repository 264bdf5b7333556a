#pragma once

#include <span>

#include "sinew/runtime/model.hpp"
#include "sinew/runtime/simd.hpp"
#include "sinew/runtime/skeleton.hpp"

/// From local poses to model space, and on to the matrices that skinning takes.
namespace SINEW_EXPORT sinew {

/// Converts a local pose to model space. Any scale is fine, non-uniform and mirrored too. It
/// allocates only if `out` is not yet of the skeleton's size.
void to_model(const Skeleton& skeleton, const LocalPose& local, ModelPose& out,
              Flavour flavour = Flavour::exact);

/// Returns a local pose in model space, as a new pose.
ModelPose to_model(const Skeleton& skeleton, const LocalPose& local);

/// Converts each of `locals` to model space, into the same place of `out`.
void to_model(const Skeleton& skeleton, std::span<const LocalPose> locals, std::span<ModelPose> out,
              Flavour flavour = Flavour::exact);

/// Writes the skinning palette: for each entry of `skin`, the matrix from the mesh's space to model
/// space.
void to_palette(std::span<const SkinEntry> skin, const ModelPose& pose, std::span<Affine> out,
                Flavour flavour = Flavour::exact);

/// Writes a skinning palette for each of `poses`, one after another.
void to_palette(std::span<const SkinEntry> skin, std::span<const ModelPose> poses,
                std::span<Affine> out, Flavour flavour = Flavour::exact);

}  // namespace sinew

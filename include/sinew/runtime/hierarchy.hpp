#pragma once

#include <span>

#include "sinew/runtime/model.hpp"
#include "sinew/runtime/simd.hpp"
#include "sinew/runtime/skeleton.hpp"

/// From local poses to model space, and on to the matrices that skinning takes.
namespace sinew {

/// Multiplies down the tree. Any scale is fine, non-uniform and mirrored too.
/// Allocates only if `out` is not yet of the skeleton's size.
void to_model(const Skeleton& skeleton, const LocalPose& local, ModelPose& out,
              Flavour flavour = Flavour::exact);

/// The same into a new pose.
ModelPose to_model(const Skeleton& skeleton, const LocalPose& local);

/// The same for a batch: one of `out` for each of `locals`.
void to_model(const Skeleton& skeleton, std::span<const LocalPose> locals, std::span<ModelPose> out,
              Flavour flavour = Flavour::exact);

/// One matrix of `out` for each entry of `skin`, from the mesh's space to model space.
void to_palette(std::span<const SkinEntry> skin, const ModelPose& pose, std::span<Affine> out,
                Flavour flavour = Flavour::exact);

/// The same for a batch: `out` has a palette for each of `poses`, one after another.
void to_palette(std::span<const SkinEntry> skin, std::span<const ModelPose> poses,
                std::span<Affine> out, Flavour flavour = Flavour::exact);

}  // namespace sinew

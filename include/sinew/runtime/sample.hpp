#pragma once

#include <span>

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/simd.hpp"

/// From clips to local poses. An output of the right size is filled without allocating; one of
/// another size is resized. Clips must have been made for `skeleton`.
namespace sinew {

/// The pose at `time`, which is clamped to the clip.
void sample(const Skeleton& skeleton, const Clip& clip, float time, LocalPose& out,
            Flavour flavour = Flavour::exact);

/// Samples any number of layers and blends them as `blend` does, in one pass.
/// With no layer that counts, the rest pose.
void sample(const Skeleton& skeleton, std::span<const Clip> clips, std::span<const Layer> layers,
            LocalPose& out, Flavour flavour = Flavour::exact);

/// The same for a batch. `layers` has equally many for each of `out`, character by character.
void sample(const Skeleton& skeleton, std::span<const Clip> clips, std::span<const Layer> layers,
            std::span<LocalPose> out, Flavour flavour = Flavour::exact);

struct WeightedPose {
  const LocalPose& pose;
  /// Relative to the others. Unless it is positive and finite, the pose is left out.
  float weight = 1;
};

/// The weighted mean, joint by joint. Each rotation joins the sum of those before it the short way,
/// and the sum is normalized. With no pose that counts, the rest pose. `out` may be the first
/// input.
void blend(const Skeleton& skeleton, std::span<const WeightedPose> poses, LocalPose& out,
           Flavour flavour = Flavour::exact);

/// The same for a batch. `poses` has equally many for each of `out`, character by character.
void blend(const Skeleton& skeleton, std::span<const WeightedPose> poses, std::span<LocalPose> out,
           Flavour flavour = Flavour::exact);

}  // namespace sinew

#pragma once

#include <span>

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/simd.hpp"

/// From clips to local poses. An output of the right size is filled without allocating; one of
/// another size is resized. Clips must have been made for `skeleton`.
namespace SINEW_EXPORT sinew {

/// Writes a clip's pose at `time`, which is clamped to the clip.
void sample(const Skeleton& skeleton, const Clip& clip, float time, LocalPose& out,
            Flavour flavour = Flavour::exact);

/// Samples any number of clips and blends them as `blend` does, in one pass. If no sample has any
/// weight, the result is the rest pose.
void sample(const Skeleton& skeleton, std::span<const Clip> clips,
            std::span<const ClipSample> layers, LocalPose& out, Flavour flavour = Flavour::exact);

/// Samples and blends the clips of many characters. `layers` has equally many for each of `out`,
/// character by character.
void sample(const Skeleton& skeleton, std::span<const Clip> clips,
            std::span<const ClipSample> layers, std::span<LocalPose> out,
            Flavour flavour = Flavour::exact);

/// One input of `blend`.
struct WeightedPose {
  const LocalPose& pose;
  /// The blend weight, relative to the other poses'. Unless it is positive and finite, the pose is
  /// left out.
  float weight = 1;
};

/// Writes the weighted mean of some poses, joint by joint. Each rotation joins the sum of those
/// before it the short way, and the sum is normalized. If no pose has any weight, the result is the
/// rest pose. `out` may be the first input.
void blend(const Skeleton& skeleton, std::span<const WeightedPose> poses, LocalPose& out,
           Flavour flavour = Flavour::exact);

/// Blends the poses of many characters. `poses` has equally many for each of `out`, character by
/// character.
void blend(const Skeleton& skeleton, std::span<const WeightedPose> poses, std::span<LocalPose> out,
           Flavour flavour = Flavour::exact);

}  // namespace sinew

#pragma once

#include <span>

#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/simd.hpp"

namespace sinew::detail {

/// The samples of one blend of clips.
struct Blend {
  std::span<const ClipSample> samples;
  /// With none, each rotation joins the blend the short way, which makes a joint jump as two clips
  /// pass half a turn apart. Otherwise it is four planes with a long quaternion for each joint, and
  /// each rotation takes that one's side. A joint whose guide is zero goes the short way.
  const float* guide = nullptr;
};

/// `sample` with a guide, for arguments that are known to be right.
void sample_blend(const Skeleton& skeleton, std::span<const Clip> clips, const Blend& blend,
                  LocalPose& out, Flavour flavour = Flavour::exact);

}  // namespace sinew::detail

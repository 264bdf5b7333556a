#pragma once

#include "asset/skin_gauge.hpp"
#include "sinew/asset/take.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew {

struct FittedClip {
  Clip clip;
  /// Measured through the playback kernel, in metres.
  float error = 0;
};

/// The clip with few keys that keeps the skin within `tolerance` metres of the take, or the closest
/// that its layout allows. A compact one is judged only at the take's frames. Throws `Error` for a
/// take that cannot be a clip.
FittedClip fit_clip(const Skeleton& skeleton, const Take& take, const SkinGauge& gauge,
                    float tolerance, ClipLayout layout);

}  // namespace sinew

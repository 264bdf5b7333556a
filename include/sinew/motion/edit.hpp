#pragma once

#include "sinew/runtime/clip.hpp"

/// New clips from old ones. These allocate and take about as long as playing the clip through, so
/// they are for loading time.
namespace SINEW_EXPORT sinew {

/// Bends the clip's last half second (or half) so that it ends in the pose and at the velocity that
/// it starts with. Take its root motion out first. A clip whose ends meet comes back as it is.
Clip close_loop(const Skeleton& skeleton, const Clip& clip);

/// Swaps left and right. Joints are paired by where they are in the rest pose, which must be about
/// symmetric in X; morphs by "Left" and "Right", or "_L" and "_R", in their names.
Clip mirror(const Skeleton& skeleton, const Clip& clip);

/// Returns a clip of how this one differs from `reference`, for `add` and for additive layers.
Clip make_additive(const Skeleton& skeleton, const Clip& clip, const LocalPose& reference);

}  // namespace sinew

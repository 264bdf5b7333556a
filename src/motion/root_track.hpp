#pragma once

#include "sinew/motion/root_motion.hpp"

/// The two halves of `extract_root_motion`.
namespace sinew::detail {

struct RootTrack {
  RootPath path;
  /// The joints to take it out of. With none, the clip plays on the spot.
  std::vector<size_t> carriers;
};

RootTrack find_root_track(const Character& character, const Clip& clip,
                          const RootMotionOptions& options);

Clip remove_root_track(const Skeleton& skeleton, const Clip& clip, const RootTrack& track);

}  // namespace sinew::detail

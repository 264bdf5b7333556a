#pragma once

#include <string>

#include "runtime/clip_parts.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::cooked {

struct PackedClip {
  /// All but what changes from key to key, which is in `series`.
  detail::ClipParts parts;
  uint32_t key_count = 0;
  std::string series;
};

/// The rate that the clip was made at only helps to make it small.
PackedClip pack(const Clip& clip, float frame_rate);

/// The very clip. Throws `Error` or `std::invalid_argument` if it is damaged.
Clip unpack(const Skeleton& skeleton, PackedClip packed);

}  // namespace sinew::cooked

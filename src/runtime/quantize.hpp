#pragma once

#include "runtime/clip_parts.hpp"

namespace sinew::detail {

/// Rounds keys, which must have been checked, to a clip's tables.
ClipParts quantize(const Skeleton& skeleton, std::span<const KeyPose> keys,
                   const Rounding& rounding);

}  // namespace sinew::detail

#pragma once

#include <vector>

#include "sinew/runtime/clip.hpp"

/// Takes clips apart, to measure them and to make others.
namespace sinew::detail {

/// The clip's own keys, and from `dense_from` on as many more as make sixty a second.
std::vector<KeyPose> keys_of(const Skeleton& skeleton, const Clip& clip, float dense_from = 1e30F);

/// A clip of keys that were worked out from `source`, in its layout. Rounding does not count as
/// motion.
Clip from_keys(const Skeleton& skeleton, const std::vector<KeyPose>& keys, const Clip& source);

/// How many even steps make about `rate` a second: at least one, and not millions.
size_t step_count(const Clip& clip, float rate);

LocalPose local_at(const Skeleton& skeleton, const Clip& clip, float time);

/// The identity for a joint with no parent.
Affine parent_matrix(const Skeleton& skeleton, const ModelPose& pose, size_t joint);

}  // namespace sinew::detail

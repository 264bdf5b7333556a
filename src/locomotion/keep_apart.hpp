#pragma once

#include "sinew/locomotion/locomotion.hpp"

namespace sinew::detail {

/// `sinew::keep_apart`, for walkers that are in no list.
void keep_apart(size_t count, const std::function<Locomotion&(size_t index)>& walker_at,
                float seconds);

}  // namespace sinew::detail

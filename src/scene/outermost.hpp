#pragma once

#include "sinew/runtime/model.hpp"

namespace sinew::detail {

/// Returns a model with no faces and only the visible vertices that lie farthest out around each
/// joint. In any pose it has nearly the whole model's `skinned_bounds`, for far less work.
Model outermost_vertices(const Model& model);

}  // namespace sinew::detail

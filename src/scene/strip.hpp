#pragma once

#include "sinew/motion/animator.hpp"
#include "sinew/scene/frame.hpp"

namespace sinew::detail {

/// Draws what a layer of an animator is playing, its blend, and its queue, in a row of boxes.
/// `centre` is in fractions of the picture, and `height` in those of its height.
void add_strip(const Animator& animator, size_t layer, Vec2 centre, float height, float aspect,
               Frame& frame);

}  // namespace sinew::detail

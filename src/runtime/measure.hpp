#pragma once

#include "sinew/runtime/character.hpp"

/// Measures what a `Character` says of itself and its clips.
namespace sinew::detail {

/// Returns the diagonal of the box round the skin or, with no mesh, round the bones.
float measure_size(const Skeleton& skeleton, const Model& model, const ModelPose& rest);

struct ClipEnds {
  ModelPose first;
  /// It is moved back by the travel, so that a loop's ends meet.
  ModelPose last;
  Vec3 travel{0};
};
ClipEnds find_ends(const Skeleton& skeleton, const Clip& clip);

/// A clip loops if its ends are closer than this share of the character's size.
inline constexpr float loop_tolerance = 0.02F;

}  // namespace sinew::detail

#pragma once

#include "sinew/math/bounds.hpp"
#include "sinew/runtime/character.hpp"

/// Measures what a `Character` says of itself and its clips.
namespace sinew::detail {

/// Returns the box round the bones of the rest pose.
Bounds bones_at_rest(const Skeleton& skeleton);

/// Returns the diagonal of the box round the skin, and round the bones if no skin shows the body.
float measure_size(const Skeleton& skeleton, const Model& model, const ModelPose& rest);

/// Returns for each joint whether the whole body moves with it. On a humanoid those are the hips
/// and what is above them, since a control rig may have more bones than the body. On any other rig
/// they are the joints that carry most of the bones.
std::vector<bool> find_body_carriers(const Character& character);

/// Whether a model is its skeleton's skin. A file of clips may have no mesh, or only stray helpers
/// and props that show nothing of the body.
bool skin_shows_body(const Skeleton& skeleton, const Model& model);

struct ClipEnds {
  ModelPose first;
  /// It is moved back by the travel, so that a loop's ends meet.
  ModelPose last;
  Vec3 travel{0};
};
ClipEnds find_ends(const Character& character, const Clip& clip);

/// A clip loops if its ends are closer than this share of the character's size.
inline constexpr float loop_tolerance = 0.02F;

}  // namespace sinew::detail

#pragma once

#include "mannequin/flesh.hpp"
#include "mannequin/surface.hpp"

namespace sinew::mannequin {

enum Paint : uint32_t { shell, accent, dark };

/// Small triangles for the fingers and the face, large ones for the trunk and the legs.
Field make_edge_lengths(const Rig& rig, const ModelPose& bind);

/// Makes the body's surface in the bind pose, with its clothes and its face painted on. That takes
/// a third of a second, so a native build does it once, with bake_surface.cpp.
Surface sculpt(const Rig& rig, const Flesh& flesh);

}  // namespace sinew::mannequin

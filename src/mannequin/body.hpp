#pragma once

#include "mannequin/rig.hpp"
#include "sinew/runtime/model.hpp"

namespace sinew::mannequin {

/// One closed, skinned surface in three colours.
Model make_body(const Rig& rig);

}  // namespace sinew::mannequin

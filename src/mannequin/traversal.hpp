#pragma once

#include "mannequin/rig.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::mannequin {

/// A running vault over a fence of 85 cm, on the left hand.
Take make_vault(const Rig& rig);
/// A step onto a ledge of 60 cm, with the right foot first.
Take make_step_up(const Rig& rig);

}  // namespace sinew::mannequin

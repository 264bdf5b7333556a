#pragma once

#include <vector>

#include "mannequin/rig.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::mannequin {

/// `strafe_left`, `strafe_right`, `turn_left`, `turn_right`, `jump`, `falling` and `land`. The last
/// three leave the rise and the fall of the whole body to a capsule.
std::vector<Take> make_agility(const Rig& rig);

}  // namespace sinew::mannequin

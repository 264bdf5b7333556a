#pragma once

#include <vector>

#include "mannequin/rig.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::mannequin {

/// `jab`, `cross`, `kick`, `flinch` and `fall`. All start from a guard with the left foot ahead,
/// and all but the fall return to it.
std::vector<Take> make_fight(const Rig& rig);

}  // namespace sinew::mannequin

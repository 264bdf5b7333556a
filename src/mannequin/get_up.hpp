#pragma once

#include "mannequin/rig.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::mannequin {

/// It sits up, rocks onto its feet with a push of one hand, and stands.
Take make_get_up_back(const Rig& rig);
/// It pushes up onto all fours, brings one foot forward, and stands.
Take make_get_up_front(const Rig& rig);

}  // namespace sinew::mannequin

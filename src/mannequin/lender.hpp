#pragma once

#include <span>

#include "sinew/asset/asset.hpp"

namespace sinew::mannequin {

/// Returns the mannequin's skeleton, with the named takes, to retarget from. Beside its gaits
/// it has side steps, back-pedals, turns, a jump, a crouch, a vault, a step up and two get-ups,
/// which `make_mannequin` leaves out.
Asset make_lender(std::span<const std::string> names);

}  // namespace sinew::mannequin

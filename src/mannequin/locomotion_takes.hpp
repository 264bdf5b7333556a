#pragma once

#include <span>

#include "sinew/asset/asset.hpp"

namespace sinew::mannequin {

/// Returns the takes that locomotion needs beyond those of `make_mannequin`.
std::vector<Take> make_locomotion_takes();
inline constexpr size_t locomotion_take_count = 9;

/// Returns the mannequin's skeleton, with those takes of its locomotion, to retarget from.
Asset make_lender(std::span<const std::string> names);

}  // namespace sinew::mannequin

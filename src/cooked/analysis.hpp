#pragma once

#include "sinew/runtime/character.hpp"

/// The section that keeps each clip's root motion and foot contacts, so that an animator need not
/// play the clips through to find them.
namespace sinew::cooked {

inline constexpr std::string_view analysis_section = "analysis";

std::string write_analysis(const Character& character);

/// Hands what it reads to the character's clips. Throws `Error` or `std::invalid_argument` if the
/// section is damaged.
void read_analysis(std::string_view bytes, const Character& character);

}  // namespace sinew::cooked

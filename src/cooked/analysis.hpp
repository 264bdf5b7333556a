#pragma once

#include "sinew/runtime/character.hpp"

/// The section that keeps each clip's root motion and foot contacts, so that an animator need not
/// play the clips through to find them.
namespace sinew::cooked {

/// It holds only what can be found again, so it takes a new name whenever that is found in a new
/// way. A section of an earlier name is skipped as unknown.
inline constexpr std::string_view analysis_section = "analysis 2";

std::string write_analysis(const Character& character);

/// Hands what it reads to the character's clips. Throws `Error` or `std::invalid_argument` if the
/// section is damaged.
void read_analysis(std::string_view bytes, const Character& character);

}  // namespace sinew::cooked

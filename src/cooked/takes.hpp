#pragma once

#include "cooked/sections.hpp"

/// The sections for motion matching: the ranges that the user has marked, and what was measured of
/// each take.
namespace sinew::cooked {

/// Adds only those that the character has something for.
void write_takes(const Character& character, std::vector<Section>& sections);
void read_ranges(std::span<const Section> sections, Character& character);
/// Hands the tracks to the character's clips. Throws `Error` or `std::invalid_argument` if one is
/// damaged.
void read_tracks(std::span<const Section> sections, const Character& character);

}  // namespace sinew::cooked

#pragma once

#include "asset/retarget/figure.hpp"

/// The warnings of retargeting: what was guessed about a rig, and what was measured to be poor.
namespace sinew {

/// Adds what had to be guessed about the humanoid of a file.
void warn_of_guesses(const retarget::Figure& figure, const std::string& file,
                     std::vector<std::string>& warnings);

/// Adds a warning if the character has meshes that its skeleton would walk away from.
void warn_if_unskinned(const Character& character, std::vector<std::string>& warnings);

/// Adds each figure of a binding that is past its bound. `partial` says that the user has left
/// parts out, and so needs no word of them.
void warn_if_poor(const Binding& binding, const Character& character, bool partial,
                  std::vector<std::string>& warnings);

bool drives_too_little(const Binding& binding);

/// Returns a share in whole percent.
int percent(float share);

}  // namespace sinew

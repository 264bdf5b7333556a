#pragma once

#include "apps/json.hpp"
#include "sinew/runtime/character.hpp"

/// What `info` says of the clips that locomotion would pick.
namespace sinew::app {

/// Returns null for a character that cannot walk.
Json describe_locomotion(const Character& character);
void print_locomotion(const Character& character);

}  // namespace sinew::app

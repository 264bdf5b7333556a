#pragma once

#include "apps/commands.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew::app {

/// Loads the inputs, and prints their warnings.
Character load(const Inputs& inputs);

void print_warnings(const std::vector<std::string>& warnings);

}  // namespace sinew::app

#include "apps/inputs.hpp"

#include <fmt/core.h>

#include "sinew/formats/load.hpp"

namespace sinew::app {

Character load(const Inputs& inputs) {
  Character character =
      load_character(inputs.files.front(), {inputs.files.begin() + 1, inputs.files.end()},
                     {.tolerance = inputs.tolerance / 100})
          .value();
  print_warnings(character.warnings);
  return character;
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "sinew: warning: {}\n", warning);
}

}  // namespace sinew::app

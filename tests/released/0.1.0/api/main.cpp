// Writes its files in the working folder.

#include <iostream>

#include "check.hpp"

int main() try {
  const sinew::Character hero = sinew::load_character("mannequin").value();
  released::check_math();
  released::check_runtime();
  released::check_assets();
  released::check_motion(hero);
  released::check_constraints(hero);
  released::check_physics();
  released::check_scene();
  released::check_drawing(hero);
  std::cout << "The C++ API works.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

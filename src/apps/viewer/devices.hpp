#pragma once

#include <array>
#include <string>
#include <vector>

#include "apps/show/show.hpp"

/// From GLFW's keyboard, mouse and gamepads to the names that scenes know them by.
namespace sinew::app {

/// Returns the names of a key: what the keyboard's layout makes it, and for a letter or a digit
/// also its position, such as "key_w".
std::vector<std::string> names_of_key(int key, int scancode);

/// Gives a show the mouse's buttons and movement, while that is over Dear ImGui's last item or
/// drags from it.
class Mouse {
 public:
  void feed(Show& show);

 private:
  std::array<bool, 3> down_{};
};

/// Gives a show what has changed on the first gamepad that is plugged in.
class Gamepad {
 public:
  void feed(Show& show);

 private:
  std::array<bool, 15> down_{};
  std::array<float, 6> axes_{};
};

}  // namespace sinew::app

#pragma once

#include "formats/toml/field.hpp"

/// The names by which scenes, input files and hosts know the keyboard, the mouse and a gamepad.
namespace sinew::detail {

/// All that goes down and up: keys by their letter, keys by their position, and buttons.
const Names& key_names();
/// All that has a number: sticks, triggers, and the movements of the mouse and its wheel.
const Names& axis_names();

/// Whether an axis is a movement, which adds up over a tick, and not a position that holds.
inline bool is_movement(std::string_view axis) { return axis.starts_with("mouse_"); }

}  // namespace sinew::detail

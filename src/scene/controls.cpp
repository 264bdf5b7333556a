#include "scene/controls.hpp"

#include <deque>

namespace sinew::detail {

const Names& key_names() {
  static const std::deque<std::string> names = [] {
    std::deque<std::string> all;
    for (const char letter : std::string_view("abcdefghijklmnopqrstuvwxyz0123456789"))
      all.insert(all.end(), {{letter}, std::string("key_") + letter});
    for (int number = 1; number <= 12; ++number) all.push_back('f' + std::to_string(number));
    all.insert(all.end(),
               {"up",     "down",      "left",         "right",        "enter",     "space",
                "shift",  "ctrl",      "alt",          "tab",          "backspace", "insert",
                "delete", "home",      "end",          "page_up",      "page_down", "comma",
                "period", "minus",     "equal",        "slash",        "backslash", "semicolon",
                "quote",  "backquote", "bracket_left", "bracket_right"});
    all.insert(all.end(),
               {"mouse_left", "mouse_right", "mouse_middle", "pad_a", "pad_b", "pad_x", "pad_y",
                "pad_left_bumper", "pad_right_bumper", "pad_back", "pad_start", "pad_left_stick",
                "pad_right_stick", "pad_up", "pad_down", "pad_left", "pad_right"});
    return all;
  }();
  static const Names views(names.begin(), names.end());
  return views;
}

const Names& axis_names() {
  static const Names names{"left_stick_x",  "left_stick_y", "right_stick_x",
                           "right_stick_y", "left_trigger", "right_trigger",
                           "mouse_x",       "mouse_y",      "mouse_wheel"};
  return names;
}

}  // namespace sinew::detail

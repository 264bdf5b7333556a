#include "apps/viewer/devices.hpp"

#include <map>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

namespace sinew::app {
namespace {

/// Returns the name of the key that types an ASCII character, or nothing.
std::string name_of_character(int character) {
  static const std::map<int, std::string> signs{
      {',', "comma"},     {'.', "period"},       {'-', "minus"},         {'=', "equal"},
      {'/', "slash"},     {'\\', "backslash"},   {';', "semicolon"},     {'\'', "quote"},
      {'`', "backquote"}, {'[', "bracket_left"}, {']', "bracket_right"}, {' ', "space"}};
  if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
  if ((character >= 'a' && character <= 'z') || (character >= '0' && character <= '9'))
    return {static_cast<char>(character)};
  return signs.contains(character) ? signs.at(character) : "";
}

/// Returns what a key is on a US keyboard, whose characters are GLFW's codes.
std::string name_of_position(int key) {
  static const std::map<int, std::string> others{{GLFW_KEY_UP, "up"},
                                                 {GLFW_KEY_DOWN, "down"},
                                                 {GLFW_KEY_LEFT, "left"},
                                                 {GLFW_KEY_RIGHT, "right"},
                                                 {GLFW_KEY_ENTER, "enter"},
                                                 {GLFW_KEY_KP_ENTER, "enter"},
                                                 {GLFW_KEY_ESCAPE, "esc"},
                                                 {GLFW_KEY_TAB, "tab"},
                                                 {GLFW_KEY_LEFT_SHIFT, "shift"},
                                                 {GLFW_KEY_RIGHT_SHIFT, "shift"},
                                                 {GLFW_KEY_LEFT_CONTROL, "ctrl"},
                                                 {GLFW_KEY_RIGHT_CONTROL, "ctrl"},
                                                 {GLFW_KEY_LEFT_ALT, "alt"},
                                                 {GLFW_KEY_RIGHT_ALT, "alt"},
                                                 {GLFW_KEY_BACKSPACE, "backspace"},
                                                 {GLFW_KEY_INSERT, "insert"},
                                                 {GLFW_KEY_DELETE, "delete"},
                                                 {GLFW_KEY_HOME, "home"},
                                                 {GLFW_KEY_END, "end"},
                                                 {GLFW_KEY_PAGE_UP, "page_up"},
                                                 {GLFW_KEY_PAGE_DOWN, "page_down"}};
  if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return std::to_string(key - GLFW_KEY_KP_0);
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return 'f' + std::to_string(key - GLFW_KEY_F1 + 1);
  return others.contains(key) ? others.at(key) : name_of_character(key);
}

/// A stick does not come back to its exact centre. Rounding keeps its tremor out of recordings.
Vec2 without_dead_zone(Vec2 stick) {
  constexpr float dead = 0.15F;
  const float length = std::max(glm::length(stick), dead);
  return glm::round(stick * (64 * std::min((length - dead) / (1 - dead), 1.0F) / length)) / 64.0F +
         0.0F;
}

}  // namespace

std::vector<std::string> names_of_key(int key, int scancode) {
  const std::string position = name_of_position(key);
  const bool digit = position.size() == 1 && position[0] <= '9';
  const char* const typed = digit ? nullptr : glfwGetKeyName(key, scancode);
  std::string name = typed != nullptr ? name_of_character(typed[0]) : "";
  // Other alphabets go by the key's position, as digits do.
  if (name.empty()) name = position;
  if (position.size() == 1) return {name, "key_" + position};
  return name.empty() ? std::vector<std::string>{} : std::vector{name};
}

void Mouse::feed(Show& show) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool over = ImGui::IsItemHovered() || down_ != std::array<bool, 3>{};
  if (!over) return;
  // The font's size follows the screen's density.
  const float density = ImGui::GetFontSize() / 18;
  for (const auto& [name, amount] : {std::pair("mouse_x", io.MouseDelta.x / density),
                                     {"mouse_y", io.MouseDelta.y / density},
                                     {"mouse_wheel", io.MouseWheel}}) {
    // The way to where a button went down is no part of its drag.
    if (amount != 0 && !io.MouseClicked[0] && !io.MouseClicked[1]) show.axis(name, amount);
  }
  constexpr std::array names{"mouse_left", "mouse_right", "mouse_middle"};
  for (size_t b = 0; b < names.size(); ++b) {
    if (std::exchange(down_[b], io.MouseDown[b]) != io.MouseDown[b]) show.key(names[b], down_[b]);
  }
}

void Gamepad::feed(Show& show) {
  // With none, all is let go.
  GLFWgamepadstate state{.axes = {0, 0, 0, 0, -1, -1}};
  for (int pad = 0; pad <= GLFW_JOYSTICK_LAST; ++pad) {
    if (glfwJoystickIsGamepad(pad) == GLFW_TRUE && glfwGetGamepadState(pad, &state) == GLFW_TRUE)
      break;
  }
  constexpr std::array buttons{
      "pad_a",     "pad_b",     "pad_x",   "pad_y",          "pad_left_bumper", "pad_right_bumper",
      "pad_back",  "pad_start", "",        "pad_left_stick", "pad_right_stick", "pad_up",
      "pad_right", "pad_down",  "pad_left"};
  for (size_t b = 0; b < buttons.size(); ++b) {
    const bool down = state.buttons[b] == GLFW_PRESS;
    if (std::exchange(down_[b], down) != down) show.key(buttons[b], down);
  }
  constexpr std::array names{"left_stick_x",  "left_stick_y", "right_stick_x",
                             "right_stick_y", "left_trigger", "right_trigger"};
  const Vec2 left = without_dead_zone({state.axes[0], -state.axes[1]});
  const Vec2 right = without_dead_zone({state.axes[2], -state.axes[3]});
  const auto trigger = [](float raw) { return without_dead_zone({(raw + 1) / 2, 0}).x; };
  const std::array values{
      left.x, left.y, right.x, right.y, trigger(state.axes[4]), trigger(state.axes[5])};
  for (size_t a = 0; a < names.size(); ++a) {
    if (std::exchange(axes_[a], values[a]) != values[a]) show.axis(names[a], values[a]);
  }
}

}  // namespace sinew::app

#pragma once

#include <array>
#include <string_view>

#include "sinew/locomotion/description.hpp"

namespace sinew::detail {

/// One number of `LocomotionSettings`, whose own declaration gives the default.
struct LocomotionSetting {
  enum class Unit {
    plain,
    /// It is for a human, and is multiplied by the character's scale.
    length,
    /// It is in radians, but in degrees in a file.
    angle,
  };
  std::string_view name;
  float LocomotionSettings::*member;
  Unit unit = Unit::plain;
  /// One that is a limit must be positive, and may be infinite. Any other may be 0.
  bool is_limit = false;
};

/// No setting but a limit is this large.
inline constexpr float max_locomotion_setting = 1e6F;

/// Scenes, the C API and three.js all read the settings by this table.
/// tests/outside/options_test.py holds the C header and the manual to it.
inline constexpr std::array<LocomotionSetting, 8> locomotion_settings{{
    {"half_life", &LocomotionSettings::half_life},
    {"max_acceleration", &LocomotionSettings::max_acceleration, LocomotionSetting::Unit::length,
     true},
    {"turn_speed", &LocomotionSettings::turn_speed, LocomotionSetting::Unit::angle, true},
    {"jump_height", &LocomotionSettings::jump_height, LocomotionSetting::Unit::length},
    {"air_control", &LocomotionSettings::air_control},
    {"lean", &LocomotionSettings::lean},
    {"max_climb", &LocomotionSettings::max_climb, LocomotionSetting::Unit::length, true},
    {"snap", &LocomotionSettings::snap},
}};
static_assert(sizeof(LocomotionSettings) == locomotion_settings.size() * sizeof(float),
              "the table lacks a setting");

/// Takes "gaits", "matching" or nothing. Throws `Error` for any other name.
LocomotionMethod method_named(std::string_view name);

}  // namespace sinew::detail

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
  float LocomotionSettings::* member;
  Unit unit = Unit::plain;
  /// One that is a limit must be positive, and may be infinite. Any other may be 0.
  bool is_limit = false;
};

/// No setting but a limit is this large.
inline constexpr float max_locomotion_setting = 1e6F;
/// A scene keeps its settings within these.
inline constexpr float min_stated_limit = 1e-3F, max_stated_setting = 1e5F;

/// Scenes, the C API and three.js all read the settings by this table.
/// tests/outside/options_test.py holds the C header and the manual to it.
inline constexpr std::array<LocomotionSetting, 11> locomotion_settings{{
    {"half_life", &LocomotionSettings::half_life},
    {"max_acceleration", &LocomotionSettings::max_acceleration, LocomotionSetting::Unit::length,
     true},
    {"turn_speed", &LocomotionSettings::turn_speed, LocomotionSetting::Unit::angle, true},
    {"jump_height", &LocomotionSettings::jump_height, LocomotionSetting::Unit::length},
    {"air_control", &LocomotionSettings::air_control},
    {"lean", &LocomotionSettings::lean},
    {"max_climb", &LocomotionSettings::max_climb, LocomotionSetting::Unit::length, true},
    {"snap", &LocomotionSettings::snap},
    {"max_speed", &LocomotionSettings::max_speed, LocomotionSetting::Unit::length, true},
    {"hard_landing_speed", &LocomotionSettings::hard_landing_speed, LocomotionSetting::Unit::length,
     true},
    {"mass", &LocomotionSettings::mass},
}};
static_assert(sizeof(LocomotionSettings) == locomotion_settings.size() * sizeof(float),
              "the table lacks a setting");

/// Returns what is wrong with some settings, or nothing.
std::string fault_of(const LocomotionSettings& settings);

/// Takes "gaits", "matching" or nothing. Throws `Error` for any other name.
LocomotionMethod method_named(std::string_view name);

}  // namespace sinew::detail

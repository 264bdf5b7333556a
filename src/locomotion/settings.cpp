#include "locomotion/settings.hpp"
#include "runtime/text.hpp"

namespace sinew::detail {

LocomotionMethod method_named(std::string_view name) {
  if (name.empty()) return LocomotionMethod::automatic;
  if (name != "gaits" && name != "matching")
    throw Error(one_line(R"(locomotion: the method is "gaits" or "matching", and not ")" +
                         std::string(name) + "\""));
  return name == "gaits" ? LocomotionMethod::gaits : LocomotionMethod::matching;
}

std::string fault_of(const LocomotionSettings& settings) {
  for (const auto& [name, member, unit, is_limit] : locomotion_settings) {
    const float value = settings.*member;
    if (!(is_limit ? value > 0 : value >= 0 && value < max_locomotion_setting))
      return std::string(name) +
             (is_limit ? " must be positive" : " must not be negative, or vast");
  }
  return {};
}

}  // namespace sinew::detail

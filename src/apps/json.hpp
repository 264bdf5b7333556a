#pragma once

#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sinew/math/world_space.hpp"

namespace sinew::app {

using Json = nlohmann::ordered_json;

/// With a float's own digits: 0.1, not 0.10000000149011612.
inline Json to_json(float value) { return std::strtod(fmt::format("{}", value).c_str(), nullptr); }
inline Json to_json(Vec3 v) { return {to_json(v.x), to_json(v.y), to_json(v.z)}; }
/// With a float's digits wherever those are within a micrometre.
inline Json to_json(const WorldPoint& point) {
  const auto digits = [](double metres) {
    return std::abs(metres) < 16 ? to_json(static_cast<float>(metres))
                                 : Json(std::round(metres * 1e6) / 1e6);
  };
  return {digits(point.x), digits(point.y), digits(point.z)};
}
inline Json to_json(Quat q) { return {to_json(q.x), to_json(q.y), to_json(q.z), to_json(q.w)}; }

/// On one line. Bytes of a name that are not UTF-8 become U+FFFD.
inline std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline void print(const Json& json) { fmt::print("{}\n", to_text(json)); }

}  // namespace sinew::app

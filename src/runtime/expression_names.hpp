#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace sinew::detail {

inline bool same_letters(std::string_view a, std::string_view b) {
  const auto small = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](char x, char y) { return small(x) == small(y); });
}

/// Returns what VRM 1.0 calls a preset expression of VRM 0.x. Any other name comes back as it is.
inline std::string_view modern_expression_name(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 14> renamed{
      {{"a", "aa"},
       {"i", "ih"},
       {"u", "ou"},
       {"e", "ee"},
       {"o", "oh"},
       {"joy", "happy"},
       {"sorrow", "sad"},
       {"fun", "relaxed"},
       {"blink_l", "blinkLeft"},
       {"blink_r", "blinkRight"},
       {"lookup", "lookUp"},
       {"lookdown", "lookDown"},
       {"lookleft", "lookLeft"},
       {"lookright", "lookRight"}}};
  for (const auto& [old, now] : renamed) {
    if (same_letters(name, old)) return now;
  }
  return name;
}

}  // namespace sinew::detail

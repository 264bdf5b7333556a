#pragma once

#include <cmath>
#include <span>
#include <string_view>

/// For formats that do not say what their lengths are in.
namespace sinew {

struct Unit {
  float metres;
  std::string_view name;
};

/// The one that makes a figure of this height most like a person.
inline Unit guess_unit(float height, std::span<const Unit> candidates) {
  Unit best = candidates[0];
  const auto misfit = [&](Unit unit) {
    const float ratio = height * unit.metres / 1.7F;
    return ratio < 1 ? 1 / ratio : ratio;
  };
  for (const Unit unit : candidates) best = misfit(unit) < misfit(best) ? unit : best;
  return best;
}

}  // namespace sinew

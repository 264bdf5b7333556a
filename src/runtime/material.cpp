#include "sinew/runtime/material.hpp"

#include <cmath>

namespace sinew {

Vec3 from_srgb(Vec3 color) {
  for (int c = 0; c < 3; ++c) {
    color[c] =
        color[c] <= 0.04045F ? color[c] / 12.92F : std::pow((color[c] + 0.055F) / 1.055F, 2.4F);
  }
  return color;
}

}  // namespace sinew

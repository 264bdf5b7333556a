#include "sinew/runtime/material.hpp"

#include <cmath>

namespace sinew {

std::array<Vec3, 2> UvTransform::rows() const {
  // V points down, so counter-clockwise in the picture is clockwise in the numbers.
  const float c = std::cos(rotation);
  const float s = std::sin(rotation);
  return {{{c * scale.x, s * scale.y, offset.x}, {-s * scale.x, c * scale.y, offset.y}}};
}

std::string_view map_name(MapKind kind) {
  constexpr std::array<std::string_view, map_kind_count> names{
      "normal",      "metallic", "roughness",         "gloss",      "occlusion",
      "emissive",    "specular", "opacity",           "toon_shade", "toon_shift",
      "toon_matcap", "toon_rim", "toon_outline_width"};
  return names.at(static_cast<size_t>(kind));
}

Vec3 from_srgb(Vec3 color) {
  for (int c = 0; c < 3; ++c) {
    color[c] =
        color[c] <= 0.04045F ? color[c] / 12.92F : std::pow((color[c] + 0.055F) / 1.055F, 2.4F);
  }
  return color;
}

Vec3 to_srgb(Vec3 color) {
  for (int c = 0; c < 3; ++c)
    color[c] =
        color[c] <= 0.0031308F ? color[c] * 12.92F : 1.055F * std::pow(color[c], 1 / 2.4F) - 0.055F;
  return color;
}

}  // namespace sinew

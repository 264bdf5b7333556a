#pragma once

#include <algorithm>
#include <cmath>

#include "sinew/runtime/material.hpp"

/// Between the kinds of shading, and the ways that files store maps.
namespace sinew {

/// Fills in the Blinn-Phong lobe that is about as wide as the microfacet one, for programs and
/// formats that know no other.
inline void approximate_highlight(Material& material) {
  const float roughness = std::max(material.roughness, 0.25F);
  material.shininess = std::max(2 / (roughness * roughness * roughness * roughness) - 2, 8.0F);
  material.specular = Vec3{0.03F + 0.3F * (1 - roughness) * (1 - roughness)};
}

/// The other way. A surface with no highlight is matt.
inline float approximate_roughness(const Material& material) {
  const bool matt =
      std::max({material.specular.r, material.specular.g, material.specular.b}) <= 0.031F;
  return matt ? 1 : std::sqrt(std::sqrt(2 / (std::max(material.shininess, 0.0F) + 2)));
}

inline bool has_alpha(const Image& image) {
  for (size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) {
    if (image.pixels[alpha] != 255) return true;
  }
  return false;
}

inline bool same_alpha(const Image& a, const Image& b) {
  if (a.width != b.width || a.height != b.height) return false;
  for (size_t alpha = 3; alpha < a.pixels.size(); alpha += 4) {
    if (a.pixels[alpha] != b.pixels[alpha]) return false;
  }
  return true;
}

/// Exporters put both normal maps and maps of heights in the slot for bumps. Only heights are grey.
inline bool is_height_map(const Image& image) {
  for (size_t red = 0; red < image.pixels.size(); red += 4) {
    if (std::abs(image.pixels[red + 2] - image.pixels[red]) > 16) return false;
  }
  return true;
}

/// FBX and OBJ have opacity in an image's alpha if it has any, and otherwise in its grey.
inline void set_opacity_map(Material& material, Texture map) {
  if (!map.image) return;
  material.alpha = AlphaMode::blend;
  const std::shared_ptr<const Image>& color = material.texture.image;
  if (color && (map.image == color || (has_alpha(*color) && same_alpha(*map.image, *color))))
    return;
  map.channel = has_alpha(*map.image) ? 3 : 1;
  material.map(MapKind::opacity) = std::move(map);
}

}  // namespace sinew

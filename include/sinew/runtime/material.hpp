#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sinew/math/vector.hpp"

namespace sinew {

/// Four bytes a pixel (sRGB colour, then plain alpha), from the top row down.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;
  /// The PNG, JPEG or WebP that it was decoded from, if any, so that saving it costs nothing.
  std::string file;
};

enum class Wrap { repeat, clamp, mirror };

/// UV (0, 0) is the image's top left corner.
struct Texture {
  /// Null for none.
  std::shared_ptr<const Image> image;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  /// False shows hard-edged pixels.
  bool smooth = true;
};

enum class AlphaMode { opaque, mask, blend };

/// GLSL ES 3.00 that defines `vec4 surface(vec4 color, vec2 uv, vec3 position)`: from a material's
/// colour at a point of the world to the colour that is lit there. It can read the time, `iTime`.
struct Shader {
  /// What compile errors call it.
  std::string file;
  std::string source;
};

/// A Blinn-Phong surface. Colours are in linear light.
struct Material {
  std::string name;
  /// Diffuse colour and alpha; the texture and the vertex colours multiply it.
  Vec4 color{0.6F, 0.6F, 0.6F, 1};
  Texture texture;
  Vec3 specular{0.08F};
  float shininess = 30;
  Vec3 emissive{0};
  AlphaMode alpha = AlphaMode::opaque;
  /// With `AlphaMode::mask`, what has less alpha is not drawn.
  float alpha_cutoff = 0.5F;
  /// Shows `color` as it is, whatever the lights.
  bool unlit = false;
  /// Null for none.
  std::shared_ptr<const Shader> shader;
};

/// From the 0 to 1 of a colour picker to linear light.
Vec3 from_srgb(Vec3 color);

}  // namespace sinew

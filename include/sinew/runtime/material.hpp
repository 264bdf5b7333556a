#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/math/vector.hpp"

namespace SINEW_EXPORT sinew {

/// A decoded picture, with four bytes a pixel (sRGB colour, then straight alpha), from the top row
/// down.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;
  /// The PNG, JPEG or WebP that it was decoded from, if any, so that saving it costs nothing.
  std::string file;
};

/// Says what a texture shows outside the UV range of 0 to 1.
enum class Wrap { repeat, clamp, mirror };

/// How a texture's smaller copies are used where it is seen from afar.
enum class Mipmaps { none, nearest, linear };

/// Moves a mesh's UVs before a texture is read: it scales, then rotates, then adds the offset.
struct UvTransform {
  Vec2 scale{1};
  /// The rotation in radians, counter-clockwise in the picture.
  float rotation = 0;
  Vec2 offset{0};

  /// Returns the rows of its matrix, which acts on (u, v, 1).
  std::array<Vec3, 2> rows() const;
  bool operator==(const UvTransform&) const = default;
};

/// The largest number of UV sets that a mesh can have.
inline constexpr uint32_t max_uv_sets = 8;

/// An image, and how it lies on a mesh. UV (0, 0) is the image's top left corner.
struct Texture {
  /// The picture, or null for no texture.
  std::shared_ptr<const Image> image;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  /// False shows hard-edged pixels where the image is magnified.
  bool smooth = true;
  /// False takes the nearest pixel where the image is minified.
  bool smooth_minified = true;
  Mipmaps mipmaps = Mipmaps::linear;
  /// Which of the mesh's UV sets it reads, below `max_uv_sets`. A set that the mesh lacks is the
  /// first.
  uint32_t uv_set = 0;
  UvTransform transform;
  /// For a map of one number, such as roughness: the channel that holds it, from 0 (red) to 3
  /// (alpha).
  uint32_t channel = 0;

  bool operator==(const Texture&) const = default;
};

/// Says what a material's alpha does: nothing, cut holes, or blend with what is behind.
enum class AlphaMode { opaque, mask, blend };

/// GLSL ES 3.00 that defines `vec4 surface(vec4 color, vec2 uv, vec3 position)`: from a material's
/// colour at a point of the world to the colour that is lit there. It can read the time, `iTime`.
struct Shader {
  /// The name that compile errors give to the source.
  std::string file;
  std::string source;
};

/// The lighting model of a material.
enum class Shading {
  /// Uses `specular` and `shininess`.
  blinn_phong,
  /// The physically based model of glTF. It uses `metallic`, `roughness` and `reflectance`.
  metallic_roughness,
  /// The MToon model of VRM. It uses `toon`.
  toon,
};

/// What a material's textures, other than its colour's, are for. Unless it says otherwise, a map
/// multiplies the field of its name. Maps of colours are sRGB, and the rest are linear.
enum class MapKind {
  /// A normal map in tangent space, with green up.
  normal,
  metallic,
  roughness,
  /// Multiplies 1 - `roughness`.
  gloss,
  /// How much of the ambient light reaches a point.
  occlusion,
  emissive,
  /// Multiplies `specular` or `reflectance`.
  specular,
  /// Multiplies the colour's alpha.
  opacity,
  toon_shade,
  /// Is added to the toon's `shift`, times its `shift_map_scale`.
  toon_shift,
  /// Is read by the normal as the camera sees it, and not by UVs.
  toon_matcap,
  /// Multiplies the rim and the matcap.
  toon_rim,
  toon_outline_width,
};
inline constexpr size_t map_kind_count = static_cast<size_t>(MapKind::toon_outline_width) + 1;

/// The settings of `Shading::toon`, which mixes two colours by the angle to each light.
struct Toon {
  /// The colour of the side away from the light.
  Vec3 shade{1};
  /// Is added to the cosine of the angle to the light, so a positive one lights more of the
  /// surface.
  float shift = 0;
  float shift_map_scale = 1;
  /// From 0 for a soft edge between the two colours to 1 for a hard one.
  float sharpness = 0.9F;
  /// From 0 to 1, at which the ambient light is the same from every side.
  float ambient_evenness = 0.9F;
  /// The colour of the matcap, which shows only if the material has that map.
  Vec3 matcap{1};
  /// Is added at the silhouette, times (1 - cos(angle to the eye) + `rim_lift`) ^ `rim_power`.
  Vec3 rim{0};
  float rim_power = 5;
  float rim_lift = 0;
  /// From 0, at which the rim and the matcap glow, to 1, at which the lights multiply them.
  float rim_lit = 1;
  /// The outline's width in metres or, with `outline_on_screen`, in halves of the picture's height.
  /// At 0 there is no outline.
  float outline_width = 0;
  bool outline_on_screen = false;
  Vec3 outline_color{0};
  /// From 0 to 1, at which the lit surface multiplies the outline's colour.
  float outline_lit = 1;
};

/// How a surface looks. Colours are in linear light.
struct Material {
  std::string name;
  /// Base colour and alpha; the texture and the vertex colours multiply it.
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
  /// A custom surface function, or null for none.
  std::shared_ptr<const Shader> shader;

  Shading shading = Shading::blinn_phong;
  /// False skips the triangles that are seen from behind.
  bool double_sided = true;
  /// Of two blended surfaces, the one with the higher number is drawn later, whichever is nearer.
  int blend_order = 0;
  /// The metalness and the roughness of the physically based model, both from 0 to 1.
  float metallic = 0;
  float roughness = 1;
  /// The share of light that what is not metal reflects head on, and at a grazing angle.
  Vec3 reflectance{0.04F};
  float grazing_reflectance = 1;
  /// How strongly the normal map and the occlusion map act.
  float normal_scale = 1;
  float occlusion_strength = 1;
  Toon toon;
  /// The textures other than the colour's, one for each `MapKind`.
  std::array<Texture, map_kind_count> maps;

  Texture& map(MapKind kind) { return maps.at(static_cast<size_t>(kind)); }
  const Texture& map(MapKind kind) const { return maps.at(static_cast<size_t>(kind)); }
};

/// Returns the name of a kind of map as its enumerator spells it, such as "toon_shade".
std::string_view map_name(MapKind kind);

/// Converts an sRGB colour, from 0 to 1 as a colour picker gives it, to linear light.
Vec3 from_srgb(Vec3 color);
/// Converts a colour in linear light to sRGB.
Vec3 to_srgb(Vec3 color);

}  // namespace sinew

#include "render/materials.hpp"

#include <algorithm>

namespace sinew::gl {
namespace {

bool reads(const Variant& variant, MapKind kind) {
  const bool lit = !variant.depth_only && !variant.unlit;
  switch (kind) {
    case MapKind::opacity: return variant.cut_out;
    case MapKind::normal:
    case MapKind::emissive: return lit;
    case MapKind::occlusion:
    case MapKind::specular: return lit && variant.shading != Shading::toon;
    case MapKind::metallic:
    case MapKind::roughness:
    case MapKind::gloss: return lit && variant.shading == Shading::metallic_roughness;
    case MapKind::toon_outline_width: return variant.outline;
    default: return lit && variant.shading == Shading::toon;
  }
}

bool holds_colors(MapKind kind) {
  return kind == MapKind::emissive || kind == MapKind::specular || kind == MapKind::toon_shade ||
         kind == MapKind::toon_matcap || kind == MapKind::toon_rim;
}

GLint to_gl(Wrap wrap) {
  return wrap == Wrap::repeat  ? GL_REPEAT
         : wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE
                               : GL_MIRRORED_REPEAT;
}

GLint minifying_filter(const sinew::Texture& texture) {
  constexpr std::array<std::array<GLint, 2>, 3> filters{
      {{GL_NEAREST, GL_LINEAR},
       {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
       {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}}};
  return filters.at(static_cast<size_t>(texture.mipmaps))[texture.smooth_minified ? 1 : 0];
}

void set_toon(const Toon& toon, const Program& program) {
  program.set("u_toon.shade", toon.shade);
  program.set("u_toon.shift", toon.shift);
  program.set("u_toon.shift_map_scale", toon.shift_map_scale);
  program.set("u_toon.sharpness", toon.sharpness);
  program.set("u_toon.ambient_evenness", toon.ambient_evenness);
  program.set("u_toon.matcap", toon.matcap);
  program.set("u_toon.rim", toon.rim);
  program.set("u_toon.rim_power", toon.rim_power);
  program.set("u_toon.rim_lift", toon.rim_lift);
  program.set("u_toon.rim_lit", toon.rim_lit);
  program.set("u_outline_color", Vec4{toon.outline_color, toon.outline_lit});
}

}  // namespace

void describe_material(const Material& material, const UploadedMesh& mesh, Variant& variant) {
  variant.unlit = material.unlit && !variant.depth_only;
  if (!variant.depth_only && !variant.unlit) variant.shading = material.shading;
  for (size_t t = 0; t < max_textures; ++t) {
    const sinew::Texture& texture = texture_of(material, t);
    if (!texture.image || !(t == 0 ? variant.cut_out || !variant.depth_only
                                   : reads(variant, static_cast<MapKind>(t - 1))))
      continue;
    variant.textures[t] =
        static_cast<uint8_t>(texture.uv_set < mesh.uv_sets() ? 1 + texture.uv_set : 1);
    variant.placed = variant.placed || texture.transform != UvTransform{};
  }
  variant.tangents =
      mesh.has_tangents() && variant.textures[1 + static_cast<size_t>(MapKind::normal)] != 0;
}

void Materials::bind_texture(const sinew::Texture& texture, bool srgb, GLint unit) {
  const UploadedImage& image = (srgb ? colors_ : numbers_).get(texture.image, *texture.image, srgb);
  if (!image.warning.empty() &&
      std::find(warnings.begin(), warnings.end(), image.warning) == warnings.end())
    warnings.push_back(image.warning);
  bind(unit, image.texture);
  const Sampler& sampler = samplers_[static_cast<size_t>(unit - first_map_unit)];
  glBindSampler(static_cast<GLuint>(unit), sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minifying_filter(texture));
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, texture.smooth ? GL_LINEAR : GL_NEAREST);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, to_gl(texture.wrap_u));
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, to_gl(texture.wrap_v));
}

void Materials::apply(const Material& material, const Variant& variant, const Program& program) {
  std::array<Vec4, 3 * max_textures> rows{};
  size_t slots = 0;
  for (size_t t = 0; t < max_textures; ++t) {
    if (variant.textures[t] == 0) continue;
    const sinew::Texture& texture = texture_of(material, t);
    bind_texture(texture, t == 0 || holds_colors(static_cast<MapKind>(t - 1)),
                 first_map_unit + static_cast<GLint>(slots));
    const auto [u, v] = texture.transform.rows();
    rows[3 * slots] = {u, 0};
    rows[3 * slots + 1] = {v, 0};
    rows[3 * slots++ + 2][static_cast<int>(texture.channel % 4)] = 1;
  }
  if (slots > 0) program.set("u_map_rows", std::span<const Vec4>(rows).first(3 * slots));
  program.set("u_color", material.color);
  if (variant.depth_only || variant.unlit) return;

  program.set("u_emissive", material.emissive);
  if (slots > 0) {
    program.set("u_normal_scale", material.normal_scale);
    program.set("u_occlusion_strength", material.occlusion_strength);
  }
  switch (material.shading) {
    case Shading::blinn_phong:
      return program.set("u_specular", Vec4{material.specular, material.shininess});
    case Shading::toon: return set_toon(material.toon, program);
    case Shading::metallic_roughness:
      program.set("u_reflectance", Vec4{material.reflectance, material.grazing_reflectance});
      program.set("u_metallic", material.metallic);
      program.set("u_roughness", material.roughness);
  }
}

void Materials::drop_unused() {
  colors_.drop_unused();
  numbers_.drop_unused();
}

void Materials::release_units() {
  for (size_t slot = 0; slot < max_textures; ++slot)
    glBindSampler(static_cast<GLuint>(first_map_unit + slot), 0);
}

}  // namespace sinew::gl

#pragma once

#include <map>
#include <tuple>

#include "render/program.hpp"
#include "render/uploads.hpp"

namespace sinew::gl {

/// What a draw call needs of the model shaders. Each field is a constant in their source.
struct Variant {
  /// As `UploadedMesh` has them.
  int influences = 1;
  bool morphed = false;
  bool dual = false;
  bool tangents = false;
  /// For the shadow map.
  bool depth_only = false;
  /// Discards by alpha, which also keeps the GPU from testing depth early.
  bool cut_out = false;
  /// With 1 it discards the inside of a surface, and with -1 the outside.
  int only_side = 0;
  bool outline = false;
  bool unlit = false;
  Shading shading = Shading::blinn_phong;
  /// For each `texture_of` the material: 0 if it is not read, and otherwise 1 more than its UV set.
  std::array<uint8_t, max_textures> textures{};
  /// Whether any of those has a UV transform.
  bool placed = false;
  int lights = 0;
  int shadow_light = -1;

  auto tied() const {
    return std::tie(influences, morphed, dual, tangents, depth_only, cut_out, only_side, outline,
                    unlit, shading, textures, placed, lights, shadow_light);
  }
  bool operator<(const Variant& other) const { return tied() < other.tied(); }
};

/// Number 0 is the colour's, and the maps follow.
inline const sinew::Texture& texture_of(const Material& material, size_t number) {
  return number == 0 ? material.texture : material.maps.at(number - 1);
}

/// Compiles each variant when it is first asked for.
class Variants {
 public:
  /// `hook` may be null. Throws `Error` if it does not compile.
  const Program& get(const Variant& variant, const std::shared_ptr<const Shader>& hook);

  /// Frees those of hooks that are gone.
  void drop_unused() { hooked_.drop_unused(); }

 private:
  using Programs = std::map<Variant, Program>;
  Programs plain_;
  Cache<Shader, Programs> hooked_;
};

}  // namespace sinew::gl

#pragma once

#include <string>
#include <vector>

#include "render/variants.hpp"

namespace sinew::gl {

/// Fills in what a variant needs of a material on a mesh. Its `depth_only`, `cut_out` and `outline`
/// must be set.
void describe_material(const Material& material, const UploadedMesh& mesh, Variant& variant);

/// Gives materials to programs, and keeps their images on the GPU.
class Materials {
 public:
  /// `program` is that of `variant`, and is in use.
  void apply(const Material& material, const Variant& variant, const Program& program);
  void drop_unused();
  /// Unbinds its samplers, which would overrule the filters of a host that shares the context.
  static void release_units();

  /// A line for each image that had to be made smaller.
  std::vector<std::string> warnings;

 private:
  void bind_texture(const sinew::Texture& texture, bool srgb, GLint unit);

  Cache<Image, UploadedImage> colors_;
  Cache<Image, UploadedImage> numbers_;
  /// One for each slot, since two maps may read one image in different ways.
  std::array<Sampler, max_textures> samplers_;
};

}  // namespace sinew::gl

#pragma once

#include <map>

#include "render/program.hpp"
#include "render/uploads.hpp"

namespace sinew::gl {

/// What a draw call needs of the model shaders. Each field is a constant in their source.
struct Variant {
  /// As `UploadedMesh` has them.
  int influences = 1;
  bool morphed = false;
  bool dual = false;
  /// For the shadow map.
  bool depth_only = false;
  /// Discards by alpha, which also keeps the GPU from testing depth early.
  bool cut_out = false;
  bool textured = false;
  bool unlit = false;
  int lights = 0;
  int shadow_light = -1;

  /// Different for different variants.
  int key() const;
};

/// Compiles each variant when it is first asked for.
class Variants {
 public:
  /// `hook` may be null. Throws `Error` if it does not compile.
  const Program& get(const Variant& variant, const std::shared_ptr<const Shader>& hook);

  /// Frees those of hooks that are gone.
  void drop_unused() { hooked_.drop_unused(); }

 private:
  using Programs = std::map<int, Program>;
  Programs plain_;
  Cache<Shader, Programs> hooked_;
};

}  // namespace sinew::gl

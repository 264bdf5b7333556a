#pragma once

#include <optional>

#include "render/program.hpp"
#include "sinew/render/renderer.hpp"

/// What is drawn into.
namespace sinew::gl {

/// A multisampled picture, and the plain one that it resolves to.
class Canvas {
 public:
  /// Makes it the target, at this size.
  void begin(PictureSize size);
  /// Resolves the samples, and makes the plain picture the target.
  void resolve() const;

  Image read() const;
  void present(int lift);

 private:
  void blit(GLuint from, GLuint to, int lift = 0) const;

  PictureSize size_;
  Framebuffer sampled_;
  Renderbuffer sampled_color_;
  Renderbuffer sampled_depth_;
  Framebuffer plain_;
  Texture plain_color_;
  std::optional<bool> multisampled_window_;
  std::optional<Program> copy_;
  VertexArray no_vertices_;
};

class ShadowMap {
 public:
  static constexpr int side = 2048;

  ShadowMap();
  /// Makes it the target, cleared.
  void begin() const;
  GLuint texture() const { return depth_; }

 private:
  Framebuffer framebuffer_;
  Texture depth_;
};

}  // namespace sinew::gl

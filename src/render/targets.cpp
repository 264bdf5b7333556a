#include "render/targets.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "render/shaders.hpp"

namespace sinew::gl {

void Canvas::begin(PictureSize size) {
  if (size.width != size_.width || size.height != size_.height || size.width == 0) {
    const GLint max_size = std::min(limit(GL_MAX_RENDERBUFFER_SIZE), limit(GL_MAX_TEXTURE_SIZE));
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_size) {
      throw Error(fmt::format("cannot draw {}x{} pixels: a side must be 1 to {}", size.width,
                              size.height, max_size));
    }
    bind(color_unit, plain_color_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 nullptr);
    set_sampling(GL_NEAREST, GL_NEAREST);
    bind(color_unit, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, plain_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, plain_color_, 0);

    glBindFramebuffer(GL_FRAMEBUFFER, sampled_);
    const auto attach = [&](GLuint buffer, GLenum slot, GLenum format) {
      glBindRenderbuffer(GL_RENDERBUFFER, buffer);
      glRenderbufferStorageMultisample(GL_RENDERBUFFER, std::min(4, limit(GL_MAX_SAMPLES)), format,
                                       size.width, size.height);
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, slot, GL_RENDERBUFFER, buffer);
    };
    attach(sampled_color_, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach(sampled_depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      throw Error(fmt::format("the GPU has no room for {}x{} pixels", size.width, size.height));
    }
    size_ = size;
  }
  glBindFramebuffer(GL_FRAMEBUFFER, sampled_);
  glViewport(0, 0, size.width, size.height);
}

void Canvas::blit(GLuint from, GLuint to, int lift) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, size_.width, size_.height, 0, lift, size_.width, size_.height + lift,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void Canvas::resolve() const { blit(sampled_, plain_); }

void Canvas::present(int lift) {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  if (!multisampled_window_) multisampled_window_ = limit(GL_SAMPLES) > 0;
  if (!*multisampled_window_) return blit(plain_, 0, lift);
  // Nothing can be blitted into a multisampled picture.
  if (!copy_) copy_.emplace(shaders::rectangle_vertex, shaders::copy_fragment);
  copy_->use();
  copy_->set("u_rectangle", Vec4{-1, -1, 1, 1});
  glViewport(0, lift, size_.width, size_.height);
  glDisable(GL_BLEND);
  bind(color_unit, plain_color_);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  bind(color_unit, 0);
}

Image Canvas::read() const {
  const auto row = static_cast<std::ptrdiff_t>(size_.width) * 4;
  Image image{size_.width, size_.height,
              std::vector<uint8_t>(static_cast<size_t>(row * size_.height))};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, plain_);
  glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  // OpenGL counts rows from the bottom.
  for (int y = 0; y < size_.height / 2; ++y) {
    const auto top = image.pixels.begin() + y * row;
    std::swap_ranges(top, top + row, image.pixels.end() - (y + 1) * row);
  }
  for (size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels[alpha] = 255;
  return image;
}

ShadowMap::ShadowMap() {
  bind(shadow_unit, depth_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, side, side, 0, GL_DEPTH_COMPONENT,
               GL_UNSIGNED_SHORT, nullptr);
  set_sampling(GL_LINEAR, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_, 0);
}

void ShadowMap::begin() const {
  bind(shadow_unit, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, side, side);
  glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace sinew::gl

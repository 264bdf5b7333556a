#include "render/targets.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace sinew::gl {

void Canvas::begin(PictureSize size) {
  if (size.width != size_.width || size.height != size_.height || size.width == 0) {
    const GLint most = limit(GL_MAX_RENDERBUFFER_SIZE);
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > most) {
      throw Error(fmt::format("cannot draw {}x{} pixels: a side must be 1 to {}", size.width,
                              size.height, most));
    }
    const auto attach = [&](GLuint framebuffer, GLuint buffer, GLenum slot, GLenum format,
                            GLint samples) {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
      glBindRenderbuffer(GL_RENDERBUFFER, buffer);
      glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, slot, GL_RENDERBUFFER, buffer);
    };
    const GLint samples = std::min(4, limit(GL_MAX_SAMPLES));
    attach(plain_, plain_color_, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    attach(sampled_, sampled_color_, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attach(sampled_, sampled_depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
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

void Canvas::present(int lift) const { blit(plain_, 0, lift); }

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
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT16, side, side);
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

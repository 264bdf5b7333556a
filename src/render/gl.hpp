#pragma once

#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif

#include "sinew/math/vector.hpp"

/// Owners of OpenGL objects.
namespace sinew::gl {

/// Returns whether the current context is desktop OpenGL, and not OpenGL ES.
inline bool is_desktop() {
#ifdef __EMSCRIPTEN__
  return false;
#else
  return epoxy_is_desktop_gl();
#endif
}

/// Returns whether `SINEW_GL=desktop` asks Sinew's own contexts to try OpenGL 3.3 before OpenGL ES.
inline bool prefers_desktop() {
  const char* const asked = std::getenv("SINEW_GL");
  return asked != nullptr && asked == std::string_view("desktop");
}

template <auto& Generate, auto& Delete>
class Object {
 public:
  Object() { Generate(1, &name_); }
  ~Object() { Delete(1, &name_); }
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Object<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Object<glGenFramebuffers, glDeleteFramebuffers>;
using Renderbuffer = Object<glGenRenderbuffers, glDeleteRenderbuffers>;
using Sampler = Object<glGenSamplers, glDeleteSamplers>;
using Texture = Object<glGenTextures, glDeleteTextures>;
using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;

/// The texture units, which the shaders' samplers are set to once.
enum Unit : GLint { color_unit, shadow_unit, frame_table_unit, mesh_table_unit, first_map_unit };

inline void bind(GLint unit, GLuint texture, GLenum target = GL_TEXTURE_2D) {
  glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  glBindTexture(target, texture);
}

/// Of the texture that was bound last.
inline void set_sampling(GLint minify, GLint magnify, GLint wrap_u = GL_CLAMP_TO_EDGE,
                         GLint wrap_v = GL_CLAMP_TO_EDGE) {
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minify);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_u);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_v);
}

inline GLint limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

template <class T>
void upload(GLenum target, GLuint buffer, std::span<const T> data, GLenum usage) {
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(data.size_bytes()), data.data(), usage);
}

/// OpenGL takes an offset into a buffer as a pointer.
inline const void* offset(size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace sinew::gl

#pragma once

#include <string_view>

#include <glm/ext/matrix_float4x4.hpp>

#include "render/gl.hpp"
#include "sinew/runtime/material.hpp"

namespace sinew::gl {

/// Of one material: its colour's, and its maps.
inline constexpr size_t max_textures = 1 + map_kind_count;

/// A linked pair of shaders.
class Program {
 public:
  /// `defines` goes before both. `hook`, if any, goes after the fragment shader, which then sees
  /// HOOKED defined.
  /// Throws `Error`; a fault in the hook is reported at its own file and line.
  Program(std::string_view vertex, std::string_view fragment, std::string_view defines = {},
          const Shader* hook = nullptr);
  ~Program() { glDeleteProgram(name_); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void use() const { glUseProgram(name_); }

  /// These set a uniform of the program in use.
  void set(const char* name, int value) const { glUniform1i(place(name), value); }
  void set(const char* name, float value) const { glUniform1f(place(name), value); }
  void set(const char* name, Vec2 value) const { glUniform2fv(place(name), 1, &value.x); }
  void set(const char* name, Vec3 value) const { glUniform3fv(place(name), 1, &value.x); }
  void set(const char* name, Vec4 value) const { glUniform4fv(place(name), 1, &value.x); }
  void set(const char* name, std::span<const Vec4> values) const {
    glUniform4fv(place(name), static_cast<GLsizei>(values.size()), &values.data()->x);
  }
  void set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(place(name), 1, GL_FALSE, &value[0].x);
  }

 private:
  GLint place(const char* name) const { return glGetUniformLocation(name_, name); }

  GLuint name_ = 0;
};

}  // namespace sinew::gl

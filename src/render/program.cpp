#include "render/program.hpp"

#include <array>
#include <cstdio>
#include <numeric>
#include <string>

#include <fmt/format.h>

#include "sinew/result.hpp"

namespace sinew::gl {
namespace {

constexpr std::string_view prelude =
#include "render/shaders/prelude.glsl.inc"
    ;

/// A hook's lines are numbered from past this, which tells them from the renderer's own in any
/// driver's messages.
constexpr int hook_line = 100000;

/// The first complaint of a driver's log, as "file:line: cause".
std::string explain(std::string_view log, const Shader* hook) {
  const size_t error = std::min(log.find("error"), log.find("ERROR"));
  if (error != std::string_view::npos) log.remove_prefix(log.rfind('\n', error) + 1);
  const std::string first(log.substr(0, log.find('\n')));
  if (hook == nullptr) return "the OpenGL driver refused a shader: " + first;

  // Mesa, then ANGLE, then NVIDIA.
  for (const char* form : {"%*d:%d(%*d): error: %n", "ERROR: %*d:%d: %n", "%*d(%d) : error %n"}) {
    int line = 0;
    int length = 0;
    // NOLINTNEXTLINE(cert-err34-c): the driver's own line numbers fit an int
    if (std::sscanf(first.c_str(), form, &line, &length) == 1 && length > 0 && line > hook_line) {
      return fmt::format("{}:{}: {}", hook->file, line - hook_line,
                         first.substr(static_cast<size_t>(length)));
    }
  }
  return fmt::format("{}: {}; it must define vec4 surface(vec4 color, vec2 uv, vec3 position)",
                     hook->file, first);
}

/// The log if it fails, and otherwise nothing.
std::string attach(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* const text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  if (compiled == GL_FALSE) glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return log.data();
}

}  // namespace

Program::Program(std::string_view vertex, std::string_view fragment, std::string_view defines,
                 const Shader* hook)
    : name_(glCreateProgram()) {
  const std::string start =
      fmt::format("#version {}\n{}{}", is_desktop() ? "330 core" : "300 es", prelude, defines);
  std::string log = attach(name_, GL_VERTEX_SHADER, fmt::format("{}{}", start, vertex));
  log += attach(name_, GL_FRAGMENT_SHADER,
                hook == nullptr ? fmt::format("{}{}", start, fragment)
                                : fmt::format("{}#define HOOKED\n{}\n#line {}\n{}\n", start,
                                              fragment, hook_line + 1, hook->source));
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 2048> link_log{};
    glGetProgramInfoLog(name_, link_log.size(), nullptr, link_log.data());
    glDeleteProgram(name_);
    throw Error(explain(log.empty() ? link_log.data() : log, hook));
  }
  use();
  set("u_texture", color_unit);
  set("u_shadow_map", shadow_unit);
  set("u_frame_table", frame_table_unit);
  set("u_mesh_table", mesh_table_unit);
  std::array<GLint, max_textures> units{};
  std::iota(units.begin(), units.end(), GLint{first_map_unit});
  glUniform1iv(place("u_maps"), units.size(), units.data());
}

}  // namespace sinew::gl

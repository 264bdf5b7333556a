// Draws a running character into runner.ppm with its own GL, and nothing of Sinew's renderer.

#include <fstream>
#include <iostream>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include "sinew/sinew.hpp"

constexpr int side = 256;
// A matrix of the palette is three rows, which GLSL takes for the columns of a mat3x4.
constexpr const char* vertex_shader = R"(#version 300 es
  layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;
  layout(location = 2) in vec4 entries; layout(location = 3) in vec4 weights;
  uniform mat3x4 palette[80];
  out float light;
  void main() {
    mat3x4 skin = mat3x4(0);
    for (int i = 0; i < 4; ++i) skin += weights[i] * palette[int(entries[i])];
    light = 0.55 + 0.45 * dot(normalize(vec4(normal, 0) * skin), vec3(-0.7, 0.6, 0.4));
    gl_Position = vec4((vec4(position, 1) * skin).zyx * vec3(1, -1, 1) + vec3(0, 0.9, 0), 1);
  })";
constexpr const char* fragment_shader = R"(#version 300 es
  in mediump float light; out mediump vec4 color;
  void main() { color = vec4(light * vec3(1, 0.8, 0.5), 1); })";

void start_gl() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  const std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 16,
                          EGL_NONE};
  const std::array size{EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE};
  const std::array version{EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &count);
  EGLSurface surface = eglCreatePbufferSurface(display, config, size.data());
  EGLContext context = eglCreateContext(display, config, nullptr, version.data());
  if (eglMakeCurrent(display, surface, surface, context) == EGL_FALSE) throw sinew::Error("no GL");
}

int main() try {
  const sinew::Character hero = sinew::load_character("mannequin").value();
  sinew::Animator animator{hero, {.base = "run"}};
  animator.advance(0.3F);
  std::vector<sinew::Affine> palette(hero.model->skin.size());
  sinew::to_palette(hero.model->skin, sinew::to_model(hero.skeleton, animator.pose()), palette);

  start_gl();
  const GLuint program = glCreateProgram();
  for (const auto& [kind, text] :
       {std::pair{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  glUniformMatrix3x4fv(glGetUniformLocation(program, "palette"), static_cast<int>(palette.size()),
                       GL_FALSE, reinterpret_cast<const float*>(palette.data()));
  glEnable(GL_DEPTH_TEST);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const sinew::Mesh& mesh : hero.model->meshes) {
    // The mannequin has one group of influences for each vertex.
    const sinew::InfluenceGroup& group = mesh.groups[0];
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, mesh.positions.data());
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, mesh.normals.data());
    glVertexAttribPointer(2, 4, GL_UNSIGNED_SHORT, GL_FALSE, sizeof group, group.entries.data());
    glVertexAttribPointer(3, 4, GL_FLOAT, GL_FALSE, sizeof group, group.weights.data());
    for (GLuint attribute = 0; attribute < 4; ++attribute) glEnableVertexAttribArray(attribute);
    glDrawElements(GL_TRIANGLES, static_cast<int>(mesh.indices.size()), GL_UNSIGNED_INT,
                   mesh.indices.data());
  }

  std::vector<char> pixels(size_t{4} * side * side);
  glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  std::ofstream file("runner.ppm", std::ios::binary);
  file << "P6 " << side << ' ' << side << " 255\n";
  for (size_t at = 0; at < pixels.size(); at += 4) file.write(&pixels[at], 3);
  std::cout << "Drew runner.ppm.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

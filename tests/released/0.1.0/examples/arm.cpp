// Builds an arm with a matrix stack, and draws it into arm.png with no window.

#include "arm.hpp"

#include <iostream>

#include <stb_image_write.h>

#include "sinew/render/headless.hpp"
#include "sinew/render/renderer.hpp"

int main() try {
  sinew::Frame frame;
  frame.camera = {.position = {1, 1.5F, 5}, .rotation = sinew::look_at({1, 1.5F, 5}, {0, 1, 0})};
  frame.atmosphere.horizon = {0.1F, 0.2F, 0.35F};
  frame.lights.push_back({.vector = {-1, 1, 1}, .color = sinew::Vec3{0.7F}});
  sinew::Primitives primitives;
  add_arm(0.3, primitives, frame);

  const sinew::HeadlessContext context = sinew::HeadlessContext::create().value();
  sinew::Renderer renderer;
  renderer.draw(frame, {640, 480});
  const sinew::Image image = renderer.read();
  if (stbi_write_png("arm.png", image.width, image.height, 4, image.pixels.data(), 0) == 0) {
    throw sinew::Error("arm.png: cannot be written");
  }
  std::cout << "Drew " << frame.drawings.size() << " shapes into arm.png.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

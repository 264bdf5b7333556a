#pragma once

#include <cmath>

#include <gtest/gtest.h>

#include "sinew/math/rotation.hpp"
#include "sinew/render/headless.hpp"
#include "sinew/render/renderer.hpp"
#include "sinew/scene/world_view.hpp"
#include "support/property.hpp"

namespace sinew::test {

inline constexpr int side = 100;

inline Vec3 to_bytes(Vec3 light) {
  for (int c = 0; c < 3; ++c) {
    const float x = std::min(light[c], 1.0F);
    light[c] = 255 * (x < 0.0031308F ? 12.92F * x : 1.055F * std::pow(x, 1 / 2.4F) - 0.055F);
  }
  return light;
}

/// Looks down from 5 m at the ground, of which it sees from -5 to 5, in the dark.
class Drawing : public testing::Test {
 protected:
  Drawing() {
    frame.camera = {{0, 5, 0}, look_at({0, 5, 0}, Vec3{0}), radians(90)};
    frame.atmosphere = {Vec3{0}, Vec3{0}, Vec3{0}, Vec3{0}};
  }

  static Renderer& renderer() {
    static const HeadlessContext context = HeadlessContext::create().value();
    static Renderer shared;
    return shared;
  }

  void add_square(Vec3 centre, float size, const Material& material) {
    primitives.add(frame, Shape::plane, Vec3{size}, to_affine({centre}), {.material = &material});
  }
  void draw() {
    renderer().draw(frame, {side, side});
    picture = renderer().read();
  }
  /// The pixel that shows a point of the ground.
  Vec3 pixel(float x, float z) const {
    const uint8_t* const at = &picture.pixels.at(
        4 * (static_cast<size_t>((z + 5) * 10) * side + static_cast<size_t>((x + 5) * 10)));
    return {at[0], at[1], at[2]};
  }

  Primitives primitives;
  const Material white{.color = Vec4{1}, .unlit = true};
  Frame frame;
  Image picture;
};

}  // namespace sinew::test

#pragma once

#include "sinew/frame/primitives.hpp"
#include "sinew/math/matrix_stack.hpp"
#include "sinew/math/repeatable.hpp"

/// A waving arm with three fingers, as it stands at `time`. arm.toml is the same arm as a scene.
inline void add_arm(double time, sinew::Primitives& primitives, sinew::Frame& frame) {
  using sinew::radians;
  using sinew::Shape;
  const auto swing = static_cast<float>(30 * sinew::repeatable::sin(4 * time));
  sinew::MatrixStack stack;
  const auto add_bone = [&](Shape shape, sinew::Vec3 size) {
    // The pop keeps this shift and this scale from reaching the rest of the arm.
    const auto scope = stack.push();
    stack.translate({0, size.y / 2, 0});
    stack.scale(size);
    primitives.add(frame, shape, sinew::Vec3{1}, stack.top());
  };

  stack.translate({0.5F, 0, 0});
  stack.rotate(sinew::z_axis, radians(20));
  add_bone(Shape::box, {0.3F, 1, 0.3F});

  stack.translate({0, 1, 0});
  stack.rotate(sinew::z_axis, radians(swing));
  add_bone(Shape::cylinder, {0.2F, 0.8F, 0.2F});

  for (const float spread : {-30.0F, 0.0F, 30.0F}) {
    const auto scope = stack.push();
    stack.translate({0, 0.8F, 0});
    stack.rotate(sinew::z_axis, radians(spread));
    stack.scale(sinew::Vec3{0.5F});
    add_bone(Shape::cone, {0.2F, 0.8F, 0.2F});
  }
}

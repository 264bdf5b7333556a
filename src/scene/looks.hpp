#pragma once

#include "scene/data.hpp"

/// What is only for show, worked out for one moment. Drawing and baking share it.
namespace sinew::detail {

/// In linear light.
inline Vec4 evaluate_tint(const SceneData& scene, const Number3& srgb, Number opacity,
                          const Moment& now) {
  return {from_srgb(glm::max(scene.formulas.evaluate(srgb, now), 0.0F)),
          std::clamp(scene.formulas.evaluate(opacity, now), 0.0, 1.0)};
}

/// Into one that is kept, so that nothing is allocated.
inline void evaluate_material(const SceneData& scene, const MaterialData& data, const Moment& now,
                              Material& out) {
  out = data.base;
  out.color = evaluate_tint(scene, data.color, data.opacity, now);
  out.specular = evaluate_tint(scene, data.specular, one, now);
  out.shininess = std::max(static_cast<float>(scene.formulas.evaluate(data.shininess, now)), 1e-3F);
  out.emissive = evaluate_tint(scene, data.emissive, one, now);
  out.metallic =
      static_cast<float>(std::clamp(scene.formulas.evaluate(data.metallic, now), 0.0, 1.0));
  out.roughness =
      static_cast<float>(std::clamp(scene.formulas.evaluate(data.roughness, now), 0.0, 1.0));
  if (out.color.a < 1) out.alpha = AlphaMode::blend;
}

/// Of a node that has one, at `matrix` in the world.
inline Camera evaluate_camera(const SceneData& scene, Index node, const Affine& matrix,
                              const Moment& now) {
  const CameraData& lens = scene.cameras[scene.nodes[node].camera.value_or(0)];
  const auto real = [&](Number number) {
    return static_cast<float>(scene.formulas.evaluate(number, now));
  };
  const Transform world = to_transform(matrix);
  const float near = std::max(real(lens.near), 1e-4F);
  return {world.translation, world.rotation, radians(std::clamp(real(lens.fov), 0.1F, 179.0F)),
          near, std::max(real(lens.far), 2 * near)};
}

/// For a shape from `a` to `b`, and `extra` longer than that. The scale is its size.
inline Transform between(Vec3 a, Vec3 b, float width, float extra) {
  // Shapes are alike at both ends, and a rope mostly hangs: this keeps clear of half a turn.
  return {(a + b) / 2.0F,
          rotation_between(-y_axis, normalize_or(b - a, -y_axis)),
          {width, glm::distance(a, b) + extra, width}};
}

}  // namespace sinew::detail

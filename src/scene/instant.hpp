#pragma once

#include "scene/data.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {

/// Evaluates a scene's numbers at one moment.
struct Instant {
  const SceneData& scene;
  Moment now;

  /// Returns this moment for one member of a crowd, whose own numbers must outlive it.
  Instant with(std::span<const double> own) const {
    return {scene, {now.time, now.slots, own, now.nans}};
  }

  double number(Number formula) const { return scene.formulas.evaluate(formula, now); }
  float real(Number formula) const { return static_cast<float>(number(formula)); }
  /// Clamped to between 0 and 1.
  float share(Number formula) const { return std::clamp(real(formula), 0.0F, 1.0F); }
  Vec2 pair(const std::array<Number, 2>& xy) const { return {real(xy[0]), real(xy[1])}; }
  Vec3 vector(const Number3& xyz) const { return scene.formulas.evaluate(xyz, now); }
  WorldPoint point(const Number3& xyz) const {
    return {number(xyz[0]), number(xyz[1]), number(xyz[2])};
  }
  WorldTransform transform(const Placement& placement) const {
    return {point(placement.translate), scene.formulas.evaluate(placement.rotate, now),
            vector(placement.scale)};
  }

  /// In linear light.
  Vec3 color(const Number3& srgb) const { return from_srgb(glm::max(vector(srgb), 0.0F)); }
  Vec4 tint(const Number3& srgb, Number opacity = one) const {
    return {color(srgb), share(opacity)};
  }

  /// Writes into a material that is kept, so that nothing is allocated.
  void evaluate(const MaterialData& data, Material& out) const {
    out = data.base;
    out.color = tint(data.color, data.opacity);
    out.specular = tint(data.specular);
    out.shininess = std::max(real(data.shininess), 1e-3F);
    out.emissive = tint(data.emissive);
    out.metallic = share(data.metallic);
    out.roughness = share(data.roughness);
    if (out.color.a < 1) out.alpha = AlphaMode::blend;
  }
};

/// Rounds a transform to floats, as drawing and export take it.
inline Transform in_floats(const WorldTransform& transform) {
  return {Vec3{transform.translation}, transform.rotation, transform.scale};
}

}  // namespace sinew::detail

#include "mannequin/sculpt.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"

namespace sinew::mannequin {
namespace {

Vec3 on_left(Vec3 point) { return {std::abs(point.x), point.y, point.z}; }

/// A stroke on the face as seen from the front, and its mirror image: round-ended, `width` across,
/// and sagging by `sag` in the middle.
Field face_stroke(Vec2 from, Vec2 to, float width, float sag = 0) {
  return [=](Vec3 point) {
    const Vec2 p = Vec2{on_left(point)} - from;
    const Vec2 span = to - from;
    const float u = std::clamp(glm::dot(p, span) / glm::dot(span, span), 0.0F, 1.0F);
    const float gap = glm::distance(p, span * u - Vec2{0, 4 * sag * u * (1 - u)});
    return std::max(gap - width / 2, 0.03F - point.z);
  };
}

/// Negative above a line that runs from the forehead, around the ears, to the nape.
float hair(Vec3 p) {
  const float fringe = 1.728F - 0.10F * p.x - 3 * std::min(p.x * p.x, 0.01F);
  const float line = 1.595F + 0.083F * smoothstep(-0.060F, -0.012F, p.z) +
                     (fringe - 1.678F) * smoothstep(0.025F, 0.070F, p.z);
  return line - p.y;
}

/// A T-shirt, trousers, shoes, hair and a face.
std::vector<Coat> make_coats(const Rig& rig, const ModelPose& bind) {
  const Affine to_arm = inverse(bind.joints[rig.joint("Arm")]);
  const auto bare_arm = [=](Vec3 point) {
    const Vec3 in_arm = to_arm.point(on_left(point));
    return std::min(in_arm.x - 0.15F, in_arm.y + 0.11F);
  };
  const auto shirt = [=](Vec3 p) {
    return std::max(
        {0.98F - p.y, p.y - 1.484F + 0.4F * p.z - 3 * std::min(p.x * p.x, 0.01F), bare_arm(p)});
  };
  const auto trousers = [=](Vec3 p) {
    return std::max({p.y - 1.0F + 0.1F * p.z, 0.105F - p.y, bare_arm(p)});
  };
  return {{shirt, accent},
          {trousers, dark},
          {[](Vec3 p) { return p.y - 0.024F; }, accent},
          {hair, dark},
          {face_stroke({0.035F, 1.655F}, {0.035F, 1.666F}, 0.019F), dark},
          {face_stroke({0.024F, 1.693F}, {0.050F, 1.690F}, 0.007F, -0.003F), dark},
          {face_stroke({-0.024F, 1.600F}, {0.024F, 1.600F}, 0.0065F, 0.009F), dark}};
}

}  // namespace

Field make_edge_lengths(const Rig& rig, const ModelPose& bind) {
  const Vec3 knuckle = bind.joints[rig.joint("HandMiddle1")].translation();
  const Vec3 shoulder = bind.joints[rig.joint("Arm")].translation();
  const Vec3 elbow = bind.joints[rig.joint("ForeArm")].translation();
  return [=](Vec3 point) {
    const Vec3 p = on_left(point);
    const auto near = [&](Vec3 centre, float radius, float length) {
      return length + 0.3F * std::max(glm::distance(p, centre) - radius, 0.0F);
    };
    return std::min({0.0275F, near(knuckle, 0.09F, 0.0105F), near(shoulder, 0.08F, 0.019F),
                     near(elbow, 0.1F, 0.019F), near({0, 1.67F, 0}, 0.13F, 0.015F),
                     near({0.036F, 1.675F, 0.10F}, 0.024F, 0.0048F),
                     near({0, 1.605F, 0.108F}, 0.03F, 0.0048F),
                     near({0.16F, 0, 0.05F}, 0.13F, 0.019F)});
  };
}

Surface sculpt(const Rig& rig, const Flesh& flesh) {
  const ModelPose& bind = flesh.bind_pose();
  const Field distance = [&](Vec3 point) { return flesh.distance(point); };
  // The grid has to be fine enough to pass between the fingers.
  Surface surface =
      extract_surface(distance, {{-0.8F, -0.03F, -0.2F}, {0.8F, 1.85F, 0.25F}}, 0.009F);
  remesh(surface, distance, make_edge_lengths(rig, bind));
  paint(surface, make_coats(rig, bind));
  return surface;
}

}  // namespace sinew::mannequin

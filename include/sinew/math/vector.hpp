#pragma once

#include <numbers>

#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>
#include <glm/geometric.hpp>

#include "sinew/export.hpp"

/// Metres, seconds and radians. Y is up, the axes are right-handed, and characters face +Z.
namespace SINEW_EXPORT sinew {

/// Vectors of floats, which are glm's own types.
using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
/// A rotation as a unit quaternion. Its constructor takes w first.
using Quat = glm::quat;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr Vec3 x_axis{1, 0, 0};
inline constexpr Vec3 y_axis{0, 1, 0};
inline constexpr Vec3 z_axis{0, 0, 1};
inline constexpr Quat no_rotation{1, 0, 0, 0};

SINEW_INLINE constexpr float radians(float degrees) { return degrees * (pi / 180); }

/// Returns `v` without its Y.
SINEW_INLINE Vec3 horizontal(Vec3 v) { return {v.x, 0, v.z}; }

/// Returns `v` at unit length, or `fallback` if it has no direction.
SINEW_INLINE Vec3 normalize_or(Vec3 v, Vec3 fallback) {
  const float length = glm::length(v);
  return length > 1e-18F && length < 1e18F ? v / length : fallback;
}

}  // namespace sinew

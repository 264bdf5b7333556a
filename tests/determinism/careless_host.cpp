// Uses the inline functions that Sinew uses too. Built with -ffast-math and no inlining, it offers
// the linker copies of them that round differently and know no NaN.

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/math/world_space.hpp"

float careless_arithmetic(sinew::Vec3 v, sinew::Quat q, const sinew::Affine& matrix,
                          const sinew::WorldMatrix& world) {
  const sinew::Vec3 turned =
      glm::normalize(q * glm::conjugate(q)) * glm::cross(glm::normalize(v), glm::mix(v, -v, v.x));
  const sinew::Vec3 placed =
      (matrix * matrix).point(turned) / v.y + sinew::Vec3{world.point(sinew::WorldPoint{v})};
  const float size = glm::length(placed) +
                     glm::distance(sinew::normalize_or(v, placed), world.vector(v)) +
                     glm::dot(q, q);
  return std::isfinite(size) && !std::isnan(size)
             ? std::clamp(std::max(size, v.z), 0.0F, sinew::smoothstep(0, 1, v.x))
             : std::min(size, 1.0F);
}

#include "sinew/physics/colliders.hpp"

#include <cmath>
#include <stdexcept>

#include "physics/box_tree.hpp"
#include "physics/casts.hpp"

namespace sinew {
namespace detail {

struct ColliderData {
  std::vector<ColliderList::Triangle> triangles;
  std::vector<WorldCapsule> capsules;
  std::vector<ColliderList::Plane> planes;
  /// The triangles have the first indices, and the capsules the rest.
  BoxTree tree{triangles.size() + capsules.size()};
};

}  // namespace detail
namespace {

void check_finite(const WorldPoint& point) {
  if (!std::isfinite(glm::dot(point, point)))
    throw std::invalid_argument("a collider has a number that is not finite");
}

detail::WorldBox box_of(const WorldCapsule& capsule) {
  return {glm::min(capsule.a, capsule.b) - double{capsule.radius},
          glm::max(capsule.a, capsule.b) + double{capsule.radius}};
}

/// It has a margin, so that rounding never hides a hit that a tree of another shape would find.
detail::WorldBox box_of(const ColliderList::Triangle& triangle) {
  const auto& [corner, u, v] = triangle;
  const float margin = 1e-4F * (glm::length(u) + glm::length(v));
  return {corner + WorldPoint{glm::min(glm::min(u, v), 0.0F) - margin},
          corner + WorldPoint{glm::max(glm::max(u, v), 0.0F) + margin}};
}

}  // namespace

void ColliderList::add_plane(const WorldPoint& point, Vec3 normal) {
  check_finite(point + WorldPoint{normal});
  planes_.push_back({point, normalize_or(normal, y_axis)});
}

void ColliderList::add_box(Vec3 size, const WorldMatrix& placement) {
  std::array<Vec3, 8> corners;
  for (int c = 0; c < 8; ++c) corners[c] = (Vec3{c & 1, c >> 1 & 1, c >> 2} - 0.5F) * size;
  static constexpr std::array<uint32_t, 36> faces{0, 1, 2, 3, 2, 1, 4, 6, 5, 7, 5, 6,
                                                  0, 4, 1, 5, 1, 4, 2, 3, 6, 7, 6, 3,
                                                  0, 2, 4, 6, 4, 2, 1, 5, 3, 7, 3, 5};
  add_mesh(corners, faces, placement);
}

void ColliderList::add_sphere(const WorldPoint& centre, float radius) {
  add_capsule({centre, centre, radius});
}

void ColliderList::add_capsule(const WorldCapsule& capsule) {
  check_finite(capsule.a + capsule.b + double{capsule.radius});
  if (capsule.radius > 0) capsules_.push_back(capsule);
}

void ColliderList::add_mesh(std::span<const Vec3> positions, std::span<const uint32_t> indices,
                            const WorldMatrix& placement) {
  if (indices.size() % 3 != 0 || std::any_of(indices.begin(), indices.end(),
                                             [&](uint32_t i) { return i >= positions.size(); }))
    throw std::invalid_argument("each triangle needs three indices of its mesh's positions");
  for (const Vec3 position : positions) check_finite(placement.point(position));
  for (size_t i = 0; i < indices.size(); i += 3) {
    const auto corner = [&](size_t c) { return placement.point(positions[indices[i + c]]); };
    const Triangle triangle{corner(0), corner(1) - corner(0), corner(2) - corner(0)};
    if (glm::cross(WorldPoint{triangle.u}, WorldPoint{triangle.v}) != WorldPoint{0})
      triangles_.push_back(triangle);
  }
}

Colliders::Colliders(ColliderList list) {
  detail::ColliderData data{std::move(list.triangles_), std::move(list.capsules_),
                            std::move(list.planes_)};
  uint32_t index = 0;
  for (const ColliderList::Triangle& triangle : data.triangles)
    data.tree.add(index++, box_of(triangle));
  for (const WorldCapsule& capsule : data.capsules)
    data.tree.add(index++, box_of({capsule.a, capsule.b, 1.001F * capsule.radius}));
  data.tree.build();
  data_ = std::make_shared<detail::ColliderData>(std::move(data));
}

bool Colliders::empty() const {
  return data_->triangles.empty() && data_->capsules.empty() && data_->planes.empty();
}

std::optional<WorldHit> Colliders::ray(const WorldPoint& from, Vec3 offset) const {
  return sweep({from, from, 0}, offset);
}

std::optional<WorldHit> Colliders::sweep(const WorldCapsule& capsule, Vec3 offset) const {
  std::optional<WorldHit> first;
  for (const ColliderList::Plane& plane : data_->planes) {
    const std::optional<WorldHit> hit = detail::cast(capsule, offset, plane);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  }
  // The shape of the tree depends on the standard library, so ties go to the lowest index.
  uint32_t first_index = 0;
  const size_t triangles = data_->triangles.size();
  const WorldCapsule padded{capsule.a, capsule.b, 1.001F * capsule.radius};
  data_->tree.cast(box_of(padded), offset, [&](uint32_t index) {
    const std::optional<WorldHit> hit =
        index < triangles ? detail::cast(capsule, offset, data_->triangles[index])
                          : detail::cast(capsule, offset, data_->capsules[index - triangles]);
    if (hit &&
        (!first || std::pair(hit->fraction, index) < std::pair(first->fraction, first_index))) {
      first = hit;
      first_index = index;
    }
    return first ? first->fraction + 1e-6 : 1;
  });
  return first;
}

}  // namespace sinew

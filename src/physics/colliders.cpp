#include "sinew/physics/colliders.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "physics/casts.hpp"
#include "physics/collider_data.hpp"
#include "physics/segments.hpp"

namespace sinew {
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
  const auto& [corner, u, v, closed, surface] = triangle;
  const float margin = 1e-4F * (glm::length(u) + glm::length(v));
  return {corner + WorldPoint{glm::min(glm::min(u, v), 0.0F) - margin},
          corner + WorldPoint{glm::max(glm::max(u, v), 0.0F) + margin}};
}

/// Returns whether each edge is also there the other way round. Corners are told apart by where
/// they are, since meshes repeat them along seams. An edge and its twin cancel in the sum.
bool is_closed(std::span<const Vec3> positions, std::span<const uint32_t> indices) {
  const auto scramble = [&](size_t index) {
    uint64_t bits = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // Adding 0 makes both zeros the same.
      const float number = positions[indices[index]][axis] + 0.0F;
      uint32_t own = 0;
      std::memcpy(&own, &number, sizeof own);
      bits = (bits + own + 1) * 0x9E3779B97F4A7C15U;
      bits ^= bits >> 29U;
    }
    return bits;
  };
  uint64_t sum = 0;
  for (size_t i = 0; i < indices.size(); ++i) {
    const uint64_t from = scramble(i);
    const uint64_t to = scramble(i % 3 == 2 ? i - 2 : i + 1);
    sum += from * (to >> 7U) - to * (from >> 7U);
  }
  return sum == 0;
}

}  // namespace

void ColliderList::add_plane(const WorldPoint& point, Vec3 normal) {
  check_finite(point + WorldPoint{normal});
  planes_.push_back({point, normalize_or(normal, y_axis), surface});
}

void ColliderList::add_box(Vec3 size, const WorldMatrix& placement) {
  std::array<Vec3, 8> corners;
  for (int c = 0; c < 8; ++c) corners[c] = (Vec3{c & 1, c >> 1 & 1, c >> 2} - 0.5F) * size;
  static constexpr std::array<uint32_t, 36> faces{0, 2, 1, 3, 1, 2, 4, 5, 6, 7, 6, 5,
                                                  0, 1, 4, 5, 4, 1, 2, 6, 3, 7, 3, 6,
                                                  0, 4, 2, 6, 2, 4, 1, 3, 5, 7, 5, 3};
  add_mesh(corners, faces, placement);
}

void ColliderList::add_sphere(const WorldPoint& centre, float radius) {
  add_capsule({centre, centre, radius});
}

void ColliderList::add_capsule(const WorldCapsule& capsule) {
  check_finite(capsule.a + capsule.b + double{capsule.radius});
  if (capsule.radius > 0) capsules_.push_back({capsule, surface});
}

void ColliderList::add_mesh(std::span<const Vec3> positions, std::span<const uint32_t> indices,
                            const WorldMatrix& placement) {
  if (indices.size() % 3 != 0 || std::any_of(indices.begin(), indices.end(),
                                             [&](uint32_t i) { return i >= positions.size(); }))
    throw std::invalid_argument("each triangle needs three indices of its mesh's positions");
  for (const Vec3 position : positions) check_finite(placement.point(position));
  const bool closed = is_closed(positions, indices);
  const auto& [x, y, z] = placement.axes;
  const size_t second = glm::dot(x, glm::cross(y, z)) < 0 ? 2 : 1;
  for (size_t i = 0; i < indices.size(); i += 3) {
    const auto corner = [&](size_t c) { return placement.point(positions[indices[i + c]]); };
    const Triangle triangle{corner(0), corner(second) - corner(0), corner(3 - second) - corner(0),
                            closed, surface};
    if (glm::cross(WorldPoint{triangle.u}, WorldPoint{triangle.v}) != WorldPoint{0})
      triangles_.push_back(triangle);
  }
}

Colliders::Colliders(ColliderList list) {
  detail::ColliderData data{std::move(list.triangles_), std::move(list.capsules_),
                            std::move(list.planes_)};
  std::vector<detail::WorldBox> boxes;
  boxes.reserve(data.triangles.size() + data.capsules.size());
  for (const ColliderList::Triangle& triangle : data.triangles) boxes.push_back(box_of(triangle));
  for (const auto& [capsule, surface] : data.capsules)
    boxes.push_back(box_of({capsule.a, capsule.b, 1.001F * capsule.radius}));
  for (const auto& [min, max] : boxes)
    data.reach = std::max(data.reach, glm::length(glm::max(-min, max)));
  if (!data.planes.empty()) data.reach = HUGE_VAL;
  data.tree = detail::CastTree(boxes);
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
    if (hit && (!first || hit->fraction < first->fraction)) (first = hit)->surface = plane.surface;
  }
  // The shape of the tree depends on the standard library, so ties go to the lowest index.
  uint32_t first_index = 0;
  const size_t triangles = data_->triangles.size();
  const WorldCapsule padded{capsule.a, capsule.b, 1.001F * capsule.radius};
  data_->tree.cast(box_of(padded), offset, [&](uint32_t index) {
    const std::optional<WorldHit> hit =
        index < triangles ? detail::cast(capsule, offset, data_->triangles[index])
                          : detail::cast(capsule, offset, data_->capsules[index - triangles].shape);
    if (hit &&
        (!first || std::pair(hit->fraction, index) < std::pair(first->fraction, first_index))) {
      first = hit;
      first->surface = index < triangles ? data_->triangles[index].surface
                                         : data_->capsules[index - triangles].surface;
      first_index = index;
    }
    return first ? first->fraction + 1e-5F : 1;
  });
  return first;
}

bool Colliders::contains(const WorldPoint& point) const {
  // A ray leaves one more surface than it enters. This one is askew, so that it misses the edges of
  // what is built along the axes.
  const Vec3 way = Vec3{0.0137F, 1, 0.0291F} * 1e5F;
  const size_t triangles = data_->triangles.size();
  int exits = 0;
  data_->tree.cast({point, point}, way, [&](uint32_t index) {
    if (index >= triangles) {
      const auto& [a, b, radius] = data_->capsules[index - triangles].shape;
      exits +=
          bridge(detail::Segment{point, point}, {a, b}).squared_length() < radius * radius ? 1 : 0;
    } else if (const ColliderList::Triangle& face = data_->triangles[index];
               face.closed && detail::cast({point, point, 0}, way, face)) {
      exits += glm::dot(glm::cross(face.u, face.v), way) > 0 ? 1 : -1;
    }
    return 1.0;
  });
  return exits > 0 ||
         std::any_of(data_->planes.begin(), data_->planes.end(),
                     [&](const ColliderList::Plane& plane) {
                       return glm::dot(point - plane.point, WorldPoint{plane.normal}) < 0;
                     });
}

std::optional<WorldTransform> Colliders::placement(uint32_t /*body*/) const {
  return WorldTransform{};
}

double Colliders::top_within(const WorldPoint& min, const WorldPoint& max) const {
  double top = -HUGE_VAL;
  for (const ColliderList::Plane& plane : data_->planes) {
    const WorldPoint normal{plane.normal};
    const WorldPoint deepest = glm::mix(max, min, glm::greaterThan(normal, WorldPoint{0}));
    if (const double depth = glm::dot(plane.point - deepest, normal); depth >= 0)
      top = normal.y > 0 ? std::max(top, deepest.y + depth / normal.y) : HUGE_VAL;
  }
  // Among more shapes than this, the sweeps that it would spare are quicker.
  int left = 48;
  const size_t triangles = data_->triangles.size();
  data_->tree.cast({min, max}, Vec3{0}, [&](uint32_t index) {
    if (index < triangles) {
      const ColliderList::Triangle& face = data_->triangles[index];
      top = std::max(top, face.corner.y + std::max<double>({0, face.u.y, face.v.y}));
    } else {
      top = std::max(top, box_of(data_->capsules[index - triangles].shape).max.y);
    }
    return --left > 0 ? 1.0F : -1.0F;
  });
  return left > 0 ? top : HUGE_VAL;
}

Vec3 detail::ColliderData::way_out(const WorldCapsule& capsule) const {
  Vec3 deepest{0};
  std::pair<float, uint32_t> rank{0, 0};
  tree.cast(box_of(capsule), Vec3{0}, [&](uint32_t index) {
    const Vec3 own = index < triangles.size()
                         ? separation(capsule, triangles[index])
                         : separation(capsule, capsules[index - triangles.size()].shape);
    if (const std::pair own_rank(glm::dot(own, own), index); own_rank > rank) {
      rank = own_rank;
      deepest = own;
    }
    return 1.0F;
  });
  return deepest;
}

}  // namespace sinew

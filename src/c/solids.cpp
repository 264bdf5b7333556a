#include "c/solids.hpp"

using namespace sinew;
using namespace sinew::c;

struct SinewColliders {
  Colliders colliders;
};

HostSolids::HostSolids(const SinewSolids* solids) : solids_(sized(given(solids))) {
  require(solids_.colliders != nullptr || solids_.ray != nullptr, "solids need colliders or a ray");
  if (solids_.colliders == nullptr) return;
  for (const auto& [colliders, place] : items(solids_.bodies, solids_.body_count))
    bodies_.push_back({given(colliders)->colliders, from_c(place)});
  own_.emplace(solids_.colliders->colliders, bodies_);
}

template <class Query, class Shape>
std::optional<WorldHit> HostSolids::ask(Query query, const Shape& shape, Vec3 offset) const {
  const SinewVec3 way = to_c(offset);
  SinewHit hit{};
  if (!answer(query(solids_.user, &shape, &way, &hit))) return std::nullopt;
  require(std::isfinite(hit.fraction + glm::length(from_c(hit.point)) +
                        glm::length(from_c(hit.normal))),
          "a hit is not finite");
  return WorldHit{std::clamp(hit.fraction, 0.0F, 1.0F), from_c(hit.point),
                  normalize_or(from_c(hit.normal), y_axis), hit.body, hit.surface};
}

std::optional<WorldHit> HostSolids::ray(const WorldPoint& from, Vec3 offset) const {
  return own_ ? own_->ray(from, offset) : ask(solids_.ray, to_c(from), offset);
}

std::optional<WorldHit> HostSolids::sweep(const WorldCapsule& capsule, Vec3 offset) const {
  if (own_) return own_->sweep(capsule, offset);
  if (solids_.sweep == nullptr) return sweep_with_rays(*this, capsule, offset);
  return ask(solids_.sweep, SinewCapsule{to_c(capsule.a), to_c(capsule.b), capsule.radius}, offset);
}

bool HostSolids::contains(const WorldPoint& point) const {
  return own_ ? own_->contains(point) : CollisionWorld::contains(point);
}

std::optional<WorldTransform> HostSolids::placement(uint32_t body) const {
  if (own_) return own_->placement(body);
  SinewPlacement place{};
  if (solids_.find_body == nullptr || !answer(solids_.find_body(solids_.user, body, &place)))
    return std::nullopt;
  return from_c(place);
}

Vec3 HostSolids::push_out(const WorldCapsule& capsule) const {
  return own_ ? own_->push_out(capsule) : Vec3{0};
}

namespace {

void add_shape(const SinewShape& shape, ColliderList& list) {
  const WorldTransform placement = from_c(shape.placement);
  list.surface = shape.surface;
  const Vec3 up = placement.rotation * y_axis;
  const WorldPoint half{shape.kind == SINEW_CAPSULE ? up * (shape.length / 2) : Vec3{0}};
  switch (choice<SinewShapeKind>(shape.kind, SINEW_TRIANGLES)) {
    case SINEW_PLANE: return list.add_plane(placement.translation, up);
    case SINEW_BOX: return list.add_box(from_c(shape.sides), to_matrix(placement));
    case SINEW_SPHERE:
    case SINEW_CAPSULE:
      return list.add_capsule(
          {placement.translation - half, placement.translation + half, shape.radius});
    case SINEW_TRIANGLES: break;
  }
  list.add_mesh(items(reinterpret_cast<const Vec3*>(shape.positions), shape.vertex_count),
                items(shape.indices, shape.index_count), to_matrix(placement));
}

}  // namespace

SinewStatus sinew_colliders_create(const SinewShape* shapes, size_t shape_count,
                                   SinewColliders** colliders) {
  return guard([&] {
    SinewColliders*& result = *given(colliders);
    ColliderList list;
    for (const SinewShape& shape : sized_items(shapes, shape_count)) add_shape(shape, list);
    result = new SinewColliders{Colliders(std::move(list))};
  });
}

void sinew_colliders_free(SinewColliders* colliders) { delete colliders; }

#pragma once

#include "scene/component_of.hpp"
#include "sinew/frame/primitives.hpp"
#include "sinew/physics/colliders.hpp"

namespace sinew::detail {

struct SolidData {
  Index node = 0;
  /// With none, it is the node's model.
  std::optional<Shape> shape;
  Placement placement;
};

/// `solid`: shapes and models that are colliders. Those are made once, as the scene loads.
class Solids final : public ComponentOf<Solids, SolidData> {
 public:
  void add_shape(Reader& reader, Index node, Shape shape, const Placement& placement) {
    add(reader, node, {node, shape, placement});
  }

  Colliders colliders;
  /// Whether the world's endless ground is there too. Solids with a floor of their own replace it,
  /// unless the file states it.
  bool has_ground = true;

 private:
  Names keys() const override { return {"solid"}; }
  void read(Reader& reader, const NodeSource& source) override;
  void finish(Reader& reader) override;
};

/// A scene's solids and its ground, as they are at one moment.
class SolidWorld final : public CollisionWorld {
 public:
  explicit SolidWorld(const Instant& instant);

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override;
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override;
  bool contains(const WorldPoint& point) const override;

 private:
  const Colliders& colliders_;
  std::optional<ColliderList::Plane> ground_;
};

}  // namespace sinew::detail

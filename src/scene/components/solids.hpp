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
  std::optional<Index> material;
};

struct SolidState {
  /// One for each of `Solids::moving`.
  std::vector<MovingBody> bodies;

  void transfer(Archive& archive) {
    for (MovingBody& body : bodies) archive(body.placement);
  }
};

/// `solid`: shapes and models that are colliders. Those are made once, as the scene loads. A hit's
/// surface is the index of its part plus 1.
class Solids final : public ComponentOf<Solids, SolidData, SolidState> {
 public:
  void add_shape(Reader& reader, const SolidData& solid) { add(reader, solid.node, solid); }
  SolidState first_state() const { return {bodies_}; }

  /// The parts that move, and the task that places them.
  std::vector<Index> moving;
  std::optional<Index> task;
  /// Those of all the others.
  Colliders colliders;
  /// Whether the world's endless ground is there too. Solids with a floor of their own replace it,
  /// unless the file states it.
  bool has_ground = true;

 private:
  Names keys() const override { return {"solid", "moves"}; }
  void read(Reader& reader, const NodeSource& source) override;
  void link(Reader& reader) override;
  void finish(Reader& reader) override;
  void run_tasks(Tick& tick, Index wave) const override;

  std::vector<MovingBody> bodies_;
};

/// A scene's solids and its ground, as they are at one moment.
class SolidWorld final : public CollisionWorld {
 public:
  explicit SolidWorld(const Tick& tick);

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override;
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override;
  double top_within(const WorldPoint& min, const WorldPoint& max) const override;
  bool contains(const WorldPoint& point) const override;
  std::optional<WorldTransform> placement(uint32_t body) const override {
    return colliders_.placement(body);
  }
  Vec3 push_out(const WorldCapsule& capsule) const override { return colliders_.push_out(capsule); }

 private:
  MovingColliders colliders_;
  std::optional<ColliderList::Plane> ground_;
};

}  // namespace sinew::detail

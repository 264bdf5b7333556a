#pragma once

#include "scene/instant.hpp"
#include "sinew/scene/world_view.hpp"

namespace sinew::detail {

/// What components fill one frame with. Its moment is between the world's last two ticks.
class Painter : public Instant {
 public:
  bool shown(Index node) const { return world.nodes[node].shown; }
  /// Returns the matrix from a node's space to the world, at this moment.
  const Affine& matrix(Index node) const { return memory.matrices[node]; }
  const Material* material(std::optional<Index> index) const {
    return index ? &memory.materials[*index] : nullptr;
  }

  /// Adds a shape whose size is the scale of `own`.
  void add(Shape shape, const Transform& own, const Look& look, const Affine& parent = {}) {
    memory.primitives.add(frame, shape, own.scale,
                          parent * to_affine({own.translation, own.rotation}), look);
  }

  /// Returns how long before the world's tick the moment is.
  float lag() const { return static_cast<float>((1 - fraction) / scene.tick_rate); }

  const WorldState& world;
  /// How far the moment is from the previous tick to the present one.
  float fraction;
  /// The picture's width over its height.
  float aspect;
  const WorldView& view;
  ViewMemory& memory;
  Frame& frame;
};

}  // namespace sinew::detail

#pragma once

#include <array>
#include <memory>

#include "sinew/scene/frame.hpp"

namespace sinew {

/// All are centred on the origin, and the round ones stand along Y. A plane faces up, with the top
/// of a texture toward -Z. A cone's tip is at the top. A bone is the usual octahedron, pointing up.
enum class Shape { box, sphere, cylinder, cone, capsule, plane, torus, tube, funnel, bone };

/// Draws simple shapes, with normals and UVs. However their sizes differ, those of one kind and one
/// material share a draw call. `tube` and `funnel` are a cylinder and a cone with open ends.
class Primitives {
 public:
  Primitives();

  /// `size` is the shape's box. A capsule keeps its ends round, and the tube of a torus is as thick
  /// as its box is high. With no material in `look`, the shape is white.
  void add(Frame& frame, Shape shape, Vec3 size, const Affine& placement, const Look& look = {});

  /// A shape of some size, as a model and a pose for it.
  struct Posed {
    const std::shared_ptr<const Model>& model;
    /// Only a capsule has two.
    std::array<Transform, 2> joints;
    /// Only a torus has one.
    float morph = 0;
  };
  Posed pose(Shape shape, Vec3 size) const;

 private:
  std::array<std::shared_ptr<const Model>, 10> models_;
  ModelPose pose_;
};

}  // namespace sinew

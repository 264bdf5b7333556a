#pragma once

#include <array>
#include <memory>

#include "sinew/frame/frame.hpp"

namespace SINEW_EXPORT sinew {

/// The simple shapes that need no model file. All are centred on the origin, and the round ones
/// stand along Y. A plane faces up, with the top of a texture toward -Z. A cone's tip is at the
/// top. A bone is the usual octahedron, pointing up.
enum class Shape { box, sphere, cylinder, cone, capsule, plane, torus, tube, funnel, bone };

/// Returns the placement of a shape that goes from `a` to `b`, and is `extra` longer than that. The
/// scale is its size.
Transform shape_between(Vec3 a, Vec3 b, float width, float extra = 0);

/// Draws simple shapes, with normals and UVs. However their sizes differ, those of one kind and one
/// material share a draw call. `tube` and `funnel` are a cylinder and a cone with open ends.
class Primitives {
 public:
  Primitives();

  /// Adds a shape whose bounding box is `size`. A capsule keeps its ends round, and the tube of a
  /// torus is as thick as its box is high. With no material in `look`, the shape is white.
  void add(Frame& frame, Shape shape, Vec3 size, const Affine& placement, const Look& look = {});

  /// A shape of some size, as a model and a pose for it.
  struct Posed {
    const std::shared_ptr<const Model>& model;
    /// The model's joints. Only a capsule uses the second.
    std::array<Transform, 2> joints;
    /// The morph weight that sets the thickness of a torus.
    float morph = 0;
  };
  /// Returns the model and the pose that show a shape at a size.
  Posed pose(Shape shape, Vec3 size) const;

 private:
  std::array<std::shared_ptr<const Model>, 10> models_;
  ModelPose pose_;
};

}  // namespace sinew

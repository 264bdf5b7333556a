#pragma once

#include <array>
#include <vector>

#include "sinew/result.hpp"
#include "sinew/runtime/character.hpp"

/// Finds where a point of the skin is and which way it faces, for attaching props.
namespace SINEW_EXPORT sinew {

/// A point of the skin with its orientation, in model space. The vectors are of unit length and
/// perpendicular to each other.
struct SurfaceFrame {
  Vec3 position{0};
  Vec3 normal = z_axis;
  /// A direction along the surface. It is fixed in the skin, so the frame turns only as the skin
  /// does.
  Vec3 tangent = x_axis;

  /// Returns the frame as a transform, with the tangent as X and the normal as Z. At rest, Y is as
  /// near to up as the surface allows.
  Transform transform() const;
};

/// A point of a character's skin. It keeps its own copy of the one or three vertices that it needs,
/// so a query costs the same on any mesh. Finding one may search the mesh: do that once.
class SurfacePoint {
 public:
  /// Returns the point at a vertex, which counts in the mesh's own order in the file.
  static Result<SurfacePoint> at_vertex(const Character& character, size_t vertex, size_t mesh = 0);
  /// Returns the point inside a triangle. `weights` are its barycentric coordinates, at any overall
  /// scale.
  static Result<SurfacePoint> in_triangle(const Character& character, size_t triangle, Vec3 weights,
                                          size_t mesh = 0);
  /// Returns the point of any mesh that is nearest to `position`. That is in the model space of the
  /// rest pose, where `sinew pose` puts the meshes with no clip.
  static Result<SurfacePoint> nearest(const Character& character, Vec3 position);

  /// Turns its frame about the normal, so that at rest Y is as near to `up` as it can be.
  void set_up(const Skeleton& skeleton, Vec3 up);

  /// Returns the joints that move the point.
  std::vector<size_t> joints() const;

 private:
  friend SurfaceFrame evaluate(const SurfacePoint& point, const ModelPose& pose);

  struct Corner {
    float weight = 0;
    Vec3 position{0};
    Vec3 normal{0};
    struct Bond {
      SkinEntry entry;
      float weight = 0;
    };
    std::vector<Bond> bonds;
    struct Shift {
      uint32_t morph = 0;
      Vec3 position{0};
      Vec3 normal{0};
    };
    std::vector<Shift> shifts;
  };

  SurfacePoint(const Character& character, const Mesh& mesh, std::array<uint32_t, 3> vertices,
               Vec3 weights);
  Affine matrix(const Corner& corner, const ModelPose& pose) const;

  std::vector<Corner> corners_;
  Skinning skinning_ = Skinning::linear;
  /// The tangent, in the mesh's space.
  Vec3 tangent_ = x_axis;
};

/// Returns the point's frame in a pose, with the pose's morphs and every influence, as it is drawn.
/// It allocates nothing.
SurfaceFrame evaluate(const SurfacePoint& point, const ModelPose& pose);

/// Returns the point's frame at a time of a clip, root motion included. It allocates a pose.
SurfaceFrame evaluate(const SurfacePoint& point, const Skeleton& skeleton, const Clip& clip,
                      float time);

/// Returns where a prop on a joint goes, in model space: the joint's position and axes, with no
/// scale.
Transform joint_frame(const ModelPose& pose, size_t joint);

}  // namespace sinew

#pragma once

#include <vector>

#include "sinew/math/bounds.hpp"
#include "sinew/runtime/model.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew {

/// Bounds how far apart the skin is in two poses, without skinning it.
///
/// Each joint carries the box of the vertices that it influences. A vertex is a weighted mean of
/// points in such boxes, and no point of a box moves farther than its corners.
class SkinGauge {
 public:
  SkinGauge(const Skeleton& skeleton, const Model& model);

  /// The diagonal of the meshes' box at rest or, with no mesh, of the bones'.
  float size() const { return size_; }

  /// In metres.
  float distance(const ModelPose& a, const ModelPose& b) const;

  /// For each joint, how far a unit of change in its quaternion, its translation and its scale can
  /// move the skin, at about the scale of this pose.
  std::vector<Vec3> levers(const Skeleton& skeleton, const LocalPose& pose) const;

 private:
  float size_ = 0;
  /// In each joint's own space.
  std::vector<Bounds> boxes_;
  /// For each morph, the farthest that it moves a vertex.
  std::vector<float> morph_reach_;
};

}  // namespace sinew

#pragma once

#include "physics/cast_tree.hpp"
#include "sinew/physics/colliders.hpp"

namespace sinew::detail {

struct ColliderData {
  /// Returns the offset that takes a capsule out of the triangle or the capsule that it is deepest
  /// in.
  Vec3 way_out(const WorldCapsule& capsule) const;

  std::vector<ColliderList::Triangle> triangles;
  std::vector<ColliderList::Capsule> capsules;
  std::vector<ColliderList::Plane> planes;
  /// The triangles have the first indices, and the capsules the rest.
  CastTree tree;
  /// No shape is further than this from the origin.
  double reach = 0;
};

}  // namespace sinew::detail

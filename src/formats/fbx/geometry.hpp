#pragma once

#include <vector>

#include "formats/fbx/objects.hpp"
#include "sinew/runtime/model.hpp"

namespace sinew::fbx {

/// A Geometry object as triangles, not yet bound to anything.
struct Geometry {
  /// Its parts' materials count through those that are connected to the mesh's node.
  Mesh mesh;
  /// For each of the file's vertices, the mesh's vertices that stand for it: itself and its copies.
  std::vector<std::vector<uint32_t>> copies;
};

/// `unit` is the metres in one of the file's units.
Geometry read_geometry(const Object& object, float unit);

/// A record's numbers, three at a time.
std::vector<Vec3> read_vectors(const Record& record, float scale = 1);

}  // namespace sinew::fbx

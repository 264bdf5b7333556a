#pragma once

#include "formats/readers.hpp"

namespace sinew::obj {

struct Surface {
  /// With no influences yet. Its parts name the materials that were added to the asset.
  Mesh mesh;
  /// For each of its vertices, the file's `v` that it is or is a copy of.
  std::vector<uint32_t> origins;
};

/// Adds the file's materials and warnings to `asset`. Where the file has no normals, `creased`
/// keeps sharp edges sharp. Throws `LocatedError`.
Surface read_surface(const Source& source, float unit, bool creased, Asset& asset);

}  // namespace sinew::obj

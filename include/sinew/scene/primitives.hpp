#pragma once

#include <memory>

#include "sinew/runtime/model.hpp"

/// Simple shapes with normals and UVs, each a model with one plain material. They are centred on
/// the origin, and the round ones stand along Y.
namespace sinew {

/// A square of side 1 that faces up. The top of a texture is toward -Z.
std::shared_ptr<const Model> make_plane();

/// The usual picture of a bone: a narrow octahedron from the origin to (0, 1, 0), 1 wide.
std::shared_ptr<const Model> make_bone();

}  // namespace sinew

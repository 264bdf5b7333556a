#pragma once

#include "sinew/asset/asset.hpp"
#include "sinew/runtime/make_character.hpp"

/// Assets from the host's own data, checked, so that clips can be retargeted to and from them.
namespace SINEW_EXPORT sinew {

/// Returns a mesh with smooth normals and one part, which has material 0.
Result<Mesh> make_mesh(std::string name, std::vector<Vec3> positions, std::vector<uint32_t> indices,
                       std::span<const Influence> influences);

/// It does not read `parts.clips`. With no skin, each joint gets an entry whose bind pose is the
/// rest pose. The error names the joint or the mesh that is at fault.
Result<Asset> make_asset(CharacterParts parts);

}  // namespace sinew

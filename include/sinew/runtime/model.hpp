#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sinew/math/transform.hpp"
#include "sinew/runtime/material.hpp"

namespace SINEW_EXPORT sinew {

/// Says what each matrix of a palette is: `model_pose.joints[joint] * inverse_bind`.
/// A rigid mesh is bound, with full weight, to one entry for the joint that carries it.
struct SkinEntry {
  uint32_t joint = 0;
  /// From the mesh's space to the joint's.
  Affine inverse_bind;
};

/// Up to four influences on a vertex. Unused ones have no weight, but still name a valid entry.
struct InfluenceGroup {
  std::array<uint16_t, 4> entries{};
  std::array<float, 4> weights{};
};

/// How far some vertices move when a morph's weight is 1.
struct MorphTarget {
  /// An index into the skeleton's morphs.
  uint32_t morph = 0;
  std::vector<uint32_t> vertices;
  /// The offsets of position and normal, one of each for each of `vertices`.
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
};

/// A run of a mesh's indices that has one material.
struct MeshPart {
  uint32_t first_index = 0;
  uint32_t index_count = 0;
  /// An index into the model's materials.
  uint32_t material = 0;
};

/// The method by which a vertex follows several joints.
enum class Skinning {
  /// Blends the matrices. It is the quicker, but a twisted joint loses volume.
  linear,
  /// Blends the rigid motions along a screw, which keeps the volume.
  dual_quaternion,
};

/// An indexed, skinned triangle mesh. Triangles are counter-clockwise from the front.
struct Mesh {
  std::string name;
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  /// The first UV set and the vertex colours. Either may be empty.
  std::vector<Vec2> uvs;
  std::vector<Vec4> colors;
  /// The number of leading vertices that are the file's, in its order. The rest are copies, made
  /// where a vertex has several normals or UVs.
  size_t file_vertex_count = 0;

  /// Vertex v has the groups from `first_group[v]` up to `first_group[v + 1]`: at least one, with
  /// weights that add up to 1. `set_influences` fills both.
  std::vector<uint32_t> first_group;
  std::vector<InfluenceGroup> groups;
  Skinning skinning = Skinning::linear;

  std::vector<uint32_t> indices;
  std::vector<MeshPart> parts;
  std::vector<MorphTarget> targets;

  /// The UV sets after the first, which is `uvs`. Each has a value for every vertex.
  std::vector<std::vector<Vec2>> more_uvs;
  /// The names of all UV sets, if the file has names for them.
  std::vector<std::string> uv_names;
  /// For normal maps, as in glTF: w is 1 or -1, and the bitangent is w * cross(normal, tangent).
  /// Where the list is empty or a value is zero, the renderer makes tangents from the UVs.
  std::vector<Vec4> tangents;
  /// Whether the file hides the mesh. A hidden mesh is not drawn and not in the bounds, but it is
  /// exported.
  bool hidden = false;
};

/// How a character looks. All its meshes share one palette.
struct Model {
  std::vector<SkinEntry> skin;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
};

/// One joint's weight on one vertex, for `set_influences`.
struct Influence {
  uint32_t vertex = 0;
  /// An index into the model's skin.
  uint16_t entry = 0;
  float weight = 0;
};

/// Binds a mesh, with any number of influences a vertex, in any order and at any overall scale.
/// A vertex with no positive weight follows the entry `fallback`.
void set_influences(Mesh& mesh, std::span<const Influence> influences, uint16_t fallback);

/// Returns a normal for each vertex: the mean of its triangles' normals, weighted by area.
std::vector<Vec3> smooth_normals(std::span<const Vec3> positions,
                                 std::span<const uint32_t> indices);

}  // namespace sinew

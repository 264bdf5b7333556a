#pragma once

#include <filesystem>
#include <map>

#include "formats/gltf/accessors.hpp"
#include "formats/readers.hpp"
#include "sinew/asset/asset.hpp"

/// The steps that `read_gltf` is made of.
namespace sinew::gltf {

/// Where each of the file's nodes went in the skeleton.
struct NodePlace {
  size_t joint = 0;
  size_t first_morph = 0;
  size_t morph_count = 0;
  /// Whether it is in the scene that the file shows.
  bool shown = true;
  /// Whether KHR_node_visibility hides it, or a node above it.
  bool hidden = false;
};

/// Returns the place of a node that an extension names, or null if there is no such node.
inline const NodePlace* find_place(std::span<const NodePlace> nodes, int index) {
  return index >= 0 && static_cast<size_t>(index) < nodes.size()
             ? &nodes[static_cast<size_t>(index)]
             : nullptr;
}

struct Remarks {
  std::vector<std::string>& warnings;
  /// What the file has that playback leaves out, such as "sheen". Any may be there twice.
  std::vector<std::string> unplayed;
};

inline constexpr std::string_view glb_magic = "glTF";

/// Reads a file's JSON and buffers, and leaves its images encoded.
tinygltf::Model parse(const Source& source);
/// Returns the JSON of a file, which is all of it unless it is binary. The header of a binary file
/// must have been checked.
std::string_view json_of(std::string_view bytes);

/// Whether `unpack` reads that extension.
bool can_unpack(std::string_view extension);
/// tinygltf refuses a buffer with no data and indices with no view, which compressed files have.
std::string stub_packed_data(std::string_view json);
/// Turns compressed buffer views and, if the meshes are wanted, primitives into plain ones.
void unpack(tinygltf::Model& file, bool meshes);

/// tinygltf drops a channel that has no node. This gives one to each that points at a node through
/// KHR_animation_pointer, and -1 to the rest, with the pointer as their path.
std::string resolve_pointers(std::string_view json);

/// Which UV set a material's colour texture reads, and how.
struct ColorPlacement {
  uint32_t uv_set = 0;
  UvTransform transform;

  bool operator==(const ColorPlacement&) const = default;
};

/// The file's materials, and then a plain one for primitives that have none. Each gets a placement.
/// If that is not the default, its primitives need a first UV set made with it, before the file's.
std::vector<Material> read_materials(const tinygltf::Model& file, const Source& source,
                                     std::vector<ColorPlacement>& placements, Remarks& remarks);

/// Adds the meshes and their skin to a model that has its materials.
void read_meshes(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                 std::span<const ColorPlacement> placements, Model& model);

/// The bytes of each image that a URI names, by its index. One that is missing or is no image is
/// left out.
std::map<size_t, std::string> read_image_files(const tinygltf::Model& file, const Source& source);

/// `animations` gets the index of each take's.
std::vector<Take> read_takes(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                             std::vector<size_t>& animations, std::vector<std::string>& warnings);

/// The roles that a VRM or a VRM animation gives its nodes. Empty for any other file.
Humanoid read_humanoid(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                       std::vector<std::string>& warnings);

/// The spring bones, expressions and eyes of a VRM.
Avatar read_avatar(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                   const Skeleton& skeleton, Remarks& remarks);
/// The spring bones alone, with their colliders.
void read_springs(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                  const Skeleton& skeleton, Avatar& avatar, Remarks& remarks);

/// A VRM animation keeps each expression's weight in the X of a node. This makes a morph of each,
/// and finds the node of the gaze. The asset must have its skeleton and takes.
void read_face_tracks(const tinygltf::Model& file, std::span<const NodePlace> nodes, Asset& asset);

}  // namespace sinew::gltf

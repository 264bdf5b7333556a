#pragma once

#include <filesystem>
#include <map>

#include "formats/gltf/accessors.hpp"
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
};

/// Whether `unpack` reads that extension.
bool can_unpack(std::string_view extension);
/// tinygltf refuses a buffer with no data and indices with no view, which compressed files have.
std::string stub_packed_data(std::string_view json);
/// Turns compressed buffer views and primitives into plain ones.
void unpack(tinygltf::Model& file);

/// The file's materials, and then a plain one for primitives that have none.
std::vector<Material> read_materials(const tinygltf::Model& file, const std::filesystem::path& path,
                                     std::vector<std::string>& warnings);

/// Adds the meshes and their skin to a model that has its materials.
void read_meshes(const tinygltf::Model& file, std::span<const NodePlace> nodes, Model& model);

/// The bytes of each image that a URI names, by its index. One that is missing or is no image is
/// left out.
std::map<size_t, std::string> read_image_files(const tinygltf::Model& file,
                                               const std::filesystem::path& path);

/// `animations` gets the index of each take's.
std::vector<Take> read_takes(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                             std::vector<size_t>& animations);

/// The roles that a VRM or a VRM animation gives its nodes. Empty for any other file.
Humanoid read_humanoid(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                       std::vector<std::string>& warnings);

/// The texture that gives a material its colour.
struct ColorTexture {
  /// -1 for none.
  int index = -1;
  int uv_set = 0;
  /// For its UVs: scale, then radians counter-clockwise, then offset.
  Vec2 scale{1};
  float rotation = 0;
  Vec2 offset{0};

  bool operator==(const ColorTexture&) const = default;
};
ColorTexture color_texture(const tinygltf::Material& material);

}  // namespace sinew::gltf

#include "formats/fbx/read.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/readers.hpp"

namespace sinew {
namespace fbx {
namespace {

/// Two of FBX's three ways to inherit scale differ from a plain product of matrices only under a
/// parent that is scaled unevenly. There they are approximated.
void warn_of_uneven_scale(const Scene& scene, Asset& asset) {
  const auto is_uneven = [](Vec3 scale) {
    return glm::distance(scale, Vec3{scale.x}) > 1e-3F * std::abs(scale.x);
  };
  std::vector<bool> uneven;
  for (const Joint& joint : asset.skeleton.joints()) uneven.push_back(is_uneven(joint.rest.scale));
  for (const Take& take : asset.takes) {
    for (const JointTracks& tracks : take.joints) {
      const std::vector<Vec3>& scales = tracks.scale.values;
      if (std::any_of(scales.begin(), scales.end(), is_uneven)) uneven[tracks.joint] = true;
    }
  }
  for (const Node& node : scene.nodes) {
    if (node.parent != no_parent && uneven[node.parent] &&
        node.object->properties.integer("InheritType") != 1) {
      asset.warnings.push_back(fmt::format(
          "\"{}\" inherits an uneven scale in a way that is only approximated", node.object->name));
      return;
    }
  }
}

}  // namespace
}  // namespace fbx

bool is_fbx(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  return start.starts_with(fbx::binary_magic) || start.starts_with("; FBX") ||
         start.find("FBXHeaderExtension:") != std::string_view::npos;
}

Asset read_fbx(const Source& source) {
  const bool binary = source.bytes.starts_with(fbx::binary_magic);
  const fbx::Document document =
      binary ? fbx::parse_binary(source.bytes) : fbx::parse_ascii(source.bytes);
  const std::string version =
      fmt::format("FBX {}.{}", document.version / 1000, document.version % 1000 / 100);
  if (document.version < 7000) {
    throw Error(fmt::format("is {}, which is too old: save it as FBX 7 (2011 or later)", version));
  }

  Asset asset{.format = version + (binary ? ", binary" : ", ASCII")};
  const std::vector<fbx::Object> objects = fbx::read_objects(document);
  const fbx::Scene scene(document, objects);
  if (scene.nodes.empty()) throw Error("has no nodes");
  asset.file_unit = scene.unit;
  asset.skeleton = scene.skeleton();
  if (!source.options.motion_only) {
    asset.model.materials = fbx::read_materials(objects, source.file, asset.warnings);
    fbx::read_meshes(objects, scene, asset.model);
  }
  asset.takes = fbx::read_takes(document, objects, scene, asset.warnings);
  fbx::warn_of_uneven_scale(scene, asset);
  return asset;
}

}  // namespace sinew

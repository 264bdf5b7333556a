#include "formats/fbx/read.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/readers.hpp"

namespace sinew {

bool is_fbx(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  return start.starts_with(fbx::binary_magic) || start.starts_with("; FBX") ||
         start.find("FBXHeaderExtension:") != std::string_view::npos;
}

Asset read_fbx(const Source& source) {
  const bool binary = source.bytes.starts_with(fbx::binary_magic);
  fbx::Document document =
      binary ? fbx::parse_binary(source.bytes) : fbx::parse_ascii(source.bytes);
  const std::string version =
      fmt::format("FBX {}.{}", document.version / 1000, document.version % 1000 / 100);
  if (document.version < 6000)
    throw Error(
        fmt::format("is {}, which is too old: save it as FBX 6.1 (2006) or later", version));
  if (document.version < 7000) fbx::upgrade_from_6(document);

  Asset asset{.format = version + (binary ? ", binary" : ", ASCII")};
  const std::vector<fbx::Object> objects = fbx::read_objects(document);
  fbx::Scene scene(document, objects);
  if (scene.nodes.empty()) throw Error("has no nodes");
  asset.file_unit = scene.unit;
  std::vector<std::string> said_again;
  asset.takes = fbx::read_takes(document, objects, scene, asset.warnings);
  if (scene.add_scale_joints(asset.takes))
    asset.takes = fbx::read_takes(document, objects, scene, said_again);
  asset.skeleton = scene.skeleton();
  if (source.options.motion_only) return asset;

  asset.model = fbx::read_model(objects, scene,
                                fbx::read_materials(document, objects, source, asset.warnings));
  const std::vector<Mesh>& meshes = asset.model.meshes;
  if (!meshes.empty() &&
      std::all_of(meshes.begin(), meshes.end(), [](const Mesh& mesh) { return mesh.hidden; }))
    asset.warnings.emplace_back("hides all its meshes");
  if (source.options.keep_source) {
    const auto kept = std::make_shared<detail::SourceFile>();
    fbx::read_surplus(objects, scene, *kept);
    asset.source = kept;
  }
  return asset;
}

}  // namespace sinew

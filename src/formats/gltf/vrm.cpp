// The humanoid tables of VRM 0.x, VRM 1.0 and VRM animations.

#include "formats/gltf/read.hpp"

namespace sinew::gltf {
namespace {

tinygltf::Value field(const tinygltf::Value& object, const char* key) {
  return object.Has(key) ? object.Get(key) : tinygltf::Value();
}

/// VRM 0.x names each bone of the thumb for the one after it.
std::string renamed_thumb(std::string name) {
  for (const auto& [old, now] :
       {std::pair<std::string, const char*>("ThumbProximal", "ThumbMetacarpal"),
        {"ThumbIntermediate", "ThumbProximal"}}) {
    if (name.ends_with(old)) return name.replace(name.size() - old.size(), old.size(), now);
  }
  return name;
}

}  // namespace

Humanoid read_humanoid(const tinygltf::Model& file, std::span<const NodePlace> nodes,
                       std::vector<std::string>& warnings) {
  Humanoid table;
  const auto add = [&](const std::string& name, const tinygltf::Value& bone) {
    const std::optional<Role> role = find_role(name);
    const tinygltf::Value node = field(bone, "node");
    const double index = node.IsNumber() ? node.GetNumberAsDouble() : -1;
    // Some exporters list the bones that they lack, with -1.
    if (!role || index < 0) return;
    if (index < static_cast<double>(nodes.size())) {
      table.set(*role, nodes[static_cast<size_t>(index)].joint);
    } else {
      warnings.push_back(fmt::format("its humanoid table gives {} to node {}, which it lacks",
                                     role_name(*role), index));
    }
  };
  for (const char* extension : {"VRMC_vrm", "VRMC_vrm_animation", "VRM"}) {
    const auto found = file.extensions.find(extension);
    if (found == file.extensions.end() || !table.empty()) continue;
    const tinygltf::Value bones = field(field(found->second, "humanoid"), "humanBones");
    for (const std::string& name : bones.Keys()) add(name, bones.Get(name));
    for (size_t i = 0; i < bones.ArrayLen(); ++i) {
      const tinygltf::Value& bone = bones.Get(static_cast<int>(i));
      const tinygltf::Value name = field(bone, "bone");
      if (name.IsString()) add(renamed_thumb(name.Get<std::string>()), bone);
    }
  }
  return table;
}

}  // namespace sinew::gltf

// Nodes, cameras and lights.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/bind_pose.hpp"
#include "formats/gltf/output.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/formats/save.hpp"

namespace sinew {
namespace gltf {
namespace {

/// A skin's joints must have a node above them all.
bool needs_root(const Contents& contents) {
  const Skeleton& skeleton = contents.skeleton;
  std::vector<size_t> tops(skeleton.size());
  for (size_t j = 0; j < tops.size(); ++j)
    tops[j] = skeleton.parents()[j] == no_parent ? j : tops[skeleton.parents()[j]];
  if (contents.source != nullptr) {
    const std::vector<size_t> joints =
        find_bind_pose(skeleton, *contents.instances[0].model).joints;
    if (std::any_of(joints.begin(), joints.end(),
                    [&](size_t j) { return tops[j] != tops[joints[0]]; }))
      return true;
  }
  for (const Contents::Instance& instance : contents.instances) {
    const auto top = [&](uint16_t entry) {
      return tops[instance.first_joint + instance.model->skin[entry].joint];
    };
    for (const Mesh& mesh : instance.model->meshes) {
      const std::vector<uint16_t> entries = entries_of(mesh);
      if (std::any_of(entries.begin(), entries.end(),
                      [&](uint16_t entry) { return top(entry) != top(entries[0]); }))
        return true;
    }
  }
  return false;
}

void write_nodes(const Contents& contents, Output& out) {
  std::vector<size_t> tops;
  for (const Joint& joint : contents.skeleton.joints()) {
    Json node{{"name", joint.name}};
    write_transform(joint.rest, node);
    if (const size_t j = out.root["nodes"].size();
        contents.source != nullptr && j < contents.source->nodes.size()) {
      for (const auto& [key, value] : contents.source->nodes[j].properties)
        node["extras"][key] = std::visit([](const auto& held) { return Json(held); }, value);
    }
    const size_t index = out.add("nodes", std::move(node));
    joint.parent == no_parent ? tops.push_back(index)
                              : out.root["nodes"][joint.parent]["children"].push_back(index);
  }
  if (needs_root(contents)) tops = {out.add("nodes", {{"name", "(root)"}, {"children", tops}})};
  out.root["scene"] = out.add("scenes", tops.empty() ? Json::object() : Json{{"nodes", tops}});

  for (const auto& [joint, field_of_view, near, far] : contents.cameras) {
    const Json lens{{"yfov", field_of_view}, {"znear", near}, {"zfar", far}};
    const size_t camera = out.add("cameras", {{"type", "perspective"}, {"perspective", lens}});
    out.root["nodes"][joint]["camera"] = camera;
  }
  for (const auto& [joint, point, color, range] : contents.lights) {
    constexpr const char* extension = "KHR_lights_punctual";
    // A white surface that faces a light of 1 is white here. In glTF that takes pi lux.
    const float strength = std::max({color.r, color.g, color.b, 1e-9F});
    Json light{{"type", point ? "point" : "directional"},
               {"color", flatten<Vec3>({color / strength})},
               {"intensity", pi * strength}};
    if (point && range > 0) light["range"] = range;
    out.use_extension(extension);
    Json& lights = out.root["extensions"][extension]["lights"];
    out.root["nodes"][joint]["extensions"][extension]["light"] = lights.size();
    lights.push_back(std::move(light));
  }
}

}  // namespace

void write_transform(const Transform& transform, Json& node) {
  if (transform.translation != Vec3{0})
    node["translation"] = flatten<Vec3>({transform.translation});
  if (transform.rotation != no_rotation)
    node["rotation"] = flatten<Quat>({glm::normalize(transform.rotation)});
  if (transform.scale != Vec3{1}) node["scale"] = flatten<Vec3>({transform.scale});
}

Targets write_scene(const Contents& contents, Output& out) {
  write_nodes(contents, out);
  Targets targets{contents.skeleton, std::vector<size_t>(contents.skeleton.size()),
                  write_meshes(contents, out)};
  std::iota(targets.nodes.begin(), targets.nodes.end(), 0);
  return targets;
}

std::string write_glb(const Contents& contents) {
  Output out;
  const Targets targets = write_scene(contents, out);
  for (const Take& take : contents.takes) write_take(take, take.name, targets, out);
  return std::move(out).to_glb();
}

}  // namespace gltf

std::string to_glb(const Character& character) {
  const detail::SourceFile nothing_more;
  gltf::Contents contents{.skeleton = character.skeleton,
                          .instances = {{character.model.get()}},
                          .source = &nothing_more};
  for (ClipId clip = 0; clip < character.clips.size(); ++clip)
    contents.takes.push_back(to_take(character, clip));
  return gltf::write_glb(contents);
}

}  // namespace sinew

#include "formats/gltf/read.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/source_file.hpp"
#include "formats/gltf/member.hpp"
#include "formats/readers.hpp"
#include "formats/rigging.hpp"

namespace sinew {
namespace gltf {
namespace {

Transform rest_transform(const tinygltf::Node& node) {
  for (const auto* numbers : {&node.matrix, &node.translation, &node.rotation, &node.scale}) {
    if (std::any_of(numbers->begin(), numbers->end(),
                    [](double n) { return std::abs(n) > 1e18; })) {
      throw Error(fmt::format("node \"{}\" has a number out of range", node.name));
    }
  }
  if (node.matrix.size() == 16) return to_transform(from_column_major<double>(node.matrix));
  Transform rest;
  const auto vector = [](const std::vector<double>& n) { return Vec3(n[0], n[1], n[2]); };
  if (node.translation.size() == 3) rest.translation = vector(node.translation);
  if (node.scale.size() == 3) rest.scale = vector(node.scale);
  if (node.rotation.size() == 4) {
    rest.rotation =
        glm::normalize(Quat(static_cast<float>(node.rotation[3]), vector(node.rotation)));
  }
  return rest;
}

void add_morphs(const tinygltf::Node& node, const tinygltf::Mesh& mesh,
                std::vector<Morph>& morphs) {
  size_t count = 0;
  for (const tinygltf::Primitive& part : mesh.primitives)
    count = std::max(count, part.targets.size());
  const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
  // VRM 0.x has the names on each primitive.
  const tinygltf::Value& extras =
      mesh.extras.Has("targetNames") || count == 0 ? mesh.extras : mesh.primitives[0].extras;
  const tinygltf::Value names =
      extras.Has("targetNames") ? extras.Get("targetNames") : tinygltf::Value();
  for (size_t t = 0; t < count; ++t) {
    const bool named = t < names.ArrayLen() && names.Get(static_cast<int>(t)).IsString();
    morphs.push_back(
        {named ? names.Get(static_cast<int>(t)).Get<std::string>()
               : fmt::format("{}.{}", node.name, t),
         t < weights.size() ? static_cast<float>(std::clamp(weights[t], -1e6, 1e6)) : 0});
  }
}

std::vector<int> find_parents(const tinygltf::Model& file) {
  std::vector<int> parents(file.nodes.size(), no_parent);
  for (size_t n = 0; n < file.nodes.size(); ++n) {
    for (const int child : file.nodes[n].children) {
      if (element(parents, child, "node") != no_parent) {
        throw Error(fmt::format("node {} has two parents", child));
      }
      parents[child] = static_cast<int>(n);
    }
  }
  return parents;
}

/// The joints of the skins or, in a file of clips alone, every node that holds nothing.
std::vector<bool> find_bones(const tinygltf::Model& file) {
  std::vector<bool> bones;
  bones.reserve(file.nodes.size());
  for (const tinygltf::Node& node : file.nodes) {
    bones.push_back(file.skins.empty() && file.meshes.empty() && node.camera < 0);
  }
  for (const tinygltf::Skin& skin : file.skins) {
    for (const int joint : skin.joints) {
      element(file.nodes, joint, "node");
      bones[joint] = true;
    }
  }
  return bones;
}

Skeleton read_skeleton(const tinygltf::Model& file, std::vector<NodePlace>& places) {
  const std::vector<int> parents = find_parents(file);
  const std::vector<bool> bones = find_bones(file);
  places.assign(file.nodes.size(), {.shown = file.scenes.empty()});
  if (!file.scenes.empty()) {
    for (const int root : element(file.scenes, std::max(file.defaultScene, 0), "scene").nodes) {
      element(file.nodes, root, "node");
      places[root].shown = true;
    }
  }

  std::vector<Joint> joints;
  std::vector<Morph> morphs;
  for (const size_t n : parents_first(parents)) {
    const tinygltf::Node& node = file.nodes[n];
    NodePlace& place = places[n];
    place.joint = joints.size();
    joints.push_back({.name = node.name, .rest = rest_transform(node), .bone = bones[n]});
    if (parents[n] != no_parent) {
      joints.back().parent = static_cast<int>(places[parents[n]].joint);
      place.shown = place.shown || places[parents[n]].shown;
      place.hidden = places[parents[n]].hidden;
    }
    if (!Member(node.extensions, "KHR_node_visibility")["visible"].flag(true)) place.hidden = true;
    place.first_morph = morphs.size();
    if (node.mesh >= 0) add_morphs(node, element(file.meshes, node.mesh, "mesh"), morphs);
    place.morph_count = morphs.size() - place.first_morph;
  }
  return Skeleton(std::move(joints), std::move(morphs));
}

std::shared_ptr<const detail::SourceFile> keep_source(const Source& source,
                                                      const tinygltf::Model& file,
                                                      std::span<const NodePlace> places,
                                                      std::vector<size_t> animations,
                                                      size_t own_buffers) {
  auto kept = std::make_shared<detail::SourceFile>();
  kept->gltf = {.json = std::string(json_of(source.bytes)),
                .images = read_image_files(file, source),
                .animations = std::move(animations)};
  for (const tinygltf::Buffer& buffer : std::span(file.buffers).first(own_buffers))
    kept->gltf.buffers.emplace_back(buffer.data.begin(), buffer.data.end());
  for (size_t v = 0; v < file.bufferViews.size(); ++v) {
    const tinygltf::BufferView& view = file.bufferViews[v];
    if (static_cast<size_t>(view.buffer) >= own_buffers && !view.extensions.empty())
      kept->gltf.unpacked_views[v] = view_bytes(file, static_cast<int>(v));
  }
  for (const tinygltf::Skin& skin : file.skins) {
    std::vector<Affine>& binds = kept->gltf.inverse_binds.emplace_back(skin.joints.size());
    const std::vector<float> numbers = skin.inverseBindMatrices >= 0
                                           ? read_floats(file, skin.inverseBindMatrices, 16)
                                           : std::vector<float>{};
    for (size_t j = 0; j < std::min(binds.size(), numbers.size() / 16); ++j)
      binds[j] = from_column_major(std::span(numbers).subspan(16 * j, 16));
  }
  kept->nodes.resize(places.size());
  for (size_t n = 0; n < places.size(); ++n) {
    kept->nodes[places[n].joint].index = static_cast<int>(n);
    std::vector<size_t> morphs(places[n].morph_count);
    std::iota(morphs.begin(), morphs.end(), places[n].first_morph);
    if (!morphs.empty()) kept->gltf.morphed.emplace_back(n, std::move(morphs));
  }
  return kept;
}

void read_looks(const Source& source, const tinygltf::Model& file, std::span<const NodePlace> nodes,
                Asset& asset) {
  Remarks remarks{asset.warnings};
  std::vector<ColorPlacement> placements;
  asset.model.materials = read_materials(file, source, placements, remarks);
  read_meshes(file, nodes, placements, asset.model);
  asset.avatar = read_avatar(file, nodes, asset.skeleton, remarks);
  // An export says for itself what it leaves out.
  if (remarks.unplayed.empty() || source.options.keep_source) return;
  const std::set<std::string> unplayed(remarks.unplayed.begin(), remarks.unplayed.end());
  asset.warnings.push_back(fmt::format("is shown without {}", fmt::join(unplayed, "; ")));
}

}  // namespace
}  // namespace gltf

bool is_gltf(std::string_view bytes) {
  const size_t first = bytes.find_first_not_of(" \t\r\n");
  return bytes.starts_with(gltf::glb_magic) ||
         (first != std::string_view::npos && bytes[first] == '{');
}

Asset read_gltf(const Source& source) {
  tinygltf::Model file = gltf::parse(source);
  const size_t own_buffers = file.buffers.size();
  gltf::unpack(file, !source.options.motion_only || source.options.keep_source);
  if (file.nodes.empty()) throw Error("has no nodes");
  Asset asset{.format = source.bytes.starts_with(gltf::glb_magic) ? "glTF 2, binary" : "glTF 2"};
  std::vector<gltf::NodePlace> nodes;
  asset.skeleton = gltf::read_skeleton(file, nodes);
  asset.humanoid = gltf::read_humanoid(file, nodes, asset.warnings);
  if (!source.options.motion_only) gltf::read_looks(source, file, nodes, asset);
  std::vector<size_t> animations;
  asset.takes = gltf::read_takes(file, nodes, animations, asset.warnings);
  gltf::read_face_tracks(file, nodes, asset);
  if (source.options.keep_source)
    asset.source = gltf::keep_source(source, file, nodes, std::move(animations), own_buffers);
  return asset;
}

}  // namespace sinew

// A library as glTF: the character's own document if it has one, with the clips added.

#include <algorithm>

#include <fmt/format.h>

#include "formats/files.hpp"
#include "formats/gltf/output.hpp"
#include "runtime/utf8.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::gltf {
namespace {

/// Puts a joint that the document lacks between its children and what held them.
void insert_node(const Skeleton& skeleton, size_t joint, std::span<const size_t> nodes,
                 Output& out) {
  Json children = Json::array();
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (skeleton.parents()[j] == static_cast<int>(joint)) children.push_back(nodes[j]);
  }
  Json added{{"name", skeleton.joints()[joint].name}, {"children", children}};
  if (const Quat q = skeleton.joints()[joint].rest.rotation; q != no_rotation)
    added["rotation"] = {q.x, q.y, q.z, q.w};
  out.add("nodes", added);
  const auto adopt = [&](Json& list) {
    Json kept = Json::array();
    std::copy_if(list.begin(), list.end(), std::back_inserter(kept), [&](const Json& node) {
      return std::find(children.begin(), children.end(), node) == children.end();
    });
    if (kept.size() < list.size()) (list = kept).push_back(nodes[joint]);
  };
  const int parent = skeleton.parents()[joint];
  if (parent != no_parent) return adopt(out.root["nodes"][nodes[parent]]["children"]);
  for (Json& scene : out.root["scenes"]) {
    if (scene.contains("nodes")) adopt(scene["nodes"]);
  }
}

/// Importers make bones only of a skin's joints. Nothing is weighted to this one, so its matrix
/// only says where it is when the skin's first joint is in its bind pose.
void add_to_skins(const Shipment& shipment, size_t joint, std::span<const size_t> nodes,
                  Output& out) {
  const Skeleton& skeleton = shipment.character.skeleton;
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  for (size_t s = 0; s < shipment.source.gltf.inverse_binds.size(); ++s) {
    Json& skin = out.root["skins"][s];
    std::vector<Affine> binds = shipment.source.gltf.inverse_binds[s];
    if (binds.size() != skin["joints"].size() || binds.empty()) continue;
    const auto first = static_cast<size_t>(
        std::find(nodes.begin(), nodes.end(), skin["joints"][0].get<size_t>()) - nodes.begin());
    binds.push_back(inverse(rest.joints[joint]) * rest.joints.at(first) * binds[0]);
    skin["joints"].push_back(nodes[joint]);
    skin["inverseBindMatrices"] = out.add_matrices(binds);
    if (skin.contains("skeleton")) {
      const auto top = static_cast<size_t>(
          std::find(nodes.begin(), nodes.end(), skin["skeleton"].get<size_t>()) - nodes.begin());
      if (top < nodes.size() && skeleton.carries(joint, top)) skin["skeleton"] = nodes[joint];
    }
  }
}

Targets adapt_document(const Shipment& shipment, Output& out) {
  Targets targets{shipment.character.skeleton};
  const std::vector<detail::SourceFile::Node>& nodes = shipment.source.nodes;
  size_t count = out.root["nodes"].size();
  for (const detail::SourceFile::Node& node : nodes)
    targets.nodes.push_back(node.index >= 0 ? static_cast<size_t>(node.index) : count++);
  for (size_t j = 0; j < nodes.size(); ++j) {
    if (nodes[j].index >= 0) continue;
    insert_node(targets.skeleton, j, targets.nodes, out);
    if (targets.skeleton.joints()[j].bone) add_to_skins(shipment, j, targets.nodes, out);
  }
  shipment.mesh ? void(targets.morphed = shipment.source.gltf.morphed) : out.remove_meshes();
  return targets;
}

bool has_other_channels(const Json& animation) {
  const Json channels = animation.value("channels", Json::array());
  return std::any_of(channels.begin(), channels.end(), [](const Json& channel) {
    return !channel.contains(Json::json_pointer("/target/node"));
  });
}

/// Returns whether any of the document's animations was removed.
bool write_clips(const Shipment& shipment, const Targets& targets, Output& out) {
  const std::vector<size_t>& animations = shipment.source.gltf.animations;
  Json own = out.root.value("animations", Json::array());
  for (const LibraryClip* clip : shipment.clips) {
    if (!clip->own || animations.empty()) continue;
    const size_t index = animations[*clip->own];
    if (clip->info.take != take_name(own[index].value("name", ""), index))
      out.root["animations"][index]["name"] = own[index]["name"] = clip->info.take;
  }
  const auto is_verbatim = [&](const LibraryClip& clip) {
    return clip.own && !animations.empty() &&
           (shipment.mesh ||
            (clip.take.morphs.empty() && !has_other_channels(own[animations[*clip.own]])));
  };
  // While all the document's clips come first and in their order, its list is only added to.
  size_t in_place = 0;
  while (in_place < shipment.clips.size() && shipment.clips[in_place]->own == in_place &&
         is_verbatim(*shipment.clips[in_place]))
    ++in_place;
  const bool whole = in_place == animations.size() && (shipment.mesh || own.size() == in_place);
  if (!whole) out.root.erase("animations");

  std::vector<std::string> names;
  std::vector<bool> kept(own.size(), whole);
  for (const Json& animation : whole ? own : Json::array())
    names.push_back(animation.value("name", ""));
  for (const LibraryClip* clip : std::span(shipment.clips).subspan(whole ? in_place : 0)) {
    if (is_verbatim(*clip)) {
      const size_t index = animations[*clip->own];
      kept[index] = true;
      names.push_back(own[index].value("name", ""));
      out.add("animations", own[index]);
      continue;
    }
    names.push_back(free_name(clip->info.name, names));
    if (names.back() != clip->info.name)
      shipment.warnings.push_back(
          fmt::format(R"(the character has an animation "{}", so that of {} is called "{}")",
                      clip->info.name, clip->info.file, names.back()));
    write_take(clip->take, names.back(), targets, out);
    if (!shipment.mesh && !clip->take.morphs.empty())
      shipment.left_out.emplace_back("the animation of morphs, which needs a mesh");
  }
  for (size_t a = 0; a < own.size(); ++a) {
    if (!kept[a] && has_other_channels(own[a]))
      shipment.left_out.push_back(
          fmt::format("what animation \"{}\" moves other than nodes", own[a].value("name", "")));
  }
  return !whole;
}

}  // namespace

std::vector<Exported::File> write_library(const Shipment& shipment,
                                          const std::filesystem::path& file) try {
  const Character& character = shipment.character;
  const bool has_document = !shipment.source.gltf.json.empty();
  Output out = has_document ? Output(shipment.source.gltf, shipment.warnings) : Output();
  const Targets targets = has_document ? adapt_document(shipment, out)
                                       : write_scene({.skeleton = character.skeleton,
                                                      .instances = {{character.model.get()}},
                                                      .source = &shipment.source,
                                                      .meshes = shipment.mesh},
                                                     out);
  for (const Mesh& mesh : character.model->meshes) {
    if (shipment.mesh && mesh.skinning == Skinning::dual_quaternion)
      shipment.left_out.emplace_back("dual-quaternion skinning, which becomes linear");
  }
  if (!has_document) list_avatar_parts(shipment);
  for (const Mesh& mesh : character.model->meshes) {
    if (shipment.mesh && mesh.hidden && !has_document)
      shipment.warnings.push_back(fmt::format(
          "mesh \"{}\" is hidden with KHR_node_visibility, which not every program reads",
          mesh.name));
  }
  const bool removed = write_clips(shipment, targets, out);
  if (has_document) out.remove_unused_data(shipment.source.gltf, removed || !shipment.mesh);

  const std::string extension = extension_of(file);
  if (extension == ".vrm" && !shipment.mesh) throw Error("a VRM needs its meshes");
  const Json extensions = out.root.value("extensions", Json::object());
  if (extension == ".vrm" && !extensions.contains("VRM") && !extensions.contains("VRMC_vrm"))
    add_vrm_table(shipment, targets, out);
  if (extension != ".gltf") {
    std::vector<Exported::File> files(1, {file});
    files[0].bytes = std::move(out).to_glb();
    return files;
  }
  return std::move(out).to_files(
      file, shipment.buffer_name.empty() ? utf8(file.stem()) + ".bin" : shipment.buffer_name);
} catch (const Json::exception& error) {
  throw Error(fmt::format("{} is not valid glTF: {:.200}", shipment.character.name, error.what()));
} catch (const std::out_of_range&) {
  throw Error(shipment.character.name + " is not valid glTF: it refers to a part that it lacks");
}

}  // namespace sinew::gltf

#include "formats/gltf/read.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asset/source_file.hpp"
#include "formats/files.hpp"
#include "formats/gltf/member.hpp"
#include "formats/readers.hpp"
#include "formats/rigging.hpp"
#include "runtime/utf8.hpp"

namespace sinew {
namespace gltf {
namespace {

constexpr std::string_view glb_magic = "glTF";

bool read_buffer(std::vector<unsigned char>* out, std::string* cause, const std::string& path,
                 void* folder) try {
  const std::string bytes = read_file(to_path(path));
  // A buffer ends up in what is exported, so it may not be just any file. A picture that is refused
  // here is looked for again, and must decode.
  if (!is_within(to_path(path), to_path(*static_cast<std::string*>(folder))))
    throw Error("is outside the model's folder");
  out->assign(bytes.begin(), bytes.end());
  return true;
} catch (const Error& error) {
  *cause = error.what();
  return false;
}

/// tinygltf's own callbacks read any file, and expand a path as a shell would. From version 2.8.23
/// it keeps them unless every one is replaced, so this is a template over what its version has.
template <class Parser, class Callbacks = tinygltf::FsCallbacks>
void restrict_file_access(Parser& parser, std::string& folder) {
  Callbacks callbacks{};
  callbacks.FileExists = [](const std::string& path, void* /*folder*/) {
    return is_file(to_path(path));
  };
  callbacks.ExpandFilePath = [](const std::string& path, void* /*folder*/) { return path; };
  callbacks.ReadWholeFile = read_buffer;
  callbacks.WriteWholeFile = [](std::string* /*cause*/, const std::string& /*path*/,
                                const std::vector<unsigned char>& /*bytes*/,
                                void* /*folder*/) { return false; };
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    // It is asked only to hold a file to a limit, which `read_file` does.
    callbacks.GetFileSizeInBytes = [](size_t* size, std::string* /*cause*/,
                                      const std::string& /*path*/, void* /*folder*/) {
      *size = 1;
      return true;
    };
  }
  callbacks.user_data = &folder;
  if constexpr (std::is_void_v<decltype(parser.SetFsCallbacks(callbacks))>) {
    parser.SetFsCallbacks(callbacks);
  } else if (!parser.SetFsCallbacks(callbacks)) {
    throw Error("cannot be read safely with this version of tinygltf");
  }
}

/// Leaves an image encoded, so that only those in use are decoded and a bad one is only a warning.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                  std::string* /*warning*/, int /*width*/, int /*height*/,
                  const unsigned char* bytes, int size, void* /*user*/) {
  // The range of a buffer view has not been checked yet.
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

void check_glb_length(std::string_view bytes) {
  constexpr size_t header = 20;
  std::array<uint32_t, header / 4> words{};
  std::memcpy(words.data(), bytes.data(), std::min(bytes.size(), header));
  if (bytes.size() < std::max<size_t>(header, words[2])) {
    throw Error(fmt::format("the file is cut short: it ends at byte {}", bytes.size()));
  }
  if (words[1] != 2) throw Error(fmt::format("is glTF {}; only version 2 is read", words[1]));
  // tinygltf reads the second chunk's header, and takes its length on trust.
  const uint64_t second = uint64_t{header} + words[3];
  if (second == words[2]) return;
  uint32_t length = 0;
  if (second + 8 <= words[2]) std::memcpy(&length, bytes.data() + second, sizeof length);
  if (second + 8 + length > words[2]) throw Error("the file is damaged: a chunk runs past its end");
}

/// An image that cannot be decoded is only a warning, so any of these may be required.
bool is_texture_extension(const std::string& name) {
  return name == "EXT_texture_webp" || name == "EXT_texture_avif" || name == "KHR_texture_basisu" ||
         name == "MSFT_texture_dds";
}

void check_requirements(const tinygltf::Model& file) {
  // A later minor version stays readable, unless it says otherwise.
  const std::string& version = file.asset.version;
  const std::string& needed = file.asset.minVersion;
  if (!version.empty() && version != "2" && !version.starts_with("2."))
    throw Error(fmt::format("is glTF {:.20}; only version 2 is read",
                            version.substr(0, version.find('.'))));
  if (!needed.empty() && needed != "2.0")
    throw Error(fmt::format("needs a reader of glTF {:.20}, and Sinew reads 2.0", needed));
  for (const std::string& name : file.extensionsRequired) {
    if (name != "KHR_mesh_quantization" && name != "KHR_lights_punctual" &&
        name != "KHR_texture_transform" && name != "KHR_animation_pointer" &&
        name != "KHR_node_visibility" && !name.starts_with("VRM") && !is_texture_extension(name) &&
        !can_unpack(name) && !name.starts_with("KHR_materials_")) {
      throw Error(fmt::format("needs the extension {}, which Sinew does not read", name));
    }
  }
}

/// The parsers go down one call for each level.
void check_nesting(std::string_view json) {
  constexpr int deepest = 64;
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (quoted && c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted) depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    if (depth > deepest)
      throw Error(fmt::format("it is nested past the limit of {} levels", deepest));
  }
}

/// The header of a binary file must have been checked.
std::string_view json_of(std::string_view bytes) {
  if (!bytes.starts_with(glb_magic)) return bytes;
  uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 12, sizeof length);
  return bytes.substr(20, length);
}

/// tinygltf reads a plus sign in a URI as a space.
std::string escape_plus_signs(std::string json) {
  constexpr std::string_view key = "\"uri\"";
  for (size_t at = json.find(key); at != std::string::npos; at = json.find(key, at)) {
    at = json.find_first_not_of(" \t\r\n:", at + key.size());
    if (at == std::string::npos || json[at] != '"' || json.compare(at + 1, 5, "data:") == 0)
      continue;
    for (++at; at < json.size() && json[at] != '"'; ++at) {
      if (json[at] == '+') json.replace(at, 1, "%2B");
    }
  }
  return json;
}

/// The file, changed where tinygltf would refuse it. Empty if it needs no change.
std::string make_parsable(std::string_view bytes) {
  const bool binary = bytes.starts_with(glb_magic);
  std::array<uint32_t, 5> header{};
  if (binary) std::memcpy(header.data(), bytes.data(), sizeof header);
  const std::string_view json = json_of(bytes);
  check_nesting(json);
  std::string changed = escape_plus_signs(json.find("_compression\"") == std::string_view::npos
                                              ? std::string(json)
                                              : stub_packed_data(json));
  if (json.find("KHR_animation_pointer") != std::string_view::npos)
    changed = resolve_pointers(changed);
  // tinygltf takes a data URI of a type that it does not know for a path.
  constexpr std::string_view webp = R"("data:image/webp;base64,)";
  for (size_t at = changed.find(webp); at != std::string::npos; at = changed.find(webp, at))
    changed.replace(at, webp.size(), R"("data:application/octet-stream;base64,)");
  if (changed == json) return {};
  if (!binary) return changed;
  changed.resize((changed.size() + 3) / 4 * 4, ' ');
  header[2] = static_cast<uint32_t>(header[2] + changed.size() - json.size());
  header[3] = static_cast<uint32_t>(changed.size());
  changed.insert(0, reinterpret_cast<const char*>(header.data()), sizeof header);
  return changed.append(bytes.substr(sizeof header + json.size()));
}

tinygltf::Model parse(const Source& source) {
  tinygltf::TinyGLTF parser;
  std::string folder = utf8(source.file.parent_path());
  restrict_file_access(parser, folder);
  parser.SetImageLoader(keep_encoded, nullptr);
  tinygltf::Model file;
  std::string error;
  std::string warning;
  const bool binary = source.bytes.starts_with(glb_magic);
  if (binary) check_glb_length(source.bytes);
  bool parsed = false;
  try {
    const std::string changed = make_parsable(source.bytes);
    const std::string_view bytes = changed.empty() ? source.bytes : changed;
    const auto size = static_cast<unsigned>(bytes.size());
    parsed = binary
                 ? parser.LoadBinaryFromMemory(&file, &error, &warning,
                                               reinterpret_cast<const unsigned char*>(bytes.data()),
                                               size, folder)
                 : parser.LoadASCIIFromString(&file, &error, &warning, bytes.data(), size, folder);
  } catch (const std::exception& thrown) {
    error = thrown.what();
  }
  check_requirements(file);
  if (parsed) return file;
  if (const size_t cause = error.find("is outside the model"); cause != std::string::npos)
    throw Error("a buffer " + error.substr(cause, error.find('\n', cause) - cause));
  if (error.starts_with("[json.")) error.erase(0, error.find("] ") + 2);
  error = error.substr(0, std::min(error.find('\n'), error.find("; last read")));
  throw Error(fmt::format("is not valid glTF: {:.200}", error));
}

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

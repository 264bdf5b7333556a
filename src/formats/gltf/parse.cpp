// Runs tinygltf safely, on files that it would refuse or trust too far.

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include "formats/files.hpp"
#include "formats/gltf/read.hpp"
#include "runtime/utf8.hpp"

namespace sinew::gltf {
namespace {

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

}  // namespace

std::string_view json_of(std::string_view bytes) {
  if (!bytes.starts_with(glb_magic)) return bytes;
  uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 12, sizeof length);
  return bytes.substr(20, length);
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

}  // namespace sinew::gltf

// Unpacks meshopt and Draco data into plain buffers, so that nothing else need know of them.

#include <algorithm>
#include <cstring>

#include <nlohmann/json.hpp>

#include "formats/gltf/document.hpp"
#include "formats/gltf/draco.hpp"
#include "formats/gltf/khr_meshopt.hpp"
#include "formats/gltf/read.hpp"
#include "runtime/limits.hpp"

namespace sinew::gltf {
namespace {

const tinygltf::Value* find_extension(const tinygltf::ExtensionMap& extensions,
                                      const std::string& name) {
  const auto found = extensions.find(name);
  return found != extensions.end() && found->second.IsObject() ? &found->second : nullptr;
}

size_t whole(const tinygltf::Value& object, const char* key) {
  const tinygltf::Value& value = object.Get(key);
  return value.IsNumber() ? static_cast<size_t>(std::clamp(value.GetNumberAsDouble(), 0.0, 4e9))
                          : 0;
}

std::string text(const tinygltf::Value& object, const char* key) {
  return object.Get(key).IsString() ? object.Get(key).Get<std::string>() : "";
}

/// Gives `view` a buffer of its own.
void fill_view(tinygltf::Model& file, tinygltf::BufferView& view,
               std::vector<unsigned char> bytes) {
  view.buffer = static_cast<int>(file.buffers.size());
  view.byteOffset = 0;
  view.byteLength = bytes.size();
  file.buffers.emplace_back().data = std::move(bytes);
}

bool suits_its_stride(const meshopt::Packed& packed) {
  const auto& [bytes, count, stride, mode, filter] = packed;
  if (mode != "ATTRIBUTES") {
    return (stride == 2 || stride == 4) && filter == "NONE" &&
           (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  }
  return stride > 0 && stride % 4 == 0 &&
         (filter == "NONE" || filter == "EXPONENTIAL" ||
          ((filter == "OCTAHEDRAL" || filter == "COLOR") && stride <= 8) ||
          (filter == "QUATERNION" && stride == 8));
}

std::vector<unsigned char> decode_meshopt(const tinygltf::Model& file,
                                          const tinygltf::Value& packed) {
  const std::vector<unsigned char>& buffer =
      element(file.buffers, static_cast<int>(whole(packed, "buffer")), "buffer").data;
  const size_t offset = whole(packed, "byteOffset");
  const size_t length = whole(packed, "byteLength");
  const size_t count = whole(packed, "count");
  const size_t stride = whole(packed, "byteStride");
  if (offset > buffer.size() || length > buffer.size() - offset)
    throw Error("reaches past the end of its buffer");
  // The codecs cannot shrink anything by more than this.
  if (stride > 256 ||
      uint64_t{count} * stride > std::min<uint64_t>(max_file_size, uint64_t{1024} * length))
    throw Error("its length is impossible");

  const std::string filter = text(packed, "filter");
  meshopt::Packed view{std::span(buffer).subspan(offset, length), count, stride,
                       text(packed, "mode"), filter.empty() ? "NONE" : filter};
  if (!suits_its_stride(view)) {
    throw Error(fmt::format("the mode {:.20} with the filter {:.20} is not known for {} bytes each",
                            view.mode, view.filter, stride));
  }
  std::vector<unsigned char> older;
  if (is_version_1(view)) view.bytes = older = to_version_0(view);
  if (filter == "COLOR") view.filter = "NONE";
  std::vector<unsigned char> out(count * stride);
  if (!meshopt::decode(view, out.data())) throw Error("its compressed data is damaged");
  if (filter == "COLOR") apply_color_filter(out, stride);
  return out;
}

/// Points an accessor at `values`, in place of a copy of it that other primitives may share.
template <class T>
void replace_accessor(tinygltf::Model& file, int& index, const std::vector<T>& values,
                      size_t count) {
  tinygltf::Accessor accessor = element(file.accessors, index, "accessor");
  accessor.componentType = std::is_same_v<T, float> ? TINYGLTF_COMPONENT_TYPE_FLOAT
                                                    : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.bufferView = static_cast<int>(file.bufferViews.size());
  accessor.byteOffset = 0;
  accessor.count = count;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(values.data());
  fill_view(file, file.bufferViews.emplace_back(), {bytes, bytes + values.size() * sizeof(T)});
  index = static_cast<int>(file.accessors.size());
  file.accessors.push_back(std::move(accessor));
}

/// An accessor may say that whole numbers are normalized, where the Draco data does not.
void normalize(DracoMesh::Attribute& attribute) {
  // Draco counts from 1: signed and unsigned bytes, and then shorts.
  constexpr std::array tops{127.0F, 255.0F, 32767.0F, 65535.0F};
  if (attribute.normalized || attribute.type < 1 || attribute.type > 4) return;
  for (float& value : attribute.values) value /= tops[attribute.type - 1];
}

void unpack_draco(tinygltf::Model& file, tinygltf::Primitive& primitive,
                  const tinygltf::Value& packed) {
  std::vector<std::string> names;
  std::vector<uint32_t> ids;
  for (const auto& entry : primitive.attributes) {
    if (!packed.Get("attributes").Has(entry.first)) continue;
    names.push_back(entry.first);
    ids.push_back(static_cast<uint32_t>(whole(packed.Get("attributes"), entry.first.c_str())));
  }
  DracoMesh mesh =
      decode_draco(view_bytes(file, static_cast<int>(whole(packed, "bufferView"))), ids);
  if (primitive.indices >= 0)
    replace_accessor(file, primitive.indices, mesh.indices, mesh.indices.size());
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  for (size_t a = 0; a < names.size(); ++a) {
    DracoMesh::Attribute& attribute = mesh.attributes[a];
    if (attribute.values.empty())
      throw Error(fmt::format("a mesh's Draco data has no {}", names[a]));
    int& index = primitive.attributes[names[a]];
    if (element(file.accessors, index, "accessor").normalized) normalize(attribute);
    replace_accessor(file, index, attribute.values, mesh.points);
  }
}

}  // namespace

bool can_unpack(std::string_view extension) {
  if (extension == "KHR_draco_mesh_compression") return draco_available();
  return meshopt::available() && std::find(meshopt_extensions.begin(), meshopt_extensions.end(),
                                           extension) != meshopt_extensions.end();
}

std::string stub_packed_data(std::string_view json) {
  nlohmann::json root = nlohmann::json::parse(json);
  if (!root.contains("buffers")) return root.dump();
  const nlohmann::json::json_pointer draco_view(
      "/extensions/KHR_draco_mesh_compression/bufferView");
  for (const nlohmann::json& mesh : root.value("meshes", nlohmann::json::array())) {
    for (const nlohmann::json& primitive : mesh.at("primitives")) {
      if (primitive.contains(draco_view) && primitive.contains("indices"))
        root.at("accessors")
            .at(primitive["indices"].get<size_t>())
            .emplace("bufferView", primitive[draco_view]);
    }
  }
  for (nlohmann::json& buffer : root["buffers"]) {
    if (is_placeholder(buffer, &buffer == &root["buffers"][0]))
      buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
  }
  return root.dump();
}

void unpack(tinygltf::Model& file, bool meshes) {
  for (size_t v = 0; meshopt::available() && v < file.bufferViews.size(); ++v) {
    try {
      for (const char* extension : meshopt_extensions) {
        if (const tinygltf::Value* packed =
                find_extension(file.bufferViews[v].extensions, extension))
          fill_view(file, file.bufferViews[v], decode_meshopt(file, *packed));
      }
    } catch (const Error& error) {
      throw Error(fmt::format("buffer view {}: {}", v, error.what()));
    }
  }
  if (!meshes || !draco_available()) return;
  for (tinygltf::Mesh& mesh : file.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      if (const tinygltf::Value* packed =
              find_extension(primitive.extensions, "KHR_draco_mesh_compression"))
        unpack_draco(file, primitive, *packed);
    }
  }
}

}  // namespace sinew::gltf

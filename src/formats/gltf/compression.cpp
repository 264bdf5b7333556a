// Unpacks meshopt and Draco data into plain buffers, so that nothing else need know of them.

#include <algorithm>
#include <cstring>

#include <nlohmann/json.hpp>
#ifdef SINEW_DRACO
#include <draco/compression/decode.h>
#endif

#include "formats/gltf/document.hpp"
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

#ifdef SINEW_DRACO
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

std::vector<float> read_draco(const draco::PointAttribute& attribute, uint32_t points,
                              bool normalized) {
  const size_t width = attribute.num_components();
  std::vector<float> values(points * width);
  for (uint32_t p = 0; p < points; ++p)
    attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(p)), &values[p * width]);
  if (!normalized || attribute.normalized() || attribute.data_type() >= draco::DT_INT32)
    return values;
  const bool is_signed =
      attribute.data_type() == draco::DT_INT8 || attribute.data_type() == draco::DT_INT16;
  const int bits = 8 * draco::DataTypeLength(attribute.data_type()) - (is_signed ? 1 : 0);
  for (float& value : values) value /= static_cast<float>((1 << bits) - 1);
  return values;
}

void decode_draco(tinygltf::Model& file, tinygltf::Primitive& primitive,
                  const tinygltf::Value& packed) {
  const std::string_view bytes = view_bytes(file, static_cast<int>(whole(packed, "bufferView")));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw Error("a mesh's Draco data is damaged");
  const draco::Mesh& mesh = *decoded.value();

  std::vector<uint32_t> indices;
  for (uint32_t f = 0; f < mesh.num_faces(); ++f) {
    for (const draco::PointIndex& point : mesh.face(draco::FaceIndex(f)))
      indices.push_back(point.value());
  }
  if (primitive.indices >= 0) replace_accessor(file, primitive.indices, indices, indices.size());
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  const tinygltf::Value& ids = packed.Get("attributes");
  for (auto& [name, index] : primitive.attributes) {
    if (!ids.Has(name)) continue;
    const draco::PointAttribute* const attribute =
        mesh.GetAttributeByUniqueId(static_cast<uint32_t>(whole(ids, name.c_str())));
    if (attribute == nullptr) throw Error(fmt::format("a mesh's Draco data has no {}", name));
    const bool normalized = element(file.accessors, index, "accessor").normalized;
    replace_accessor(file, index, read_draco(*attribute, mesh.num_points(), normalized),
                     mesh.num_points());
  }
}
#endif

}  // namespace

bool can_unpack(std::string_view extension) {
#ifdef SINEW_DRACO
  if (extension == "KHR_draco_mesh_compression") return true;
#endif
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

void unpack(tinygltf::Model& file) {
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
#ifdef SINEW_DRACO
  for (tinygltf::Mesh& mesh : file.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      if (const tinygltf::Value* packed =
              find_extension(primitive.extensions, "KHR_draco_mesh_compression"))
        decode_draco(file, primitive, *packed);
    }
  }
#endif
}

}  // namespace sinew::gltf

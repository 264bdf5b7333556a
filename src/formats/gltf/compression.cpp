// Unpacks meshopt and Draco data into plain buffers, so that nothing else need know of them.

#include <algorithm>
#include <cstring>

#include <nlohmann/json.hpp>
#ifdef SINEW_MESHOPT
#include <meshoptimizer.h>
#endif
#ifdef SINEW_DRACO
#include <draco/compression/decode.h>
#endif

#include "formats/gltf/read.hpp"
#include "formats/limits.hpp"

namespace sinew::gltf {
namespace {

#if defined(SINEW_MESHOPT) || defined(SINEW_DRACO)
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

#endif

#ifdef SINEW_MESHOPT
void apply_filter(const std::string& filter, size_t count, size_t stride, void* data) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8))
    return meshopt_decodeFilterOct(data, count, stride);
  if (filter == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat(data, count, stride);
  if (filter == "EXPONENTIAL" && stride % 4 == 0)
    return meshopt_decodeFilterExp(data, count, stride);
  if (!filter.empty() && filter != "NONE")
    throw Error(fmt::format("the filter {:.20} is not known", filter));
}

std::vector<unsigned char> decode_meshopt(const tinygltf::Model& file,
                                          const tinygltf::Value& packed) {
  const std::vector<unsigned char>& buffer =
      element(file.buffers, static_cast<int>(whole(packed, "buffer")), "buffer").data;
  const size_t offset = whole(packed, "byteOffset");
  const size_t length = whole(packed, "byteLength");
  const size_t count = whole(packed, "count");
  const size_t stride = whole(packed, "byteStride");
  if (offset + length > buffer.size()) throw Error("reaches past the end of its buffer");
  // The codecs cannot shrink anything by more than this.
  if (stride > 256 || count * stride > std::min(largest_file, 1024 * length))
    throw Error("its length is impossible");

  std::vector<unsigned char> out(count * stride);
  const std::string mode = text(packed, "mode");
  const bool indices = stride == 2 || stride == 4;
  const unsigned char* const data = buffer.data() + offset;
  int fault = 1;
  if (mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0)
    fault = meshopt_decodeVertexBuffer(out.data(), count, stride, data, length);
  if (mode == "TRIANGLES" && indices && count % 3 == 0)
    fault = meshopt_decodeIndexBuffer(out.data(), count, stride, data, length);
  if (mode == "INDICES" && indices)
    fault = meshopt_decodeIndexSequence(out.data(), count, stride, data, length);
  if (fault != 0) throw Error("its compressed data is damaged");
  apply_filter(text(packed, "filter"), count, stride, out.data());
  return out;
}
#endif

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
  const std::vector<std::string_view> known{
#ifdef SINEW_DRACO
      "KHR_draco_mesh_compression",
#endif
#ifdef SINEW_MESHOPT
      "EXT_meshopt_compression",
#endif
  };
  return std::find(known.begin(), known.end(), extension) != known.end();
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
    if (buffer.contains(
            nlohmann::json::json_pointer("/extensions/EXT_meshopt_compression/fallback")))
      buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
  }
  return root.dump();
}

void unpack([[maybe_unused]] tinygltf::Model& file) {
#ifdef SINEW_MESHOPT
  for (size_t v = 0; v < file.bufferViews.size(); ++v) {
    const tinygltf::Value* const packed =
        find_extension(file.bufferViews[v].extensions, "EXT_meshopt_compression");
    try {
      if (packed != nullptr) fill_view(file, file.bufferViews[v], decode_meshopt(file, *packed));
    } catch (const Error& error) {
      throw Error(fmt::format("buffer view {}: {}", v, error.what()));
    }
  }
#endif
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

#include "formats/gltf/draco.hpp"

#include <array>

#if defined(SINEW_DRACO)
#include <draco/compression/decode.h>
#elif defined(__EMSCRIPTEN__)
#include <emscripten.h>
#endif

#include "sinew/result.hpp"

namespace sinew::gltf {

#if defined(SINEW_DRACO)

bool draco_available() { return true; }

DracoMesh decode_draco(std::string_view bytes, std::span<const uint32_t> ids) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw Error("a mesh's Draco data is damaged");
  const draco::Mesh& source = *decoded.value();
  DracoMesh mesh{source.num_points()};
  for (uint32_t f = 0; f < source.num_faces(); ++f) {
    for (const draco::PointIndex& point : source.face(draco::FaceIndex(f)))
      mesh.indices.push_back(point.value());
  }
  for (const uint32_t id : ids) {
    DracoMesh::Attribute& out = mesh.attributes.emplace_back();
    const draco::PointAttribute* const attribute = source.GetAttributeByUniqueId(id);
    if (attribute == nullptr) continue;
    const size_t width = attribute->num_components();
    out = {std::vector<float>(mesh.points * width), attribute->data_type(),
           attribute->normalized()};
    for (uint32_t p = 0; p < mesh.points; ++p)
      attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(p)),
                              &out.values[p * width]);
  }
  return mesh;
}

#elif defined(__EMSCRIPTEN__)

// Their other side is web/src/draco.ts. The first two leave an array there for the third to take,
// and write three numbers about it.
EM_JS(bool, page_draco_open, (const char* bytes, size_t size, uint32_t* about),
      { return Module.draco.open(HEAPU8.buffer, bytes, size, about); });
EM_JS(void, page_draco_attribute, (uint32_t id, uint32_t* about),
      { Module.draco.attribute(HEAPU8.buffer, id, about); });
EM_JS(void, page_draco_take, (void* out), { Module.draco.take(HEAPU8.buffer, out); });

bool draco_available() { return true; }

DracoMesh decode_draco(std::string_view bytes, std::span<const uint32_t> ids) {
  std::array<uint32_t, 3> about{};
  if (!page_draco_open(bytes.data(), bytes.size(), about.data()))
    throw Error("a mesh's Draco data is damaged");
  DracoMesh mesh{about[1], std::vector<uint32_t>(about[0])};
  page_draco_take(mesh.indices.data());
  for (const uint32_t id : ids) {
    page_draco_attribute(id, about.data());
    mesh.attributes.push_back(
        {std::vector<float>(about[0]), static_cast<int>(about[1]), about[2] != 0});
    page_draco_take(mesh.attributes.back().values.data());
  }
  return mesh;
}

#else

bool draco_available() { return false; }

DracoMesh decode_draco(std::string_view /*bytes*/, std::span<const uint32_t> /*ids*/) {
  throw Error("this build does not read Draco data");
}

#endif

}  // namespace sinew::gltf

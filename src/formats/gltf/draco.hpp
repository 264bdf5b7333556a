#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

/// The seam to Draco, which is a library natively and a module of the page in a browser.
namespace sinew::gltf {

struct DracoMesh {
  struct Attribute {
    /// Empty if the mesh has no such attribute.
    std::vector<float> values;
    /// Draco's number for the type that they were stored as, and whether it has normalized them.
    int type = 0;
    bool normalized = false;
  };
  size_t points = 0;
  std::vector<uint32_t> indices;
  std::vector<Attribute> attributes;
};

bool draco_available();

/// Decodes the attributes of these IDs, in their order. Throws `Error` for damaged data.
DracoMesh decode_draco(std::string_view bytes, std::span<const uint32_t> ids);

}  // namespace sinew::gltf

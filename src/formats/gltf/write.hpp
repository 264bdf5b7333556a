#pragma once

#include <optional>

#include "formats/writers.hpp"
#include "sinew/formats/save.hpp"

namespace sinew::gltf {

/// All that goes into a file. Each joint of the skeleton is a node.
struct Contents {
  Skeleton skeleton;
  /// A model whose joints and morphs are the skeleton's, from these on. It must outlive the
  /// writing.
  struct Instance {
    const Model* model = nullptr;
    size_t first_joint = 0;
    size_t first_morph = 0;
    /// In place of all of its own.
    std::optional<Material> material;
    Vec4 tint{1};
  };
  std::vector<Instance> instances;
  /// With linear keys only.
  std::vector<Take> takes;

  struct Camera {
    size_t joint;
    float field_of_view, near, far;
  };
  std::vector<Camera> cameras;
  /// One that is not a point shines along its joint's -Z.
  struct Light {
    size_t joint;
    bool point;
    Vec3 color;
    float range;
  };
  std::vector<Light> lights;

  /// Given for a lone character, which then gets one skin for all its meshes.
  const detail::SourceFile* source = nullptr;
  /// False writes that skin, and no mesh.
  bool meshes = true;
};

std::string write_glb(const Contents& contents);

/// As .glb, .vrm or .gltf, by the extension of `file`.
std::vector<Exported::File> write_library(const Shipment& shipment,
                                          const std::filesystem::path& file);

/// Adds to `left_out` what a document has that a `Character` does not.
void list_beyond_playback(const detail::GltfSource& source, std::vector<std::string>& left_out);

}  // namespace sinew::gltf

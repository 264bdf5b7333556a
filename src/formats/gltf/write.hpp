#pragma once

#include <optional>

#include "sinew/asset/asset.hpp"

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
};

std::string write_glb(const Contents& contents);

}  // namespace sinew::gltf

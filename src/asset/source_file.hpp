#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "sinew/math/transform.hpp"

namespace sinew::detail {

/// A glTF file as it was read, and where its parts went in the asset.
struct GltfSource {
  std::string json;
  /// The bytes of each buffer, and of each image that a URI names and that was found.
  std::vector<std::string> buffers;
  std::map<size_t, std::string> images;
  /// What each view that is compressed unpacks to.
  std::map<size_t, std::string> unpacked_views;
  /// For each of the asset's takes, its animation.
  std::vector<size_t> animations;
  /// For each skin.
  std::vector<std::vector<Affine>> inverse_binds;
  /// Each node that has morphs, with the skeleton's morph for each of its targets.
  std::vector<std::pair<size_t, std::vector<size_t>>> morphed;
};

using Property = std::variant<bool, int64_t, double, std::string, std::vector<double>>;
using Properties = std::vector<std::pair<std::string, Property>>;

/// What a file holds that playback has no use for, and an export should keep.
struct SourceFile {
  struct Node {
    /// In a glTF file's list; -1 for a joint that Sinew added.
    int index = -1;
    /// A user's own, from FBX.
    Properties properties;
  };
  /// One for each joint, or none at all.
  std::vector<Node> nodes;
  /// With no JSON if the file is not glTF.
  GltfSource gltf;
  /// What the file has that not even this keeps, such as "2 cameras".
  std::vector<std::string> unread;
};

}  // namespace sinew::detail

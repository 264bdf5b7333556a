#pragma once

#include <array>
#include <map>
#include <vector>

#include "formats/fbx/objects.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew::fbx {

/// The links of a node's transform chain that are vectors, in the file's units and in degrees.
enum Chain : size_t {
  translation,
  rotation_offset,
  rotation_pivot,
  pre_rotation,
  rotation,
  post_rotation,
  scaling_offset,
  scaling_pivot,
  scaling,
};
inline constexpr std::array<std::string_view, 9> chain_properties{
    "Lcl Translation", "RotationOffset", "RotationPivot", "PreRotation", "Lcl Rotation",
    "PostRotation",    "ScalingOffset",  "ScalingPivot",  "Lcl Scaling"};
using ChainValues = std::array<Vec3, chain_properties.size()>;

struct Node {
  const Object* object = nullptr;
  int parent = no_parent;
  ChainValues rest{};
  EulerOrder order = EulerOrder::xyz;
  /// When false, the order and the pre and post rotations are stored but do not apply.
  bool rotation_active = true;
  /// Maya's "segment scale compensate": the parent's own scale moves the node but does not size it.
  bool ignores_parent_scale = false;
};

/// A weight that fades in one shape or, with in-betweens, goes through several.
struct ShapeChannel {
  const Object* object = nullptr;
  std::vector<const Object*> shapes;
  /// The rising percentages at which each shape is fully on.
  std::vector<double> full_at;
  /// Each shape is a morph; they are numbered from this.
  size_t first_morph = 0;

  float weight(size_t shape, double percent) const;
};

/// The file's settings and its tree, which the meshes and the takes are read against.
struct Scene {
  Scene(const Document& document, const std::vector<Object>& objects);

  /// Metres in one of the file's units.
  float unit = 1;
  /// From the file's axes to Y up and +Z forward. It is folded into the roots.
  Transform axes;
  double ticks_per_second = 0;
  double frames_per_second = 0;

  /// Parents first: node i is joint i.
  std::vector<Node> nodes;
  std::map<const Object*, size_t> joint_of;
  std::vector<ShapeChannel> channels;

  /// In metres. `parent_scaling` is the last link of the parent's chain.
  Transform local_transform(const Node& node, const ChainValues& values, Vec3 parent_scaling) const;
  /// Moves a node's mesh and not its children. In metres.
  Affine geometric_transform(const Object& model) const;

  Skeleton skeleton() const;
};

}  // namespace sinew::fbx

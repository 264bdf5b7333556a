#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "formats/fbx/objects.hpp"
#include "sinew/asset/take.hpp"
#include "sinew/math/rotation.hpp"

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

/// What a parent's scale does to a child, beyond moving it. In the order of `InheritType`.
enum class Inherit {
  /// It scales the child along the child's own axes.
  by_axis,
  product,
  /// Nothing: Maya's "segment scale compensate".
  none,
};

struct Node {
  const Object* object = nullptr;
  int parent = no_parent;
  ChainValues rest{};
  EulerOrder order = EulerOrder::xyz;
  /// When false, the order and the pre and post rotations are stored but do not apply.
  bool rotation_active = true;
  Inherit inherit = Inherit::product;
  size_t joint = 0;
  /// Its parent's scale is uneven and not a factor of its matrix, so a joint before its own undoes
  /// it.
  bool has_scale_joint = false;
};

/// A node's place on its parent. The first part is only for a node that has a scale joint.
struct Local {
  Transform undo;
  Transform own;
};

/// The last link of a node's chain, at some moment.
using Scalings = std::function<Vec3(const Node&)>;

/// Degrees about X, Y and Z, of any size.
Quat from_degrees(Vec3 degrees, EulerOrder order = EulerOrder::xyz);

/// A weight that fades in one shape or, with in-betweens, goes through several.
struct ShapeChannel {
  const Object* object = nullptr;
  std::vector<const Object*> shapes;
  /// The rising percentages at which each shape is fully on.
  std::vector<double> full_at;
  /// Each shape is a morph; they are numbered from this.
  size_t first_morph = 0;

  /// At rest.
  double percent() const;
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

  /// Parents first.
  std::vector<Node> nodes;
  std::map<const Object*, size_t> joint_of;
  std::vector<ShapeChannel> channels;

  /// Gives scale joints to the nodes that need them, at rest or in these takes, and numbers the
  /// joints anew. False if none does.
  bool add_scale_joints(std::span<const Take> takes);
  /// The nodes above it whose scaling its own transform depends on.
  std::vector<const Node*> scalers_of(const Node& node) const;

  /// In metres.
  Local local_transform(const Node& node, const ChainValues& values,
                        const Scalings& scalings) const;
  /// Moves a node's mesh and not its children. In metres.
  Affine geometric_transform(const Object& model) const;

  Skeleton skeleton() const;
};

}  // namespace sinew::fbx

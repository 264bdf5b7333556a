#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/math/vector.hpp"

namespace SINEW_EXPORT sinew {

/// A capsule on a joint that spring bones stay out of. With equal ends it is a sphere.
struct BoneCollider {
  size_t joint = 0;
  /// The capsule's ends and radius, in the joint's space.
  Vec3 from{0};
  Vec3 to{0};
  float radius = 0;
};

/// One joint of an avatar's hair or clothes that swings by itself. The numbers are VRM's, and act
/// as they do there at 60 steps a second, whatever the length of a step.
struct SpringJoint {
  size_t joint = 0;
  /// The far end of its bone, in the joint's space.
  Vec3 tip{0};
  /// How hard the tip is drawn back to the pose.
  float stiffness = 1;
  /// The share of its speed that the tip loses in each step, from 0 to 1.
  float drag = 0.5F;
  /// The pull on the tip, in world space and in the unit of `stiffness`.
  Vec3 gravity{0};
  /// How far the tip stays from colliders, in the joint's space.
  float radius = 0;
  /// The colliders that the tip stays out of, as indices into the avatar's.
  std::vector<uint32_t> colliders;
  /// A joint whose own motion does not make it swing, such as the root.
  std::optional<size_t> centre;
};

/// A named mix of morphs, such as "happy" or "blink". Presets have the names of VRM 1.0.
struct Expression {
  /// One morph that the expression drives, and its weight when the expression is full on.
  struct Bind {
    /// An index into the skeleton's morphs.
    uint32_t morph = 0;
    float weight = 1;
  };
  /// What an expression does to those that would clash with it.
  enum class Override { none, block, blend };

  std::string name;
  std::vector<Bind> binds;
  /// Makes the expression either on or off: a weight above 0.5 counts as 1, and any other as 0.
  bool binary = false;
  /// What this expression does to the presets for blinking, for looking aside and for vowels.
  Override blink = Override::none;
  Override look = Override::none;
  Override mouth = Override::none;
};

/// How an avatar's eyes follow a target.
struct Eyes {
  /// Maps the angle to the target to the eye's answer, in proportion, up to a limit.
  struct Range {
    /// The angle to the target, in radians, past which the eye moves no farther.
    float max_angle = pi / 2;
    /// The answer at that angle: radians of an eye's joint, or the weight of an expression.
    float max_answer = pi / 18;
  };
  /// True uses the expressions "lookLeft", "lookRight", "lookUp" and "lookDown". False turns the
  /// joints that have the eyes' roles.
  bool by_expressions = false;
  /// The point between the eyes, in the head's space.
  Vec3 offset{0};
  /// The horizontal ranges: toward the nose, and away from it. Expressions use only the second.
  Range inward, outward;
  Range down, up;
};

/// What a VRM file says of a character beyond its meshes and roles. It is empty for other files.
struct Avatar {
  /// The spring bones, in the order of their joints and with no joint twice.
  std::vector<SpringJoint> springs;
  std::vector<BoneCollider> colliders;
  std::vector<Expression> expressions;
  Eyes eyes;

  /// Returns the index of the expression of that name, in any letter case. The presets' names from
  /// VRM 0.x, such as "joy", work too.
  std::optional<size_t> find_expression(std::string_view name) const;
};

/// How much of one expression to show.
struct ExpressionWeight {
  /// An index into the avatar's expressions.
  size_t expression = 0;
  /// The expression's strength, from 0 to 1.
  float weight = 0;
};

/// Adds expressions to the morph weights of a pose. It allocates nothing.
void add_expressions(const Avatar& avatar, std::span<const ExpressionWeight> weights,
                     std::span<float> morph_weights);

/// Returns how much of a look aside these expressions allow, from 0 to 1.
float look_allowed(const Avatar& avatar, std::span<const ExpressionWeight> weights);

}  // namespace sinew

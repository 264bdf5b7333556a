#pragma once

#include <optional>

#include "sinew/math/world_space.hpp"
#include "sinew/physics/ragdoll.hpp"
#include "sinew/runtime/character.hpp"

/// Describing an actor's ragdoll. `Actor` has the calls that use it.
namespace SINEW_EXPORT sinew {

/// Overrides what is fitted for one body. A joint that has no body gets one.
struct RagdollBodyOptions {
  /// The name or the role of the joint.
  std::string joint;
  /// Makes it a rigid part of its parent's body.
  bool leave_out = false;
  /// As in `RagdollBody`.
  std::optional<Vec3> from, to;
  std::optional<float> radius, mass;
  /// The min and the max radians of each angle.
  std::optional<Vec2> twist, bend, side;
};

/// How a ragdoll behaves. Each actor has its own, which can change in play.
struct RagdollSettings {
  /// Metres a second squared, downward.
  float gravity = 9.81F;
  /// The coefficient of friction on the world.
  float friction = 0.8F;
  /// The seconds over which it loses its strength in a collapse.
  float fade = 0.6F;
  /// The share of its strength that it keeps, with which it follows its animation while it is down.
  float strength = 0;
};

struct RagdollOptions {
  /// The kilograms of all of it. By default that follows from the volumes of its bodies.
  std::optional<float> mass;
  std::vector<RagdollBodyOptions> bodies;
  /// The names of the moves that it gets up with. By default they are the clips that start lying
  /// down and end standing. `add_get_up_clips` supplies those that a character lacks.
  std::vector<std::string> get_up;
  RagdollSettings settings;
};

/// Fits bodies to a character's skin, or with no mesh to its bones. A humanoid gets a person's
/// limits, and any other character the range of its clips.
Result<std::vector<RagdollBody>> fit_ragdoll(const Character& character,
                                             const RagdollOptions& options = {});

enum class RagdollPhase : uint8_t {
  /// The animation alone poses the actor.
  off,
  /// A part has been hit, and comes back to the animation.
  flinching,
  /// The simulation poses and moves the actor.
  falling,
  /// It lies still, and keeps its pose at next to no cost until something disturbs it.
  resting,
  /// It draws its limbs into the first pose of a get-up.
  gathering,
  /// The get-up plays.
  rising,
};

enum class RagdollEvent : uint8_t { none, came_to_rest, stood_up };

}  // namespace sinew

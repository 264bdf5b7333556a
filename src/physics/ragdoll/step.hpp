#pragma once

#include "physics/ragdoll/contacts.hpp"

/// One step of some ragdolls of one rig: their contacts, the solver, and their sleep.
namespace sinew::detail {

/// A shorter or a longer step counts as one of these.
inline constexpr float min_ragdoll_seconds = 1e-4F, max_ragdoll_seconds = 0.1F;
inline constexpr size_t max_ragdoll_lanes = 16;

struct RagdollTurn {
  Ragdoll ragdoll;
  RagdollForces forces;
  /// It is null for one that meets nothing.
  const CollisionWorld* world;
};

/// Steps up to `max_ragdoll_lanes`. `solve` must take that many jobs at once.
void step_ragdolls(std::span<const RagdollTurn> turns, RagdollSolver solve = solve_one_ragdoll);

/// A ragdoll with its joints closed exactly, and within their limits.
struct JoinedPose {
  /// It is placed so that closing the joints takes no body into the ground.
  RigidMotion first;
  /// Each other body's rotation from its `Link::frame`.
  std::array<Quat, max_ragdoll_bodies> relatives;
};
JoinedPose joined_pose(const Ragdoll& ragdoll);

/// What a step does to a ragdoll that sleeps.
struct Sleep {
  bool wakes = false;
  /// That of the solid that it lies on, which has carried it along.
  std::optional<SolidMotion> motion;
};
Sleep sleep_on(const Ragdoll& ragdoll, const CollisionWorld& world, float seconds);

}  // namespace sinew::detail

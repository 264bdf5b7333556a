#pragma once

#include <array>
#include <span>
#include <vector>

#include "sinew/math/world_space.hpp"
#include "sinew/physics/ragdoll.hpp"

/// A ragdoll as its solver has it. Here a body's origin is its centre of mass, and its axes are
/// those of its limits. Limits are the tangents of half their angles. Lengths are metres of model
/// space, along the axes of the world.
namespace sinew::detail {

/// What never changes of a body.
struct Link {
  size_t parent = 0;
  /// The axes of its limits, in its parent's.
  Quat frame = no_rotation;
  /// Its joint, from its centre.
  Vec3 pivot{0};
  /// Its capsule.
  Vec3 axis = x_axis;
  float half_length = 0;
  float radius = 0;
  float mass = 0;
  float inertia = 0;
  /// Of it and all that hangs from it: the mass, and the inertia about its joint.
  float carried_mass = 0;
  float carried_inertia = 0;
  Vec3 low{0}, high{0};
};

/// Two bodies whose axes keep a distance apart.
struct LinkPair {
  size_t a = 0, b = 0;
  float distance = 0;
};

struct RagdollRig {
  explicit RagdollRig(std::span<const RagdollBody> bodies);

  std::vector<Link> links;
  /// All but the first, by their depth in the tree. Neighbours here seldom wait for each other.
  std::vector<size_t> order;
  std::vector<LinkPair> pairs;
  /// Its size as a multiple of a human's, which scales all tolerances.
  float size = 1;
};

struct RigidMotion {
  Vec3 position{0};
  Quat rotation = no_rotation;
  Vec3 velocity{0};
  Vec3 spin{0};
};

/// A plane of the world that a point on a body's axis stays a radius away from.
struct RagdollContact {
  bool active = false;
  /// The plane at the end of the step, and the velocity of its solid.
  Vec3 normal = y_axis;
  float offset = 0;
  Vec3 velocity{0};
  /// The point's distance along the axis, and where it was when the plane was last found.
  float along = 0;
  Vec3 seen_at{0};
  /// As in a `WorldHit`.
  uint32_t body = 0;
};

/// Each end of a capsule has two contacts, for a corner, and its middle has one, for an edge.
inline constexpr size_t contacts_per_end = 2, contacts_per_body = 2 * contacts_per_end + 1;

/// What changes of a body.
struct RagdollLimb {
  RigidMotion motion;
  /// Its joint, from its parent's centre.
  Vec3 anchor{0};
  /// The rotation from its `Link::frame` that its muscles pull toward.
  Quat target = no_rotation;
  /// They are wider than the link's while it has a pose that those would not allow.
  Vec3 low{0}, high{0};
  std::array<RagdollContact, contacts_per_body> contacts{};
  /// Where its ends were when it last stirred.
  std::array<Vec3, 2> marks{};
};

/// What acts on a ragdoll in one step.
struct RagdollForces {
  float seconds = 0;
  /// Downward.
  float gravity = 0;
  float friction = 0;
  /// A body resists rolling as if it had a flat side of this radius, times the friction.
  float rolling = 0;
  /// The natural frequency of its muscles, in radians a second.
  float power = 0;
  /// The max radians a second squared that they give.
  float strength = HUGE_VALF;
  /// The rate at which its joints lose their speed besides, in each second.
  float damping = 0;
  /// The share of their radii that its capsules keep from the world. Under 1, they pass through one
  /// another.
  float firmness = 1;
  /// A body has stirred when an end of it has moved this far.
  float min_stir = 0;
  /// No part of it goes faster than this over the ground.
  float max_speed = HUGE_VALF;
  /// Whether its muscles only steer the energy that it has, and add none.
  bool is_passive = false;
  /// Whether its first body stays where it is. It then does not meet its own limbs either.
  bool pinned = false;
};

/// One ragdoll in one lane of the solver, which writes only `result` and `slack`.
struct RagdollJob {
  RagdollForces forces;
  const RagdollLimb* limbs;
  RigidMotion* result;
  float* slack;
};

/// All of the jobs take so many small steps.
using RagdollSolver = void (*)(const RagdollRig& rig, std::span<const RagdollJob> jobs,
                               int substeps);
/// The solver for one job.
void solve_one_ragdoll(const RagdollRig& rig, std::span<const RagdollJob> jobs, int substeps);

/// Convert a rotation from its `Link::frame` to tangents, and back.
Vec3 tangents_of(Quat relative);
Quat from_tangents(Vec3 tangents);

inline Quat relative_rotation(const Link& link, Quat parent, Quat own) {
  return glm::conjugate(parent * link.frame) * own;
}

/// The line of a body's capsule.
struct Axis {
  Vec3 centre, way;

  SINEW_INLINE Vec3 at(float along) const { return centre + way * along; }
};
SINEW_INLINE Axis axis_of(const Link& link, const RigidMotion& motion) {
  return {motion.position, motion.rotation * link.axis};
}

}  // namespace sinew::detail

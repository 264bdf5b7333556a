#pragma once

#include "physics/ragdoll/rig.hpp"
#include "sinew/physics/collision.hpp"

/// Keeps a ragdoll's contacts with the world, which it can ask only for rays and sweeps.
namespace sinew::detail {

/// A body of the world that a ragdoll touches, and where that was at the last step.
struct Carrier {
  uint32_t body = 0;
  std::optional<WorldTransform> placement;
};

/// All that changes in a ragdoll's physics, but for its limbs.
struct RagdollPhysics {
  /// Its positions are from this point of the world, and its lengths are multiplied by the scale.
  WorldPoint origin{0};
  float scale = 1;
  /// Whether it has yet to look for the solids that it starts out in.
  bool fresh = false;
  /// Whether a solid has been seen to move, though the world did not say so.
  bool unsteady = false;
  /// One contact is checked in each step, by turns, even if its body has not moved.
  uint32_t turn = 0;
  /// The seconds since any of its bodies stirred.
  float still = 0;
  /// The largest error that the last step left in a joint.
  float slack = 0;
  std::array<Carrier, 3> carriers{};

  WorldPoint in_world(Vec3 point) const { return origin + WorldPoint{point * scale}; }
  Vec3 from_world(const WorldPoint& point) const { return Vec3{point - origin} / scale; }
};

/// The parts of one ragdoll.
struct Ragdoll {
  const RagdollRig& rig;
  RagdollPhysics& state;
  std::span<RagdollLimb> limbs;
};

/// How a solid has moved in a step, in a ragdoll's space.
struct SolidMotion {
  uint32_t body = 0;
  Quat rotation = no_rotation;
  Vec3 from{0}, to{0};

  Vec3 carry(Vec3 point) const { return to + rotation * (point - from); }
};

class RagdollContacts {
 public:
  RagdollContacts(const Ragdoll& ragdoll, const CollisionWorld& world)
      : rig_(ragdoll.rig), state_(ragdoll.state), limbs_(ragdoll.limbs), world_(world) {}

  /// Moves the contacts with their solids. Returns the motion of the first that has moved.
  std::optional<SolidMotion> follow_solids(float seconds);
  /// Brings the contacts up to date, before a step.
  void refresh(float seconds);
  /// Sweeps each body to where a step would take it, and adds what it meets. Returns whether there
  /// was any, so that the step must be taken again.
  bool add_missed(std::span<const RigidMotion> result, float seconds);
  /// For a ragdoll that sleeps: returns whether a solid has come into it, or gone from under it.
  bool is_disturbed();

 private:
  /// A part of a body's axis, from and to those distances along it.
  struct Probe {
    size_t body;
    float from, to;
    std::span<RagdollContact> slots;
  };
  template <class Visit>
  void for_each_probe(size_t body, Visit visit);
  Probe probe_of(size_t body, size_t slot);

  std::optional<RagdollContact> sweep(const Probe& probe, const Axis& at, Vec3 back, Vec3 on,
                                      float radius) const;
  bool add(const Probe& probe, const RagdollContact& found, const Axis& at);
  float top_round(std::span<const RigidMotion> result) const;
  bool follow_path(const Probe& probe, const Axis& at, Vec3 way);
  /// Finds a contact's plane again. Returns how far that has moved, which is infinite if it is
  /// gone.
  float look_again(size_t body, size_t slot, float seconds);
  float look_by_turn(float seconds);
  /// Returns the deepest overlap of a body with a solid that has moved into it.
  float meet_intruders(bool adds);
  void meet_first_solids();
  float gap_of(size_t body, const RagdollContact& contact, const Axis& at) const;

  const RagdollRig& rig_;
  RagdollPhysics& state_;
  std::span<RagdollLimb> limbs_;
  const CollisionWorld& world_;
};

/// Returns the velocity of what it touches nearest to its first body, if it touches anything.
std::optional<Vec3> ground_velocity(std::span<const RagdollLimb> limbs);

}  // namespace sinew::detail

#pragma once

#include "sinew/actor/actor.hpp"
#include "sinew/actor/locomotion_description.hpp"
#include "sinew/physics/mover.hpp"

namespace sinew::detail {
struct LocomotionState;
}

namespace SINEW_EXPORT sinew {

/// What a player or an AI wants of a walking character for one step. Numbers that are not finite
/// count as 0.
struct LocomotionInput {
  /// The wanted velocity in the world, in metres a second. Its Y is ignored.
  Vec3 velocity{0};
  /// The direction in the world to face. With none, the character faces the way that it goes.
  std::optional<Vec3> facing;
  /// The jump button. A press jumps once, if the character is on the ground or about to be.
  bool jump = false;
};

/// Where the root motion of an action is to end.
struct WarpTarget {
  /// The point of the world for the character's feet. If it is higher than a step, as on a ledge,
  /// the character goes there whatever is in the way.
  WorldPoint position{0};
  /// The direction in the world to face there. With none, it turns as the clip does.
  std::optional<Vec3> facing;
  /// The seconds into the clip at which it arrives, such as the moment of a strike. Defaults to the
  /// clip's end.
  std::optional<float> time;
};

/// A biped that walks, runs, turns and jumps through a world, with its feet planted. It owns an
/// `Actor`, whose actions, layers and constraints work on top.
///
/// It allocates only when it is made or copied, or first stepped on another thread. A copy is a
/// snapshot. The same calls give the same bits on every platform, if the world's answers do.
class Locomotion {
 public:
  /// It stands on the ground that is under or just over that place, from its first step on. It
  /// takes only the yaw of the rotation, and the Y of the scale.
  explicit Locomotion(LocomotionDescription description, const WorldTransform& placement = {});
  Locomotion(const Locomotion& other);
  Locomotion(Locomotion&& other) noexcept;
  Locomotion& operator=(const Locomotion& other);
  Locomotion& operator=(Locomotion&& other) noexcept;
  ~Locomotion();

  const LocomotionDescription& description() const { return description_; }

  /// Use it to queue actions, aim constraints and read the pose. Locomotion steps and places it.
  Actor& actor() { return actor_; }
  const Actor& actor() const { return actor_; }

  /// Moves the capsule through the world, and steps the actor. A step that is negative or NaN
  /// counts as none, and one of over a quarter of a second as that.
  void step(const LocomotionInput& input, const CollisionWorld& world, float seconds);
  /// Steps the actor for a capsule that the host has moved, with its own character controller.
  /// `input` still says what is wanted, so that the feet can be placed ahead. The host does the
  /// jumping, and applies `actor().animator().root_motion()` if it wants that.
  void follow(const CapsuleState& capsule, const LocomotionInput& input,
              const CollisionWorld& world, float seconds);

  /// Moves it with no travel, to stand still there.
  void teleport(const WorldTransform& placement);

  /// Queues an action on the whole body, and bends its root motion so that it ends at a target.
  /// Only the last such request is kept.
  Animator::Queued queue_to(MoveId action, const WarpTarget& target);

  /// Returns the capsule, which takes each stair at once. The actor's placement glides over them.
  const CapsuleState& capsule() const;
  /// Returns whether the left foot is planted, and the right. Each change to true is a footfall.
  std::array<bool, 2> planted() const;

  /// These work as those of an `Actor` do, and cover the actor.
  void save(Snapshot& snapshot) const;
  Result<void> restore(std::span<const std::byte> snapshot);
  uint64_t checksum() const;

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);
  uint64_t identity() const;

  LocomotionDescription description_;
  Actor actor_;
  detail::Boxed<detail::LocomotionState> state_;
};

}  // namespace sinew

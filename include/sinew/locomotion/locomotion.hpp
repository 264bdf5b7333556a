#pragma once

#include "sinew/actor/actor.hpp"
#include "sinew/locomotion/description.hpp"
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

/// One foot of a walking character.
struct LocomotionFoot {
  /// Each change to true is a footfall. It follows the clips, and is the same at every level of
  /// detail.
  bool planted = false;
  /// Where in the world the foot stands, or is about to.
  WorldPoint foothold{0};
};

/// A character that walks, runs, turns and jumps through a world, with its own clips and with its
/// feet planted. It owns an `Actor`, whose actions, layers and constraints work on top.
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
  /// counts as none, and one of over a second as that.
  void step(const LocomotionInput& input, const CollisionWorld& world, float seconds);
  /// Does all of `step` up to the actor's constraints. Then call the actor's `constrain` or
  /// `solve`, and its `finish`.
  void animate(const LocomotionInput& input, const CollisionWorld& world, float seconds);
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

  /// Makes matching prefer the ranges with one of `MatchingReport::tags`, or with none.
  void prefer(std::optional<size_t> tag);
  /// Returns nothing unless matching has chosen what now plays.
  std::optional<MatchedFrame> matched() const;

  /// Returns the capsule, which takes each stair at once. The actor's placement glides over them.
  const CapsuleState& capsule() const;
  /// Returns the horizontal velocity of its steering in the world, without any action's root
  /// motion.
  Vec3 velocity() const;
  /// Returns the way that it faces, in radians about Y from +Z.
  float heading() const;
  /// Returns whether the last step ended a jump or a fall.
  bool landed() const;
  /// Returns one of its description's `leg_count` feet. A biped's left one is 0.
  LocomotionFoot foot(size_t leg) const;
  /// Returns whether each of its first two feet is planted.
  std::array<bool, 2> planted() const;

  /// These work as those of an `Actor` do, and cover the actor.
  void save(Snapshot& snapshot) const;
  Result<void> restore(std::span<const std::byte> snapshot);
  uint64_t checksum() const;

 private:
  friend struct detail::Inside;
  friend class detail::Archive;
  void transfer(detail::Archive& archive);
  uint64_t identity() const;

  LocomotionDescription description_;
  Actor actor_;
  detail::Boxed<detail::LocomotionState> state_;
};

/// The options for stepping many walking characters at once, which are as in `ActorBatch`.
struct LocomotionBatch {
  ParallelFor parallel_for;
  std::span<Affine> palettes;
};

/// Steps many walking characters, each with its input. Each gets the bits that `Locomotion::step`
/// would give it, and those of one description are posed together. The world is asked from any of
/// the threads.
void step(std::span<Locomotion> walkers, std::span<const LocomotionInput> inputs,
          const CollisionWorld& world, float seconds, const LocomotionBatch& batch = {});

/// Sets the level of detail of each one's actor.
void choose_levels(std::span<Locomotion> walkers, const LevelChoice& choice);

}  // namespace sinew

#pragma once

#include "sinew/actor/actor.hpp"
#include "sinew/locomotion/description.hpp"
#include "sinew/locomotion/warp.hpp"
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

/// A place to walk to and stop at.
struct StopTarget {
  /// Its Y is ignored.
  WorldPoint position{0};
  /// The direction in the world to face there. With none, it faces the way that it came.
  std::optional<Vec3> facing;
  /// Its metres a second on the way. Defaults to the walking speed of its stance.
  std::optional<float> speed;
};

/// Something that happened to a walking character in a step.
struct LocomotionEvent {
  enum class Kind : uint8_t {
    footstep,
    /// A jump or a fall has ended.
    landing,
    /// It stands at its `StopTarget`.
    arrival,
    /// A warped action did not suit what was in the way, or was stopped short of its target.
    warp_failure,
  };
  Kind kind = Kind::footstep;
  /// The leg of a footstep. A biped's left one is 0.
  uint32_t foot = 0;
  /// The ground where it happened, as a `WorldHit` has it.
  WorldPoint point{0};
  Vec3 normal = y_axis;
  uint32_t body = 0;
  uint32_t surface = 0;
  /// Metres a second: downward for a landing, and otherwise the character's over the ground.
  float speed = 0;
};

/// All that it takes to drive a copy of a walking character on another machine. It has no pointers
/// and no padding, so send its bytes as they are.
struct RemoteState {
  WorldPoint position{0};
  Vec3 velocity{0};
  float heading = 0;
  /// The X and Z of its input's velocity and facing.
  Vec2 wanted{0};
  Vec2 facing{0};
  /// The move of its action plus 1, or else 0, and the seconds into that.
  uint32_t action = 0;
  float action_time = 0;
  /// Of an action over a ledge: where it began, from `position`, at which second, and the yaw
  /// toward the ledge.
  Vec3 began_at{0};
  float began_time = 0;
  float ledge_yaw = 0;
  uint16_t stance = 0;
  uint8_t grounded = 0;
  uint8_t traverses = 0;
};
static_assert(sizeof(RemoteState) == 88);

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
  /// counts as none, and holds the pose. One of over a second counts as that.
  void step(const LocomotionInput& input, const CollisionWorld& world, float seconds);
  /// Does all of `step` up to the actor's constraints. Then call the actor's `constrain` or
  /// `solve`, and its `finish`.
  void animate(const LocomotionInput& input, const CollisionWorld& world, float seconds);
  /// Steps the actor for a capsule that the host has moved, with its own character controller.
  /// `input` still says what is wanted, so that the feet can be placed ahead. The host does the
  /// jumping, and applies `root_motion` if it wants that. While `leads` holds, the host's capsule
  /// is ignored.
  void follow(const CapsuleState& capsule, const LocomotionInput& input,
              const CollisionWorld& world, float seconds);

  // ---- What the host tells it, between steps.

  /// Moves it with no travel, to stand still there.
  void teleport(const WorldTransform& placement);
  /// Moves its capsule at once, as a server's correction does. Its stride goes on, its planted feet
  /// stay, and its body catches up within a moment.
  void correct(Vec3 offset);
  /// Adds to its velocity in the world, as a blow or a blast does. It staggers until it has braked.
  void push(Vec3 velocity);
  /// Freezes it for so many seconds, as a hit does. Moving ground still carries it.
  void stop_time(float seconds);

  /// Asks for one of the description's stances. It takes a taller one when there is headroom.
  void set_stance(size_t stance);
  /// Changes how it handles in a stance. Throws `std::invalid_argument` for a number out of range.
  void set_settings(const LocomotionSettings& settings, size_t stance = 0);
  /// Walks straight to a point and stops there, or with none gives that up. Until it has arrived,
  /// the input's velocity and facing are ignored.
  void stop_at(const std::optional<StopTarget>& target);

  /// Queues an action on the whole body, and bends its root motion so that it ends at a target. A
  /// vault or a step up goes by way of the ledge that lies between. Only the last such request is
  /// kept.
  Animator::Queued queue_to(MoveId action, const WarpTarget& target);
  /// Does the same for up to `max_warp_targets`, in the order of their times.
  Animator::Queued queue_through(MoveId action, std::span<const WarpTarget> targets);
  /// Looks for a ledge within reach of its vaults and steps up. With a zero direction, it looks the
  /// way that it faces.
  std::optional<Ledge> find_ledge(const CollisionWorld& world, Vec3 direction = Vec3{0}) const;
  /// Goes over or onto a ledge with its `move`. It refuses if there is none, and in the air or
  /// during another action.
  Animator::Queued traverse(const Ledge& ledge);

  /// Brings a copy into line with the `remote_state` of its original. Returns the input to step it
  /// with until the next one comes, or an error for a state that cannot be one of its description.
  Result<LocomotionInput> receive(const RemoteState& state);

  /// Makes matching prefer the ranges with one of `MatchingReport::tags`, or with none.
  void prefer(std::optional<size_t> tag);

  // ---- What the host reads.

  /// Returns what happened in the last step. The events of clips are the animator's.
  std::span<const LocomotionEvent> events() const;
  RemoteState remote_state() const;
  /// Returns the stance that it is in, which may not yet be the one that was asked for.
  size_t stance() const;
  const LocomotionSettings& settings(size_t stance = 0) const;
  /// Returns whether a warp or its ragdoll moved the capsule in the last step. A host that calls
  /// `follow` then puts its own controller at `capsule().position`.
  bool leads() const;
  /// Returns how far in the world an action wanted to take it in the last step. Unlike the
  /// animator's root motion, it adds up to the whole distance of the clip.
  Vec3 root_motion() const;
  /// Returns nothing unless matching has chosen what now plays.
  std::optional<MatchedFrame> matched() const;

  /// Returns the capsule, which takes each stair at once. The actor's placement glides over them.
  const CapsuleState& capsule() const;
  /// Returns its horizontal velocity in the world, without that of the ground that carries it.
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

/// Keeps characters from passing through one another in their next step of so many seconds. Those
/// that meet slide past, or push by their masses. It allocates only to grow the thread's memory.
void keep_apart(std::span<Locomotion* const> walkers, float seconds);
void keep_apart(std::span<Locomotion> walkers, float seconds);

/// Sets the level of detail of each one's actor.
void choose_levels(std::span<Locomotion> walkers, const LevelChoice& choice);

}  // namespace sinew

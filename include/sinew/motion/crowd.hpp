#pragma once

#include "sinew/math/world_space.hpp"
#include "sinew/motion/animator.hpp"
#include "sinew/runtime/parallel.hpp"

namespace sinew::detail {
class Channel;
class Guides;
struct Blend;
struct EventLog;
}  // namespace sinew::detail

namespace SINEW_EXPORT sinew {

/// One level of detail for posing a crowd: a character's model and a repertoire's clips, with some
/// or all of the joints.
struct CrowdRig {
  /// Leaves out each joint that, with all under it, moves less than `min_reach` metres of the
  /// model, such as a finger. That joint's skin keeps the pose that the repertoire starts in.
  CrowdRig(const Repertoire& repertoire, const Model& whole, float min_reach = 0);

  Skeleton skeleton;
  std::vector<Clip> clips;
  Model model;

 private:
  friend class Crowd;
  std::shared_ptr<const detail::Guides> guides_;
};

/// Many characters of one repertoire, at under a kilobyte each. Each member has its own base, blend
/// spaces, queue, state machine, events and place on the ground.
///
/// A member keeps no pose. So it has no inertialization, and a change waits for the cross-fade
/// before it to end. Only the whole-body layer plays. Use `Actor` for characters that need more.
///
/// Calls for different members may be made from different threads at once.
class Crowd {
 public:
  Crowd(Repertoire repertoire, size_t count);

  size_t size() const { return members_.size(); }
  const Repertoire& repertoire() const { return repertoire_; }

  /// Asks a member for an action, by the rules of `Animator::queue`.
  Animator::Queued queue(size_t member, MoveId action);
  /// Changes a member's base over `seconds`, once any cross-fade that it is in has ended.
  void play(size_t member, MoveId base, float seconds = 0.25F);
  /// Sets one of the repertoire's values for one member. A number that is not finite counts as 0.
  void set_value(size_t member, size_t value, float number);

  /// Where a member stands.
  struct Stand {
    Vec3 position{0};
    /// Radians about Y.
    float heading = 0;
  };
  Stand stand(size_t member) const;
  /// Returns where a member stands, precisely even far from the origin.
  WorldPoint position(size_t member) const;
  /// Returns a member's velocity over its last update, in metres a second.
  Vec3 velocity(size_t member) const { return members_.at(member).velocity; }
  /// Put a member somewhere, at rest.
  void place(size_t member, Stand stand);
  void place_at(size_t member, const WorldPoint& position, float heading);
  /// Restarts a member `seconds` into its base, with the blend weights of its values, so that it is
  /// out of step with the others.
  void start(size_t member, float seconds);

  /// Controls one crowd member until its next update.
  struct Order {
    /// Multiplies the pace of its clips.
    float speed = 1;
    /// Multiplies the distance that its root motion takes it.
    float stride = 1;
    /// Radians to turn by, beside what its clips do.
    float turn = 0;
    /// The member is next updated within this many steps, and glides until then. Raise it for those
    /// that are far away.
    uint32_t period = 1;
  };
  /// Is called for each member as it is updated, from any of the threads, with the seconds since
  /// its last update. It may make any call for that member.
  using Director = std::function<Order(size_t member, float seconds)>;

  /// Steps every member. The result is the same on any number of threads. It allocates nothing.
  void advance(float seconds, const Director& director = {}, const ParallelFor& parallel_for = {});

  /// Returns the events that a member passed in the last step. One that skips steps reports them
  /// when it is next updated.
  std::span<const FiredEvent> events(size_t member) const;

  /// Returns the clips of a `CrowdRig` that a member is playing, written into `room`. For a member
  /// that is updated at every step, they are as they were `lag` seconds ago.
  std::span<ClipSample> layers(size_t member, std::array<ClipSample, 2 * max_blend_points>& room,
                               float lag = 0) const;
  /// Gives one member's pose. Unlike a plain blend of its `layers`, it never flips a joint as
  /// two clips pass half a turn apart.
  void local_pose(const CrowdRig& rig, size_t member, LocalPose& pose, float lag = 0) const;
  /// Writes a palette for each of `members`: one matrix in model space for each entry of the rig's
  /// skin.
  void pose(const CrowdRig& rig, std::span<const uint32_t> members, std::span<Affine> palettes,
            const ParallelFor& parallel_for = {}, float lag = 0) const;

  /// Replaces the snapshot's bytes with the state of all members.
  void save(Snapshot& snapshot) const;
  /// Makes this crowd go on, bit for bit, as the saved one did. It refuses a snapshot that is
  /// damaged, or is of another repertoire, size or version.
  Result<void> restore(std::span<const std::byte> snapshot);

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  struct Member {
    detail::ChannelState channel;
    detail::EventCounts events;
    /// Where it stood at its last update, which was `behind` seconds ago.
    WorldPoint position{0};
    float heading = 0;
    Vec3 velocity{0};
    float behind = 0;
    Order order;
    /// The base that it is to change to, and over how long.
    std::optional<MoveId> next_base;
    float next_seconds = 0;
  };
  detail::EventLog log_of(size_t member);
  detail::Channel channel_of(size_t member);
  void update(size_t index, const Director& director);
  bool may_flip(size_t member) const;
  detail::Blend blend_of(const CrowdRig& rig, size_t member,
                         std::array<ClipSample, 2 * max_blend_points>& room, float lag) const;

  Repertoire repertoire_;
  detail::Vector<Member> members_;
  detail::Vector<float> values_;
  uint64_t steps_ = 0;
  /// Room for each event twice, for each member.
  detail::Vector<FiredEvent> events_;
};

}  // namespace sinew

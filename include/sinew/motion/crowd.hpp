#pragma once

#include "sinew/motion/animator.hpp"
#include "sinew/runtime/parallel.hpp"

namespace sinew {

/// What a crowd is posed with: a character's model and a repertoire's clips, with some or all of
/// its joints.
struct CrowdRig {
  /// Leaves out each joint that, with all under it, moves less than `smallest` metres of the model,
  /// such as a finger. Its skin keeps the pose that the repertoire starts in.
  CrowdRig(const Repertoire& repertoire, const Model& whole, float smallest = 0);

  Skeleton skeleton;
  std::vector<Clip> clips;
  Model model;
};

/// Many characters of one repertoire, each with an animator of its own: its base and blend spaces,
/// its queue, its state machine and its place on the ground. One takes under a kilobyte, since it
/// keeps no pose. So there is no inertialization, and a change waits for the cross-fade before it
/// to end. Only the whole-body layer plays, and it fires no events.
///
/// Calls for different members may be made from different threads at once.
class Crowd {
 public:
  Crowd(Repertoire repertoire, size_t count);

  size_t size() const { return members_.size(); }
  const Repertoire& repertoire() const { return repertoire_; }

  /// As those of `Animator`.
  Animator::Queued queue(size_t member, MoveId action);
  void play(size_t member, MoveId base, float seconds = 0.25F);
  void set_value(size_t member, size_t value, float number);

  /// Where it stands, and its radians about Y.
  struct Stand {
    Vec3 position{0};
    float heading = 0;
  };
  Stand stand(size_t member) const;
  /// Metres a second.
  Vec3 velocity(size_t member) const { return members_.at(member).velocity; }
  void place(size_t member, Stand stand);
  /// Starts it afresh at its values, so far into its base, so that it is out of step with the
  /// others.
  void start(size_t member, float seconds);

  /// How one is to go on.
  struct Order {
    /// Multiplies its time, and the length of its steps.
    float speed = 1;
    float stride = 1;
    /// Radians to turn by, beside what its clips do.
    float turn = 0;
    /// It is next updated within so many steps, and glides until then: for those that are far away.
    uint32_t period = 1;
  };
  /// Called for each member as it is updated, with the seconds since its last update, from any of
  /// the threads. It may make any call for that member.
  using Director = std::function<Order(size_t member, float seconds)>;

  /// The result is the same on any number of threads. It allocates nothing.
  void advance(float seconds, const Director& director = {}, const ParallelFor& parallel_for = {});

  /// The clips of a rig that a member is in, `lag` seconds ago if it is updated at every step.
  std::span<Layer> layers(size_t member, std::array<Layer, 2 * most_blend_points>& room,
                          float lag = 0) const;
  /// For each of `members`, one matrix in model space for each entry of the rig's skin.
  void pose(const CrowdRig& rig, std::span<const uint32_t> members, std::span<Affine> palettes,
            const ParallelFor& parallel_for = {}, float lag = 0) const;

  /// As those of `Animator`.
  void save(Snapshot& snapshot) const;
  Result<void> restore(std::span<const std::byte> snapshot);

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  struct Member {
    detail::ChannelState channel;
    /// At its last update, which was `behind` seconds ago.
    Stand stand;
    Vec3 velocity{0};
    float behind = 0;
    Order order;
    /// The base that it is to change to, and over how long.
    std::optional<MoveId> next_base;
    float next_seconds = 0;
  };
  std::span<const float> values_of(size_t member) const;
  void update(size_t index, const Director& director);

  Repertoire repertoire_;
  std::vector<Member> members_;
  std::vector<float> values_;
  uint64_t steps_ = 0;
};

}  // namespace sinew

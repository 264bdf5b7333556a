#pragma once

#include "sinew/constraints/feet.hpp"
#include "sinew/constraints/rod.hpp"
#include "sinew/constraints/spring_bones.hpp"
#include "sinew/math/random.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/physics/body.hpp"
#include "sinew/physics/spring.hpp"
#include "sinew/physics/sweep.hpp"
#include "sinew/scene/world.hpp"

namespace sinew::detail {

/// Everything about a world that changes: plain values and indices.
struct WorldState {
  struct Node {
    Transform local;
    /// A tick ago, for drawing between ticks.
    Transform previous;
    Affine world;
    /// What `show` or `hide` last said: 1 or 0, or -1 to leave it to the node's `visible`.
    int8_t forced = -1;
    /// It and all its ancestors.
    bool shown = true;
    /// It, or an ancestor, has just appeared, and so did not come from where it was.
    bool jumped = true;
  };
  struct Mover {
    Body body;
    bool active = false;
    uint32_t bounces = 0;
    uint64_t last_bounce = 0;
  };
  struct Actor {
    Animator animator;
    /// How far its clips have carried the node in its parent's space, and turned it.
    std::array<double, 3> carried{};
    float heading = 0;
    /// The sums of its steps to its left and forward, whether or not they carry it.
    std::array<double, 2> travelled{};
    /// After the constraints.
    LocalPose local;
    LocalPose previous;
    ModelPose pose;
    /// Before them, if it has any.
    ModelPose animated;
  };
  struct Throng {
    Crowd crowd;
    /// The values of each member in turn, which never change.
    std::shared_ptr<const std::vector<double>> constants;
  };
  /// What hangs on a spring, with the spring's anchor and length at the last tick.
  struct Weight {
    Particle mass;
    Quat rotation = no_rotation;
    Vec3 anchor{0};
    float length = 0;
  };
  struct Life {
    bool alive = false;
    /// Spawned, and not yet placed.
    bool fresh = false;
    uint64_t born = 0;
    Vec3 position{0};
    Vec3 velocity{0};
  };
  struct Volume {
    Sweep sweep;
    bool active = false;
    /// A bit for each tag that it is in touch with.
    uint32_t touching = 0;
    /// Within a tick: its next contact, and which tag that is with.
    std::optional<Contact> contact;
    uint32_t meeting = 0;
  };
  struct Happening {
    uint32_t event = 0;
    std::optional<uint32_t> node;
    std::optional<uint32_t> other;
    std::optional<Vec3> point;
  };

  uint64_t tick = 0;
  size_t next_cue = 0;
  int camera = -1;
  /// The seed, the named values, and what expressions read of nodes.
  std::vector<double> slots;
  std::vector<double> previous_slots;
  std::vector<Node> nodes;
  std::vector<Mover> movers;
  std::vector<Actor> actors;
  std::vector<Throng> crowds;
  /// Where each node that follows another has got to.
  std::vector<Vec3> followers;
  /// Of the values that trail others.
  std::vector<float> rates;
  std::vector<FootState> feet;
  std::vector<BoneTip> tips;
  std::vector<Rod> rods;
  std::vector<Weight> weights;
  std::vector<Particle> rope_points;
  std::vector<Vec3> previous_rope_points;
  Random random;
  std::vector<double> spawn_waits;
  std::vector<Life> lives;
  std::vector<Volume> volumes;
  /// The first `event_count` of both are this tick's. The rules have seen the first `answered`.
  std::vector<Event> events;
  std::vector<Happening> happenings;
  size_t event_count = 0;
  size_t answered = 0;
};

}  // namespace sinew::detail

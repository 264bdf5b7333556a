#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/order.hpp"
#include "scene/formulas.hpp"
#include "sinew/constraints/feet.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/motion/repertoire.hpp"

/// The parts of a scene that animate characters, hang things on them, and make a game of them.
namespace sinew::detail {

inline constexpr Number3 ones{one, one, one};

/// A point in the world, or at an offset in the world from a node or from a joint of its model.
struct Target {
  std::optional<Index> node;
  std::optional<size_t> joint;
  Number3 offset{};
};

struct ActorData {
  Index node = 0;
  std::shared_ptr<const Character> character;
  Repertoire repertoire;
  /// One for each value of the repertoire.
  std::vector<Number> values;
  /// For each event of the repertoire, the scene's.
  std::vector<Index> events;
  /// For each move, when volumes that name it are active.
  std::vector<Window> active;
  std::vector<std::string> layer_names;
  Number speed = one;
  bool travels = true;
  bool constrained = false;
  std::optional<Index> material;
  Number3 color = ones;
  /// Expressions of its avatar, with their weights.
  std::vector<std::pair<size_t, Number>> expressions;
  static constexpr size_t max_expressions = 64;
};

/// All its numbers, and those of its model, may read what each member has of its own.
struct CrowdData {
  ActorData model;
  Index count = 0;
  /// Worked out once for each member.
  std::vector<Number> values;
  Number3 place{};
  std::optional<Number> heading;
  Number half_life, phase, scale;
  /// Materials of the model, and what takes the place of their colours.
  std::vector<std::pair<uint32_t, Number3>> colors;

  /// A member's number, its x and z, and its values.
  static constexpr size_t first_value = 3;
  static constexpr size_t most_values = 16;
  using Own = std::array<double, first_value + most_values>;
  Own own(const Crowd& crowd, std::span<const double> constants, size_t member) const {
    const Vec3 position = crowd.stand(member).position;
    Own numbers{static_cast<double>(member), position.x, position.z};
    std::copy_n(constants.data() + member * values.size(), values.size(), &numbers[first_value]);
    return numbers;
  }
};

/// Where on its parent's model a node sits.
struct MountData {
  Index actor = 0;
  size_t joint = 0;
  /// In place of the joint.
  std::optional<SurfacePoint> point;
  /// On the pose before any constraint.
  bool animated = false;
};

struct ConstraintData {
  enum class Kind {
    two_bone,
    hold,
    look_at,
    chain,
    copy,
    feet,
    spring_bones,
    gaze,
    avatar_springs
  };
  Kind kind = Kind::two_bone;
  Index actor = 0;
  Number weight = one;
  /// For the feet, the hips.
  std::vector<size_t> joints;
  /// For the feet, the ground.
  std::optional<Target> target;
  std::optional<Target> pole;
  Number softness;
  /// The node on the hand that is to be at the target.
  std::optional<Index> with;
  std::vector<size_t> twist_joints;
  /// Degrees.
  Number most_bend, most_twist, most_turn;
  Number forearm_share;
  Number3 forward{};
  std::vector<JointLimit> limits;
  int iterations = 0;
  bool copies_position = false;
  bool copies_rotation = false;
  std::vector<Leg> legs;
  bool lock = true;
  Number frequency, damping, gravity, radius;
  std::vector<BoneCollider> colliders;
  /// Its first foot or bone tip in the world's state.
  Index first_state = 0;
};

struct RodData {
  Target handle, over;
  Number length;
};

struct SpringData {
  Target anchor;
  Number length, stiffness, damping, mass, drag;
  Number3 axis{}, front{};
  /// The +Z of its node, or else its offset.
  Target facing;
  Number half_life;
};

struct RopeData {
  Index node = 0;
  std::optional<Target> end;
  Number length, drag, radius;
  Number3 color = ones;
  /// Its points in the world's state.
  Index first = 0;
  Index count = 0;
};

struct SpawnerData {
  /// The node that actions name: the one that has the copies, or the only one.
  Index node = 0;
  /// Indices into the scene's lives.
  std::vector<Index> pool;
  std::optional<Number> every;
  Number running = one;
  std::optional<Index> event;
};

/// A node that is spawned, or flies, or both.
struct LifeData {
  Index node = 0;
  bool spawned = false;
  Number3 region{};
  std::optional<Number> span;
  std::optional<Target> goal;
  Number speed;
};

struct VolumeData {
  Index node = 0;
  std::optional<Target> end;
  Number radius;
  std::string tag;
  struct During {
    Index actor;
    MoveId move;
  };
  /// With none, it is always active.
  std::vector<During> during;
  struct Meeting {
    Index event;
    std::vector<Index> volumes;
  };
  std::vector<Meeting> meets;
  bool drawn = false;
  Number3 color = ones;
  Number opacity = one;
};

/// What a cue, a key or a rule does, in this order.
struct Actions {
  struct Assignment {
    Index slot;
    Number value;
  };
  struct Play {
    Index actor;
    MoveId move;
    Number fade;
    Transition transition;
  };
  struct Cancel {
    Index actor;
    size_t layer;
    Number fade;
  };
  struct Queue {
    Index actor;
    MoveId move;
  };
  struct Spawn {
    Index spawner;
    Number count;
  };
  struct Impulse {
    Index body;
    Number3 velocity, spin;
  };
  /// Nothing is done unless this is above 0.
  Number when = one;
  std::vector<Assignment> set, count;
  /// Slots.
  std::vector<Index> toggle;
  /// Nodes.
  std::optional<Index> cut;
  std::vector<Index> show, hide;
  std::vector<Cancel> cancel;
  std::vector<Play> play;
  std::vector<Queue> queue;
  bool destroy_subject = false;
  /// Lives.
  std::vector<Index> destroy;
  std::vector<Spawn> spawn;
  /// Bodies.
  std::vector<Index> stop, start;
  std::vector<Impulse> impulses;
  std::vector<Index> events;
};

struct RuleData {
  /// With none, it acts at every tick.
  std::optional<Index> event;
  /// Only for what happens to this node, or under it.
  std::optional<Index> node;
  Actions actions;
};

}  // namespace sinew::detail

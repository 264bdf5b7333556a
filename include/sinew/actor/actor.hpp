#pragma once

#include <functional>

#include "sinew/actor/description.hpp"
#include "sinew/constraints/feet.hpp"
#include "sinew/math/world_space.hpp"
#include "sinew/motion/animator.hpp"
#include "sinew/physics/collision.hpp"
#include "sinew/physics/sweep.hpp"
#include "sinew/runtime/parallel.hpp"

namespace sinew::detail {
struct ActorState;
}

namespace SINEW_EXPORT sinew {

/// The ground straight under (or over) a point of the world.
struct WorldGround {
  double height = 0;
  Vec3 normal = y_axis;
};

/// The host's ground, which a `FeetConstraint` asks for a few times for each foot.
using GroundQuery = std::function<WorldGround(const WorldPoint& point)>;

/// A point at which an actor's foot needs the ground.
struct GroundProbe {
  /// The actor's index among those that are being stepped.
  size_t actor = 0;
  WorldPoint point{0};
  /// The host's answer. It starts as the horizontal plane through the actor's origin.
  WorldGround ground;
};

/// The host's ground, for the feet of a whole group of actors at once.
using GroundBatchQuery = std::function<void(std::span<GroundProbe> probes)>;

/// One whole character: an animator, its constraints and springs, its attachments, its hit volumes
/// and its place in the world.
///
/// It allocates only when it is made or copied, or first stepped on another thread. A copy is a
/// snapshot, and the same calls give the same bits on every platform. An index that its description
/// lacks throws `std::invalid_argument`.
class Actor {
 public:
  /// Makes an actor in the first pose of its base.
  explicit Actor(ActorDescription description, const WorldTransform& placement = {});
  Actor(const Actor& other);
  Actor(Actor&& other) noexcept;
  Actor& operator=(const Actor& other);
  Actor& operator=(Actor&& other) noexcept;
  ~Actor();

  const ActorDescription& description() const { return description_; }

  // ---- What the host tells it. All of this holds until it is changed.

  /// Use it to queue actions, change the base and set values. The actor advances it.
  Animator& animator();
  const Animator& animator() const;
  /// Multiplies the pace of the animator, but not that of springs. It is 1 at first.
  void set_speed(float speed);
  /// Sets the weight of an expression of a VRM avatar, from 0 to 1. See `Character::expression_id`.
  void set_expression(size_t expression, float weight);

  /// Move the actor, as if it had travelled there: springs swing, and hit volumes sweep the way.
  void place(const WorldTransform& placement) { place_matrix(to_matrix(placement)); }
  void place_matrix(const WorldMatrix& placement);
  void set_position(const WorldPoint& position);
  /// Moves the actor with no travel: its springs, foot locks and hit volumes start afresh, and its
  /// ragdoll stops.
  void teleport(const WorldTransform& placement);

  /// Gives a constraint a point of the world as its target.
  void set_target(size_t constraint, const WorldPoint& target);
  /// Gives a constraint a target with a rotation, as holding, copying and foot IK use. With none,
  /// the constraint has no target.
  void set_target_frame(size_t constraint, const std::optional<WorldMatrix>& target);
  /// Sets the point of the world toward which a limb's middle joint bends. With none, the limb
  /// bends the way that its clip has it.
  void set_pole(size_t constraint, const std::optional<WorldPoint>& pole);
  /// Fades a constraint, from no effect at 0 to all of it at 1.
  void set_weight(size_t constraint, float weight);
  /// Returns this actor's own settings of a constraint, which must be of that kind.
  template <class Kind>
  typename Kind::Settings& settings(size_t constraint) {
    auto* const own = std::get_if<typename Kind::Settings>(&any_settings(constraint));
    if (own == nullptr) throw std::invalid_argument("the constraint is of another kind");
    return *own;
  }

  /// Sets its level of detail, from 0 for the whole actor. It fades from one level to the next over
  /// a quarter of a second, except in the step after it was made or teleported.
  void set_level(size_t level);
  size_t level() const;

  // ---- Its ragdoll. With none in its description, these throw `std::invalid_argument`.

  /// Goes limp over a moment, with the momentum that it has and this much more velocity.
  void collapse(Vec3 velocity = Vec3{0});
  /// Gives the body that is nearest to a point of the world a velocity. If the actor is on its
  /// feet, that part gives way and comes back to the animation.
  void hit(const WorldPoint& point, Vec3 velocity);
  /// Makes it get up from how it lies, as soon as it has come down.
  void get_up();
  RagdollSettings& ragdoll_settings();
  /// These two are `off` and `none` for an actor that has no ragdoll.
  RagdollPhase ragdoll_phase() const;
  /// Returns what happened in the last step.
  RagdollEvent ragdoll_event() const;

  // ---- Stepping.

  /// Runs one whole step: `animate`, `move` if the description applies root motion, `simulate`,
  /// `constrain` and `finish`. Call those yourself to put your own physics between them.
  void step(float seconds, const GroundQuery& ground = {});
  /// Does the same in a world, which its feet stand on and its ragdoll meets.
  void step(float seconds, const CollisionWorld& world);

  /// Starts a step: advances the animator, and takes its pose.
  void animate(float seconds);
  /// Moves and turns the actor by the animator's root motion. A host that has its own character
  /// controller reads `animator().root_motion()` and calls `place` instead.
  void move();
  /// Steps the ragdoll, if that is not off. While it is down, it moves the actor. With no ground,
  /// it meets a floor at the height where it collapsed.
  void simulate(const GroundQuery& ground = {});
  void simulate(const CollisionWorld& world);
  /// Solves all the constraints and springs, in order.
  void constrain(const GroundQuery& ground = {});
  /// Solves one constraint, for a host whose targets depend on what other constraints have done.
  void solve(size_t constraint, const GroundQuery& ground = {});
  /// Ends a step: sweeps the hit volumes to where they now are.
  void finish();

  /// Replaces the pose until the next `animate`, for example with that of the host's own ragdoll.
  void set_pose(const LocalPose& pose);
  /// Returns a `Poser`, to change single joints of the pose until the next `animate`.
  Poser poser();
  /// Makes the animator take over from the pose as the host left it, with the velocity of the last
  /// step, and reach its own motion after `seconds`. This is how a host's ragdoll gets up. Call it
  /// between steps, after any `play` or `queue` that says what to go on with.
  void take_over(float seconds);

  // ---- What the host reads.

  /// Returns the matrix from model space to the world.
  const WorldMatrix& placement() const;
  /// Returns whether the last step gave it a new pose. It always does at level 0, unless its
  /// ragdoll is resting.
  bool posed() const;
  /// Return the pose, which may be worked out only now. Call again after each step: a reference
  /// that is kept does not follow the actor.
  const LocalPose& local_pose() const;
  const ModelPose& pose() const;
  /// Returns the pose of the step before, for drawing between steps.
  const LocalPose& previous_pose() const;
  /// Writes one matrix for each entry of the model's skin, from the mesh's space to model space.
  void write_palette(std::span<Affine> palette) const;

  /// Returns the matrix from a joint's space to the world.
  WorldMatrix joint(size_t joint) const;
  /// Returns how fast a joint moved in the world over the last step, as a ragdoll needs to know.
  JointVelocity velocity(size_t joint) const;

  /// Returns the matrix from an attachment's space to the world.
  WorldMatrix attachment(size_t attachment) const;
  /// Returns where an attachment is in model space.
  Transform attachment_in_model(size_t attachment) const;

  /// Returns the path of a hit volume over the last step, for `first_contact`, or nothing if it did
  /// not count then. It is relative to `centre`: far out in the world, pass a point nearby.
  std::optional<Sweep> volume(size_t volume, const WorldPoint& centre = WorldPoint{0}) const;

  // ---- Snapshots.

  /// Replaces the snapshot's bytes with all of the actor's state.
  void save(Snapshot& snapshot) const;
  /// Makes this actor go on, bit for bit, as the saved one did. It refuses a snapshot that is
  /// damaged, or is of another description or version.
  Result<void> restore(std::span<const std::byte> snapshot);
  /// Returns a hash of all that a snapshot holds, which is the same on every platform.
  uint64_t checksum() const;

 private:
  friend struct detail::Inside;
  friend class detail::Archive;
  void transfer(detail::Archive& archive);
  detail::ConstraintSettings& any_settings(size_t constraint);

  ActorDescription description_;
  detail::Boxed<detail::ActorState> state_;
};

/// The options for stepping many actors at once.
struct ActorBatch {
  /// It is called from any of the threads.
  GroundQuery ground;
  ParallelFor parallel_for;
  /// If this is not empty, it gets each actor's palette, one after another. The actors must then
  /// have skins of one length. The palette of an actor that is not `posed` is left as it is.
  std::span<Affine> palettes;
  /// Takes the place of `ground`, for a host that casts many rays more quickly together. It too is
  /// called from any of the threads.
  GroundBatchQuery grounds;
  /// What ragdolls meet, in place of the ground. Feet stand on it too, if there is no other ground.
  const CollisionWorld* world = nullptr;
};

/// Steps many actors, of any descriptions. Each gets the bits that `Actor::step` would give it, on
/// any number of threads. Actors of one description are posed together, one in each SIMD lane.
void step(std::span<Actor> actors, float seconds, const ActorBatch& batch = {});

/// How `choose_levels` picks each actor's level of detail.
struct LevelChoice {
  /// The point that the actors are seen from.
  WorldPoint viewer{0};
  /// The work to spend on all the actors in a step, as the number of them that it would pose at
  /// level 0. It goes to those that look largest. With none, each level is used from its distance.
  std::optional<float> budget;
  /// None, or a number for each actor. One of importance 2 counts as half as far away. Give 0 to
  /// those that are out of sight.
  std::span<const float> importance;
};

/// Sets the level of each actor. It reads no clock, so the same calls give the same levels.
void choose_levels(std::span<Actor> actors, const LevelChoice& choice);

}  // namespace sinew

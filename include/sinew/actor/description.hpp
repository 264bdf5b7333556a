#pragma once

#include <memory>

#include "sinew/actor/constraint.hpp"
#include "sinew/actor/level.hpp"
#include "sinew/actor/ragdoll.hpp"
#include "sinew/constraints/order.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/motion/repertoire.hpp"

namespace sinew::detail {
struct ActorData;
}

/// What a kind of actor is made of. It is described by names in `ActorOptions`, and then made into
/// an `ActorDescription`, which any number of actors share.
namespace SINEW_EXPORT sinew {

/// A place for a prop, on a joint or on the skin. It never takes on the joint's scale.
struct Attachment {
  std::string name;
  /// The name or the role of the joint that carries it.
  std::string joint;
  /// A point of the skin that carries it, in place of a joint.
  std::optional<SurfacePoint> surface;
  /// Where it is in the frame of that joint or point, in metres.
  Transform offset;
  /// Follows the clips alone. That lets a hand reach for something that follows the hand.
  bool before_constraints = false;
  /// Keeps it the same at every level of detail, as a hit volume is. Set it for a prop that the
  /// game's rules depend on.
  bool exact = false;
};

/// A sphere on a joint, or a capsule between two joints, for testing hits.
struct HitVolume {
  std::string name;
  /// The name or the role of the joint that carries it.
  std::string joint;
  /// Metres, at an actor's scale of 1.
  float radius = 0;
  /// Its centre, or a capsule's first end, in metres along the joint's axes.
  Vec3 offset{0};
  /// The joint at a capsule's other end, and the offset from it. With no joint, it is a sphere.
  std::string to_joint;
  Vec3 to_offset{0};
  /// The name of an action during which alone it counts. With none, it always counts.
  std::string during;
  /// The seconds of that action's clip during which it counts.
  Window window{0, forever};
};

/// Describes a whole character. The items of each list are identified by their indices in it.
struct ActorOptions {
  AnimatorOptions animator;
  /// They run in the order that their joints and targets need, whatever the order here.
  std::vector<Constraint> constraints;
  std::vector<Attachment> attachments;
  std::vector<HitVolume> volumes;
  /// Whether a step moves the actor by its root motion. If not, it plays in place.
  bool apply_root_motion = true;
  /// Whether a VRM's own spring bones swing, as a last constraint. By default they do, unless there
  /// is a `SpringBonesConstraint`.
  std::optional<bool> avatar_springs;
  /// The levels of detail from 1 on, nearest first. Defaults to `default_levels`. An actor stays at
  /// level 0 until it is given another.
  std::optional<std::vector<DetailLevel>> levels;
  /// Gives it a ragdoll, which costs nothing until it is hit or collapses.
  std::optional<RagdollOptions> ragdoll;
};

/// A character with its moves, constraints, attachments and hit volumes, ready to make actors of.
/// It is immutable, and copies share their data.
class ActorDescription {
 public:
  /// The error names what is unknown, missing or out of range, or the members of a cycle of
  /// constraints. The description keeps a copy of the character, which shares its clips and meshes.
  static Result<ActorDescription> make(const Character& character,
                                       const ActorOptions& options = {});
  /// Shares the character, and takes a repertoire of it in place of `options.animator`.
  static Result<ActorDescription> make(std::shared_ptr<const Character> character,
                                       Repertoire repertoire, const ActorOptions& options = {});

  const Character& character() const;
  const Repertoire& repertoire() const;

  /// Find an item's index by its name. They search, so call them once and not every frame.
  Result<size_t> constraint_id(std::string_view name) const;
  Result<size_t> attachment_id(std::string_view name) const;
  Result<size_t> volume_id(std::string_view name) const;

  /// Returns the name of each constraint, with the joints that it moves and reads.
  std::span<const Footprint> constraints() const;
  /// Returns the constraints' indices, in the order in which they run.
  std::span<const uint32_t> constraint_order() const;
  size_t attachment_count() const;
  size_t volume_count() const;
  /// Returns how many levels of detail it has, with level 0.
  size_t level_count() const;
  /// Returns the bodies of its ragdoll, if it has one.
  std::span<const RagdollBody> ragdoll() const;

 private:
  friend struct detail::Inside;
  explicit ActorDescription(std::shared_ptr<const detail::ActorData> data)
      : data_(std::move(data)) {}

  std::shared_ptr<const detail::ActorData> data_;
};

}  // namespace sinew

#pragma once

#include "sinew/actor/actor.hpp"
#include "sinew/physics/collision.hpp"

namespace sinew::detail {
class Archive;
struct Body;
struct GroundingState;
}  // namespace sinew::detail

namespace SINEW_EXPORT sinew {

/// The last stage of `Locomotion`, for a host's own animation. It takes poses that were made for
/// level ground, and puts a character with any number of legs on a `CollisionWorld`: it locks the
/// planted feet, lifts the others over edges, and makes the body follow the legs.
///
/// It allocates only when it is made or copied. A copy is a snapshot.
class Grounding {
 public:
  /// Finds the character's legs, as locomotion does. It is an error if there are none.
  static Result<Grounding> make(const Character& character);
  Grounding(const Grounding& other);
  Grounding(Grounding&& other) noexcept;
  Grounding& operator=(const Grounding& other);
  Grounding& operator=(Grounding&& other) noexcept;
  ~Grounding();

  /// Corrects a pose of the character. `placement` goes from model space to the world, and should
  /// be upright and about on the ground. `seconds` have passed since the last call; after none, or
  /// over an eighth of one, the feet start afresh.
  void solve(Poser& poser, const WorldTransform& placement, const CollisionWorld& world,
             float seconds);
  /// Corrects the pose of an actor that has been animated and placed for this step.
  void solve(Actor& actor, const CollisionWorld& world, float seconds);

  size_t leg_count() const;
  /// Returns whether a foot is locked. A biped's left one is 0.
  bool planted(size_t leg) const;

  /// These work as those of an `Actor` do.
  void save(Snapshot& snapshot) const;
  Result<void> restore(std::span<const std::byte> snapshot);

 private:
  friend class detail::Archive;
  Grounding(std::shared_ptr<const detail::Body> body, uint64_t identity);
  void transfer(detail::Archive& archive);

  std::shared_ptr<const detail::Body> body_;
  uint64_t identity_;
  detail::Boxed<detail::GroundingState> state_;
};

}  // namespace sinew

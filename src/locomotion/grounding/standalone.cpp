// Grounding for a host's own animation.

#include "constraints/poser_group.hpp"
#include "locomotion/grounding/grounding.hpp"
#include "math/float_mode.hpp"
#include "motion/prepared_clip.hpp"
#include "runtime/archive.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "sinew/locomotion/grounding.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/physics/mover.hpp"

namespace sinew {

Result<Grounding> Grounding::make(const Character& character) try {
  const detail::StandardFloats floats;
  return Grounding(std::make_shared<detail::Body>(character),
                   detail::identity_of(character.skeleton));
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

Grounding::Grounding(std::shared_ptr<const detail::Body> body, uint64_t identity)
    : body_(std::move(body)), identity_(identity), state_(detail::GroundingState{}) {
  state_->feet.resize(leg_count());
}

Grounding::Grounding(const Grounding& other) = default;
Grounding::Grounding(Grounding&& other) noexcept = default;
Grounding& Grounding::operator=(const Grounding& other) = default;
Grounding& Grounding::operator=(Grounding&& other) noexcept = default;
Grounding::~Grounding() = default;

void Grounding::solve(Poser& poser, const WorldTransform& placement, const CollisionWorld& world,
                      float seconds) {
  const detail::StandardFloats floats;
  require(poser.skeleton().size() == body_->joint_count, "the pose is of another skeleton");
  detail::check_placement(placement);
  detail::PoserGroup poses(poser);
  const std::array<detail::FootCue, detail::max_legs> cues{};
  detail::GroundedPose change;
  ground(*body_,
         {world, placement.translation, placement.scale.y, body_->leg,
          CapsuleSettings{}.step_height * body_->scale},
         {.heading = twist_angle(placement.rotation * body_->front, y_axis), .seconds = seconds},
         cues, poses, 0, *state_, change);
  solvers_for(poses).grounded_pose(poses, body_->rig, {&change, 1});
}

void Grounding::solve(Actor& actor, const CollisionWorld& world, float seconds) {
  const detail::StandardFloats floats;
  Poser poser = actor.poser();
  const WorldMatrix& placement = actor.placement();
  solve(poser, {placement.origin, placement.rotation(), Vec3{glm::length(placement.axes[1])}},
        world, seconds);
}

size_t Grounding::leg_count() const { return body_->leg_count(); }

bool Grounding::planted(size_t leg) const {
  require(leg < leg_count(), "the character has no such leg");
  return state_->feet[leg].planted;
}

void Grounding::transfer(detail::Archive& archive) { archive(*state_); }

void Grounding::save(Snapshot& snapshot) const {
  detail::Archive::save(identity_, *this, snapshot);
}

Result<void> Grounding::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(identity_, *this, snapshot,
                                  [&] { *this = Grounding(body_, identity_); });
}

}  // namespace sinew

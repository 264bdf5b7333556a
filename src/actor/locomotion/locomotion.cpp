#include "sinew/actor/locomotion.hpp"

#include "actor/actor_data.hpp"
#include "actor/locomotion/locomotion_step.hpp"
#include "actor/locomotion/motion_warp.hpp"
#include "actor/world_ground.hpp"
#include "math/float_mode.hpp"
#include "runtime/archive.hpp"
#include "runtime/inside.hpp"

namespace sinew {
namespace {

/// Foot IK among the actor's own constraints stands on the same world.
void finish_step(Actor& actor, const CollisionWorld& world) {
  const detail::GroundOf ground(world, actor);
  actor.constrain(std::cref(ground));
  actor.finish();
}

}  // namespace

Locomotion::Locomotion(LocomotionDescription description, const WorldTransform& placement)
    : description_(std::move(description)),
      actor_(description_.actor(), placement),
      state_(detail::start_locomotion(data_of(description_))) {
  teleport(placement);
  actor_.animator().set_direct(0, {.weight = 1});
  actor_.animate(0);
}

Locomotion::Locomotion(const Locomotion& other) = default;
Locomotion::Locomotion(Locomotion&& other) noexcept = default;
Locomotion& Locomotion::operator=(const Locomotion& other) = default;
Locomotion& Locomotion::operator=(Locomotion&& other) noexcept = default;
Locomotion::~Locomotion() = default;

const CapsuleState& Locomotion::capsule() const { return state_->capsule; }

void Locomotion::step(const LocomotionInput& input, const CollisionWorld& world, float seconds) {
  const detail::StandardFloats floats;
  detail::step_locomotion(data_of(description_), *state_, actor_, input, world, seconds);
  finish_step(actor_, world);
}

void Locomotion::follow(const CapsuleState& capsule, const LocomotionInput& input,
                        const CollisionWorld& world, float seconds) {
  const detail::StandardFloats floats;
  detail::step_locomotion(data_of(description_), *state_, actor_, input, world, seconds, &capsule);
  finish_step(actor_, world);
}

void Locomotion::teleport(const WorldTransform& placement) {
  detail::teleport(data_of(description_), *state_, placement);
  actor_.teleport(detail::placement_of(data_of(description_), *state_));
}

Animator::Queued Locomotion::queue_to(MoveId action, const WarpTarget& target) {
  return detail::queue_warped(actor_.animator(), action, target, *state_);
}

std::array<bool, 2> Locomotion::planted() const { return detail::planted_feet(*state_); }

void Locomotion::transfer(detail::Archive& archive) {
  archive(actor_, *state_);
  if (archive.restoring())
    archive.demand(
        detail::is_possible(data_of(description_), description_.actor().repertoire(), *state_));
}

uint64_t Locomotion::identity() const {
  return data_of(description_.actor()).identity + data_of(description_).identity;
}

void Locomotion::save(Snapshot& snapshot) const {
  detail::Archive::save(identity(), *this, snapshot);
}

Result<void> Locomotion::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(identity(), *this, snapshot,
                                  [&] { *this = Locomotion(description_); });
}

uint64_t Locomotion::checksum() const { return detail::Archive::checksum(*this); }

}  // namespace sinew

#include "locomotion/fallen.hpp"

#include "actor/actor_data.hpp"
#include "locomotion/moving_ground.hpp"
#include "locomotion/playback.hpp"
#include "runtime/inside.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {

void start_afresh(const Walker& walker, const WorldTransform& placement) {
  const auto& [data, state, actor, kind] = walker;
  Match match = first_match(placement.translation);
  match.index = state.match.index;
  const LocomotionSettings settings = data.in_play(state.stance.settings[state.stance.present]);
  state = {.capsule = {placement.translation},
           .scale = placement.scale.y,
           .stance = std::move(state.stance),
           .steering = {.settings = settings,
                        .heading = {twist_angle(placement.rotation * data.body.front, y_axis)}},
           .events = {.list = std::move(state.events.list)},
           .playback = {.floor = {data.idle_floor}, .stances = std::move(state.playback.stances)},
           .grounding = {.feet = std::move(state.grounding.feet)},
           .match = match};
  state.playback.stances.assign(data.idle_stances.begin(), data.idle_stances.end());
}

void follow_ragdoll(const Walker& walker, const CollisionWorld& world) {
  const auto& [data, state, actor, kind] = walker;
  const ActorState& own = state_of(actor);
  const WorldMatrix& placement = actor.placement();
  if (own.ragdoll_status.is_down()) {
    const bool rests = own.ragdoll_status.phase != RagdollPhase::falling;
    state.capsule = {placement.origin,
                     rests ? Vec3{0} : own.ragdoll().limbs[0].motion.velocity * state.scale, rests};
    return;
  }
  start_afresh(walker, {placement.origin, placement.rotation(), Vec3{state.scale}});
  state.settled = true;
  state.acting = {.any = true, .leads = true, .weight = 1, .ungrounded = 1};
  // There may be no room for the capsule where the body lies.
  CapsuleState free = state.capsule;
  settle(free, walker.capsule_in_world(), world);
  correct_position(walker, Vec3{free.position - state.capsule.position});
  state.capsule.grounded = free.grounded;
  state.glide.value += data.floor;
}

}  // namespace sinew::detail

#include "locomotion/steering/stop_at.hpp"

#include "locomotion/events.hpp"
#include "locomotion/steering/steering.hpp"

namespace sinew::detail {
namespace {

// Lengths are in legs.
/// It brakes once it would come to rest this near, and sets off again if it is knocked this far.
constexpr float braking_miss = 0.03F, max_braking_miss = 0.3F;
/// It goes no faster than would get it there in these seconds, but at least this fast.
constexpr float approach_seconds = 0.4F, min_approach_speed = 0.5F;
/// This near, it steps sideways or back rather than turn from its final facing.
constexpr float shuffling_distance = 0.8F;
/// It has arrived once it faces within this of the right way.
constexpr float max_arrival_turn = radians(0.5F);

Vec3 way_to_goal(const LocomotionState& state) {
  return horizontal(Vec3{state.goal.position - state.capsule.position}) / state.scale;
}

}  // namespace

LocomotionInput seek_goal(const Walker& walker, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  const float leg = data.body.leg;
  const Vec3 way = way_to_goal(state);
  const Vec3 miss = way - braking_travel(data, state.steering);
  const float speed =
      std::min(state.goal.speed ? *state.goal.speed / state.scale : data.walk_speed,
               std::max(glm::length(way) / approach_seconds, min_approach_speed * leg));
  bool& brakes = state.influence.brakes;
  brakes = glm::length(miss) < std::max((brakes ? max_braking_miss : braking_miss) * leg,
                                        (brakes ? 2.0F : 1.0F) * speed * seconds);
  if (brakes) return {.facing = state.goal.facing};
  return {glm::normalize(miss) * (speed * state.scale),
          glm::length(way) < shuffling_distance * leg && speed < data.walk_speed &&
                  !data.body.is_creature()
              ? state.goal.facing
              : std::nullopt};
}

Vec3 close_on_goal(const Walker& walker, Vec3 travel) {
  const auto& [data, state, actor, kind] = walker;
  if (!state.influence.brakes || state.acting.busy) return Vec3{0};
  const Vec3 left = braking_travel(data, state.steering);
  const Vec3 miss = way_to_goal(state) - travel - left;
  if (left != Vec3{0})
    return miss * (glm::length(travel) / (glm::length(travel) + glm::length(left)));
  if (std::abs(state.steering.to_turn) < max_arrival_turn) {
    state.influence.seeks = state.influence.brakes = false;
    state.influence.stands_at_goal = true;
    raise(state, {LocomotionEvent::Kind::arrival, 0,
                  state.capsule.position + WorldPoint{(travel + miss) * state.scale}});
  }
  return miss;
}

}  // namespace sinew::detail

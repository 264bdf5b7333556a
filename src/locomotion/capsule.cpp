#include "locomotion/capsule.hpp"
#include "locomotion/moving_ground.hpp"
#include "locomotion/warping/ledge.hpp"

namespace sinew::detail {
namespace {

/// The placement takes a stair with this half-life.
constexpr float glide_half_life = 0.1F;
/// It leans on what blocks it at up to this many legs a second, to find out when that ends.
constexpr float max_push = 0.3F;
/// A host's capsule that leaves the ground at this many legs a second has jumped.
constexpr float min_leap_speed = 1;
/// A host's capsule that keeps to within this many legs a second of its ground stands on it.
constexpr float max_riding_error = 0.05F;
/// The hips stay this share of the capsule's radius from a wall.
constexpr float body_radius_share = 0.55F;

/// Moves the capsule by a warp that takes it over a ledge. Only its upper body meets solids.
/// Returns how far short it was stopped.
Vec3 cross(const Walker& walker, const ActionStep& action, const CollisionWorld& world,
           float seconds) {
  CapsuleState& capsule = walker.state.capsule;
  Vec3 travel = action.travel;
  for (int bump = 0; bump < 3; ++bump) {
    const std::optional<WorldHit> hit =
        world.sweep(crossing_shape(walker.capsule_in_world(),
                                   {capsule.position.x, action.over, capsule.position.z}),
                    horizontal(travel));
    if (!hit) break;
    const Vec3 outward = normalize_or(horizontal(hit->normal), Vec3{0});
    travel -= bump < 2 ? outward * glm::dot(travel, outward) : horizontal(travel);
  }
  capsule = {capsule.position + WorldPoint{travel}, horizontal(travel) / seconds, true};
  // One that was held back may be left in the ledge.
  const Action& own = walker.state.action.present.value();
  if (own.time >= own.warp.value().free_until && own.warp.value().missed > 0)
    settle(capsule, walker.capsule_in_world(), world);
  return action.travel - travel;
}

}  // namespace

Vec3 drive(const Walker& walker, const Course& course, const ActionStep& action,
           const CollisionWorld& world, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  Steering& steering = state.steering;
  CapsuleState& capsule = state.capsule;
  Influence& influence = state.influence;
  const Vec3 shove = std::exchange(influence.shove, Vec3{0});
  if (action.drives) steering.velocity = horizontal(action.travel) / (seconds * state.scale);
  if (state.acting.leads) influence.drift = Vec3{0};
  if (action.is_free) return cross(walker, action, world, seconds);
  const CapsuleSettings settings = walker.capsule_in_world();
  const WorldPoint from = capsule.position;
  const Vec3 travel = course.travel * state.scale + action.travel + shove +
                      finite_or_zero(world.push_out(shape_of(settings, from)));
  const Vec3 tried = horizontal(travel) / seconds + influence.drift +
                     clamp_length(course.pushing, max_push * data.body.leg) * state.scale;
  capsule.velocity = tried + y_axis * capsule.velocity.y;
  const std::optional<WorldHit> ground = move(capsule, settings, world, seconds);
  const Vec3 got = horizontal(capsule.velocity);
  const bool blocked = glm::distance(got, tried) > 1e-4F * data.body.leg * state.scale;
  steering.cornered = blocked && glm::length(got) < glm::length(tried) / 10;
  steering.blocked = blocked ? glm::normalize(got - tried) : Vec3{0};
  for (Vec3* velocity : {&steering.velocity, &influence.drift})
    *velocity -= steering.blocked * std::min(glm::dot(*velocity, steering.blocked), 0.0F);
  const Vec3 moved{capsule.position - from};
  note_ground(walker, world, ground, moved);
  return blocked ? horizontal(travel - moved) : Vec3{0};
}

void follow_host(const Walker& walker, const CapsuleState& hosts, const CollisionWorld& world,
                 float seconds) {
  const auto& [data, state, actor, kind] = walker;
  const Vec3 moved{hosts.position - state.capsule.position};
  const float range = data.capsule.step_height * state.scale;
  // Some controllers count the velocity of their ground, and some do not.
  const bool rides = state.base.bears && horizontal(state.base.velocity) != Vec3{0} && seconds > 0;
  note_ground(walker, world,
              hosts.grounded
                  ? world.ray(hosts.position + WorldPoint{0, range, 0}, -y_axis * (2 * range))
                  : std::nullopt,
              moved);
  state.capsule = {hosts.position, finite_or_zero(hosts.velocity), hosts.grounded};
  state.influence.drift = state.influence.shove = Vec3{0};
  state.steering.velocity =
      horizontal(rides ? moved / seconds : state.capsule.velocity) / state.scale;
  if (rides && glm::length(state.steering.velocity) < max_riding_error * data.body.leg)
    state.steering.velocity = Vec3{0};
  state.jump.leapt =
      state.jump.leapt ||
      (!hosts.grounded && state.capsule.velocity.y > min_leap_speed * data.body.leg * state.scale);
}

void keep_body_clear(const Walker& walker, const CollisionWorld& world) {
  const Vec3 offset = offset_of(walker.state.playback);
  const float margin = body_radius_share * walker.data.capsule.radius;
  const float length = glm::length(offset);
  if (length < walker.data.capsule.radius - margin) return;
  const Vec3 reach = offset * ((length + margin) / length);
  const std::optional<WorldHit> hit =
      walker.terrain(world).ray(y_axis * (walker.data.capsule.step_height + margin), reach);
  for (size_t axis = 0; hit && axis < 2; ++axis)
    walker.state.playback.offset[axis].value *=
        std::max(hit->fraction * (length + margin) - margin, 0.0F) / length;
}

void glide(const LocomotionData& data, Vec3 moved, bool walked, float seconds, Damped& height) {
  if (walked && std::abs(moved.y) > 2 * glm::length(horizontal(moved)) + data.body.leg / 100)
    height.value =
        std::clamp(height.value - moved.y, -data.capsule.step_height, data.capsule.step_height);
  if (height.value != 0)
    height.follow(0, std::abs(height.value) > 1e-6F * data.body.leg ? glide_half_life : 0, seconds);
}

}  // namespace sinew::detail

#include "locomotion/moving_ground.hpp"

#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

// Lengths are in legs.
/// Ground that a ray finds within this of where it was has not moved.
constexpr float min_ground_rise = 1e-5F;
/// The body lags behind a corrected capsule by at most this. It jumps the rest of the way.
constexpr float max_correction_lag = 0.4F;

void turn_foot(Quat rotation, Quat yaw, Footing& foot) {
  for (Vec3* own : {&foot.hold.at, &foot.hold.normal, &foot.normal}) *own = rotation * *own;
  for (Vec3* own : {&foot.shift, &foot.last_middle, &foot.last_ahead, foot.last.data(),
                    &foot.last[1], &foot.last[2]})
    *own = turned_about_y(yaw, *own);
  const Vec3 offset = turned_about_y(yaw, {foot.lock.x.value, 0, foot.lock.z.value});
  const Vec3 rate = turned_about_y(yaw, {foot.lock.x.rate, 0, foot.lock.z.rate});
  foot.lock = {{offset.x, rate.x}, {offset.z, rate.z}};
}

/// A warp rises with its ledge, but the ground before and beyond that stays where it is.
void leave_ground_behind(float rise, Warp& warp) {
  warp.risen += rise;
  warp.bends[0].by.y += rise;
  if (warp.free_height == warp.obstacle.value().top) return;
  warp.bends[1].by.y -= rise;
  warp.free_height -= rise;
}

/// Turns all of a character about the foot of its capsule, and then shifts it. It stays upright.
void carry(LocomotionState& state, Quat rotation, Vec3 shift) {
  const WorldPoint pivot = state.capsule.position;
  const float turn = rotation != no_rotation ? twist_angle(rotation, y_axis) : 0;
  const Quat yaw = yaw_by(turn);
  const auto carried = [&](const WorldPoint& point, Quat by) {
    return point + WorldPoint{shift + (by * Vec3{point - pivot} - Vec3{point - pivot})};
  };
  state.capsule.position += WorldPoint{shift};
  state.grounding.origin = carried(state.grounding.origin, rotation);
  if (state.acting.leads && state.action.present && state.action.present->warp) {
    Warp& warp = *state.action.present->warp;
    warp.origin = carried(warp.origin, yaw);
    warp.yaw += turn;
    if (warp.stands_apart && state.action.present->time < warp.free_until)
      leave_ground_behind(shift.y / state.scale, warp);
  }
  if (rotation == no_rotation) return;
  state.steering.heading.value = wrapped(state.steering.heading.value + turn);
  state.grounding.yaw += turn;
  for (Footing& foot : state.grounding.feet) turn_foot(rotation, yaw, foot);
  const Vec3 offset = turned_about_y(yaw, offset_of(state.playback));
  state.playback.offset[0].value = offset.x;
  state.playback.offset[1].value = offset.z;
}

/// Carries it with a body, but not into anything else. Returns how far that body's point has gone.
Vec3 ride_body(const Walker& walker, const CollisionWorld& world, const WorldTransform& before,
               const WorldTransform& now) {
  LocomotionState& state = walker.state;
  const Quat rotation = now.rotation != before.rotation
                            ? glm::normalize(now.rotation * glm::conjugate(before.rotation))
                            : no_rotation;
  const Vec3 arm{state.capsule.position - before.translation};
  const Vec3 shift = Vec3{now.translation - before.translation} + (rotation * arm - arm);
  if (!std::isfinite(glm::length(shift))) return Vec3{0};
  const Vec3 way = horizontal(shift);
  const std::optional<WorldHit> hit =
      way != Vec3{0} && !state.acting.leads
          ? world.sweep(shape_of(walker.capsule_in_world(),
                                 state.capsule.position + WorldPoint{0, shift.y, 0}),
                        way)
          : std::nullopt;
  carry(state, rotation, shift);
  if (hit && hit->body != state.base.body) {
    const Vec3 outward = normalize_or(horizontal(hit->normal), Vec3{0});
    state.capsule.position -= WorldPoint{outward * (glm::dot(way, outward) * (1 - hit->fraction))};
  }
  return shift;
}

/// Carries it up or down with the point of the ground that it last stood on.
Vec3 ride_probe(const Walker& walker, const CollisionWorld& world, const WorldPoint& probe) {
  const float range = walker.data.capsule.step_height * walker.state.scale;
  const std::optional<WorldHit> hit =
      world.ray(probe + WorldPoint{0, range, 0}, -y_axis * (2 * range));
  const float rise = hit ? static_cast<float>(hit->point.y - probe.y) : 0;
  if (!(std::abs(rise) > min_ground_rise * walker.data.body.leg * walker.state.scale &&
        std::abs(rise) < 0.9F * range))
    return Vec3{0};
  carry(walker.state, no_rotation, y_axis * rise);
  walker.state.base.probe = hit.value().point;
  return y_axis * rise;
}

}  // namespace

void stand_on(uint32_t body, const CollisionWorld& world, Base& base) {
  if (!base.bears || base.body != body)
    base = {.bears = true, .is_new = base.is_new, .body = body, .placement = world.placement(body)};
}

void ride_ground(const Walker& walker, const CollisionWorld& world, float seconds) {
  Base& base = walker.state.base;
  if (!base.bears) return;
  Vec3 shift{0};
  if (base.placement) {
    const std::optional<WorldTransform> now = world.placement(base.body);
    if (now && (now->translation != base.placement->translation ||
                now->rotation != base.placement->rotation))
      shift = ride_body(walker, world, *base.placement, *now);
    base.placement = now;
  } else if (base.probe) {
    shift = ride_probe(walker, world, *base.probe);
  }
  if (!(seconds > 0)) return;
  base.velocity = shift / seconds;
  // What it lands with is taken relative to its new ground.
  if (std::exchange(base.is_new, false)) walker.state.influence.drift -= horizontal(base.velocity);
}

void note_ground(const Walker& walker, const CollisionWorld& world,
                 const std::optional<WorldHit>& ground, Vec3 moved) {
  LocomotionState& state = walker.state;
  Base& base = state.base;
  if (ground) {
    stand_on(ground->body, world, base);
    // A walk on level ground needs no further ray.
    const bool may_move = moved.y != 0 || base.velocity.y != 0 || horizontal(moved) == Vec3{0};
    base.probe = !base.placement && may_move ? std::optional(ground->point) : std::nullopt;
  } else {
    state.influence.drift += horizontal(base.velocity);
    if (!state.capsule.grounded) state.capsule.velocity.y += base.velocity.y;
    base = {.is_new = true};
  }
}

void correct_position(const Walker& walker, Vec3 offset) {
  const auto& [data, state, actor, kind] = walker;
  const Vec3 lag = offset_of(state.playback) - horizontal(offset) / state.scale;
  const Vec3 kept = clamp_length(lag, max_correction_lag * data.body.leg);
  const float step = data.capsule.step_height;
  const float glide = state.glide.value - offset.y / state.scale;
  const float kept_glide = std::abs(glide) < step ? glide : state.glide.value;
  const Vec3 jump = (kept - lag + y_axis * (kept_glide - glide)) * state.scale;
  state.capsule.position += WorldPoint{offset};
  state.grounding.origin += WorldPoint{jump};
  state.playback.offset[0].value = kept.x;
  state.playback.offset[1].value = kept.z;
  state.glide.value = kept_glide;
  state.base.probe.reset();
}

}  // namespace sinew::detail

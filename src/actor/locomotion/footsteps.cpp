#include "actor/locomotion/footsteps.hpp"

namespace sinew::detail {
namespace {

/// Returns the share of its time of travel that has passed, at a share of the whole swing.
float travel_time(const Swing& swing, float elapsed) {
  return saturate((elapsed - swing.rising) / (1 - swing.rising - swing.sinking));
}

void move_toward(Foothold& hold, const Foothold& goal, float share) {
  hold.at += (goal.at - hold.at) * share;
  hold.yaw += wrapped(goal.yaw - hold.yaw) * share;
  hold.normal = glm::normalize(glm::mix(hold.normal, goal.normal, share));
}

/// A Catmull-Rom spline through a table.
float smooth_at(const std::array<float, 9>& table, float share) {
  constexpr size_t last = 8;
  const size_t k = std::min(static_cast<size_t>(share * last), last - 1);
  const auto slope = [&](size_t i) {
    return i == 0 || i == last ? 0 : (table[i + 1] - table[i - 1]) / 2;
  };
  return hermite(table[k], slope(k), table[k + 1], slope(k + 1),
                 share * last - static_cast<float>(k));
}

}  // namespace

void move_origin(Footstep& foot, Vec3 offset) {
  for (Vec3* place :
       {&foot.now.at, &foot.aim.at, &foot.landing.at, &foot.swing.from, &foot.swing.toward.at})
    *place -= offset;
  for (float& floor : foot.swing.floors) floor -= offset.y;
  foot.swing.line -= offset.y;
}

float Footsteps::cycle_of(size_t side) const {
  return static_cast<float>(glm::fract(state_.gait.phase + 0.5 * static_cast<double>(side)));
}

/// The body passes over the foot in the middle of its stance.
Foothold Footsteps::aim(size_t side, float until_landing) const {
  const Forecast then = forecast(state_.steering, data_.settings,
                                 until_landing + stride_.stance / (2 * stride_.cadence));
  const float moving = smoothstep(0.05F * leg_, 0.6F * leg_, glm::length(then.velocity));
  const FootCycle& standing = data_.gaits[0].feet[side];
  const FootCycle& walking = stride_.feet[side];
  const float heading = then.heading + 0.9F * moving * state_.gait.warp.value;
  const Forecast body = forecast(state_.steering, data_.settings, until_landing);
  // However fast it is turning, the foot lands only a little ahead of the turn.
  const float lead = wrapped(then.heading - body.heading);
  const float yaw = heading - lead + std::clamp(lead, -radians(23), radians(23));
  // However it is speeding up, the foot must land within the leg's reach.
  // A body that leans has its feet on the other side.
  return {body.position + clamp_length(then.position - body.position, 0.55F * leg_) +
              yaw_by(heading) * glm::mix(standing.home, walking.home, moving) -
              lean_of(state_.steering) * (0.4F * leg_ * moving),
          yaw + glm::mix(standing.yaw, walking.yaw, moving)};
}

bool Footsteps::is_astray(size_t side, const Foothold& wanted) const {
  const Foothold& aimed = state_.feet[side].aim;
  return glm::length(horizontal(wanted.at - aimed.at)) > 0.07F * leg_ ||
         std::abs(wrapped(wanted.yaw - aimed.yaw)) > radians(14);
}

bool Footsteps::is_overstretched(size_t side) const {
  const Foothold& now = state_.feet[side].now;
  const Vec3 away = horizontal(now.at);
  return (glm::length(away) > 0.72F * leg_ && glm::dot(away, state_.steering.velocity) < 0) ||
         std::abs(twist_of(side, now)) > radians(75);
}

float Footsteps::twist_of(size_t side, const Foothold& hold) const {
  return wrapped(hold.yaw - data_.gaits[0].feet[side].yaw - state_.steering.heading.value -
                 pelvis_yaw(state_.gait));
}

void Footsteps::plant(size_t side, const Foothold& wanted) {
  const Foothold found = terrain_.find_foothold(wanted, data_.biped.legs[side].sole);
  state_.feet[side] = {.age = 0, .now = found, .aim = wanted, .landing = found};
}

void Footsteps::stand() {
  for (const size_t side : both_sides) plant(side, aim(side, 0));
}

void Footsteps::take_over(const std::array<FootPose, 2>& feet) {
  const Vec3 velocity = state_.steering.velocity;
  const size_t leader = glm::dot(feet[1].base - feet[0].base, velocity) > 0 ? 1 : 0;
  state_.gait.phase = std::ceil(state_.gait.phase) + 0.5 * static_cast<double>(leader);
  for (const size_t side : both_sides) {
    Foothold wanted{horizontal(feet[side].base), feet[side].yaw};
    if (side == leader) move_toward(wanted, aim(side, 0), saturate(glm::length(velocity) / leg_));
    plant(side, wanted);
  }
}

void Footsteps::skip_to_first_step() {
  const GaitState& gait = state_.gait;
  if (!state_.feet[0].planted || !state_.feet[1].planted || gait.moving.value > 1e-3F ||
      std::abs(gait.turning.value) > 1e-3F)
    return;
  const Steering& steering = state_.steering;
  const bool goes = steering.wanted != Vec3{0};
  const Vec3 way = yaw_by(-steering.heading.value) * normalize_or(steering.wanted, Vec3{0});
  std::optional<size_t> first;
  float best = -1e30F;
  for (const size_t side : both_sides) {
    const Foothold wanted = aim(side, (1 - stride_.stance) / stride_.cadence);
    if (state_.feet[side].age < 0.1F ||
        !(goes || is_astray(side, wanted) || std::abs(steering.to_turn) > radians(14)))
      continue;
    // The foot on the side that it goes or turns to opens the way. Otherwise the one behind goes.
    const float urge = (side == 0 ? 1.0F : -1.0F) * (way.x + steering.to_turn) +
                       glm::length(horizontal(wanted.at - state_.feet[side].now.at)) / leg_;
    if (urge > std::exchange(best, std::max(best, urge))) first = side;
  }
  if (first) state_.gait.phase += glm::fract(stride_.stance - cycle_of(*first) + 1e-3F);
}

void Footsteps::consider_lifting(size_t side, double cycles) {
  Footstep& foot = state_.feet[side];
  const float cycle = cycle_of(side);
  const bool due = cycle >= stride_.stance && cycle < glm::mix(stride_.stance, 1.0F, 0.45F);
  if (foot.age < 0.04F || !(due || is_overstretched(side))) return;
  const float left = std::max(1 - cycle, std::min(0.22F * stride_.cadence, 0.5F));
  const Foothold wanted = aim(side, left / stride_.cadence);
  if (due && !is_astray(side, wanted)) return;

  foot.planted = false;
  Swing& swing = foot.swing = {
      .landing_phase = state_.gait.phase + left, .from = foot.now.at, .line = foot.now.at.y};
  plan(side, wanted);
  swing.toward = foot.landing;
  // Beside a riser, a foot goes up before it goes on, and it goes on before it comes down.
  const float seconds = (left + static_cast<float>(cycles)) / stride_.cadence;
  const float climb =
      (2.2F * leg_ + std::abs(foot.landing.at.y - foot.now.at.y) / seconds) * seconds;
  swing.rising = swing.sinking = 0.02F;
  for (size_t k = 0; k <= Swing::segments / 3; ++k) {
    const float time = 0.8F * static_cast<float>(k) / Swing::segments;
    swing.rising = std::max(swing.rising, (swing.floors[k] - foot.now.at.y) / climb - time);
    swing.sinking = std::max(
        swing.sinking, (swing.floors[Swing::segments - k] - foot.landing.at.y) / climb - time);
  }
  swing.rising = std::min(swing.rising, 0.25F);
  swing.sinking = std::min(swing.sinking, 0.25F);
}

/// A foot that is already over a tread cannot stop there: it would overshoot into the next riser.
/// It keeps to its landing, if that is within reach.
bool Footsteps::is_too_late_for(const Footstep& foot, const Foothold& other) const {
  const Vec3 rest = horizontal(foot.landing.at - foot.now.at);
  return foot.swing.elapsed > 0.4F && foot.landing.at.y - other.at.y > 0.1F * leg_ &&
         glm::dot(other.at - foot.now.at, normalize_or(rest, Vec3{0})) < 0.1F * leg_ &&
         glm::length(horizontal(foot.landing.at)) < 1.05F * leg_;
}

void Footsteps::plan(size_t side, const Foothold& wanted) {
  Footstep& foot = state_.feet[side];
  const Sole& sole = data_.biped.legs[side].sole;
  // It does not tread on the other foot.
  Foothold clear = wanted;
  const Vec3 outward = yaw_by(wanted.yaw) * x_axis * (side == 0 ? 1.0F : -1.0F);
  const Vec3 apart = horizontal(wanted.at - state_.feet[1 - side].landing.at);
  const float across = glm::dot(apart, outward);
  if (glm::length(apart - outward * across) < 2 * sole.half_length && across > -3 * sole.half_width)
    clear.at += outward * std::max(2 * sole.half_width - across, 0.0F);
  const Foothold found = terrain_.find_foothold(clear, sole);
  if (is_too_late_for(foot, found)) return;
  foot.aim = wanted;
  foot.landing = found;
  terrain_.survey(foot.swing, foot.now, travel_time(foot.swing, foot.swing.elapsed), foot.landing,
                  sole);
}

/// Rises at the steadiest rate that clears every floor that is ahead, and ends on the landing.
void Footsteps::clear_edges(Footstep& foot, float before, float seconds) const {
  const Swing& swing = foot.swing;
  const float step = swing.elapsed - before;
  float rise = (foot.landing.at.y - foot.now.at.y) * step / (1 - before);
  for (size_t k = 0; k <= Swing::segments; ++k) {
    const float time =
        glm::mix(swing.rising, 1 - swing.sinking, static_cast<float>(k) / Swing::segments);
    if (time > before)
      rise = std::max(rise,
                      (swing.floors[k] - foot.now.at.y) * std::min(step / (time - before), 1.0F));
  }
  // A foot that hung over an edge until its last moment would have to snap down.
  const float seconds_left = step > 0 ? (1 - swing.elapsed) * seconds / step : 0;
  const float max_height =
      std::max((2.2F * data_.scale + 0.7F * glm::length(state_.steering.velocity)) * seconds_left,
               1.5F * (swing.from.y - foot.landing.at.y) * (1 - swing.elapsed));
  rise = std::min(rise, foot.landing.at.y + max_height - foot.now.at.y);
  const float limit = (6 * data_.scale + 1.2F * glm::length(state_.steering.velocity)) * seconds;
  foot.now.at.y += std::clamp(rise, -limit, limit);
}

float Footsteps::lift_of(size_t side) const {
  const Footstep& foot = state_.feet[side];
  const Swing& swing = foot.swing;
  const float size =
      saturate(state_.gait.moving.value) * (1 - 0.6F * saturate(state_.gait.steepness.value));
  const float own = glm::mix(smooth_at(data_.gaits[0].feet[side].lift, swing.elapsed),
                             smooth_at(stride_.feet[side].lift, swing.elapsed), size);
  // However low the clip keeps it, it leaves the ground before it travels.
  const float away = std::min(glm::length(horizontal(foot.now.at - swing.from)),
                              glm::length(horizontal(foot.now.at - foot.landing.at)));
  const float min_lift = 0.055F * leg_ * std::sqrt(away / (away + 0.03F * leg_)) *
                         std::min(12 * (1 - swing.elapsed), 1.0F);
  const float spare = swing.line + own - foot.now.at.y;
  return spare > 0 ? std::sqrt(spare * spare + min_lift * min_lift) : min_lift;
}

/// The cadence rises as stairs come into view. A short leg that is already bound for a far
/// foothold would then land before the body has brought that within reach, so its swing is slowed.
float Footsteps::swing_delay(const Footstep& foot, const Foothold& wanted) const {
  const Steering& steering = state_.steering;
  if (state_.gait.steepness.rate < 0.5F || state_.jump.air > 0 ||
      glm::distance(steering.wanted, steering.velocity) > 0.1F * leg_)
    return 0;
  const float too_far = glm::dot(foot.aim.at - wanted.at, normalize_or(steering.velocity, Vec3{0}));
  const float shortness = smoothstep(0.8F, 0.7F, leg_ / data_.scale);
  return 0.5F * shortness * saturate(too_far / (0.15F * leg_));
}

void Footsteps::carry(size_t side, double cycles) {
  Footstep& foot = state_.feet[side];
  Swing& swing = foot.swing;
  const double left = swing.landing_phase - state_.gait.phase;
  if (left <= 1e-6) {
    foot.planted = true;
    foot.age = foot.lift = 0;
    foot.aim.yaw = foot.landing.yaw = foot.now.yaw;
    foot.now = foot.landing;
    return;
  }
  // The later it is, the less a foot can change its mind.
  const float seconds = static_cast<float>(left) / stride_.cadence;
  const float free_seconds = std::max(seconds - 0.05F, 0.0F) * (1 - swing.sinking);
  Foothold wanted = aim(side, seconds);
  const double delay = swing_delay(foot, wanted) * cycles;
  wanted.at = foot.aim.at + clamp_length(horizontal(wanted.at - foot.aim.at),
                                         (12 * leg_ + 8 * glm::length(state_.steering.velocity)) *
                                             free_seconds * free_seconds);
  wanted.yaw = foot.aim.yaw +
               std::clamp(wrapped(wanted.yaw - foot.aim.yaw), -5 * free_seconds, 5 * free_seconds);
  if (swing.elapsed < 0.75F - swing.sinking && (glm::length(horizontal(wanted.at - foot.aim.at)) >
                                                    0.04F * leg_ + 0.3F * leg_ * free_seconds ||
                                                std::abs(wanted.yaw - foot.aim.yaw) > radians(6)))
    plan(side, wanted);

  const float before = swing.elapsed;
  swing.landing_phase += delay;
  swing.elapsed += (1 - before) * static_cast<float>((cycles - delay) / (left + cycles));
  const float from = travel_time(swing, before);
  const float to = travel_time(swing, swing.elapsed);
  const auto share_of_rest = [](float was, float is) {
    return is < 1 ? (is - was) / (1 - was) : 1;
  };
  move_toward(swing.toward, foot.landing, std::min(4 * share_of_rest(from, to), 1.0F));
  const float share = share_of_rest(swing_progress(from), swing_progress(to));
  const float height = foot.now.at.y;
  // The hip twists only so far, and the foot turns by way of the front even where that is longer.
  const float twist = std::clamp(twist_of(side, swing.toward), -radians(57), radians(57));
  const float step_seconds = static_cast<float>(cycles) / stride_.cadence;
  const float max_turn = radians(800) * step_seconds;
  const float yaw =
      foot.now.yaw + std::clamp((twist - twist_of(side, foot.now)) * share, -max_turn, max_turn);
  move_toward(foot.now, swing.toward, share);
  foot.now.at.y = height;
  foot.now.yaw = yaw;
  swing.line += (swing.toward.at.y - swing.line) * share;
  clear_edges(foot, before, step_seconds);
  foot.lift = lift_of(side);
}

void Footsteps::advance(double cycles, float seconds) {
  float rise = 0;
  float run = 1e-2F * leg_;
  for (const size_t side : both_sides) {
    Footstep& foot = state_.feet[side];
    foot.age = std::min(foot.age + seconds, 1e3F);
    if (foot.planted) consider_lifting(side, cycles);
    if (!foot.planted) carry(side, cycles);
    if (foot.planted && foot.age > 1.5F / stride_.cadence) continue;
    const Vec3 way = foot.landing.at - foot.swing.from;
    rise += foot.swing.elapsed > 0 ? way.y : 0;
    run += std::max(glm::length(horizontal(way)), 0.4F * leg_);
  }
  state_.gait.grade.follow(std::clamp(rise / run, -1.0F, 1.0F), 0.12F, seconds);
  const float grade = std::max(std::abs(state_.gait.grade.value), grade_ahead());
  state_.gait.steepness.follow(std::min(grade / 0.6F, 1.2F),
                               grade > 0.6F * state_.gait.steepness.value ? 0.14F : 0.3F, seconds);
}

/// The steps must be short before the first stair, and not after it.
float Footsteps::grade_ahead() const {
  const Vec3 velocity = state_.steering.velocity;
  if (velocity == Vec3{0}) return 0;
  const float distance = 0.7F * leg_ + 0.45F * glm::length(velocity);
  const float under =
      state_.capsule.grounded ? 0 : terrain_.near(Vec3{0}, 2 * leg_).value_or(Ground{}).height;
  const std::optional<Ground> ground =
      terrain_.near(normalize_or(velocity, z_axis) * distance + y_axis * under, 0.9F * distance);
  return ground ? std::min(1.3F * std::abs(ground->height - under) / distance, 0.6F) : 0;
}

float Footsteps::support(float ahead) const {
  // The body is over each foothold in the middle of its stance, and goes straight between them.
  std::array<float, 2> times{};
  const float half = stride_.stance / (2 * stride_.cadence);
  for (const size_t side : both_sides) {
    const Footstep& foot = state_.feet[side];
    times[side] =
        half + (foot.planted ? -std::min(foot.age, 1 / stride_.cadence)
                             : static_cast<float>(foot.swing.landing_phase - state_.gait.phase) /
                                   stride_.cadence);
  }
  const float left = state_.feet[0].landing.at.y;
  const float right = state_.feet[1].landing.at.y;
  const float span = times[1] - times[0];
  const float share =
      std::abs(span) > 0.05F ? std::clamp((ahead - times[0]) / span, -0.8F, 1.5F) : 0.5F;
  // One that stands is over its lower foot, so that both reach.
  float height =
      glm::mix(std::min(left, right), glm::mix(left, right, share),
               smoothstep(0.1F * leg_, 0.7F * leg_, glm::length(state_.steering.velocity)));
  // The hips stay half a leg above each ankle.
  const float room = data_.gaits[0].hips - data_.biped.legs[0].sole.ankle.y - 0.5F * leg_;
  for (const Footstep& foot : state_.feet)
    height = std::max({height, foot.now.at.y - room, foot.landing.at.y - room});
  return height;
}

}  // namespace sinew::detail

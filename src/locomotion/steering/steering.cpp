#include "locomotion/steering/steering.hpp"

namespace sinew::detail {
namespace {

/// The wanted velocity depends on the heading, so a longer step is taken in parts of about this.
constexpr float max_part_seconds = 1.0F / 50;
/// No input is faster than this, for a human.
constexpr float max_speed = 100;
/// The heading's spring, which trails a steady goal by the second of these.
constexpr float turn_half_life = 0.08F, turn_lag = 1.19F * turn_half_life;
/// It faces the way that it will go after these seconds.
constexpr float facing_lead = 0.2F;
/// Until it has turned round, it wants only this share of its speed.
constexpr float min_unturned_share = 0.3F;
/// It stands if a wall leaves it less than this share of what it wants.
constexpr float min_slide_share = 0.12F;
/// While no wall is in sight, it looks ahead only once in these seconds.
constexpr float look_interval = 0.1F;
/// It brakes so as to stay these seconds from a wall.
constexpr float wall_seconds = 0.3F;
/// The grade is read so many seconds ahead, but from one leg up to so many, and is evened out over
/// stairs with this half-life. What is steeper is an obstacle.
constexpr float grade_seconds = 0.5F, max_grade_reach = 2.5F, grade_half_life = 0.15F,
                max_grade = 0.85F;
constexpr float lean_half_life = 0.11F, max_lean = radians(16);
/// A biped leans into a climb by this many times the grade and its setting.
constexpr float climbing_lean = 0.8F;
/// A velocity that is within this many legs a second of the wanted one has arrived. A performer's
/// steering closes the gap slowly, and would creep on long after the take has stopped.
constexpr float arrival = 0.02F, matching_arrival = 0.1F;

/// No push keeps it from turning ahead for longer than this.
constexpr float max_stagger_seconds = 2;

/// A performer's pace is at least this many legs a second, and is forgotten over these seconds.
constexpr float min_pace = 1, pace_seconds = 2;
/// Gaits may go faster than the performer ever did, and still get there within a second.
constexpr float min_agility = 1.5F;

/// Is within 0.02 of e to the minus x, which is enough for a forecast.
constexpr auto rough_decay = [](float x) {
  return 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24)))));
};

/// The gap to the wanted velocity closes at the max acceleration, and then by halves.
template <class Decay>
Forecast close_gap(const Steering& steering, float grip, float seconds, Decay decay) {
  const Vec3 gap = steering.velocity - steering.wanted;
  const float size = glm::length(gap);
  if (!(size > 0 && grip > 0)) return {steering.velocity * seconds, steering.velocity};
  const float response =
      grip * std::numbers::ln2_v<float> / std::max(steering.settings.half_life, 1e-3F);
  const float acceleration = grip * steering.max_acceleration;
  const float steady = std::clamp(size / acceleration - 1 / response, 0.0F, seconds);
  const float then = 1 - acceleration * steady / size;
  const float left = then * decay(response * (seconds - steady));
  return {steering.wanted * seconds + gap * (steady * (1 + then) / 2 + (then - left) / response),
          steering.wanted + gap * left};
}

/// Returns the wanted velocity, less what the ground's grade and the walls ahead do not allow.
Vec3 allowed_velocity(const LocomotionData& data, const Terrain& terrain, Vec3 wanted,
                      float seconds, Steering& steering) {
  const float speed = glm::length(wanted);
  if (!(speed > 0)) {
    steering.grade.follow(0, grade_half_life, seconds);
    steering.until_look = 0;
    return wanted;
  }
  const Vec3 way = wanted / speed;
  const float reach =
      std::clamp(speed * grade_seconds, data.body.leg, max_grade_reach * data.body.leg);
  const bool looks = (steering.until_look -= seconds) <= 0;
  if (looks)
    steering.grade_seen =
        terrain.near(way * reach, max_grade * reach).value_or(Foothold{}).at.y / reach;
  steering.grade.follow(steering.grade_seen, grade_half_life, seconds);
  if (const float climb = speed * std::abs(steering.grade.value);
      climb > steering.settings.max_climb)
    wanted *= steering.settings.max_climb / climb;
  if (!looks) return wanted;

  const float radius = std::max(data.capsule.radius, data.body.ends[1]);
  const float braking =
      speed * (wall_seconds / 2 + speed / (2 * steering.settings.max_acceleration));
  const float chest = 0.75F * data.capsule.height;
  const auto wall =
      terrain.wall_ahead(way * (braking + 2 * radius), chest, chest + data.capsule.step_height * 2);
  steering.until_look = wall ? 0 : look_interval;
  if (!wall) return wanted;
  // It creeps the last of the way, and then stands.
  const float gap = wall->gap - data.capsule.radius -
                    (radius - data.capsule.radius) * -glm::dot(way, wall->outward);
  const float room =
      gap > data.capsule.radius / 50 ? gap / wall_seconds + data.capsule.radius / 2 : 0;
  return wanted + wall->outward * std::max(-glm::dot(wanted, wall->outward) - room, 0.0F);
}

/// A performer changes a walk more gently than a run.
void limit_acceleration(const LocomotionData& data, Vec3 allowed, float seconds,
                        Steering& steering) {
  steering.max_acceleration = std::min(steering.settings.max_acceleration, 1e9F);
  if (!data.database) return;
  const float speed = glm::length(steering.velocity);
  steering.pace = std::max({steering.pace * rough_decay(seconds / pace_seconds), speed,
                            glm::length(allowed), min_pace * data.body.leg});
  const MatchingReport& fitted = data.database->report;
  const float own = std::max(std::min(fitted.agility * steering.pace, fitted.max_acceleration),
                             min_agility * steering.pace);
  steering.max_acceleration = mix_limits(own, steering.max_acceleration, steering.settings.snap);
}

void turn_toward(float turn_speed, Vec3 direction, float seconds, Steering& steering) {
  Damped& heading = steering.heading;
  if (direction != Vec3{0}) {
    // Of the two ways round, it keeps to the one that it has begun.
    const float carried = turn_lag * heading.rate;
    steering.to_turn = carried + wrapped(yaw_of(direction) - heading.value - carried);
  }
  // Held this far ahead, the goal draws the spring on at the max speed.
  const float max_lead = turn_speed * turn_lag;
  Damped turn{0, heading.rate};
  turn.follow(std::clamp(steering.to_turn, -max_lead, max_lead), turn_half_life, seconds);
  steering.to_turn -= turn.value;
  heading = {wrapped(heading.value + turn.value), turn.rate};
}

float arrival_speed(const LocomotionData& data) {
  return (data.database ? matching_arrival : arrival) * data.body.leg;
}

}  // namespace

Vec3 asked_velocity(const LocomotionData& data, const LocomotionInput& input,
                    const LocomotionState& state) {
  return clamp_length(horizontal(finite_or_zero(input.velocity)) / state.scale,
                      std::min(max_speed * data.body.scale, state.steering.settings.max_speed));
}

void stagger(Steering& steering) {
  const float braking =
      glm::distance(steering.velocity, steering.wanted) / steering.max_acceleration;
  steering.stagger = std::min(braking + 3 * steering.settings.half_life, max_stagger_seconds);
}

Vec3 braking_travel(const LocomotionData& data, const Steering& steering) {
  const float speed = glm::length(steering.velocity);
  if (!(speed > 0)) return Vec3{0};
  // It brakes at the max acceleration down to the knee, and from there by halves.
  const float lag = std::max(steering.settings.half_life, 1e-3F) / std::numbers::ln2_v<float>;
  const float knee = std::min(speed, steering.max_acceleration * lag);
  const float distance = (speed * speed - knee * knee) / (2 * steering.max_acceleration) +
                         std::max(knee - arrival_speed(data), knee / 100) * lag;
  return steering.velocity * (distance / speed);
}

Course steer(const LocomotionData& data, const Terrain& terrain, const LocomotionInput& input,
             float turn_speed, float seconds, LocomotionState& state) {
  Steering& steering = state.steering;
  const Vec3 facing = horizontal(finite_or_zero(input.facing.value_or(Vec3{0})));
  const Vec3 asked = asked_velocity(data, input, state);
  const bool turns_ahead = facing == Vec3{0};
  steering.asked = asked;
  steering.stagger = std::max(steering.stagger - seconds, 0.0F);
  steering.faces_ahead = turns_ahead && steering.stagger == 0;
  Vec3 allowed = allowed_velocity(data, terrain, asked, seconds, steering);
  // What stopped it at the last step, such as a wall or a steep slope, would stop it again.
  Course course{.pushing = steering.blocked * std::min(glm::dot(allowed, steering.blocked), 0.0F)};
  allowed -= course.pushing;
  if (glm::length(allowed) < min_slide_share * glm::length(asked)) allowed = Vec3{0};
  if (steering.cornered) course.pushing += std::exchange(allowed, Vec3{0});

  limit_acceleration(data, allowed, seconds, steering);
  const float grip = state.capsule.grounded ? 1 : steering.settings.air_control;
  const int parts = 1 + static_cast<int>(seconds / max_part_seconds);
  const float part = seconds / static_cast<float>(parts);
  for (int done = 0; done < parts; ++done) {
    steering.wanted = allowed;
    Vec3 direction = turns_ahead ? asked : facing;
    if (steering.faces_ahead && allowed != Vec3{0} && !data.database) {
      const Vec3 ahead = direction_of(steering.heading.value);
      const float aligned = glm::dot(glm::normalize(allowed), ahead);
      // A creature goes the way that its body points.
      if (data.body.is_creature()) steering.wanted = ahead * glm::length(allowed);
      steering.wanted *= std::clamp(1 - min_unturned_share + aligned / 2, min_unturned_share, 1.0F);
      const Vec3 soon = data.body.is_creature()
                            ? allowed
                            : close_gap(steering, grip, facing_lead, rough_decay).velocity;
      if (glm::dot(soon, allowed) > -glm::dot(soon, soon) && soon != Vec3{0}) direction = soon;
    }
    const Forecast next =
        close_gap(steering, grip, part, [](float x) { return repeatable::exp(-x); });
    course.travel += next.position;
    steering.velocity = glm::distance(next.velocity, steering.wanted) < arrival_speed(data) * grip
                            ? steering.wanted
                            : next.velocity;
    turn_toward(turn_speed, direction, part, steering);
  }
  return course;
}

void lean_into(const LocomotionData& data, Vec3 change, float seconds, Steering& steering) {
  if (!(seconds > 0)) return;
  Vec3 goal = clamp_length(
      change * (steering.settings.lean / (CapsuleSettings{}.gravity * data.body.scale * seconds)),
      max_lean);
  // A creature's legs take its starts and stops.
  if (data.body.is_creature())
    goal -=
        direction_of(steering.heading.value) * glm::dot(goal, direction_of(steering.heading.value));
  if (!data.body.is_creature())
    goal += normalize_or(steering.wanted, Vec3{0}) *
            (std::clamp(steering.grade.value, 0.0F, 1.0F) * climbing_lean * steering.settings.lean);
  steering.lean[0].follow(goal.x, lean_half_life, seconds);
  steering.lean[1].follow(goal.z, lean_half_life, seconds);
}

Vec3 keep_ends_clear(const LocomotionData& data, const Terrain& terrain, float turned,
                     Steering& steering) {
  const Body& body = data.body;
  std::array<Vec3, 2> pushes{};
  for (const size_t end : {0U, 1U}) {
    // The ends are taken to be as thick as the capsule, which allows for their bending.
    const float margin = data.capsule.radius;
    const Vec3 way = direction_of(steering.heading.value) * (end == 0 ? -1.0F : 1.0F);
    const float chest = 0.75F * data.capsule.height;
    if (const auto wall = terrain.wall_ahead(way * (2 * body.ends[end]), chest,
                                             chest + 2 * data.capsule.step_height))
      pushes[end] =
          wall->outward * std::max(margin - wall->gap -
                                       (body.ends[end] - margin / 2) * glm::dot(way, wall->outward),
                                   0.0F);
  }
  if (glm::dot(pushes[0], pushes[1]) >= 0) return pushes[0] + pushes[1];
  steering.heading = {wrapped(steering.heading.value - turned), 0};
  return Vec3{0};
}

Forecast forecast(const Steering& steering, float seconds) {
  Forecast soon = close_gap(steering, 1, seconds, rough_decay);
  const float max_turn = std::min(steering.settings.turn_speed, 1e9F) * seconds;
  soon.heading =
      steering.heading.value +
      std::clamp(steering.to_turn * (1 - rough_decay(seconds / turn_lag)), -max_turn, max_turn);
  return soon;
}

}  // namespace sinew::detail

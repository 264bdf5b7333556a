// Blends cycles by velocity, in step. At a clip's own velocity that clip plays alone, at its own
// rate.

#include "locomotion/playback.hpp"

namespace sinew::detail {
namespace {

using Family = LocomotionData::Family;

/// The gaits are chosen for the velocity of this much later, since their weights trail.
constexpr float choice_lead = 0.1F, weight_half_life = 0.06F, pace_half_life = 0.1F,
                warp_half_life = 0.14F;
/// It stands below this speed, in legs a second, and once the gaits have less than this weight.
constexpr float min_going_speed = 0.03F, min_weight = 0.02F;
/// A change of speed goes half into the stride and half into the rate, but a stride is at most this
/// many times the clip's. Under the second share it is shortened by blending in the idle.
constexpr float max_stride = 1.3F, min_stride = 0.8F;
/// A clip is never slower than this, or it floats. Starts, stops and turns take quicker steps.
constexpr float min_rate = 0.7F, hurried_rate = 1.3F;
/// On stairs and slopes a step rises at most this many legs, which is two stairs. For that it takes
/// up to so many steps a second, and more once it goes at over so many legs a second.
constexpr float max_step_rise = 0.42F, max_climbing_cadence = 2.7F, brisk_speed = 2.2F;
/// Quicker steps bounce less, and a climb takes out up to this share of what is left.
constexpr float max_calm = 0.6F;
/// The hips turn at most this far from the heading toward the way of travel, and less when it is
/// turning to face that way anyhow.
constexpr float max_warp = radians(100), max_passing_warp = radians(30),
                max_standing_warp = radians(15);
/// The spring's goal is at most this far ahead of it, which keeps the hips under a turn a second.
constexpr float max_warp_lead = radians(60);
/// A creature's spine bends by the turn that it makes in these seconds, up to a limit.
constexpr float bend_seconds = 0.22F, max_bend = radians(35);
/// Where a take has stopped, the body may stay this many legs from its capsule, and so needs no
/// further step.
constexpr float max_resting_offset = 0.12F, offset_half_life = 0.2F;
// What it costs to choose a family, in right angles of warp.
constexpr float borrowed_cost = 0.45F, hysteresis = 0.12F, max_speed_cost = 1.3F,
                backward_cost = 0.1F;

/// Returns how badly a family suits a speed, and a direction in body space.
float misfit(const Family& family, float speed, float direction, bool faces_ahead) {
  const Gait& slowest = family.gaits.front();
  const float turns = std::abs(wrapped(direction - slowest.direction)) / (pi / 2);
  const float ratio = std::max(speed / family.gaits.back().speed,
                               slowest.speed / std::max(speed, slowest.speed / 2));
  // People turn their hips to go forward where they can, but no spine twists past a right angle.
  return (faces_ahead ? 4 * turns : turns + 6 * std::max(turns - 1.1F, 0.0F)) +
         std::clamp(ratio - 1, 0.0F, max_speed_cost) +
         backward_cost * std::abs(slowest.direction) / pi + (slowest.borrowed ? borrowed_cost : 0);
}

uint32_t choose_family(const Playing& playing, float speed, float direction) {
  const Playback& playback = playing.playback;
  uint32_t best = 0;
  float lowest = HUGE_VALF;
  for (uint32_t f = 0; f < playing.data.families.size(); ++f) {
    const float cost = misfit(playing.data.families[f], std::min(speed, playing.data.top_speed),
                              direction, playing.steering.faces_ahead) -
                       (f == playback.family && !playback.standing ? hysteresis : 0);
    if (cost < std::exchange(lowest, std::min(lowest, cost))) best = f;
  }
  return best;
}

/// Two gaits of a family. The one with more weight leads, and keeps its own timing.
struct Pair {
  const Gait& leader;
  const Gait& other;
  float share;

  template <class Of>
  auto mix(Of of) const {
    return share > 0 ? glm::mix(of(leader), of(other), share) : of(leader);
  }

  /// Returns the contact that a foot is in or comes to next, with moments relative to the phase.
  Stance stance(size_t leg, double phase) const {
    Stance own;
    for (size_t later = 0; later < 2 && own.to <= 0; ++later) {
      own = leader.stance_near(leg, phase, later);
      if (!(share > 0)) continue;
      const float middle = own.middle();
      const Stance theirs = other.stance_near(leg, phase + middle);
      own = {glm::mix(own.from, theirs.from + middle, share),
             glm::mix(own.to, theirs.to + middle, share), glm::mix(own.home, theirs.home, share),
             glm::mix(own.reach, theirs.reach, share), glm::mix(own.ahead, theirs.ahead, share)};
    }
    return own;
  }
};

Pair pair_at(const Family& family, float speed) {
  size_t g = 0;
  while (g < family.blends.size() && speed >= family.blends[g].to) ++g;
  const float share =
      g < family.blends.size() ? smoothstep(family.blends[g].from, family.blends[g].to, speed) : 0;
  const Gait& next = family.gaits[share > 0 ? g + 1 : g];
  return share < 0.5F ? Pair{family.gaits[g], next, share} : Pair{next, family.gaits[g], 1 - share};
}

/// Returns the phase at which a gait goes on best from the contacts that were last in sight. From a
/// stand, the foot that is further on bears the body, and the other steps.
double entry_phase(const Gait& gait, const Playback& playback) {
  const auto urgency = [&](const Stance& stance) {
    return playback.standing
               ? -glm::dot(stance.home - gait.stances[&stance - playback.stances.data()][0].home,
                           direction_of(gait.direction))
               : std::abs(stance.middle());
  };
  const auto bearing =
      std::min_element(playback.stances.begin(), playback.stances.end(),
                       [&](const Stance& a, const Stance& b) { return urgency(a) < urgency(b); });
  return gait.stances[bearing - playback.stances.begin()][0].middle() -
         (playback.standing ? 0 : std::clamp(bearing->middle() / gait.step_seconds, -1.0F, 1.0F)) +
         gait.lap();
}

/// Returns the steps a second on level ground and on this, for a blend whose own are `cadence` at
/// `own_speed`.
std::pair<float, float> cadence_for(const Playing& playing, float cadence, float own_speed) {
  const Steering& steering = playing.steering;
  const float leg = playing.data.body.leg;
  const float ratio = std::max(playing.playback.pace.value, 0.0F) / own_speed;
  const float hurry = saturate(glm::distance(steering.wanted, steering.velocity) / leg +
                               std::abs(steering.heading.rate) / (2 * pi) +
                               (steering.wanted == Vec3{0} ? 1.0F : 0.0F));
  const float level = cadence * std::max({std::sqrt(ratio), ratio / max_stride,
                                          glm::mix(min_rate, hurried_rate, hurry)});
  const float climbing =
      glm::length(steering.velocity) * std::abs(steering.grade.value) / (max_step_rise * leg);
  const float haste =
      std::sqrt(std::max(glm::length(steering.velocity) / (brisk_speed * leg), 1.0F));
  return {level, std::max(level, std::min(climbing, max_climbing_cadence *
                                                        playing.data.body.shortness * haste))};
}

/// Turns the hips from the gaits' direction toward the way that it goes, if it goes anywhere.
void turn_hips(const Playing& playing, const Pair& pair, std::optional<float> direction) {
  const auto& [data, steering, playback, animator, seconds, turned, travel, busy, hidden, exact,
               match] = playing;
  const float limit = steering.faces_ahead ? max_passing_warp : max_warp;
  const float own_direction =
      pair.leader.direction + pair.share * wrapped(pair.other.direction - pair.leader.direction);
  // Where a take has stopped a little askew, that is not worth a further step.
  const float askew =
      data.database && steering.faces_ahead && !busy && !exact ? max_standing_warp : 0;
  const float warp = direction && !busy
                         ? std::clamp(wrapped(*direction - own_direction), -limit, limit)
                         : std::clamp(playback.warp.value, -askew, askew);
  playback.warp.follow(
      std::clamp(warp, playback.warp.value - max_warp_lead, playback.warp.value + max_warp_lead),
      warp_half_life, seconds);
  // A biped's chest keeps facing the heading.
  playback.twist.follow(data.body.is_creature()
                            ? std::clamp(steering.heading.rate * bend_seconds, -max_bend, max_bend)
                            : -playback.warp.value,
                        weight_half_life, seconds);
}

}  // namespace

void Playing::change_to(Playback::Mode mode) const {
  playback.resumes = std::exchange(playback.mode, mode) != Playback::Mode::gaits;
  if (!hidden) animator.inertialize(change_seconds);
}

void return_to_capsule(const Playing& playing) {
  Playback& playback = playing.playback;
  const Vec3 offset = offset_of(playback);
  const float leg = playing.data.body.leg;
  const bool stays = playing.data.database && playback.standing &&
                     playback.mode == Playback::Mode::gaits && !playing.busy && !playing.exact;
  const Vec3 goal = stays ? clamp_length(offset, max_resting_offset * leg) : Vec3{0};
  playback.offset[0].follow(goal.x, offset_half_life, playing.seconds);
  playback.offset[1].follow(goal.z, offset_half_life, playing.seconds);
  if (glm::length(offset) < 1e-5F * leg) playback.offset = {};
}

void play_gaits(const Playing& playing) {
  const auto& [data, steering, playback, animator, seconds, turned, travel, busy, hidden, exact,
               match] = playing;
  const Forecast soon = forecast(steering, choice_lead);
  // A creature that turns on the spot walks round.
  const float circling = data.body.is_creature()
                             ? std::abs(steering.heading.rate) * glm::length(data.body.supports[0])
                             : 0;
  const float speed = std::max(glm::length(soon.velocity), circling);
  const bool goes = speed > min_going_speed * data.body.leg;
  const float direction =
      goes && speed > circling ? wrapped(yaw_of(soon.velocity) - soon.heading) : 0;
  const bool resumes = playback.standing || playback.resumes;
  playback.pace.follow(speed, resumes && !playback.standing ? 0 : pace_half_life, seconds);

  const uint32_t family =
      goes ? choose_family(playing, std::max(speed, glm::length(steering.wanted)),
                           steering.faces_ahead ? 0 : direction)
           : playback.family;
  const bool changes = std::exchange(playback.family, family) != family;
  if (changes && !resumes) playing.change_to(Playback::Mode::gaits);
  const Pair pair = pair_at(data.families[family], playback.pace.value);
  if (changes || resumes) playback.phase = entry_phase(pair.leader, playback);

  const float step_seconds = pair.mix([](const Gait& gait) { return gait.step_seconds; });
  const float step_length =
      pair.mix([](const Gait& gait) { return gait.speed * gait.step_seconds; });
  const auto [level_cadence, cadence] =
      cadence_for(playing, 1 / step_seconds, step_length / step_seconds);
  playback.moving.follow(goes ? saturate(speed / (cadence * step_length * min_stride)) : 0,
                         std::exchange(playback.resumes, false) ? 0 : weight_half_life, seconds);
  playback.standing = !goes && playback.moving.value < min_weight;
  const float moving = saturate((playback.moving.value - min_weight) / (1 - 2 * min_weight));

  const Footfalls& footfalls = pair.leader.footfalls;
  const float rate = cadence * pair.leader.step_seconds;
  // Every gait of a family ends a lap at that phase.
  const double lap = data.families[family].lap;
  const double before = playback.phase < lap ? playback.phase : std::fmod(playback.phase, lap);
  const double now = footfalls.time_at(before) + double{rate} * seconds;
  playback.phase = footfalls.phase_at(now);
  for (const auto& [gait, weight] :
       {std::pair(&pair.leader, moving * (1 - pair.share)), {&pair.other, moving * pair.share}}) {
    if (!(weight > 0)) continue;
    const auto time_at = [&, gait = gait](double phase) {
      return static_cast<float>(gait->footfalls.time_at(phase)) * (gait->reversed ? -1.0F : 1.0F);
    };
    playing.show(gait->slot, time_at(before), time_at(playback.phase), weight);
  }
  animator.set_direct(data.idle_slot, {animator.direct()[data.idle_slot].time, 1, 1 - moving});
  if (data.database) {
    match.passage = moving > 0.5F ? pair.leader.passage : 0;
    match.time = static_cast<float>(now);
  }

  for (size_t l = 0; l < playback.stances.size(); ++l) {
    const Stance& idle = data.idle_stances[l];
    const Stance own = playback.standing ? idle : pair.stance(l, playback.phase);
    const auto seconds_to = [&](float phase) {
      return static_cast<float>(footfalls.time_at(playing.playback.phase + phase) - now) / rate;
    };
    playback.stances[l] = playback.standing
                              ? idle
                              : Stance{seconds_to(own.from), seconds_to(own.to),
                                       glm::mix(idle.home, own.home, moving), own.reach * moving,
                                       glm::mix(idle.ahead, own.ahead, moving)};
  }
  const float haste = cadence / level_cadence;
  playback.calm.follow(
      1 - (1 - max_calm * saturate(2 * std::abs(steering.grade.value))) / (haste * haste),
      weight_half_life, seconds);
  playback.floor.follow(
      glm::mix(data.idle_floor, pair.mix([](const Gait& gait) { return gait.floor; }), moving),
      weight_half_life, seconds);

  turn_hips(playing, pair, goes ? std::optional(direction) : std::nullopt);
}

}  // namespace sinew::detail

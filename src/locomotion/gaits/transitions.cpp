// Starts, stops and pivots are matched to the distance from a mark, and turns to the angle.

#include "locomotion/playback.hpp"

namespace sinew::detail {
namespace {

using Kind = TransitionClip::Kind;
using Mode = Playback::Mode;

/// A clip serves if its turn or direction is within this of the wanted one, and its speed within
/// this factor.
constexpr float max_angle_error = radians(50), max_speed_error = 1.6F;
/// It makes up for being behind the distance in these seconds, within these rates.
constexpr float catch_up_seconds = 0.12F, min_matching_rate = 0.8F, max_matching_rate = 2.2F;
/// A turn is played a little briskly, since a player is waiting, and is stretched by at most this.
constexpr float turn_rate = 1.35F, max_turn_stretch = 1.4F;
/// It is entered within these seconds of the matching distance, wherever the feet agree best.
constexpr float entry_range = 0.3F;
/// The spine leads a turn by this share of what is left, up to a limit.
constexpr float lead_share = 0.3F, max_lead = radians(35), lead_half_life = 0.1F;

Vec2 curve_at(const TransitionClip& clip, float time) {
  const float place = saturate(time / clip.duration) * static_cast<float>(clip.curve.size() - 1);
  const size_t index = std::min(static_cast<size_t>(place), clip.curve.size() - 2);
  return glm::mix(clip.curve[index], clip.curve[index + 1], place - static_cast<float>(index));
}

float time_at(const TransitionClip& clip, float distance) {
  const auto next = std::partition_point(clip.curve.begin() + 1, clip.curve.end() - 1,
                                         [&](Vec2 point) { return point.x < distance; });
  const float place = static_cast<float>(next - clip.curve.begin()) -
                      saturate((next->x - distance) / std::max(next->x - next[-1].x, 1e-9F));
  return std::clamp(place * clip.duration / static_cast<float>(clip.curve.size() - 1),
                    clip.window.from, clip.window.to);
}

/// Returns the contact that a foot is in or comes to next, in seconds from a time.
Stance stance_at(const TransitionClip& clip, size_t leg, float time, float rate) {
  const std::vector<Stance>& all = clip.stances[leg];
  Stance stance = *std::partition_point(all.begin(), all.end() - 1,
                                        [&](const Stance& own) { return own.to <= time; });
  // After the last one, the gaits will know better.
  if (stance.to <= time) stance.from = stance.to = time + last_step_seconds;
  stance.from = (stance.from - time) / rate;
  stance.to = (stance.to - time) / rate;
  return stance;
}

/// Returns how far it will go on before it stops or has reversed.
float braking_distance(const Playing& playing) {
  const Steering& steering = playing.steering;
  const Vec3 way = normalize_or(steering.velocity, z_axis);
  float farthest = 0;
  for (const float seconds : {0.1F, 0.2F, 0.4F, 1.0F})
    farthest = std::max(farthest, glm::dot(forecast(steering, seconds).position, way));
  return farthest;
}

std::optional<Kind> kind_called_for(const Playing& playing) {
  const Steering& steering = playing.steering;
  const bool wants = steering.wanted != Vec3{0};
  if (playing.playback.standing) {
    if (wants) return Kind::start;
    return std::abs(steering.to_turn - playing.playback.warp.value) > min_turn
               ? std::optional(Kind::turn)
               : std::nullopt;
  }
  if (glm::length(steering.velocity) < transition_speed * playing.data.body.leg)
    return std::nullopt;
  if (!wants) return Kind::stop;
  return glm::dot(glm::normalize(steering.wanted), glm::normalize(steering.velocity)) < -0.5F
             ? std::optional(Kind::pivot)
             : std::nullopt;
}

/// Returns how badly a clip suits the steering. It serves under 1.
float misfit(const Playing& playing, const TransitionClip& clip) {
  const Steering& steering = playing.steering;
  const float turn = clip.kind == Kind::stop ? 0 : steering.to_turn - playing.playback.warp.value;
  if (clip.kind == Kind::turn)
    return turn * clip.turn > 0 ? std::abs(turn - clip.turn) / (4 * pi) : 1;
  const Vec3 velocity = clip.kind == Kind::start ? steering.asked : steering.velocity;
  const float facing = steering.heading.value +
                       (clip.kind == Kind::start ? steering.to_turn : playing.playback.warp.value);
  const float ratio = glm::length(velocity) / clip.speed;
  return std::max({std::abs(wrapped(turn - clip.turn)) / max_angle_error,
                   std::abs(wrapped(yaw_of(velocity) - facing - clip.direction)) / max_angle_error,
                   (std::max(ratio, 1 / ratio) - 1) / (max_speed_error - 1)});
}

/// Starts the clip and the moment that best suit the steering and the feet, if any serves.
void begin(const Playing& playing, Kind kind) {
  Playback& playback = playing.playback;
  const bool approaches = kind == Kind::stop || kind == Kind::pivot;
  float lowest = HUGE_VALF;
  for (uint32_t t = 0; t < playing.data.transitions.size(); ++t) {
    const TransitionClip& clip = playing.data.transitions[t];
    const float own = clip.kind == kind ? misfit(playing, clip) : 1;
    if (!(own < 1)) continue;
    playback.distance = approaches ? -braking_distance(playing) : 0;
    const float matched = approaches ? time_at(clip, playback.distance) : clip.window.from;
    for (int tenth = approaches ? -10 : 0; tenth <= (approaches ? 5 : 0); ++tenth) {
      const float time =
          std::max(matched + entry_range * static_cast<float>(tenth) / 10, clip.window.from);
      float cost = own / 2 + std::abs(time - matched);
      for (size_t l = 0; approaches && l < playback.stances.size(); ++l)
        cost += std::abs(std::clamp(stance_at(clip, l, time, 1).from, -entry_range, entry_range) -
                         std::clamp(playback.stances[l].from, -entry_range, entry_range));
      if (!(cost < lowest)) continue;
      lowest = cost;
      playback.transition = t;
      playback.time = time;
    }
  }
  if (lowest < HUGE_VALF) playing.change_to(Mode::transition);
}

bool goes_on(const Playing& playing, const TransitionClip& clip) {
  const Steering& steering = playing.steering;
  const float left = steering.to_turn - playing.playback.warp.value;
  const float own_left = clip.turn - curve_at(clip, playing.playback.time).y;
  if (playing.playback.time >= clip.window.to) return false;
  if (clip.kind == Kind::turn)
    return steering.wanted == Vec3{0} && left * clip.turn > -min_turn * std::abs(clip.turn);
  return (steering.wanted == Vec3{0}) == (clip.kind == Kind::stop) &&
         std::abs(wrapped(left - own_left)) < 1.5F * max_angle_error;
}

}  // namespace

bool play_transition(const Playing& playing) {
  const auto& [data, steering, playback, animator, seconds, turned, travel, busy, hidden, exact,
               match] = playing;
  if (playback.mode == Mode::transition &&
      (busy || !goes_on(playing, data.transitions[playback.transition])))
    playing.change_to(Mode::gaits);
  if (const auto kind = playback.mode == Mode::gaits && !data.transitions.empty() && !busy
                            ? kind_called_for(playing)
                            : std::nullopt)
    begin(playing, *kind);
  if (playback.mode != Mode::transition) return false;

  const TransitionClip& clip = data.transitions[playback.transition];
  const bool brakes =
      playback.distance < 0 && glm::dot(steering.velocity, steering.wanted - steering.velocity) < 0;
  playback.distance =
      brakes ? -braking_distance(playing)
             : std::max(playback.distance, 0.0F) + glm::length(steering.velocity) * seconds;
  const float behind = time_at(clip, playback.distance) - playback.time;
  const float rate = clip.kind == Kind::turn
                         ? turn_rate
                         : std::clamp(behind / catch_up_seconds,
                                      clip.kind == Kind::stop && !brakes ? 1 : min_matching_rate,
                                      max_matching_rate);
  const float before =
      std::exchange(playback.time, std::min(playback.time + rate * seconds, clip.duration));
  playing.show(clip.slot, before, playback.time, 1);
  for (size_t l = 0; l < playback.stances.size(); ++l)
    playback.stances[l] = stance_at(clip, l, playback.time, rate);
  // Once a stop has its feet down for good, grounding may set them straight.
  playback.standing =
      steering.wanted == Vec3{0} &&
      (playback.time >= clip.window.to ||
       (clip.kind == Kind::stop && !brakes &&
        std::all_of(playback.stances.begin(), playback.stances.end(), [&](const Stance& stance) {
          return stance.from <= 0 && stance.to > clip.window.to - playing.playback.time;
        })));
  playback.floor.follow(clip.floor, lead_half_life, seconds);

  // The hips come round as the clip's do, however quickly the heading has.
  const float own = curve_at(clip, playback.time).y - curve_at(clip, before).y;
  const float own_left = curve_at(clip, clip.window.to).y - curve_at(clip, before).y;
  const float left = own_left + wrapped(steering.to_turn + turned - playback.warp.value - own_left);
  if (std::abs(clip.turn) < min_turn) {
    playback.warp.follow(0, lead_half_life, seconds);
  } else if (seconds > 0) {
    const float change =
        own * std::clamp(std::abs(own_left) > 0 ? left / own_left : 1, 0.0F, max_turn_stretch) -
        turned;
    playback.warp = {wrapped(playback.warp.value + change), change / seconds};
  }
  playback.twist.follow(std::clamp(lead_share * left, -max_lead, max_lead), lead_half_life,
                        seconds);
  return true;
}

}  // namespace sinew::detail

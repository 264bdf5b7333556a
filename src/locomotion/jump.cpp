#include "locomotion/playback.hpp"

namespace sinew::detail {
namespace {

using Mode = Playback::Mode;

/// The seconds by which a press of the button may be early or late, and for which a drop is no
/// fall.
constexpr float grace = 0.12F;
/// The fall takes over from the take-off when it rises at under this many legs a second.
constexpr float apex_speed = 0.8F;
/// It goes straight on from a landing if it wants over this many legs a second.
constexpr float max_landing_speed = 0.3F;
/// No landing holds it for longer than this.
constexpr float max_landing_seconds = 0.8F;

}  // namespace

bool takes_jump(JumpState& jump, bool pressed, bool able, float seconds) {
  jump.asked = pressed && !jump.held ? grace : std::max(jump.asked - seconds, 0.0F);
  jump.held = pressed;
  if (!(jump.asked > 0) || !able || jump.leapt || jump.airborne > grace) return false;
  jump.asked = 0;
  return true;
}

bool is_flying(const JumpState& jump) { return jump.leapt || jump.airborne > grace; }

void follow_flight(bool grounded, float seconds, JumpState& jump) {
  jump.landed = grounded && is_flying(jump);
  jump.leapt = jump.leapt && !grounded;
  jump.airborne = grounded ? 0 : std::min(jump.airborne + seconds, 1e3F);
}

bool play_jump(const Playing& playing, const JumpState& jump, float rise) {
  const LocomotionData& data = playing.data;
  Playback& playback = playing.playback;
  const bool was_up = playback.mode == Mode::take_off || playback.mode == Mode::fall;
  Mode mode = Mode::gaits;
  if (is_flying(jump) && (data.take_off || data.fall)) {
    mode = data.take_off && (!data.fall || (jump.leapt && rise > apex_speed * data.body.leg))
               ? Mode::take_off
               : Mode::fall;
  } else if (data.land &&
             glm::length(playing.steering.wanted) < max_landing_speed * data.body.leg &&
             (was_up || (playback.mode == Mode::land &&
                         playback.time < std::min(data.land->window.to - data.land->window.from,
                                                  max_landing_seconds)))) {
    mode = Mode::land;
  }
  if (mode != playback.mode && (mode != Mode::gaits || was_up || playback.mode == Mode::land)) {
    playing.change_to(mode);
    playback.time = 0;
  }
  if (mode == Mode::gaits) return false;

  const JumpPart& part = *(mode == Mode::take_off ? data.take_off
                           : mode == Mode::fall   ? data.fall
                                                  : data.land);
  const auto time_of = [&](float seconds) {
    const float length = part.window.to - part.window.from;
    // In the air it eases into its last pose, since the flight may be longer than the clip's.
    return part.window.from +
           (part.loops || mode == Mode::land
                ? seconds
                : damp(0.0F, length, length * std::numbers::ln2_v<float>, seconds));
  };
  const float before =
      std::exchange(playback.time, std::min(playback.time + playing.seconds, 1e3F));
  playing.show(part.slot, time_of(before), time_of(playback.time), 1);
  playback.standing = true;
  playback.moving = {};
  playback.stances.assign(data.idle_stances.begin(), data.idle_stances.end());
  return true;
}

}  // namespace sinew::detail

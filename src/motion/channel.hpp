#pragma once

#include "motion/repertoire_data.hpp"
#include "sinew/motion/animator.hpp"

namespace sinew::detail {

/// Seconds that count as none: less than rounding leaves of a float's step.
inline constexpr double instant = 1e-6;

/// The rules of one layer: what plays when, and how far its clips get. It makes no poses.
class Channel {
 public:
  /// With no `signals`, it is only a look ahead, or patient.
  Channel(const RepertoireData& repertoire, size_t layer, std::span<const float> values,
          ChannelState& state, Signals* signals)
      : repertoire_(repertoire),
        layer_(repertoire.layers[layer]),
        values_(values),
        state_(state),
        signals_(signals) {}

  /// Puts every weight where the values want it.
  void snap_weights();

  Animator::Queued queue(MoveId action);
  void play(std::optional<MoveId> base, float seconds, Transition transition);
  void cancel(float seconds, Transition transition);
  /// Takes an arrow of the state machine, if one applies.
  void change_state();

  /// The seconds until what is playing has to make way.
  double until_handover() const;
  /// Starts whatever is due.
  void hand_over();
  /// The most that `advance` may be given.
  double until_change() const;
  RootMotion advance(double seconds);

  /// The time of a voice's move.
  double time_of(const Voice& voice) const {
    return voice.move ? voice.times[move_of(voice).leader] : 0;
  }

 private:
  const MoveData& move_of(const Voice& voice) const { return repertoire_.moves[*voice.move]; }
  bool blending() const { return state_.blend_elapsed < state_.blend_seconds; }
  bool walks(const Voice& voice) const;
  double phase_of(const Voice& voice) const;
  double seconds_left(const Voice& voice) const;
  double step_seconds(const Voice& voice) const;

  Voice make_voice(std::optional<MoveId> move, bool action, double time) const;
  void start(const Voice& voice, double seconds, Transition transition, bool let_finish);
  void resume_base(double seconds, Transition transition, bool let_finish);
  void finish(Voice& voice);

  void follow_values(Voice& voice, float half_life, float seconds) const;
  RootMotion advance(Voice& voice, double seconds, double steps);
  RootMotion advance_clips(Voice& voice, double seconds, double steps) const;
  void age_requests(double seconds);
  void fire(Voice& voice, double from, double to);

  const RepertoireData& repertoire_;
  const LayerData& layer_;
  std::span<const float> values_;
  ChannelState& state_;
  Signals* signals_;
};

/// A time step that is negative or NaN is none, and none is over an hour.
inline float sane_step(float seconds) { return seconds > 0 ? std::min(seconds, 3600.0F) : 0; }

/// Writes a layer for each clip of a voice, as it was `lag` seconds ago, and gives the end of them.
inline Layer* add_layers(const RepertoireData& repertoire, const Voice& voice, float weight,
                         Layer* layers, float lag = 0) {
  if (!voice.move) return layers;
  const MoveData& move = repertoire.moves[*voice.move];
  for (size_t i = 0; i < move.strands.size(); ++i) {
    const Strand& strand = move.strands[i];
    const double time = voice.times[i] - lag * move.speed;
    *layers++ = {voice.loops ? strand.looped : strand.once,
                 static_cast<float>(voice.loops ? strand.wrap(time) : time),
                 voice.weights[i].value * weight};
  }
  return layers;
}

/// Whether playing on from a restored state is safe.
bool is_possible(const RepertoireData& repertoire, const ChannelState& state);

/// How much of the pose is the incoming voice's.
inline float incoming_weight(const ChannelState& state) {
  if (!(state.blend_elapsed < state.blend_seconds)) return 1;
  return smoothstep(0, 1, static_cast<float>(state.blend_elapsed / state.blend_seconds));
}

/// The mean of `smoothstep` from a fraction of its way to a later one, which may be past its end.
inline double mean_smoothstep(double from, double to) {
  const auto at = [](double u) { return u * u * (3 - 2 * u); };
  const double end = std::min(to, 1.0);
  // Simpson's rule is exact for a cubic.
  const double mean = (at(from) + 4 * at((from + end) / 2) + at(end)) * (1.0 / 6);
  return to > 1 ? (mean * (1 - from) + (to - 1)) / (to - from) : mean;
}

}  // namespace sinew::detail

#pragma once

#include "motion/event_log.hpp"
#include "motion/repertoire_data.hpp"
#include "sinew/motion/animator.hpp"

namespace sinew::detail {

/// Seconds that count as none: less than rounding leaves of a float's step.
inline constexpr double instant = 1e-6;

/// What a layer does about a switch that no cross-fade can cover.
enum class TransitionPolicy {
  /// It switches at once, and notes a `Discontinuity` for an animator to inertialize.
  inertialize,
  /// It lets each cross-fade end before it starts another, and makes none too short. This is for a
  /// crowd, which keeps no pose to inertialize from.
  finish_fades,
};

/// The rules of one layer: what plays when, and how far its clips get. It makes no poses.
class Channel {
 public:
  Channel(const RepertoireData& repertoire, size_t layer, TransitionPolicy policy,
          std::span<const float> values, ChannelState& state, const EventLog& events)
      : repertoire_(repertoire),
        layer_(repertoire.layers[layer]),
        policy_(policy),
        values_(values),
        state_(state),
        events_(events) {}

  /// Puts every weight where the values want it.
  void snap_weights();

  Animator::Queued queue(MoveId action, float time);
  void play(std::optional<MoveId> base, float seconds, Transition transition);
  void play_at(MoveId base, float time, float seconds, Transition transition);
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
  /// Advances by any time, with the handovers in it. It is for the policy `finish_fades`.
  RootMotion play_on(double seconds);

  /// The time of a voice's move.
  double time_of(const Voice& voice) const {
    return voice.move ? voice.times[move_of(voice).leader] : 0;
  }
  bool blending() const { return state_.blend_elapsed < state_.blend_seconds; }

 private:
  const MoveData& move_of(const Voice& voice) const { return repertoire_.moves[*voice.move]; }
  bool walks(const Voice& voice) const;
  double phase_of(const Voice& voice) const;
  double seconds_left(const Voice& voice) const;
  /// Where a voice that walks is in its stride, and how long its present step would take.
  struct Stride {
    double phase = 0;
    double step_seconds = 0;
  };
  Stride stride_of(const Voice& voice) const;

  Voice make_voice(std::optional<MoveId> move, bool action, double time) const;
  void start(const Voice& voice, double seconds, Transition transition, bool let_finish);
  bool may_flip(const Voice& a, const Voice& b) const;
  void resume_base(double seconds, Transition transition, bool let_finish);
  void finish(Voice& voice);

  void follow_values(Voice& voice, float half_life, float seconds) const;
  RootMotion advance(Voice& voice, double seconds, std::optional<double> phase);
  RootMotion advance_clips(Voice& voice, double seconds, std::optional<double> phase) const;
  void age_requests(double seconds);
  void fire(Voice& voice, double from, double to);

  const RepertoireData& repertoire_;
  const LayerData& layer_;
  TransitionPolicy policy_;
  std::span<const float> values_;
  ChannelState& state_;
  EventLog events_;
};

/// A time step that is negative or NaN is none, and none is over an hour.
inline float sane_step(float seconds) { return seconds > 0 ? std::min(seconds, 3600.0F) : 0; }

/// A time in a clip that is negative or NaN is its start.
inline float sane_time(float time) { return time > 0 ? std::min(time, 1e9F) : 0; }

/// A value that is not finite is 0, and none is so large that its square is not.
inline float sane_value(float number) {
  return std::isfinite(number) ? std::clamp(number, -1e15F, 1e15F) : 0;
}

/// Writes a sample for each clip of a voice that has any weight, as it was `lag` seconds ago, and
/// returns their end.
inline ClipSample* add_samples(const RepertoireData& repertoire, const Voice& voice, float weight,
                               ClipSample* samples, float lag = 0) {
  if (!voice.move) return samples;
  const MoveData& move = repertoire.moves[*voice.move];
  for (size_t i = 0; i < move.samples.size(); ++i) {
    const float share = voice.weights[i].value * weight;
    if (!(share > 0)) continue;
    const BlendSample& sample = move.samples[i];
    const double time = voice.times[i] - lag * move.speed;
    *samples++ = {voice.loops ? sample.looped : sample.once,
                  static_cast<float>(voice.loops ? sample.wrap(time) : time), share};
  }
  return samples;
}

/// Whether playing on from a restored state is safe.
bool is_possible(const RepertoireData& repertoire, const ChannelState& state);

/// How much of the pose is the incoming voice's.
inline float incoming_weight(const ChannelState& state) {
  if (!(state.blend_elapsed < state.blend_seconds)) return 1;
  return smoothstep(0, 1, static_cast<float>(state.blend_elapsed / state.blend_seconds));
}

/// Returns how much of the layers the actions of the whole body leave to show.
inline float uncancelled_share(const RepertoireData& repertoire, const ChannelState& body) {
  if (!repertoire.cancels_layers) return 1;
  const auto share = [&](const Voice& voice) {
    return voice.action && repertoire.moves[*voice.move].cancels_layers ? 0.0F : 1.0F;
  };
  return glm::mix(share(body.out), share(body.in), incoming_weight(body));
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

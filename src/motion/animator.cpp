#include "sinew/motion/animator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "motion/channel.hpp"
#include "runtime/archive.hpp"
#include "runtime/require.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

using detail::Channel;
using detail::ChannelState;
using detail::instant;
using detail::Voice;

/// How far a new motion is played ahead, to find its velocity.
constexpr float look_ahead = 1.0F / 60;
/// Poses closer together than this differ mostly by rounding.
constexpr float shortest_age = 5e-5F;

Vec3 planar(const RootMotion& motion) {
  return {motion.translation.x, motion.turn, motion.translation.z};
}

}  // namespace

/// One call of `advance`, cut into pieces wherever a blend starts or ends.
class Animator::Step {
 public:
  explicit Step(Animator& animator) : self_(animator), data_(animator.repertoire_.data()) {}

  Channel channel(size_t layer) const {
    return {data_, layer, self_.values_, self_.channels_[layer], &self_.signals_};
  }

  void run(double seconds) {
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      ChannelState& state = self_.channels_[l];
      const Channel layer = channel(l);
      state.in.began = layer.time_of(state.in);
      state.out.began = layer.time_of(state.out);
      if (!data_.layers[l].changes.empty()) channel(l).change_state();
    }
    do {
      const double piece = begin_piece(seconds);
      advance(piece);
      seconds -= piece;
    } while (seconds > 0);
    show();
  }

 private:
  /// Starts what is due, and gives how much of `seconds` there is until the next change.
  double begin_piece(double seconds) {
    double piece = seconds;
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      Channel layer = channel(l);
      double& wait = self_.channels_[l].calm;
      if (wait > seconds + 2 * instant) continue;
      wait = layer.until_change();
      while (wait <= instant && layer.until_handover() <= instant) {
        // Inertialization starts from the pose of this very moment.
        if (unshown_ > 0) show();
        layer.hand_over();
        wait = layer.until_change();
      }
      piece = std::min(piece, std::max(wait, instant));
      if (self_.channels_[l].blend_elapsed == 0) self_.fades_[l].restart();
    }
    const float jolt = std::exchange(self_.signals_.jolt, 0);
    if (std::exchange(self_.signals_.cut, false)) {
      forget_motion();
    } else if (jolt > 0) {
      carry_across(jolt);
    }
    return piece;
  }

  void advance(double seconds) {
    RootMotion motion = channel(0).advance(seconds);
    for (size_t l = 1; l < data_.layers.size(); ++l) channel(l).advance(seconds);
    const auto time = static_cast<float>(seconds);
    if (self_.root_elapsed_ < self_.root_seconds_) {
      const double gone =
          detail::mean_smoothstep(self_.root_elapsed_ / self_.root_seconds_,
                                  (self_.root_elapsed_ + seconds) / self_.root_seconds_);
      const Vec3 surplus = self_.root_surplus_ * static_cast<float>(seconds * (1 - gone));
      motion = {motion.translation + Vec3{surplus.x, 0, surplus.z}, motion.turn + surplus.y};
      self_.root_elapsed_ += time;
    }
    if (time >= shortest_age) self_.root_velocity_ = planar(motion) * (1 / time);
    self_.root_motion_ =
        std::exchange(first_piece_, false) ? motion : self_.root_motion_.then(motion);
    self_.inertia_.advance(time);
    self_.signals_.settling = self_.inertia_.active();
    unshown_ += time;
  }

  /// Brings the pose up to date.
  void show() {
    if (unshown_ >= shortest_age) {
      std::swap(self_.earlier_, self_.pose_);
      self_.pose_age_ = 0;
    }
    self_.pose_age_ += std::exchange(unshown_, 0);
    evaluate(self_.channels_, self_.pose_);
    if (self_.inertia_.active()) self_.inertia_.apply(self_.pose_);
  }

  /// Plays the new motion a moment ahead, on a copy, and gives its root's velocity.
  Vec3 peek(LocalPose& pose) {
    Vec3 velocity{0};
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      self_.ahead_[l] = self_.channels_[l];
      const RootMotion motion =
          Channel(data_, l, self_.values_, self_.ahead_[l], nullptr).advance(look_ahead);
      if (l == 0) velocity = planar(motion) / look_ahead;
    }
    evaluate(self_.ahead_, pose);
    return velocity;
  }

  void carry_across(float seconds) {
    LocalPose& next = self_.poses_[2];
    LocalPose& next_after = self_.poses_[3];
    evaluate(self_.channels_, next);
    self_.root_surplus_ = self_.root_velocity_ - peek(next_after);
    self_.root_seconds_ = seconds;
    self_.root_elapsed_ = 0;
    self_.inertia_.start(
        {self_.pose_, self_.earlier_, self_.pose_age_, next, next_after, look_ahead}, seconds);
  }

  /// After a cut, nothing that came before has any velocity to give.
  void forget_motion() {
    self_.inertia_.stop();
    self_.root_seconds_ = 0;
    self_.root_velocity_ = Vec3{0};
    evaluate(self_.channels_, self_.pose_);
    self_.earlier_ = self_.pose_;
    self_.pose_age_ = 1;
    unshown_ = 0;
  }

  void sample_voice(const Voice& voice, LocalPose& pose) const {
    Layer* const first = self_.layers_.data();
    sample(data_.skeleton, data_.clips, {first, detail::add_layers(data_, voice, 1, first)}, pose);
  }

  bool tame(const Voice& voice) const { return voice.move && data_.moves[*voice.move].tame; }

  /// Gives how much of the pose under it the layer covers.
  float sample_layer(size_t layer, const ChannelState& state, LocalPose& pose) {
    const float weight = state.mixes ? detail::incoming_weight(state) : 1;
    if (layer > 0 && !state.in.move) {
      if (weight == 1 || !state.out.move) return 0;
      sample_voice(state.out, pose);
      return 1 - weight;
    }
    if (weight == 1 || (layer > 0 && !state.out.move)) {
      sample_voice(state.in, pose);
      return weight;
    }
    if (tame(state.in) && tame(state.out)) {
      Layer* const first = self_.layers_.data();
      Layer* const end = detail::add_layers(
          data_, state.in, weight, detail::add_layers(data_, state.out, 1 - weight, first));
      sample(data_.skeleton, data_.clips, {first, end}, pose);
      return 1;
    }
    sample_voice(state.out, pose);
    sample_voice(state.in, self_.poses_[0]);
    self_.fades_[layer].apply(pose, self_.poses_[0], weight);
    return 1;
  }

  void evaluate(std::span<const ChannelState> channels, LocalPose& pose) {
    sample_layer(0, channels[0], pose);
    for (size_t l = 1; l < channels.size(); ++l) {
      const detail::LayerData& layer = data_.layers[l];
      LocalPose& over = self_.poses_[1];
      const float weight = channels[l].weight.value;
      const float cover = weight > 0 ? weight * sample_layer(l, channels[l], over) : 0;
      if (!(cover > 0)) continue;
      layer.additive ? add(data_.skeleton, pose, over, layer.mask, cover)
                     : overlay(pose, over, layer.mask, cover);
    }
  }

  Animator& self_;
  const detail::RepertoireData& data_;
  /// How far the pose is behind.
  float unshown_ = 0;
  bool first_piece_ = true;
};

Animator::Animator(Repertoire repertoire)
    : repertoire_(std::move(repertoire)),
      pose_(repertoire_.data().skeleton.rest_pose()),
      inertia_(repertoire_.data().skeleton),
      poses_{pose_, pose_, pose_, pose_} {
  const detail::RepertoireData& data = repertoire_.data();
  channels_.resize(data.layers.size());
  ahead_.resize(data.layers.size());
  fades_.resize(data.layers.size(), CrossFade(data.skeleton));
  for (const NamedValue& value : data.values) values_.push_back(value.start);
  signals_.events.resize(2 * data.event_names.size());
  for (size_t l = 0; l < data.layers.size(); ++l)
    Step(*this).channel(l).play(data.layers[l].base, 0, Transition::cut);
  advance(0);
}

Animator::Animator(const Character& character, const AnimatorOptions& options)
    : Animator(Repertoire::make(character, options).value()) {}

Animator::Queued Animator::queue(MoveId action) {
  require(action < repertoire_.move_count(), "the repertoire has no such move");
  return Step(*this).channel(repertoire_.layer_of(action)).queue(action);
}

void Animator::play(MoveId base, float seconds, Transition transition) {
  require(base < repertoire_.move_count(), "the repertoire has no such move");
  Step(*this)
      .channel(repertoire_.layer_of(base))
      .play(base, detail::sane_step(seconds), transition);
}

void Animator::cancel(size_t layer, float seconds, Transition transition) {
  require(layer < channels_.size(), "the repertoire has no such layer");
  Step(*this).channel(layer).cancel(detail::sane_step(seconds), transition);
}

void Animator::set_value(size_t value, float number) {
  require(value < values_.size(), "the repertoire has no such value");
  values_[value] = std::isfinite(number) ? std::clamp(number, -1e15F, 1e15F) : 0;
}

void Animator::advance(float seconds) {
  Step step(*this);
  for (size_t l = 0; !started_ && l < channels_.size(); ++l) step.channel(l).snap_weights();
  started_ = started_ || seconds > 0;
  std::copy(signals_.events.data() + signals_.reported, signals_.events.data() + signals_.fired,
            signals_.events.data());
  signals_.fired -= std::exchange(signals_.reported, 0);
  step.run(detail::sane_step(seconds));
  signals_.reported = signals_.fired;
}

void Animator::transfer(detail::Archive& archive) {
  archive(channels_, values_, started_, pose_, earlier_, pose_age_, root_motion_, root_velocity_,
          root_surplus_, root_seconds_, root_elapsed_, signals_.reported, signals_.fired,
          signals_.jolt, signals_.cut, signals_.settling);
  archive(inertia_);
  const std::span<const std::string> names = repertoire_.event_names();
  archive.demand(signals_.reported <= std::min(signals_.fired, names.size()) &&
                 signals_.fired - signals_.reported <= names.size() && pose_age_ > 0);
  for (size_t e = 0; e < signals_.fired && archive.demand(true); ++e) {
    FiredEvent& event = signals_.events[e];
    archive(event.index, event.count);
    if (archive.restoring() && archive.demand(event.index < names.size()))
      event.name = names[event.index];
  }
  for (size_t l = 0; l < channels_.size(); ++l) {
    if (archive.restoring())
      archive.demand(detail::is_possible(repertoire_.data(), channels_[l]) &&
                     !channels_[l].patient);
    // The next cross-fade starts afresh.
    if (channels_[l].blend_elapsed < channels_[l].blend_seconds) archive(fades_[l]);
  }
}

void Animator::save(Snapshot& snapshot) const {
  detail::Archive::save(repertoire_.data().identity, snapshot, [&](detail::Archive& archive) {
    const_cast<Animator*>(this)->transfer(archive);
  });
}

Result<void> Animator::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(
      repertoire_.data().identity, snapshot, [&](detail::Archive& archive) { transfer(archive); },
      [&] { *this = Animator(repertoire_); });
}

bool Animator::within(MoveId action, Window window) const {
  require(action < repertoire_.move_count(), "the repertoire has no such move");
  const detail::MoveData& move = repertoire_.data().moves[action];
  const auto passed = [&](const Voice& voice) {
    return voice.move == action && voice.action && voice.heard && voice.began <= window.to &&
           voice.times[move.leader] >= window.from;
  };
  return passed(channels_[move.layer].in) || passed(channels_[move.layer].out);
}

Animator::Status Animator::status(size_t layer) const {
  require(layer < channels_.size(), "the repertoire has no such layer");
  const ChannelState& state = channels_[layer];
  Status status{.playing = state.in.move,
                .action = state.in.action,
                .weight = detail::incoming_weight(state),
                .inertial = !state.mixes && detail::incoming_weight(state) < 1,
                .waiting = std::span(state.queue).first(state.waiting)};
  if (status.weight < 1) status.outgoing = state.out.move;
  if (!state.in.move) return status;
  const detail::MoveData& move = repertoire_.data().moves[*state.in.move];
  const double time = state.in.times[move.leader];
  const double duration = move.lead().duration;
  status.duration = move.lead().duration;
  status.time =
      static_cast<float>(state.in.loops ? move.lead().wrap(time) : std::min(time, duration));
  for (size_t s = 0; s < move.strands.size(); ++s)
    status.clip_weights[s] = move.strands.size() == 1 ? 1 : state.in.weights[s].value;
  for (size_t foot = 0; foot < 2; ++foot) {
    for (const auto [from, to] : move.lead().contacts[foot].planted)
      status.planted[foot] = status.planted[foot] || (status.time >= from && status.time <= to) ||
                             status.time + status.duration <= to;
  }
  return status;
}

}  // namespace sinew

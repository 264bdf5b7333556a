#include "sinew/motion/animator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "motion/channel.hpp"
#include "runtime/archive.hpp"
#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"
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

Vec4 to_vec4(const RootMotion& motion) { return {motion.translation, motion.turn}; }

}  // namespace

/// One call of `advance`, cut into pieces wherever a blend starts or ends.
class Animator::Step {
 public:
  explicit Step(Animator& animator)
      : self_(animator), state_(animator.state_), data_(animator.repertoire_.data()) {}

  detail::EventLog events() const { return {data_.event_names, self_.events_, state_.events}; }

  Channel channel(size_t layer) const { return channel(layer, state_.channels[layer]); }
  Channel channel(size_t layer, ChannelState& state) const {
    return {data_, layer, detail::TransitionPolicy::inertialize, state_.values, state, events()};
  }

  void run(double seconds) {
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      ChannelState& state = state_.channels[l];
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
    // A cross-fade that is over has no state to keep.
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      if (state_.channels[l].blend_elapsed == state_.channels[l].blend_seconds)
        state_.fades[l].restart();
    }
  }

 private:
  /// Starts what is due, and gives how much of `seconds` there is until the next change.
  double begin_piece(double seconds) {
    double piece = seconds;
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      Channel layer = channel(l);
      double& wait = state_.channels[l].until_change;
      if (wait > seconds + 2 * instant) continue;
      wait = layer.until_change();
      while (wait <= instant && layer.until_handover() <= instant) {
        // Inertialization starts from the pose of this very moment.
        if (unshown_ > 0) show();
        layer.hand_over();
        wait = layer.until_change();
      }
      piece = std::min(piece, std::max(wait, instant));
      if (state_.channels[l].blend_elapsed == 0) state_.fades[l].restart();
    }
    float inertial_seconds = 0;
    bool cut = false;
    for (ChannelState& layer : state_.channels) {
      inertial_seconds = std::max(inertial_seconds, std::exchange(layer.discontinuity.seconds, 0));
      cut = std::exchange(layer.discontinuity.cut, false) || cut;
    }
    if (cut) {
      forget_motion();
    } else if (inertial_seconds > 0) {
      carry_across(inertial_seconds);
    }
    return piece;
  }

  void advance(double seconds) {
    RootMotion motion = channel(0).advance(seconds);
    for (size_t l = 1; l < data_.layers.size(); ++l) channel(l).advance(seconds);
    const auto time = static_cast<float>(seconds);
    if (state_.root_elapsed < state_.root_seconds) {
      const double gone =
          detail::mean_smoothstep(state_.root_elapsed / state_.root_seconds,
                                  (state_.root_elapsed + seconds) / state_.root_seconds);
      const Vec4 surplus = state_.root_surplus * static_cast<float>(seconds * (1 - gone));
      motion = {motion.translation + Vec3{surplus}, motion.turn + surplus.w};
      state_.root_elapsed += time;
    }
    if (time >= shortest_age) state_.root_velocity = to_vec4(motion) * (1 / time);
    state_.root_motion =
        std::exchange(first_piece_, false) ? motion : state_.root_motion.then(motion);
    state_.inertia.advance(time);
    for (ChannelState& layer : state_.channels)
      layer.discontinuity.settling = state_.inertia.active();
    unshown_ += time;
  }

  /// Brings the pose up to date.
  void show() {
    if (unshown_ >= shortest_age) {
      std::swap(state_.earlier, state_.pose);
      state_.pose_age = 0;
    }
    state_.pose_age += std::exchange(unshown_, 0);
    evaluate(state_.channels, state_.pose);
    if (state_.inertia.active()) state_.inertia.apply(state_.pose);
  }

  /// Plays the new motion a moment ahead, on a copy, and gives its root's velocity.
  Vec4 peek(LocalPose& pose) {
    Vec4 velocity{0};
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      self_.ahead_[l] = state_.channels[l];
      self_.ahead_[l].in.heard = self_.ahead_[l].out.heard = false;
      const RootMotion motion = channel(l, self_.ahead_[l]).advance(look_ahead);
      if (l == 0) velocity = to_vec4(motion) / look_ahead;
    }
    evaluate(self_.ahead_, pose);
    return velocity;
  }

  void carry_across(float seconds) {
    LocalPose& next = self_.poses_[2];
    LocalPose& next_after = self_.poses_[3];
    evaluate(state_.channels, next);
    state_.root_surplus = state_.root_velocity - peek(next_after);
    state_.root_seconds = seconds;
    state_.root_elapsed = 0;
    state_.inertia.start(
        {state_.pose, state_.earlier, state_.pose_age, next, next_after, look_ahead}, seconds);
  }

  /// After a cut, nothing that came before has any velocity to give.
  void forget_motion() {
    state_.inertia.stop();
    state_.root_seconds = 0;
    state_.root_velocity = Vec4{0};
    evaluate(state_.channels, state_.pose);
    state_.earlier = state_.pose;
    state_.pose_age = 1;
    unshown_ = 0;
  }

  void sample_voice(const Voice& voice, LocalPose& pose) const {
    ClipSample* const first = self_.samples_.data();
    sample(data_.skeleton, data_.clips, {first, detail::add_samples(data_, voice, 1, first)}, pose);
  }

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
    if (!state.may_flip) {
      ClipSample* const first = self_.samples_.data();
      ClipSample* const end = detail::add_samples(
          data_, state.in, weight, detail::add_samples(data_, state.out, 1 - weight, first));
      sample(data_.skeleton, data_.clips, {first, end}, pose);
      return 1;
    }
    sample_voice(state.out, pose);
    sample_voice(state.in, self_.poses_[0]);
    state_.fades[layer].apply(pose, self_.poses_[0], weight);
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
  detail::AnimatorState& state_;
  const detail::RepertoireData& data_;
  /// How far the pose is behind.
  float unshown_ = 0;
  bool first_piece_ = true;
};

Animator::Animator(Repertoire repertoire)
    : repertoire_(std::move(repertoire)),
      state_{.pose = repertoire_.data().skeleton.rest_pose(),
             .inertia = Inertia(repertoire_.data().skeleton)},
      poses_{state_.pose, state_.pose, state_.pose, state_.pose} {
  const detail::RepertoireData& data = repertoire_.data();
  state_.channels.resize(data.layers.size());
  ahead_.resize(data.layers.size());
  state_.fades.resize(data.layers.size(), CrossFade(data.skeleton));
  for (const NamedValue& value : data.values) state_.values.push_back(value.start);
  events_.resize(2 * data.event_names.size());
  for (size_t l = 0; l < data.layers.size(); ++l)
    Step(*this).channel(l).play(data.layers[l].base, 0, Transition::cut);
  advance(0);
}

Animator::Animator(const Character& character, const AnimatorOptions& options)
    : Animator(Repertoire::make(character, options).value()) {}

Animator::Queued Animator::queue(MoveId action) { return queue_at(action, 0); }

Animator::Queued Animator::queue_at(MoveId action, float time) {
  require(action < repertoire_.move_count(), "the repertoire has no such move");
  return Step(*this).channel(repertoire_.layer_of(action)).queue(action, detail::sane_time(time));
}

void Animator::play(MoveId base, float seconds, Transition transition) {
  require(base < repertoire_.move_count(), "the repertoire has no such move");
  Step(*this)
      .channel(repertoire_.layer_of(base))
      .play(base, detail::sane_step(seconds), transition);
}

void Animator::play_at(MoveId base, float time, float seconds, Transition transition) {
  require(base < repertoire_.move_count(), "the repertoire has no such move");
  Step(*this)
      .channel(repertoire_.layer_of(base))
      .play_at(base, detail::sane_time(time), detail::sane_step(seconds), transition);
}

void Animator::cancel(size_t layer, float seconds, Transition transition) {
  require(layer < state_.channels.size(), "the repertoire has no such layer");
  Step(*this).channel(layer).cancel(detail::sane_step(seconds), transition);
}

void Animator::set_value(size_t value, float number) {
  require(value < state_.values.size(), "the repertoire has no such value");
  state_.values[value] = std::isfinite(number) ? std::clamp(number, -1e15F, 1e15F) : 0;
}

void Animator::advance(float seconds) {
  Step step(*this);
  for (size_t l = 0; !state_.started && l < state_.channels.size(); ++l)
    step.channel(l).snap_weights();
  state_.started = state_.started || seconds > 0;
  step.events().begin_step();
  step.run(detail::sane_step(seconds));
  step.events().end_step();
}

void Animator::take_over(const LocalPose& pose, const LocalPose& earlier, float age,
                         float seconds) {
  require(detail::PoseLayout::alike(pose, state_.pose) && detail::PoseLayout::alike(pose, earlier),
          "the pose is of another skeleton");
  // Either argument may be the animator's own pose.
  poses_[0] = age >= shortest_age ? earlier : pose;
  state_.pose = pose;
  state_.earlier = poses_[0];
  state_.pose_age = age >= shortest_age ? detail::sane_step(age) : 1;
  seconds = detail::sane_step(seconds);
  for (ChannelState& layer : state_.channels) layer.discontinuity = {seconds, !(seconds > 0), true};
}

void Animator::take_over(const LocalPose& pose, std::span<const JointVelocity> velocities,
                         float seconds) {
  require(detail::PoseLayout::alike(pose, state_.pose), "the pose is of another skeleton");
  require(velocities.empty() || velocities.size() == pose.joint_count(),
          "each joint needs a velocity");
  constexpr float age = 1.0F / 240;
  LocalPose& earlier = poses_[1] = pose;
  for (size_t j = 0; j < velocities.size(); ++j) {
    const auto [linear, angular] = velocities[j];
    require(std::isfinite(glm::dot(linear, linear) + glm::dot(angular, angular)),
            "a velocity is not finite");
    Transform joint = pose.joint(j);
    joint.translation -= linear * age;
    joint.rotation =
        axis_angle(normalize_or(angular, y_axis), -age * glm::length(angular)) * joint.rotation;
    earlier.set_joint(j, joint);
  }
  take_over(pose, earlier, age, seconds);
}

JointVelocity Animator::velocity(size_t joint) const {
  const Transform before = state_.earlier.joint(joint);
  const Transform now = state_.pose.joint(joint);
  return {(now.translation - before.translation) / state_.pose_age,
          rotation_vector(now.rotation * glm::conjugate(before.rotation)) / state_.pose_age};
}

void Animator::transfer(detail::Archive& archive) {
  archive(state_);
  Step(*this).events().transfer(archive);
  if (!archive.restoring()) return;
  archive.demand(state_.pose_age > 0);
  for (const ChannelState& channel : state_.channels)
    archive.demand(detail::is_possible(repertoire_.data(), channel));
}

void Animator::save(Snapshot& snapshot) const {
  detail::Archive::save(repertoire_.data().identity, *this, snapshot);
}

Result<void> Animator::restore(std::span<const std::byte> snapshot) {
  return detail::Archive::restore(repertoire_.data().identity, *this, snapshot,
                                  [&] { *this = Animator(repertoire_); });
}

bool Animator::within(MoveId action, Window window) const {
  require(action < repertoire_.move_count(), "the repertoire has no such move");
  const detail::MoveData& move = repertoire_.data().moves[action];
  const auto passed = [&](const Voice& voice) {
    return voice.move == action && voice.action && voice.heard && voice.began <= window.to &&
           voice.times[move.leader] >= window.from;
  };
  return passed(state_.channels[move.layer].in) || passed(state_.channels[move.layer].out);
}

Animator::Status Animator::status(size_t layer) const {
  require(layer < state_.channels.size(), "the repertoire has no such layer");
  const ChannelState& state = state_.channels[layer];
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
  for (size_t s = 0; s < move.samples.size(); ++s)
    status.clip_weights[s] = move.samples.size() == 1 ? 1 : state.in.weights[s].value;
  for (size_t foot = 0; foot < 2; ++foot) {
    for (const auto [from, to] : move.lead().prepared->analysis.contacts[foot].planted)
      status.planted[foot] = status.planted[foot] || (status.time >= from && status.time <= to) ||
                             status.time + status.duration <= to;
  }
  return status;
}

}  // namespace sinew

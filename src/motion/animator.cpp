#include "sinew/motion/animator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/float_mode.hpp"
#include "motion/channel.hpp"
#include "motion/marks.hpp"
#include "motion/pose_recipe.hpp"
#include "runtime/archive.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "runtime/scratch.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

using detail::Channel;
using detail::ChannelState;
using detail::instant;
using detail::Voice;
using Use = detail::Scratch::Use;

/// How far a new motion is played ahead, to find its velocity.
constexpr float look_ahead = 1.0F / 60;
/// Poses closer together than this differ mostly by rounding.
constexpr float min_age = 5e-5F;

Vec4 to_vec4(const RootMotion& motion) { return {motion.translation, motion.turn}; }

float age_of(const detail::AnimatorState& state) {
  return std::copysign(std::max(std::abs(state.pose_age), min_age), state.pose_age);
}

JointVelocity velocity_between(const Transform& before, const Transform& now, float seconds) {
  return {(now.translation - before.translation) / seconds,
          rotation_vector(now.rotation * glm::conjugate(before.rotation)) / seconds};
}

/// Makes the pose of a recipe in the thread's working memory.
const LocalPose& make_in_scratch(const detail::RepertoireData& data,
                                 const detail::AnimatorState& state, Use use,
                                 const detail::PoseRecipe& recipe) {
  LocalPose& pose = detail::Scratch::of_this_thread().pose(use, data.skeleton);
  detail::make_pose(data, state, recipe, pose);
  return pose;
}

}  // namespace

/// One call of `advance`, cut into pieces wherever a blend starts or ends.
class Animator::Step {
 public:
  explicit Step(Animator& animator)
      : self_(animator), state_(animator.state_), data_(data_of(animator.repertoire_)) {}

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
      // Only a voice that is heard counts in `within`, and that ends with its blend.
      if (layer.blending()) state.out.began = layer.time_of(state.out);
      if (!data_.layers[l].changes.empty()) channel(l).change_state();
    }
    do {
      const double piece = begin_piece(seconds);
      advance(piece);
      seconds -= piece;
    } while (seconds > 0);
    show();
    // An inertialization that neither pose has a part of has no state to keep.
    constexpr Inertia::Remainder none;
    if (state_.shown.inertia == none && state_.earlier.inertia == none) state_.inertia.stop();
  }

  /// Before the first step, weights jump to where the values put them.
  void snap_weights() const {
    for (size_t l = 0; !state_.started && l < data_.layers.size(); ++l) channel(l).snap_weights();
  }

  /// Starts to inertialize from a pose, which was `before` so many seconds ago, to what now plays.
  void carry_across(const LocalPose& shown, const LocalPose& before, float age, float seconds) {
    restart_new_fades();
    write_recipes(state_.shown);
    state_.root_surplus = state_.root_velocity - peek(state_.earlier);
    state_.root_seconds = seconds;
    state_.root_elapsed = 0;
    state_.shown.inertia = state_.earlier.inertia = {};
    state_.inertia.start({shown, before, age, make(Use::next, state_.shown),
                          make(Use::next_after, state_.earlier), look_ahead},
                         seconds);
    // With the new difference, these give the old motion's pose now and a moment ahead.
    state_.shown.inertia = {1, 0};
    state_.earlier.inertia = {1, look_ahead};
    state_.pose_age = -look_ahead;
  }

  /// After a cut, nothing that came before has any velocity to give.
  void forget_motion() {
    restart_new_fades();
    state_.inertia.stop();
    state_.root_seconds = 0;
    state_.root_velocity = Vec4{0};
    write_recipes(state_.shown);
    state_.earlier = state_.shown;
    state_.pose_age = 1;
    unshown_ = 0;
  }

 private:
  /// Starts what is due, and gives how much of `seconds` there is until the next change.
  double begin_piece(double seconds) {
    double piece = seconds;
    if (data_.cancels_layers) cancel_layers();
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
      carry_across(make(Use::shown, state_.shown), make(Use::earlier, state_.earlier),
                   age_of(state_), inertial_seconds);
    } else {
      restart_new_fades();
    }
    return piece;
  }

  void advance(double seconds) {
    const bool was_blending = channel(0).blending();
    RootMotion motion = channel(0).advance(seconds);
    // Between transitions, the first layer's cross-fade serves the direct blend.
    if (!state_.direct.empty() && !channel(0).blending() &&
        (was_blending || state_.shown.blend_count < 2 || state_.shown.blends[1].layer > 0))
      state_.fades[0].restart();
    for (size_t l = 1; l < data_.layers.size(); ++l) channel(l).advance(seconds);
    const auto time = static_cast<float>(seconds);
    if (data_.direct_events && !state_.channels[0].in.move)
      detail::fire_direct_events(data_, state_.direct, time, events());
    for (size_t d = 0; d < state_.direct.size(); ++d) {
      DirectPlay& play = state_.direct[d];
      if (play.weight > 0) play.time = data_.direct[d].within(play.time + play.rate * time);
    }
    if (state_.root_elapsed < state_.root_seconds) {
      const double gone =
          detail::mean_smoothstep(state_.root_elapsed / state_.root_seconds,
                                  (state_.root_elapsed + seconds) / state_.root_seconds);
      const Vec4 surplus = state_.root_surplus * static_cast<float>(seconds * (1 - gone));
      motion = {motion.translation + Vec3{surplus}, motion.turn + surplus.w};
      state_.root_elapsed += time;
    }
    if (time >= min_age) state_.root_velocity = to_vec4(motion) * (1 / time);
    state_.root_motion =
        std::exchange(first_piece_, false) ? motion : state_.root_motion.then(motion);
    state_.inertia.advance(time);
    for (ChannelState& layer : state_.channels)
      layer.discontinuity.settling = state_.inertia.active();
    unshown_ += time;
  }

  void cancel_layers() const {
    const Voice& body = state_.channels[0].in;
    if (!body.action || !data_.moves[*body.move].cancels_layers) return;
    for (size_t l = 1; l < data_.layers.size(); ++l)
      channel(l).cancel(data_.moves[*body.move].blend_in, Transition::cross_fade);
  }

  void restart_new_fades() {
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      const ChannelState& layer = state_.channels[l];
      if (layer.may_flip && layer.blend_elapsed == 0) state_.fades[l].restart();
    }
  }

  void write_recipes(detail::PoseRecipe& recipe) const {
    const float uncancelled = detail::uncancelled_share(data_, state_.channels[0]);
    for (size_t l = 0; l < data_.layers.size(); ++l)
      detail::write_recipe(data_, l, state_.channels[l], state_.direct, 0, uncancelled, recipe);
    recipe.inertia = state_.inertia.remainder();
  }

  const LocalPose& make(Use use, const detail::PoseRecipe& recipe) const {
    return make_in_scratch(data_, state_, use, recipe);
  }

  /// Brings the recipe of the pose up to date.
  void show() {
    if (unshown_ >= min_age) {
      std::swap(state_.earlier, state_.shown);
      state_.pose_age = 0;
    }
    state_.pose_age += std::exchange(unshown_, 0);
    write_recipes(state_.shown);
  }

  /// Plays the new motion a moment ahead, on a copy, and gives its root's velocity.
  Vec4 peek(detail::PoseRecipe& recipe) const {
    Vec4 velocity{0};
    float uncancelled = 1;
    for (size_t l = 0; l < data_.layers.size(); ++l) {
      ChannelState ahead = state_.channels[l];
      ahead.in.heard = ahead.out.heard = false;
      const RootMotion motion = channel(l, ahead).advance(look_ahead);
      if (l == 0) {
        velocity = to_vec4(motion) / look_ahead;
        uncancelled = detail::uncancelled_share(data_, ahead);
      }
      detail::write_recipe(data_, l, ahead, state_.direct, look_ahead, uncancelled, recipe);
    }
    return velocity;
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
      state_{.inertia = Inertia(data_of(repertoire_).skeleton)} {
  const detail::RepertoireData& data = data_of(repertoire_);
  detail::Scratch::of_this_thread().reserve_poses(data.skeleton);
  state_.channels.resize(data.layers.size());
  state_.direct.resize(data.direct.size());
  state_.earlier = state_.shown = detail::make_recipe(data);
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
  state_.values[value] = detail::sane_value(number);
}

void Animator::set_direct(size_t clip, const DirectPlay& play) {
  require(clip < state_.direct.size(), "the direct blend has no such clip");
  require(std::isfinite(play.time + play.rate + play.weight), "a direct clip needs finite numbers");
  require(play.alternative < data_of(repertoire_).direct[clip].clips.size(),
          "the direct clip has no such alternative");
  state_.direct[clip] = play;
}

void Animator::inertialize(float seconds) {
  float& asked = state_.channels[0].discontinuity.seconds;
  asked = std::max(asked, detail::sane_step(seconds));
}

void Animator::play_on(float seconds) {
  Step step(*this);
  step.snap_weights();
  state_.started = state_.started || seconds > 0;
  step.events().begin_step();
  step.run(detail::sane_step(seconds));
  step.events().end_step();
  pose_.invalidate();
}

void Animator::advance(float seconds) {
  const detail::StandardFloats floats;
  play_on(seconds);
  detail::make_shown_pose(data_of(repertoire_), state_, pose_.overwrite());
}

const LocalPose& Animator::pose() const {
  return pose_.get([&](LocalPose& pose) {
    detail::make_pose(data_of(repertoire_), state_, state_.shown, pose);
  });
}

void Animator::take_over(const LocalPose& pose, const LocalPose& earlier, float age,
                         float seconds) {
  const detail::StandardFloats floats;
  require(detail::PoseLayout::alike(pose, data_of(repertoire_).skeleton.rest_pose()) &&
              detail::PoseLayout::alike(pose, earlier),
          "the pose is of another skeleton");
  for (ChannelState& layer : state_.channels) layer.discontinuity = {.settling = true};
  Step step(*this);
  step.snap_weights();
  seconds = detail::sane_step(seconds);
  if (seconds > 0) {
    const bool moves = age >= min_age;
    step.carry_across(pose, moves ? earlier : pose, moves ? detail::sane_step(age) : 1, seconds);
  } else {
    step.forget_motion();
  }
  pose_.invalidate();
}

void Animator::take_over(const LocalPose& pose, std::span<const JointVelocity> velocities,
                         float seconds) {
  const detail::StandardFloats floats;
  const Skeleton& skeleton = data_of(repertoire_).skeleton;
  require(detail::PoseLayout::alike(pose, skeleton.rest_pose()), "the pose is of another skeleton");
  require(velocities.empty() || velocities.size() == pose.joint_count(),
          "each joint needs a velocity");
  constexpr float age = 1.0F / 240;
  LocalPose& earlier = detail::Scratch::of_this_thread().pose(Use::earlier, skeleton) = pose;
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
  const Transform now = pose().joint(joint);
  const LocalPose& before =
      make_in_scratch(data_of(repertoire_), state_, Use::earlier, state_.earlier);
  return velocity_between(before.joint(joint), now, age_of(state_));
}

void Animator::velocities(std::span<JointVelocity> out) const {
  const LocalPose& now = pose();
  require(out.size() == now.joint_count(), "each joint needs room for a velocity");
  const LocalPose& before =
      make_in_scratch(data_of(repertoire_), state_, Use::earlier, state_.earlier);
  for (size_t j = 0; j < out.size(); ++j)
    out[j] = velocity_between(before.joint(j), now.joint(j), age_of(state_));
}

void Animator::transfer(detail::Archive& archive) {
  archive(state_);
  Step(*this).events().transfer(archive);
  if (!archive.restoring()) return;
  const detail::RepertoireData& data = data_of(repertoire_);
  archive.demand(std::isfinite(state_.pose_age));
  for (size_t d = 0; d < data.direct.size(); ++d)
    archive.demand(state_.direct[d].alternative < data.direct[d].clips.size());
  for (const ChannelState& channel : state_.channels)
    archive.demand(detail::is_possible(data, channel));
  for (const detail::PoseRecipe* recipe : {&state_.shown, &state_.earlier}) {
    archive.demand(recipe->blend_count <= recipe->blends.size() &&
                   recipe->sample_count <= recipe->samples.size() &&
                   detail::is_possible(data, detail::view_of(*recipe)));
  }
  pose_.invalidate();
}

void Animator::save(Snapshot& snapshot) const {
  detail::Archive::save(data_of(repertoire_).identity, *this, snapshot);
}

Result<void> Animator::restore(std::span<const std::byte> snapshot) {
  Result<void> result = detail::Archive::restore(data_of(repertoire_).identity, *this, snapshot,
                                                 [&] { *this = Animator(repertoire_); });
  // The host may be holding a reference to it.
  pose();
  return result;
}

bool Animator::within(MoveId action, Window window) const {
  require(action < repertoire_.move_count(), "the repertoire has no such move");
  const detail::MoveData& move = data_of(repertoire_).moves[action];
  const auto passed = [&](const Voice& voice) {
    return voice.move == action && voice.action && voice.heard && voice.began <= window.to &&
           voice.times[move.leader] >= window.from;
  };
  return passed(state_.channels[move.layer].in) || passed(state_.channels[move.layer].out);
}

float Animator::curve(size_t curve) const {
  require(curve < data_of(repertoire_).curves.size(), "the repertoire has no such curve");
  const detail::StandardFloats floats;
  return detail::read_curve(data_of(repertoire_), state_, curve);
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
  const detail::MoveData& move = data_of(repertoire_).moves[*state.in.move];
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

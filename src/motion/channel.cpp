#include "motion/channel.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sinew::detail {
namespace {

constexpr double never = std::numeric_limits<double>::max();

using Weights = std::array<float, max_blend_points>;

/// Gradient bands: a clip's weight falls from 1 at its own place to 0 at the nearest other one in
/// that direction. They suit any layout, and on a line they blend the two neighbours linearly.
Weights band_weights(const std::vector<BlendSample>& samples, Vec2 place) {
  Weights weights{};
  if (samples.size() == 1) return {1};
  float total = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    float weight = 1;
    for (const BlendSample& other : samples) {
      const Vec2 way = other.at - samples[i].at;
      const float squared = glm::dot(way, way);
      if (squared > 0)
        weight = std::min(weight, 1 - glm::dot(place - samples[i].at, way) / squared);
    }
    total += weights[i] = std::max(weight, 0.0F);
  }
  if (!(total > 0)) return {1};
  for (size_t i = 0; i < samples.size(); ++i) weights[i] /= total;
  return weights;
}

bool holds(const ChangeData::Test& test, float value) {
  switch (test.test) {
    case Condition::Test::above: return value > test.threshold;
    case Condition::Test::below: return value < test.threshold;
    case Condition::Test::equal: return value == test.threshold;
    case Condition::Test::unequal: break;
  }
  return value != test.threshold;
}

void add_scaled(RootMotion& sum, const RootMotion& motion, float weight) {
  sum.translation += motion.translation * weight;
  sum.turn += motion.turn * weight;
}

}  // namespace

bool is_possible(const RepertoireData& repertoire, const ChannelState& state) {
  const auto is_move = [&](std::optional<MoveId> move) {
    return !move || *move < repertoire.moves.size();
  };
  const auto is_time = [](double time) { return time >= 0 && time < 1e13; };
  // A clip that is kept in step with another can be before its start.
  const auto is_clip_time = [](double time) { return std::abs(time) < 1e13; };
  const auto is_voice = [&](const Voice& voice) {
    if (!voice.move || !is_move(voice.move))
      return !voice.move && !voice.action && !voice.loops && !voice.heard;
    const size_t samples = repertoire.moves[*voice.move].samples.size();
    return std::all_of(voice.times.begin(), voice.times.begin() + samples, is_clip_time) &&
           std::all_of(voice.weights.begin(), voice.weights.begin() + samples,
                       [](Damped w) { return std::abs(w.value) + std::abs(w.rate) < 1e9F; });
  };
  return is_voice(state.in) && is_voice(state.out) && is_move(state.base) &&
         is_clip_time(state.base_time) && is_time(state.blend_elapsed) &&
         is_time(state.blend_seconds - state.blend_elapsed) &&
         state.waiting <= repertoire.queue_length &&
         std::all_of(state.queue.begin(), state.queue.begin() + state.waiting, [&](Request r) {
           return is_move(r.move) && is_time(r.waited) && is_time(r.start);
         });
}

bool Channel::walks(const Voice& voice) const {
  return voice.loops && move_of(voice).lead().walks();
}

double Channel::phase_of(const Voice& voice) const {
  return move_of(voice).lead().footfalls().phase_at(time_of(voice));
}

/// Of the present cycle of its heaviest clip, if it loops.
double Channel::seconds_left(const Voice& voice) const {
  if (!voice.move) return never;
  const MoveData& move = move_of(voice);
  size_t heaviest = move.leader;
  for (size_t i = 0; voice.loops && i < move.samples.size(); ++i) {
    if (voice.weights[i].value > voice.weights[heaviest].value) heaviest = i;
  }
  const double duration = move.samples[heaviest].duration;
  const double time = voice.times[heaviest];
  const double played = voice.loops ? move.samples[heaviest].wrap(time) : std::min(time, duration);
  return (duration - played) / move.speed;
}

Channel::Stride Channel::stride_of(const Voice& voice) const {
  const MoveData& move = move_of(voice);
  const double phase = phase_of(voice);
  double sum = 0;
  double total = 0;
  for (size_t i = 0; i < move.samples.size(); ++i) {
    // While only a standing clip shows, the steps go on at the leader's pace.
    const double weight = voice.weights[i].value + (i == move.leader ? 1e-6 : 0);
    if (!move.samples[i].walks() || !(weight > 0)) continue;
    sum += weight * move.samples[i].footfalls().step_at(phase);
    total += weight;
  }
  return {phase, sum / (total * move.speed)};
}

void Channel::follow_values(Voice& voice, float half_life, float seconds) const {
  const MoveData& move = move_of(voice);
  const auto value = [&](std::optional<size_t> index) { return index ? values_[*index] : 0; };
  const Weights goals = band_weights(move.samples, {value(move.by[0]), value(move.by[1])});
  for (size_t i = 0; i < move.samples.size(); ++i)
    voice.weights[i].follow(goals[i], half_life, seconds);
}

void Channel::snap_weights() {
  if (state_.in.move) follow_values(state_.in, 0, 0);
  if (layer_.weight) state_.weight = {std::clamp(values_[*layer_.weight], 0.0F, 1.0F)};
}

Voice Channel::make_voice(std::optional<MoveId> move, bool action, double time) const {
  if (!move) return {};
  const MoveData& data = repertoire_.moves[*move];
  Voice voice{move, action, !action && data.loop, true, time};
  voice.times.fill(time);
  for (size_t i = 0; i < data.samples.size(); ++i) {
    if (i == data.leader) continue;
    if (walks(voice) && data.samples[i].walks())
      voice.times[i] = data.samples[i].footfalls().time_at(phase_of(voice));
    // The clips of an action end together.
    if (!voice.loops && data.lead().duration > 0)
      voice.times[i] *= data.samples[i].duration / data.lead().duration;
  }
  follow_values(voice, 0, 0);
  return voice;
}

/// Fires what is left of an action that is dropped a little before its end.
void Channel::finish(Voice& voice) {
  if (voice.heard) fire(voice, time_of(voice), never);
  voice.heard = false;
}

bool Channel::may_flip(const Voice& a, const Voice& b) const {
  if (!a.move || !b.move) return true;
  // One blend can follow only one guide.
  if (move_of(a).guide != Guides::none || move_of(b).guide != Guides::none) return true;
  for (const BlendSample& p : move_of(a).samples) {
    for (const BlendSample& q : move_of(b).samples) {
      if (!stay_within_half_turn(p.prepared->cones, q.prepared->cones)) return true;
    }
  }
  return false;
}

void Channel::start(const Voice& voice, double seconds, Transition transition, bool let_finish) {
  const bool interrupts = blending() && state_.mixes;
  // Two actions can be farther apart than either is from the base, and a blend that is cut into has
  // its own speed to lose.
  const bool far =
      blending() || state_.discontinuity.settling || (state_.in.action && voice.action);
  const double settle = repertoire_.settle_seconds;
  finish(state_.out);
  if (!state_.in.action) state_.base_time = time_of(state_.in);
  state_.out = state_.in;
  state_.out.heard = state_.out.action && let_finish;
  state_.in = voice;
  state_.blend_seconds = transition == Transition::cut || !(seconds > instant) ? 0 : seconds;
  state_.blend_elapsed = 0;
  state_.until_change = 0;
  state_.mixes = transition == Transition::cross_fade && !interrupts && blending() &&
                 seconds >= (far ? 1.25 * settle : settle) - instant;
  if (policy_ == TransitionPolicy::finish_fades && transition != Transition::cut) {
    state_.blend_seconds = std::max({seconds, settle, 0.01});
    state_.mixes = true;
  }
  if (!blending()) finish(state_.out);
  state_.may_flip = state_.mixes && may_flip(state_.out, state_.in);
  if (policy_ == TransitionPolicy::finish_fades) return;

  Discontinuity& discontinuity = state_.discontinuity;
  if (transition == Transition::cut) {
    discontinuity.cut = true;
  } else if (!state_.mixes) {
    const bool as_asked = transition == Transition::inertial && seconds > instant;
    discontinuity.seconds = std::max(
        discontinuity.seconds,
        static_cast<float>(as_asked ? seconds : std::max(seconds, far ? 1.5 * settle : settle)));
  }
}

/// A base that walks comes back in at the footfall that is most like how the action leaves the
/// feet. Any other goes on from where it was.
void Channel::resume_base(double seconds, Transition transition, bool let_finish) {
  double time = state_.base_time;
  const bool stated = std::exchange(state_.base_time_stated, false);
  if (!stated && state_.base && repertoire_.moves[*state_.base].loop) {
    const Footfalls& footfalls = repertoire_.moves[*state_.base].lead().footfalls();
    const Vec3 stance = move_of(state_.in).lead().prepared->last_stance;
    const auto nearest = std::min_element(
        footfalls.stances.begin(), footfalls.stances.end(),
        [&](Vec3 a, Vec3 b) { return glm::distance(a, stance) < glm::distance(b, stance); });
    if (nearest != footfalls.stances.end())
      time = footfalls.times[static_cast<size_t>(nearest - footfalls.stances.begin())];
  }
  start(make_voice(state_.base, false, time), seconds, transition, let_finish);
}

Animator::Queued Channel::queue(MoveId action, float time) {
  const int priority = repertoire_.moves[action].priority;
  state_.until_change = 0;
  size_t place = state_.waiting++;
  for (; place > 0 && repertoire_.moves[state_.queue[place - 1].move].priority < priority; --place)
    state_.queue[place] = state_.queue[place - 1];
  state_.queue[place] = {action, 0, std::min(time, repertoire_.moves[action].lead().duration)};

  if (until_handover() <= instant) {
    hand_over();
    return place == 0 ? Animator::Queued::started : Animator::Queued::waiting;
  }
  state_.waiting = std::min(state_.waiting, repertoire_.queue_length);
  return place < state_.waiting ? Animator::Queued::waiting : Animator::Queued::refused;
}

void Channel::play(std::optional<MoveId> base, float seconds, Transition transition) {
  if (base == state_.base && transition != Transition::cut) return;
  state_.base = base;
  state_.base_time = 0;
  state_.base_time_stated = false;
  if (state_.in.action) return;
  double time = 0;
  if (base && transition != Transition::cut && walks(state_.in)) {
    const MoveData& next = repertoire_.moves[*base];
    const double phase = phase_of(state_.in);
    if (next.loop && next.lead().walks())
      time = next.lead().footfalls().time_at(phase - 2 * std::floor(phase / 2));
  }
  start(make_voice(base, false, time), seconds, transition, false);
}

void Channel::play_at(MoveId base, float time, float seconds, Transition transition) {
  state_.base = base;
  if (!state_.in.action) start(make_voice(base, false, time), seconds, transition, false);
  state_.base_time = time;
  state_.base_time_stated = state_.in.action;
}

void Channel::cancel(float seconds, Transition transition) {
  state_.waiting = 0;
  state_.until_change = 0;
  state_.out.heard = false;
  if (state_.in.action) resume_base(seconds, transition, false);
}

void Channel::change_state() {
  for (const ChangeData& change : layer_.changes) {
    if (change.to == state_.base || (change.from && change.from != state_.base)) continue;
    const auto passes = [&](const ChangeData::Test& test) {
      return holds(test, values_[test.value]);
    };
    if (!std::all_of(change.tests.begin(), change.tests.end(), passes)) continue;
    if (change.at_end && state_.base) {
      const MoveData& base = repertoire_.moves[*state_.base];
      const double left = (base.lead().duration - time_of(state_.in)) / base.speed;
      if (state_.in.action || left > change.seconds + instant) continue;
    }
    return play(change.to, change.seconds, change.transition);
  }
}

double Channel::until_handover() const {
  const Voice& voice = state_.in;
  const double soonest =
      policy_ == TransitionPolicy::finish_fades ? state_.blend_seconds - state_.blend_elapsed : 0;
  if (!voice.action) return state_.waiting > 0 ? soonest : never;
  const MoveData& move = move_of(voice);
  const MoveData* const next =
      state_.waiting > 0 ? &repertoire_.moves[state_.queue[0].move] : nullptr;
  if (next != nullptr && next->priority > move.priority) return soonest;

  // An action is seen whole before the next blend starts, even where the two would overlap.
  const float blend = next != nullptr ? next->blend_in : move.blend_out;
  const bool cuts = (next != nullptr ? next->transition : move.transition) == Transition::cut;
  double wait = move.hold ? never
                          : std::max(seconds_left(voice) - (cuts ? 0 : blend),
                                     state_.blend_seconds - state_.blend_elapsed);
  if (next != nullptr && move.cancel && time_of(voice) <= move.cancel->to + instant)
    wait = std::min(wait, (move.cancel->from - time_of(voice)) / move.speed);
  return std::max(wait, soonest);
}

void Channel::hand_over() {
  const double left = seconds_left(state_.in);
  if (state_.waiting == 0) {
    const MoveData& move = move_of(state_.in);
    return resume_base(std::min<double>(left, move.blend_out), move.transition, true);
  }
  const auto [action, waited, time] = state_.queue[0];
  const MoveData& next = repertoire_.moves[action];
  std::copy_n(state_.queue.begin() + 1, --state_.waiting, state_.queue.begin());
  const bool ends = left <= next.blend_in + 2 * instant;
  // Inertialization does not play the outgoing clip, so it does not matter how much is left of it.
  const bool limited = next.transition == Transition::cross_fade && ends;
  start(make_voice(action, true, time), limited ? left : next.blend_in, next.transition, ends);
}

double Channel::until_change() const {
  double wait = until_handover();
  if (blending()) wait = std::min(wait, state_.blend_seconds - state_.blend_elapsed);
  for (const Request& request : std::span(state_.queue).first(state_.waiting))
    wait = std::min<double>(wait, repertoire_.moves[request.move].expires - request.waited);
  return wait;
}

/// Of the times from `from` up to `to`, so that each belongs to exactly one step.
[[gnu::noinline]] void Channel::fire(Voice& voice, double from, double to) {
  const MoveData& move = move_of(voice);
  voice.quiet_until = never;
  const double duration = move.lead().duration;
  const bool loops = voice.loops && duration > 0;
  const double within = loops ? move.lead().wrap(from) : 0;
  const auto first =
      static_cast<size_t>(std::count_if(move.marks.begin(), move.marks.end(),
                                        [&](MoveData::Mark mark) { return mark.time < within; }));
  for (size_t i = 0; i < move.marks.size(); ++i) {
    const auto [time, event] = move.marks[(first + i) % move.marks.size()];
    const auto passed = [&, at = time](double by) {
      return std::max(std::ceil((by - at) / duration), 0.0);
    };
    const double passes =
        loops ? passed(to) - passed(from) : static_cast<double>(from <= time && time < to);
    if (loops || time >= to)
      voice.quiet_until =
          std::min(voice.quiet_until, time + (loops ? passed(to) * duration : 0) - instant);
    if (passes >= 1) events_.add(event, static_cast<uint32_t>(std::min(passes, 1e9)));
  }
}

/// Its walking clips go to `phase`. With none, each keeps its own pace.
RootMotion Channel::advance_clips(Voice& voice, double seconds, std::optional<double> phase) const {
  const MoveData& move = move_of(voice);
  Weights before{1};
  if (move.samples.size() > 1) {
    for (size_t i = 0; i < move.samples.size(); ++i) before[i] = voice.weights[i].value;
    follow_values(voice, move.half_life, static_cast<float>(seconds));
  }
  RootMotion motion;
  for (size_t i = 0; i < move.samples.size(); ++i) {
    const BlendSample& sample = move.samples[i];
    // The clips of an action end together.
    const bool stretched = !voice.loops && i != move.leader && move.lead().duration > 0;
    const double pace = stretched ? sample.duration / move.lead().duration : 1;
    const double time = phase && sample.walks()
                            ? std::max(sample.footfalls().time_at(*phase), voice.times[i])
                            : voice.times[i] + seconds * move.speed * pace;
    const float weight = (before[i] + voice.weights[i].value) / 2;
    if (weight > 0)
      add_scaled(motion, sample.path().between(voice.times[i], time, voice.loops), weight);
    voice.times[i] = time;
  }
  return motion;
}

inline RootMotion Channel::advance(Voice& voice, double seconds, std::optional<double> phase) {
  if (!voice.move) return {};
  const MoveData& move = move_of(voice);
  const double from = voice.times[move.leader];
  const bool simple = move.samples.size() == 1 && !phase;
  if (simple) voice.times[0] += seconds * move.speed;
  const RootMotion motion = simple ? move.lead().path().between(from, voice.times[0], voice.loops)
                                   : advance_clips(voice, seconds, phase);
  const double to = voice.times[move.leader];
  if (voice.heard && to >= voice.quiet_until) fire(voice, from, to);
  return motion;
}

void Channel::age_requests(double seconds) {
  size_t kept = 0;
  for (Request request : std::span(state_.queue).first(state_.waiting)) {
    request.waited += static_cast<float>(seconds);
    const float expires = repertoire_.moves[request.move].expires;
    if (request.waited < expires * (1 - 1e-6F) - instant) state_.queue[kept++] = request;
  }
  state_.waiting = kept;
}

[[gnu::flatten]] RootMotion Channel::advance(double seconds) {
  Voice& in = state_.in;
  Voice& out = state_.out;
  const bool mixing = blending() && state_.mixes;
  double share = 1;
  if (mixing) {
    const double pace = 1 / state_.blend_seconds;
    share = mean_smoothstep(state_.blend_elapsed * pace, (state_.blend_elapsed + seconds) * pace);
  }
  const auto own_phase = [&](const Voice& voice) -> std::optional<double> {
    if (!walks(voice) || move_of(voice).samples.size() == 1) return std::nullopt;
    const Stride stride = stride_of(voice);
    return stride.phase + seconds / stride.step_seconds;
  };
  std::optional<double> in_phase;
  std::optional<double> out_phase;
  if (mixing && walks(in) && walks(out)) {
    const Stride coming = stride_of(in);
    const Stride going = stride_of(out);
    const double steps = seconds / (share * coming.step_seconds + (1 - share) * going.step_seconds);
    in_phase = coming.phase + steps;
    out_phase = going.phase + steps;
  } else {
    in_phase = own_phase(in);
    if (blending()) out_phase = own_phase(out);
  }

  RootMotion motion;
  if (blending()) {
    add_scaled(motion, advance(out, seconds, out_phase), static_cast<float>(1 - share));
    state_.blend_elapsed += seconds;
    if (state_.blend_elapsed >= state_.blend_seconds - instant) {
      state_.blend_elapsed = state_.blend_seconds;
      finish(out);
    }
  }
  add_scaled(motion, advance(in, seconds, in_phase), static_cast<float>(share));

  state_.until_change -= seconds;
  age_requests(seconds);
  if (layer_.weight) {
    state_.weight.follow(std::clamp(values_[*layer_.weight], 0.0F, 1.0F), layer_.half_life,
                         static_cast<float>(seconds));
  }
  return motion;
}

RootMotion Channel::play_on(double seconds) {
  RootMotion motion;
  for (bool first = true; first || seconds > 0; first = false) {
    while (until_handover() <= instant) hand_over();
    const double piece = std::min(seconds, std::max(until_change(), instant));
    motion = first ? advance(piece) : motion.then(advance(piece));
    seconds -= piece;
  }
  return motion;
}

}  // namespace sinew::detail

#include "sinew/motion/player.hpp"

#include "motion/channel.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"

namespace sinew {
namespace {

/// Returns a repertoire in which each clip's move plays it untouched.
Repertoire as_authored(const Character& character) {
  return Repertoire::make(
             character,
             {.settle_seconds = 0, .root_motion = RootMotionOptions::none(), .close_loops = false})
      .value();
}

}  // namespace

void Player::play(const Character& character, ClipId clip, float fade_seconds) {
  require(clip < character.clips.size(), "the character has no such clip");
  if (!repertoire_) repertoire_ = as_authored(character);
  next_ = {clip, detail::sane_step(fade_seconds)};
  advance(character, 0);
}

void Player::advance(const Character& character, float seconds) {
  if (!repertoire_) return;
  detail::EventCounts no_events;
  detail::Channel channel(data_of(*repertoire_), 0, detail::TransitionPolicy::finish_fades, {},
                          channel_, {{}, {}, no_events});
  detail::Voice& in = channel_.in;
  if (!next_ && !in.loops && in.times[0] > character.clips[*in.move].duration())
    next_ = {*in.move, std::min(0.25F, character.clips[*in.move].duration() / 2)};
  if (next_ && !channel.blending()) {
    const auto [clip, fade] = *std::exchange(next_, std::nullopt);
    channel.play_at(clip, 0, fade, in.move && fade > 0 ? Transition::cross_fade : Transition::cut);
    in.loops = character.clip_info[clip].loops;
  }
  channel.play_on(std::isfinite(seconds) ? detail::sane_step(seconds) : 0);

  const float weight = detail::incoming_weight(channel_);
  count_ = 0;
  for (const auto& [voice, share] : {std::pair(&channel_.out, 1 - weight), {&in, weight}}) {
    ClipSample* const sample = &layers_[count_];
    if (detail::add_samples(data_of(*repertoire_), *voice, share, sample) == sample) continue;
    // A clip's move has the clip's own index.
    sample->clip = *voice->move;
    ++count_;
  }
}

}  // namespace sinew

#include "motion/playlist.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/require.hpp"

namespace sinew {

AnimatorOptions playlist_moves(const Character& character) {
  AnimatorOptions options;
  for (ClipId clip = 0; clip < character.clips.size(); ++clip) {
    const ClipInfo& info = character.clip_info[clip];
    // In an old cooked file, two clips may have one name.
    const Result<ClipId> named = character.clip_id(info.name);
    if (!info.loops && named && named.value() == clip)
      options.moves.push_back({.name = info.name, .loop = false});
  }
  return options;
}

Playlist::Playlist(const Character& character, std::span<const ClipId> clips,
                   const PlaylistOptions& options) {
  // Even a clip that is a single pose needs some time to be seen in.
  constexpr float min_length = 0.1F;
  std::vector<float> lengths;
  for (const ClipId clip : clips) {
    require(clip < character.clips.size(), "the character has no such clip");
    const float once = std::max(character.clips[clip].duration(), min_length);
    const bool repeats = character.clip_info[clip].loops && options.min_seconds > once;
    lengths.push_back(repeats ? once * std::ceil(options.min_seconds / once) : once);
  }
  const auto fade_into = [&](size_t i) {
    const float shorter =
        std::min(lengths[i % clips.size()], lengths[(i + clips.size() - 1) % clips.size()]);
    return std::clamp(options.fade_seconds, 0.0F, shorter / 2);
  };
  for (size_t i = 0; i < clips.size(); ++i) {
    cues_.push_back({clips[i], fade_into(i), lengths[i] - fade_into(i + 1)});
    duration_ += i + 1 < clips.size() ? cues_.back().seconds : lengths[i];
  }
  // A lone clip plays to its end before it starts again, and one that loops needs no help.
  if (cues_.size() == 1 && character.clip_info[clips[0]].loops)
    cues_[0].seconds = forever;
  else if (cues_.size() == 1)
    cues_[0].seconds = lengths[0];
}

void Playlist::advance(Animator& animator, float seconds, const std::function<void(float)>& step) {
  if (!std::isfinite(seconds) || seconds < 0) return;
  double left = seconds;
  while (!cues_.empty() && left >= until_next_) {
    if (until_next_ > 0) step(until_next_);
    left -= until_next_;
    const Cue& cue = cues_[next_];
    animator.play_at(cue.clip, 0, cue.fade_seconds,
                     animator.status().playing ? Transition::cross_fade : Transition::cut);
    until_next_ = cue.seconds;
    next_ = (next_ + 1) % cues_.size();
  }
  step(static_cast<float>(left));
  until_next_ -= static_cast<float>(left);
}

}  // namespace sinew

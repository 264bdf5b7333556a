#include "motion/playlist.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/require.hpp"

namespace sinew {

Playlist::Playlist(const Character& character, std::span<const ClipId> clips,
                   const PlaylistOptions& options) {
  // Even a clip that is a single pose needs some time to be seen in.
  constexpr float briefest = 0.1F;
  std::vector<float> lengths;
  for (const ClipId clip : clips) {
    require(clip < character.clips.size(), "the character has no such clip");
    const float once = std::max(character.clips[clip].duration(), briefest);
    const bool repeats = character.clip_info[clip].loops && options.least_seconds > once;
    lengths.push_back(repeats ? once * std::ceil(options.least_seconds / once) : once);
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
  // The player repeats a lone clip by itself.
  if (cues_.size() == 1) cues_[0].seconds = std::numeric_limits<float>::infinity();
}

void Playlist::advance(const Character& character, Player& player, float seconds) {
  if (cues_.empty() || !std::isfinite(seconds) || seconds < 0) return;
  double left = seconds;
  while (left >= until_next_) {
    player.advance(character, until_next_);
    left -= until_next_;
    const Cue& cue = cues_[next_];
    player.play(character, cue.clip, cue.fade_seconds);
    until_next_ = cue.seconds;
    next_ = (next_ + 1) % cues_.size();
  }
  player.advance(character, static_cast<float>(left));
  until_next_ -= static_cast<float>(left);
}

}  // namespace sinew

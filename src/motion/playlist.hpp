#pragma once

#include <span>
#include <vector>

#include "sinew/motion/player.hpp"

namespace sinew {

struct PlaylistOptions {
  /// A fade ends with the outgoing clip, and takes at most half of either.
  float fade_seconds = 0.3F;
  /// A clip that loops is repeated, whole, until it has lasted this long.
  float least_seconds = 0;
};

/// Clips one after another, cross-faded; after the last, the first again.
class Playlist {
 public:
  Playlist(const Character& character, std::span<const ClipId> clips,
           const PlaylistOptions& options = {});

  /// Until the end of the last clip, the first time through.
  float duration() const { return duration_; }

  /// Advances `player`, and starts each clip on it at its exact moment, whatever the step.
  void advance(const Character& character, Player& player, float seconds);

 private:
  struct Cue {
    ClipId clip;
    float fade_seconds;
    /// Until the next one starts.
    float seconds;
  };
  std::vector<Cue> cues_;
  float duration_ = 0;
  size_t next_ = 0;
  float until_next_ = 0;
};

}  // namespace sinew

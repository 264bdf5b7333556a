#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sinew/motion/animator.hpp"

namespace sinew {

struct PlaylistOptions {
  /// A fade ends with the outgoing clip, and takes at most half of either.
  float fade_seconds = 0.3F;
  /// A clip that loops is repeated, whole, until it has lasted this long.
  float min_seconds = 0;
};

/// Returns the options with which a `Playlist` plays a character's clips: those whose ends meet
/// loop, and the others stop on their last pose.
AnimatorOptions playlist_moves(const Character& character);

/// Clips one after another, cross-faded; after the last, the first again.
class Playlist {
 public:
  Playlist(const Character& character, std::span<const ClipId> clips,
           const PlaylistOptions& options = {});

  /// Until the end of the last clip, the first time through.
  float duration() const { return duration_; }

  /// Calls `step` with pieces of `seconds`, for it to advance `animator` by. Between them it starts
  /// each clip at its exact moment. The first clip cuts in, unless the animator is playing already.
  void advance(Animator& animator, float seconds, const std::function<void(float)>& step);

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

#pragma once

#include <array>
#include <optional>
#include <span>

#include "sinew/motion/animator_state.hpp"

namespace SINEW_EXPORT sinew {

/// Plays a character's clips over and over as they were authored, and cross-fades between them. It
/// plays by the rules of a `Crowd`'s member: a change waits for the cross-fade before it to end.
///
/// Pass the same character to every call, and `layers()` to `sample` or to a `Batch`. Only its
/// first `play` allocates.
class Player {
 public:
  /// Starts a clip from its beginning, and fades the other out.
  void play(const Character& character, ClipId clip, float fade_seconds = 0.25F);

  /// Advances the clips. One whose ends meet wraps around, and any other fades back into its own
  /// beginning. A step that is negative or not finite counts as none.
  void advance(const Character& character, float seconds);

  /// Returns the clips that are playing, with the newest last. It is empty until something plays.
  std::span<const ClipSample> layers() const { return {layers_.data(), count_}; }

 private:
  std::optional<Repertoire> repertoire_;
  detail::ChannelState channel_;
  /// The clip that is to start next, and the seconds of its fade.
  std::optional<std::pair<ClipId, float>> next_;
  std::array<ClipSample, 2> layers_{};
  size_t count_ = 0;
};

}  // namespace sinew

#pragma once

#include <array>
#include <span>

#include "sinew/runtime/character.hpp"

namespace SINEW_EXPORT sinew {

/// Plays a character's clips over and over, and cross-fades between them. A fade may be interrupted
/// at any time: the pose carries on from where it was.
///
/// It is plain data, and all the state that a playing character has. Pass the same character to
/// every call, and `layers()` to `sample` or to a `Batch`.
class Player {
 public:
  static constexpr size_t max_layers = 8;

  /// Starts a clip from its beginning, and fades the others out.
  void play(const Character& character, ClipId clip, float fade_seconds = 0.25F);

  /// Advances the clips. One whose ends meet wraps around, and any other fades back into its own
  /// beginning. A step that is negative or not finite counts as none.
  void advance(const Character& character, float seconds);

  /// Returns the clips that are playing, with the newest last. It is empty until something plays.
  std::span<const ClipSample> layers() const { return {layers_.data(), count_}; }

  /// Returns how far the clips' root motion has carried the character, at a steady pace and over
  /// any number of loops.
  Vec3 travelled() const { return travelled_; }

  /// Returns the offset to add to the model pose, to put the character at `travelled()` with no
  /// jump at a loop or in a fade.
  Vec3 offset(const Character& character) const;

 private:
  void set_weights();

  std::array<ClipSample, max_layers> layers_{};
  /// Each layer's weight when the fade began.
  std::array<float, max_layers> fading_from_{};
  size_t count_ = 0;
  float fade_seconds_ = 0;
  float fade_elapsed_ = 0;
  Vec3 travelled_{0};
};

}  // namespace sinew

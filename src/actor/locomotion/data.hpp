#pragma once

#include "actor/locomotion/gait.hpp"
#include "actor/locomotion/state.hpp"
#include "sinew/actor/locomotion_description.hpp"

namespace sinew::detail {

/// A part of a jump: a clip of the direct blend, and the seconds of it that play.
struct JumpPart {
  size_t slot = 0;
  Window window;
  bool loops = false;
};

/// A walking character as it is played. Lengths are metres of model space.
struct LocomotionData {
  /// Throws `Error`. It does not read `options.actor`.
  LocomotionData(const Character& character, const LocomotionOptions& options);

  /// Gives an animator the direct blend that locomotion drives.
  void add_to(AnimatorOptions& animator) const;

  Biped biped;
  /// Its size as a multiple of a human's.
  float scale = 1;
  /// The height in model space at which its clips stand.
  float floor = 0;
  /// These are multiplied by the scale.
  LocomotionSettings settings;
  CapsuleSettings capsule;
  std::vector<LocomotionRole> roles;
  std::vector<DirectClip> direct;

  /// These are the first clips of the direct blend: the idle, then any turns, then from
  /// `first_travelling` on the gaits that go somewhere.
  std::vector<Gait> gaits;
  std::array<std::optional<size_t>, 2> turns;
  size_t first_travelling = 1;
  /// The gaits that go about one way, by rising speed.
  struct Family {
    float direction = 0;
    std::vector<size_t> gaits;
  };
  std::vector<Family> families;
  std::optional<JumpPart> take_off, fall, land;
  /// A digest of its settings, to tell its snapshots from those of another.
  uint64_t identity = 0;
};

}  // namespace sinew::detail

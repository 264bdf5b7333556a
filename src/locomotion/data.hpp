#pragma once

#include "locomotion/gaits/gait.hpp"
#include "locomotion/gaits/transition_clip.hpp"
#include "locomotion/matching/database.hpp"
#include "locomotion/state.hpp"
#include "sinew/locomotion/description.hpp"

namespace sinew::detail {

/// A part of a jump: a clip of the direct blend, and the seconds of it that play.
struct JumpPart {
  size_t slot = 0;
  Window window;
  bool loops = false;
};

/// A walking character as it is played. Lengths are metres of model space.
struct LocomotionData {
  /// Throws `Error`. It does not read `options.actor`. It adds the cycles that it cuts to the
  /// character.
  LocomotionData(Character& character, const LocomotionOptions& options);

  /// Returns the height at which a clip is taken to have the ground, from that of its soles.
  float floor_of(float measured) const;

  Body body;
  /// These are multiplied by the body's scale.
  LocomotionSettings settings;
  CapsuleSettings capsule;
  std::vector<LocomotionRole> roles;
  /// The idle comes first.
  std::vector<DirectClip> direct;
  /// The height in model space at which it stands, and where its feet are then.
  float floor = 0;
  float idle_floor = 0;
  std::vector<Stance> idle_stances;

  /// The gaits that go about one way with one pattern of footfalls, by rising speed.
  struct Family {
    std::vector<Gait> gaits;
    /// The speeds over which each gait blends into the next.
    std::vector<Window> blends;
    /// The least common multiple of their laps.
    uint32_t lap = 2;
  };
  std::vector<Family> families;
  float top_speed = 0;
  float walk_speed = 0;
  float run_speed = 0;
  std::vector<TransitionClip> transitions;
  std::optional<JumpPart> take_off, fall, land;
  /// It is null unless it plays by matching. Its clips are alternatives in one slot of `direct`.
  std::unique_ptr<const MotionDatabase> database;
  size_t matching_slot = 0;
  /// A digest of its settings, to tell its snapshots from those of another.
  uint64_t identity = 0;
};

CapsuleSettings fit_capsule(const Body& body);

/// Returns whether a clip is one that `add_locomotion_clips` took from the mannequin.
inline constexpr std::string_view borrowed_prefix = "mannequin ";
inline bool is_borrowed(const ClipInfo& clip) { return clip.name.starts_with(borrowed_prefix); }

}  // namespace sinew::detail

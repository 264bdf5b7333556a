#pragma once

#include "locomotion/gaits/gait.hpp"
#include "locomotion/gaits/transition_clip.hpp"
#include "locomotion/matching/database.hpp"
#include "locomotion/state.hpp"
#include "locomotion/warping/traversal.hpp"
#include "sinew/locomotion/description.hpp"

namespace sinew::detail {

/// A part of a jump: a clip of the direct blend, and the seconds of it that play.
struct JumpPart {
  size_t slot = 0;
  Window window;
  bool loops = false;
};

/// One stance of a walking character, as it is played. Lengths are metres of model space.
struct LocomotionData {
  /// Returns settings as the steering uses them: for its size, and for its performer.
  LocomotionSettings in_play(LocomotionSettings stated) const;
  /// Returns the height at which a clip is taken to have the ground, from that of its soles.
  float floor_of(float measured) const;

  Body body;
  std::string name;
  /// As they were stated.
  LocomotionSettings settings;
  CapsuleSettings capsule;
  /// Its idle's place in the direct blend.
  size_t idle_slot = 0;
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
  /// It is null unless it plays by matching. Its clips are alternatives in one slot of the blend.
  std::shared_ptr<const MotionDatabase> database;
  size_t matching_slot = 0;
};

/// All that is measured of a walking character's clips.
struct LocomotionKit {
  /// Throws `Error`. It does not read `options.actor`. It adds the cycles that it cuts to the
  /// character.
  LocomotionKit(Character& character, const LocomotionOptions& options);

  /// The usual one comes first.
  std::vector<LocomotionData> stances;
  std::vector<LocomotionRole> roles;
  std::vector<DirectClip> direct;
  std::string hard_landing;
  /// A digest of its settings, to tell its snapshots from those of another.
  uint64_t identity = 0;
};

/// What the copies of a `LocomotionDescription` share: the kit, and what depends on their moves.
struct WalkerKind {
  std::shared_ptr<const LocomotionKit> kit;
  /// The moves that cross a ledge.
  std::vector<Traversal> traversals;
  std::optional<MoveId> hard_landing;

  const Traversal* traversal(MoveId move) const {
    const auto found = std::find_if(traversals.begin(), traversals.end(),
                                    [&](const Traversal& own) { return own.move == move; });
    return found != traversals.end() ? &*found : nullptr;
  }
};

CapsuleSettings fit_capsule(const Body& body);

inline constexpr std::string_view crouch_name = "crouch";

/// Returns whether a clip is one that `add_locomotion_clips` took from the mannequin.
inline constexpr std::string_view borrowed_prefix = "mannequin ";
inline bool is_borrowed(const ClipInfo& clip) { return clip.name.starts_with(borrowed_prefix); }

}  // namespace sinew::detail

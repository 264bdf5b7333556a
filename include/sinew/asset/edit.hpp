#pragma once

#include <optional>

#include "sinew/asset/asset.hpp"
#include "sinew/motion/contacts.hpp"
#include "sinew/runtime/character.hpp"

/// Edits of takes, at full precision, for making a library of clips. A `character` gives the
/// skeleton and the roles that a take is for; its own clips do not matter.
namespace SINEW_EXPORT sinew {

/// Says which joint keeps a clip's root motion: its movement and turning over the ground.
enum class RootMotionMode {
  /// The hips keep it, under a root that stands still.
  hips,
  /// A root bone on the ground keeps it, as Godot, Unreal and Unity expect.
  root,
  /// It is removed, so the clip plays in place.
  none,
};

/// Says how a take is made into a seamless loop.
enum class Looping {
  none,
  /// Bends the end of the whole take to meet its start.
  whole,
  /// Cuts the best cycle out of the take, and closes that.
  cycle,
  /// Acts as `cycle` for an untrimmed take that holds a good cycle at least twice over, and
  /// otherwise as `whole`.
  automatic,
};

/// The edits to make to one clip. They are applied in the order of the fields, but for `clean`.
struct ClipEdit {
  /// Keeps these seconds of the take.
  std::optional<Window> trim;
  Looping loop = Looping::none;
  bool mirror = false;
  bool reverse = false;
  /// The playback speed to bake in. At 2 the clip takes half as long.
  float speed = 1;
  /// Where to move the root motion. By default it stays where the clip has it.
  std::optional<RootMotionMode> root_motion;
  /// Resamples the clip, with a key at each frame of this rate.
  std::optional<float> frame_rate;
  /// Repairs the clip as `clean_take` does, before it is looped. A warning reports what changed.
  bool clean = false;

  bool changes_anything() const {
    return trim || loop != Looping::none || mirror || reverse || speed != 1 || root_motion ||
           frame_rate || clean;
  }
};

/// Returns the part between two times, which are clamped to the take.
Take trim_take(const Take& take, Window window);

/// Returns the take played so many times as fast. A negative speed plays it backward.
Take retime_take(Take take, float speed);

/// Returns the take with a key at each frame of that rate, and one at its end.
Take resample_take(const Take& take, float frame_rate);

/// A stretch of a take that can be looped.
struct Cycle {
  Window window;
  /// The difference between its two ends, as a fraction of how far the pose gets from them in
  /// between. Under 0.25 is good.
  float mismatch = 0;
};
/// Finds the stretch of 0.3 to 4 seconds whose ends are most alike in pose and velocity, wherever
/// the character then is. Returns none for a take that is too short or holds still.
std::optional<Cycle> find_cycle(const Skeleton& skeleton, const Take& take);

/// Bends the take's end to meet its start, in pose and in velocity. It still travels as far.
Take loop_take(const Character& character, const Take& take);

/// Swaps left and right. A humanoid is mirrored by its roles, whatever its rest pose. Any other rig
/// must be about symmetric in X at rest.
Take mirror_take(const Character& character, const Take& take);

/// Returns the bone on the ground that carries the whole character, if it has one.
std::optional<size_t> find_root_bone(const Character& character);

/// Puts a new root bone above the asset's bones, and renumbers the joints after it everywhere.
void add_root_bone(Asset& asset);

/// Moves the take's root motion. Except with `none`, every other joint goes where it did. `root`
/// needs a character that has a root bone.
Take move_root_motion(const Character& character, const Take& take, RootMotionMode mode);

}  // namespace sinew

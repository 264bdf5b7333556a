#pragma once

#include <functional>

#include "asset/match.hpp"
#include "asset/retarget/floor.hpp"
#include "asset/retarget/surface.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew::retarget {

/// A figure, with all that is worked out once for any number of takes.
struct Performer {
  explicit Performer(Figure surveyed)
      : figure(std::move(surveyed)),
        followers(find_followers(figure)),
        hull(figure, followers),
        surface(figure, followers) {}

  Figure figure;
  std::vector<Follower> followers;
  Hull hull;
  Surface surface;
};

/// What turns one joint of the character. With no `from`, it moves with what holds it.
struct Drive {
  /// The clip's joint, or a share of the way from it to another.
  Slot from = absent;
  Slot next = from;
  float share = 0;
  /// Radians about its frame's Z, for a finger that has only the source's hand to go by.
  float curl = 0;
};
/// One for each joint of the character's figure.
using Drives = std::vector<Drive>;

/// Each joint of `to` is driven by the joint that `pairs` gives it.
Drives plain_drives(const Matches& pairs, const Figure& to);

/// Spreads one chain over another of any length. The last joints of both go together.
void drive_chain(const std::vector<Slot>& from, Slot from_base, const std::vector<Slot>& to,
                 Drives& drives);

/// By anatomy. Namesakes count too, if they hang on the body and have no part in it, as tails do.
Drives plan_humanoid(const Performer& from, const Performer& to, const Matches& namesakes);
std::vector<JointTracks> transfer_humanoid(const Take& take, const Performer& from,
                                           const Performer& to, const Drives& drives);

/// From pairs of joints, and then from the trees, for the chains between and beyond those.
Drives plan_creature(const Figure& from, const Figure& to, const Matches& pairs);
/// Each joint turns and slides from the character's reference pose as its pair does from its own.
std::vector<JointTracks> transfer_creature(const Take& take, const Figure& from, const Figure& to,
                                           const Drives& drives);

/// A take, frame by frame. Poses are made as they are asked for, so that a long one needs little
/// memory.
struct Frames {
  size_t count = 0;
  float seconds = 0;
  /// Whether the last leads into the first.
  bool loops = false;
  std::function<BodyPose(size_t)> source;
  /// The character, with its joints turned as the source's are.
  std::function<BodyPose(size_t)> target;

  /// Returns how many frames a short window spans, which is limited for clips of very high rates.
  size_t within(float window) const {
    return static_cast<size_t>(std::min(window / std::max(seconds, 1e-6F), 64.0F));
  }
};

/// Puts the character's feet and body on the ground when the source's are, and has the feet go as
/// the source's do there. `to_target` turns and scales from the source's space. `take` gets each
/// pose in turn, and the height of the source's floor in the character's space.
void plant(const Performer& from, const Performer& to, const Affine& to_target,
           const Frames& frames, const std::function<void(BodyPose, float)>& take);

/// Fills in a binding's `skin_driven` and `undriven`.
void measure_coverage(const Performer& from, const Performer& to, const Drives& drives,
                      bool by_anatomy, Binding& binding);
class BodyGauge;
/// Raises a binding's `stretch` and `stray` to those of one take, as `moved` really plays. A
/// `gauge` is given the same moments, and fills in the other figures.
void measure_take(const Figure& from, const Figure& to, const Drives& drives, bool by_anatomy,
                  const Take& take, const Take& moved, BodyGauge* gauge, Binding& binding);

}  // namespace sinew::retarget

#pragma once

#include "locomotion/matching/take_track.hpp"
#include "sinew/locomotion/description.hpp"

namespace sinew::detail {

inline constexpr std::string_view only_standing = "only standing";
inline constexpr std::string_view crouching = "crouching or bending";

/// A stretch of a take, from one frame up to another.
struct TakePart {
  StepRun frames;
  /// As in `MatchingRange`.
  std::string_view why;
  const ClipRange* marked = nullptr;

  bool is_used() const { return why.empty(); }
  bool is_tagged() const { return marked != nullptr && !marked->tag.empty(); }
};

struct SortedTake {
  ClipId clip = 0;
  std::shared_ptr<const TakeTrack> track;
  std::vector<TakePart> parts;

  bool is_used() const {
    return std::any_of(parts.begin(), parts.end(),
                       [](const TakePart& part) { return part.is_used(); });
  }
};

/// Measures takes, and tells their locomotion from the rest. What is usual, such as how high the
/// head is and where the hands are, is judged from all of them together. The parts point into the
/// character.
std::vector<SortedTake> sort_takes(const Character& character, const Body& body,
                                   std::span<const ClipId> clips, const LocomotionWork& work);

/// Returns whether the root neither goes anywhere nor turns at a frame.
bool is_still(const TakeTrack& track, int frame, float leg);
/// Returns whether both feet are planted too.
bool is_standing(const TakeTrack& track, int frame, float leg);

/// Does a job for each take on the caller's threads, and reports it as the first or the second of
/// two stages.
void for_each_take(const Character& character, const LocomotionWork& work, size_t stage,
                   size_t count, const std::function<void(size_t)>& job);

/// Calls `visit` with the track and the frames of each used part that has no tag.
template <class Visit>
void for_each_plain_part(std::span<const SortedTake> takes, Visit visit) {
  for (const SortedTake& take : takes) {
    for (const TakePart& part : take.parts) {
      if (part.is_used() && !part.is_tagged()) visit(take, part.frames);
    }
  }
}

}  // namespace sinew::detail

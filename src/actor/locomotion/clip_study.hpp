#pragma once

#include "actor/locomotion/biped.hpp"
#include "motion/contact_detector.hpp"
#include "motion/prepared_clip.hpp"

namespace sinew::detail {

/// One moment of a clip that plays in place, in body space.
struct BodyFrame {
  std::array<FootPose, 2> feet;
  /// The middle of the hip joints.
  Vec3 hips{0};
  Vec3 head{0};
  std::array<Vec3, 2> hands{};
  /// The axis of each knee in its thigh's space, times the sine of its bend.
  std::array<Vec3, 2> hinges{};

  /// The height of the lower foot.
  float clearance() const { return std::min(feet[0].base.y, feet[1].base.y); }
};

/// What a biped does in one clip.
struct ClipStudy {
  ClipStudy(const Character& character, const Biped& biped, const ClipPreparer& preparer,
            ClipId id);

  /// Returns a frame by a number that counts on over loops, either way.
  const BodyFrame& looped(int frame) const {
    const int count = steps();
    return frames[static_cast<size_t>((frame % count + count) % count)];
  }
  int steps() const { return static_cast<int>(frames.size()) - 1; }
  float time_of(int frame) const {
    return duration * static_cast<float>(frame) / static_cast<float>(steps());
  }

  ClipId clip;
  float duration;
  /// At least two, at even times from the start to the end.
  std::vector<BodyFrame> frames;
  /// Its root motion from start to end, in body space.
  RootMotion travel;
  /// When each foot is planted, in frames that count on over loops.
  std::array<std::vector<StepRun>, 2> stances;
  /// The lowest that its head gets, as a share of its height in the rest pose.
  float upright = 1;
  /// How far apart its hands, feet and head are between its first pose and its last, in legs.
  float seam = 0;
  /// The top speed of its hands and head, in legs a second.
  float agitation = 0;
  /// How far a foot gets from where it starts, in legs.
  float footwork = 0;
};

/// When a clip has both feet in the air for longest.
std::optional<Window> find_flight(const ClipStudy& study, const Biped& biped);

}  // namespace sinew::detail

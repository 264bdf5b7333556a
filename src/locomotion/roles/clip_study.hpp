#pragma once

#include "locomotion/roles/body.hpp"
#include "motion/contact_detector.hpp"
#include "motion/prepared_clip.hpp"

namespace sinew::detail {

/// One moment of a clip that plays in place, in body space.
struct BodyFrame {
  std::vector<LegPose> legs;
  /// As in `Body`.
  std::vector<Vec3> extremities;
  /// The middle of the hip joints, and the yaw that a biped's face.
  Vec3 hips{0};
  float facing = 0;
  /// The height of the lowest sole.
  float clearance = 0;
  /// Where its root motion has taken it.
  RootMotion root;
};

BodyFrame read_frame(const Character& character, const Body& body, const LocalPose& local);

/// One contact of one foot. Its moments are a gait's phases, or any other clip's seconds.
struct Stance {
  float from = 0;
  float to = 0;
  /// In body space: where the foot is half way through, and how far from there it lands.
  Vec3 home{0};
  Vec3 reach{0};
  /// The way that it points.
  Vec3 ahead = z_axis;

  float middle() const { return (from + to) / 2; }
};

/// What a body does in one clip.
struct ClipStudy {
  /// With no options for root motion, it takes the usual ones, but turns a clip that faces back.
  ClipStudy(const Character& character, const Body& body, ClipId id,
            const std::optional<RootMotionOptions>& options = {});

  /// Takes a clip that was made from that one and plays in place, along a path.
  ClipStudy(const Character& character, const Body& body, ClipId id, const Clip& in_place,
            const RootPath& path);
  /// Takes frames that keep their root motion. Only their contacts and their floor can be asked
  /// for.
  ClipStudy(const Body& body, std::vector<BodyFrame> own_frames, float seconds);

  int steps() const { return static_cast<int>(frames.size()) - 1; }
  /// Returns a frame by a number that counts on over loops, either way.
  const BodyFrame& looped(int frame) const {
    return frames[static_cast<size_t>((frame % steps() + steps()) % steps())];
  }
  float time_of(float frame) const { return duration * frame / static_cast<float>(steps()); }

  /// Returns whether its name has one of the words. One with a space in front must start a word of
  /// the name, so that a stroll is no roll.
  bool says(std::initializer_list<std::string_view> words) const;
  /// Finds when each foot is firmly planted, in frames that count on over a loop's end.
  std::vector<std::vector<StepRun>> contacts(const Body& body, bool loops) const;
  /// Returns how far the point of contact of a foot moves over some frames.
  Vec3 slide(size_t leg, StepRun run) const;
  /// Measures a contact, whose moments are then seconds.
  Stance stance(size_t leg, StepRun run) const;
  /// Returns when it has all its feet in the air for longest.
  std::optional<Window> flight(const Body& body) const;

  ClipId clip = 0;
  RootMotionOptions root_motion;
  float duration;
  /// Its name in lower case, with a space before each word.
  std::string name;
  /// At least two, at even times from the start to the end.
  std::vector<BodyFrame> frames;
  /// Its root motion from start to end, in body space.
  RootMotion travel;
  /// The height at which its soles meet the ground.
  float floor = 0;
  /// The lowest that its head gets, as a share of its height in the rest pose.
  float upright = 1;
  /// In legs: how far apart its hands, feet and head are between its first pose and its last, how
  /// far a foot gets from where it starts, and how far any of them gets from the rest pose.
  float seam = 0;
  float footwork = 0;
  float from_rest = 0;
  /// The top speed of its hands and head, in legs a second.
  float agitation = 0;

 private:
  void measure(const Character& character, const Body& body, const Clip& in_place,
               const RootPath& path);
};

/// Returns how far the lowest points of a sole have moved over the ground.
Vec3 contact_motion(const std::array<Vec3, 3>& before, const std::array<Vec3, 3>& now, float leg);

}  // namespace sinew::detail

#pragma once

#include <functional>

#include "sinew/locomotion/locomotion.hpp"
#include "sinew/physics/colliders.hpp"

/// Judges a walking character from outside, by where its joints and its skin go.
namespace sinew::test {

/// Ground that rises along +Z, as colliders and as a formula.
struct Course {
  Colliders solids;
  /// How far a point is inside the ground.
  std::function<double(const WorldPoint&)> depth;
};
Course level_course();
/// The stairs or the slope start at z = `start`. A negative rise goes down.
Course stairs_course(float start, float rise, float tread, int count);
/// Only the top 4 cm of each tread is there.
Course open_stairs_course(float start, float rise, float tread, int count);
Course slope_course(float start, float length, float degrees);

/// Lengths are divided by the character's scale.
struct WalkReport {
  /// Horizontal, from the start to the end.
  Vec3 mean_velocity{0};
  /// The farthest that a heel or a toe goes during one touch of the ground, and during as much of
  /// one as its foot is said to be planted.
  double slide = 0;
  double planted_slide = 0;
  /// The deepest that one goes into the ground.
  double depth = 0;
  /// How far the lower foot is from the ground, at most and at the end.
  double max_clearance = 0;
  double clearance = 0;
  /// In metres a second squared: the vertical one of the hips, and the largest of any joint.
  double hips_acceleration = 0;
  double joint_acceleration = 0;
  size_t worst_joint = 0;
  int worst_tick = 0;
  /// Footfalls as they are seen, and as the walker reports them.
  int footfalls = 0;
  int steps = 0;
  bool finite = true;
};

inline constexpr float walk_tick = 1.0F / 60;

/// Calls `step` with the number of each tick, and measures.
WalkReport watch(const Actor& actor, float scale, const Course& course, int ticks,
                 const std::function<void(int)>& step, const Locomotion* walker = nullptr);
WalkReport walk(Locomotion& walker, const Course& course, const LocomotionInput& input,
                float seconds);

/// Returns the horizontal unit vector at so many degrees to the left of +Z.
Vec3 bearing(float degrees);

/// Returns a walker at the origin that faces +Z.
Locomotion facing_ahead(const LocomotionDescription& description);
/// Walks for a second and a half, and then measures.
WalkReport walk_steadily(const LocomotionDescription& description, const Course& course,
                         const LocomotionInput& input, float seconds);
/// Returns how far the joints of a walker are from the nearest pose of a clip, both seen from the
/// ground under their hips: the root of the mean square over some seconds, in metres for a human.
double stray_from(const Clip& clip, Locomotion& walker, const LocomotionInput& input,
                  float seconds);
/// Plays seeded random input, and turns back when it is more than `room` from z = 3.
WalkReport walk_at_random(const LocomotionDescription& description, const Course& course,
                          float room, int seconds, uint64_t seed);
/// Returns the largest acceleration of a joint in the clips that have roles.
double sharpest_in_clips(const LocomotionDescription& description);

/// These check what docs/locomotion.md promises of any character.
void expect_steady_on_the_level(const LocomotionDescription& description);
void expect_clean_on_stairs_and_slopes(const LocomotionDescription& description,
                                       float max_speed = 4.5F);
void expect_smooth_under_random_input(const LocomotionDescription& description, int seconds);

}  // namespace sinew::test

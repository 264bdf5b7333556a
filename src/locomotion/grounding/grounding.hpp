#pragma once

#include "locomotion/grounding/foot.hpp"
#include "runtime/pose_group.hpp"
#include "runtime/require.hpp"

namespace sinew::detail {

struct GroundingState {
  /// If not, the feet start afresh.
  bool started = false;
  /// At the last step: its origin, its body's yaw, and its upward speed if it was in the air.
  WorldPoint origin{0};
  float yaw = 0;
  std::optional<float> flight;
  /// How far the body is raised. On the ground its rate is in the world, and in the air over the
  /// origin's.
  Damped rise;
  /// The height at which the feet bear it, with the smoothed rate of that.
  Damped borne;
  /// How far it is lowered for the feet to reach, and the most that they have lately needed.
  Damped drop;
  float needed_drop = 0;
  /// The mean height of the animation's hips, and how much of their rise is taken out.
  Damped bob;
  float leap = 0;
  /// How a creature's body slopes, toward its left and ahead.
  std::array<Damped, 2> slope{};
  Vector<Footing> feet;
};

/// How a pose is placed in the world for one step, and what is to be added to it.
struct Carriage {
  /// From model space to ground space: a yaw of the body, and then a height.
  float heading = 0;
  float height = 0;
  /// How far the body is raised where the feet are left out.
  float glide = 0;
  /// The height in model space at which the pose has the ground.
  float floor = 0;
  /// The yaws of the hips from the heading, and of the spine from the hips.
  float warp = 0;
  float twist = 0;
  /// The share of the hips' rise and fall that is taken out.
  float calm = 0;
  /// The tilt of the body toward X and Z.
  Vec3 lean{0};
  /// In the air, its upward speed.
  std::optional<float> flight;
  /// How much of the work on the feet shows.
  float share = 1;
  float seconds = 0;
  /// How far the pose is moved from the origin, horizontally.
  Vec3 offset{0};
};

/// Throws `std::invalid_argument` unless a character can be put there.
inline void check_placement(const WorldTransform& placement) {
  const auto& [position, rotation, scale] = placement;
  require(std::isfinite(glm::length(position) + glm::length(rotation) + scale.y) && scale.y > 0,
          "a placement needs finite numbers and a positive scale");
}

/// Works out how the pose in a lane is to be changed. There is a cue for each leg.
void ground(const Body& body, const Terrain& terrain, const Carriage& carriage,
            std::span<const FootCue> cues, PoseGroup& poses, size_t lane, GroundingState& state,
            GroundedPose& out);

}  // namespace sinew::detail

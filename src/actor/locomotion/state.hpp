#pragma once

#include "sinew/actor/actor.hpp"
#include "sinew/physics/mover.hpp"

/// The state that a `Locomotion` keeps.
///
/// Unless they say otherwise, places are in *ground space*. That has the axes of the world, its
/// origin at the capsule's feet, and the lengths of model space.
namespace sinew::detail {

/// Where a character wants to go, and how it gets there.
struct Steering {
  Vec3 velocity{0};
  Vec3 wanted{0};
  /// The velocity closes on the wanted one as e to the minus this times the seconds.
  float response = 1;
  /// The yaw of the way that it faces.
  Damped heading;
  /// How far it has left to turn.
  float to_turn = 0;
  /// The tilt of its body toward X and toward Z.
  std::array<Damped, 2> lean{};
  /// The horizontal normal of what stopped it at the last step, or zero.
  Vec3 blocked{0};
  /// Whether that left it no way to slide.
  bool cornered = false;
};

/// Which gaits play, and where in their cycles they are.
struct GaitState {
  /// Counts cycles of two steps. The left foot lands at each whole number.
  double phase = 0;
  /// One for each gait that travels. They add up to 1.
  Vector<Damped> weights;
  uint32_t family = 0;
  /// The weight of those gaits against standing, and of a turn on the spot, to the left if
  /// positive.
  Damped moving, turning;
  /// How much a start, a stop or a turn quickens the steps, from 0 to 1.
  Damped hurry;
  /// The yaw from the way that the gaits go to the way that it does.
  Damped warp;
  /// The rise of the ground over each metre of its way.
  Damped grade;
  /// How steep the ground is under it or just ahead, up or down. Stairs are about 1.
  Damped steepness;
};

/// The middle of a sole, the way that it points, and the normal of the ground there.
struct Foothold {
  Vec3 at{0};
  float yaw = 0;
  Vec3 normal = y_axis;
};

/// A foot's way through the air.
struct Swing {
  static constexpr size_t segments = 12;

  double landing_phase = 0;
  /// The share of its time that has passed.
  float elapsed = 0;
  /// The shares of its time in which the foot only rises, at first, and only sinks, at last.
  float rising = 0;
  float sinking = 0;
  Vec3 from{0};
  /// It trails the place that the foot is to land on, which may jump.
  Foothold toward;
  /// The heights that clear the ground, at even times of the travel between those two shares.
  std::array<float, segments + 1> floors{};
  /// The height of the straight way to the landing, which the gait's lift is added to.
  float line = 0;
};

struct Footstep {
  bool planted = true;
  /// Seconds since it landed.
  float age = 1;
  Foothold now;
  /// Where it wanted to land, and where it does or did, which the ground decides.
  Foothold aim, landing;
  Swing swing;
  /// How far above `now` it is shown.
  float lift = 0;
};

struct JumpState {
  bool held = false;
  /// The seconds for which a press of the button still counts, and since it left the ground.
  float asked = 0;
  float airborne = 0;
  bool leapt = false;
  /// Rises steadily from 0 to 1 in the air, and sinks again on the ground.
  float air = 0;
  float air_rate = 0;
  /// The weight of the fall against the take-off.
  Damped falling{1};
  /// The seconds for which each part has played.
  float take_off = 0;
  float fall = 0;
  float land = 1e3F;
  /// How hard it landed, from 0 to 1.
  float impact = 0;
};

/// An action whose root motion is bent toward a target.
struct MotionWarp {
  MoveId move = 0;
  WorldPoint position{0};
  std::optional<float> heading;
  /// Seconds of the action's clip: where it is, and where it arrives.
  float time = 0;
  float until = 0;
  bool started = false;
  /// Whether its target is more than a step above or below its start.
  bool climbs = false;
};

/// A point that follows a goal with a bounded acceleration.
struct Pursuit {
  Vec3 goal{0};
  /// From the point to the goal.
  Vec3 lag{0};
  Vec3 velocity{0};
};

/// What posing remembers of a leg.
struct LegState {
  /// How far its foot is raised out of the ground during a jump.
  Damped raise;
  /// The sine of half of the knee's bend, or about that.
  float bend = 0;
  /// The ways from the hip to the ankle and to the knee, and from the ankle to the tip of the foot.
  std::optional<Pursuit> ankle, knee, tip;
};

/// The body over the capsule.
struct Carriage {
  /// The height of the model's origin, and its rate in the world.
  Damped rise;
  /// How far the hips are lowered so that the feet reach.
  Damped crouch;
  /// How much the pose is an action's, from 0 to 1.
  float action = 0;
  std::array<FootState, 2> action_feet{};
  std::array<LegState, 2> legs{};
};

/// All that changes in locomotion, but for its actor.
struct LocomotionState {
  CapsuleState capsule;
  /// From the lengths of model space to those of the world.
  float scale = 1;
  /// Whether it has found the ground since it was put somewhere.
  bool settled = false;
  Steering steering;
  GaitState gait;
  std::array<Footstep, 2> feet;
  /// Whether a jump or an action has had the feet since they were last planned.
  bool feet_stale = false;
  JumpState jump;
  std::optional<MotionWarp> warp;
  Carriage carriage;
};

}  // namespace sinew::detail

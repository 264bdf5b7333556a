#pragma once

#include "actor/ragdoll/fit.hpp"
#include "physics/ragdoll/step.hpp"
#include "sinew/motion/repertoire.hpp"
#include "sinew/runtime/mix.hpp"

/// An actor's ragdoll as it is played, and its state.
namespace sinew::detail {

/// The spaces of a ragdoll's bodies in one pose, in model space.
using BodySpaces = std::array<Transform, max_ragdoll_bodies>;

/// What a ragdoll needs of the pose that it changes.
struct BasePose {
  BodySpaces spaces;
  /// The matrix of the joint above each body's, for those that are loose.
  std::array<Affine, max_ragdoll_bodies> parents;
};

/// A move that gets up, and its first pose.
struct GetUp {
  MoveId move;
  BodySpaces start;
};

struct RagdollData {
  /// Throws `Error`.
  RagdollData(const Character& character, const Repertoire& repertoire,
              const RagdollOptions& options);

  BasePose read(const Skeleton& skeleton, const ModelPose& pose) const;
  /// Whether a body's joint does not hang from its parent's in the skeleton, and so is moved too.
  bool is_loose(size_t body) const { return body == 0 || holders[body] != fit.bodies[body].parent; }

  FittedRagdoll fit;
  RagdollRig rig;
  RagdollSettings settings;
  /// For each body, that of the joint above its own, or -1.
  std::vector<int> holders;
  /// Whether any body but the first is loose.
  bool has_loose_limbs = false;
  /// For each body, the rotation that its muscles make for as they give way.
  std::vector<Quat> slump;
  JointMask all_joints;
  BasePose limp_base;
  std::vector<GetUp> get_ups;
};

/// What each step needs to know of the ragdoll. It is kept apart, since it mostly is off.
struct RagdollStatus {
  RagdollPhase phase = RagdollPhase::off;
  RagdollEvent event = RagdollEvent::none;
  /// How much the actor's layers and IK show.
  float control = 1;

  /// Whether the simulation has the actor's pose and place.
  bool is_down() const {
    return phase >= RagdollPhase::falling && phase <= RagdollPhase::gathering;
  }
};

struct RagdollState {
  RagdollSettings settings;
  /// The seconds since the collapse or the last hit, and since it began to gather or to rise.
  float time = 0;
  float rising_time = 0;
  /// The seconds for which the animation has been taking the pose back, at the end of a get-up.
  float released = 0;
  /// The seconds for which it has been on the ground, and slow.
  float landed = 0;
  /// Whether it is to get up as soon as it has come down.
  bool wants_up = false;
  /// An index among the get-ups, if there are any.
  uint32_t get_up = 0;
  /// The turn from level ground to that which it gets up from.
  Quat slope = no_rotation;
  /// From its first body to the actor's origin, horizontally, and the height of that at the
  /// collapse.
  Vec3 offset{0};
  double floor = 0;
  RagdollPhysics physics;
  Vector<RagdollLimb> limbs;
  /// The pose at the collapse, from which the joints that have no bodies go limp.
  LocalPose held;
};

}  // namespace sinew::detail

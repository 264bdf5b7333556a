#pragma once

#include "actor/actor_state.hpp"
#include "constraints/group_solvers.hpp"

/// An actor's constraints as they are solved: every name is an index.
namespace sinew::detail {

struct TwoBoneSolver {
  std::array<size_t, 3> joints;
};

struct HoldSolver {
  std::array<size_t, 3> joints;
  std::optional<size_t> with;
  std::vector<size_t> twist_joints;
};

struct LookAtSolver {
  std::vector<size_t> joints;
};

struct AimSolver {
  std::vector<size_t> joints;
  /// The attachment that is the muzzle.
  size_t with;
};

struct ChainSolver {
  std::vector<size_t> joints;
  std::vector<JointLimit> limits;
  int iterations;
};

struct CopySolver {
  size_t joint;
};

struct FeetSolver {
  size_t hips;
  std::vector<Leg> legs;
  /// Among the actor's feet.
  size_t first_foot;
};

struct SpringBonesSolver {
  std::vector<size_t> joints;
  std::vector<BoneCollider> colliders;
  /// Among the actor's tips.
  size_t first_tip;
};

struct GazeSolver {
  GazeRig rig;
};

struct AvatarSpringsSolver {
  size_t first_tip;
};

using Solver =
    std::variant<TwoBoneSolver, HoldSolver, LookAtSolver, ChainSolver, CopySolver, FeetSolver,
                 SpringBonesSolver, GazeSolver, AvatarSpringsSolver, AimSolver>;

}  // namespace sinew::detail

#pragma once

#include "sinew/actor/actor.hpp"

/// An actor's constraints as they are solved: every name is an index.
namespace sinew::detail {

/// What one constraint is solved with. Unless they say otherwise, places are in model space.
struct Solving {
  Poser& poser;
  const Character& character;
  ActorState& actor;
  const ConstraintState& own;
  /// From model space to the world, relative to the actor's floating origin.
  const Affine& placement;
  std::optional<Transform> target;
  std::optional<Vec3> pole;
  const GroundQuery& ground;
};

struct TwoBoneSolver {
  std::array<size_t, 3> joints;
  void solve(const Solving& at) const;
};

struct HoldSolver {
  std::array<size_t, 3> joints;
  std::optional<size_t> with;
  std::vector<size_t> twist_joints;
  void solve(const Solving& at) const;
};

struct LookAtSolver {
  std::vector<size_t> joints;
  void solve(const Solving& at) const;
};

struct ChainSolver {
  std::vector<size_t> joints;
  std::vector<JointLimit> limits;
  int iterations;
  void solve(const Solving& at) const;
};

struct CopySolver {
  size_t joint;
  void solve(const Solving& at) const;
};

struct FeetSolver {
  size_t hips;
  std::vector<Leg> legs;
  /// Among the actor's feet.
  size_t first_foot;
  void solve(const Solving& at) const;
};

struct SpringBonesSolver {
  std::vector<size_t> joints;
  std::vector<BoneCollider> colliders;
  /// Among the actor's tips.
  size_t first_tip;
  void solve(const Solving& at) const;
};

struct GazeSolver {
  static void solve(const Solving& at);
};

struct AvatarSpringsSolver {
  size_t first_tip;
  void solve(const Solving& at) const;
};

using Solver = std::variant<TwoBoneSolver, HoldSolver, LookAtSolver, ChainSolver, CopySolver,
                            FeetSolver, SpringBonesSolver, GazeSolver, AvatarSpringsSolver>;

/// The other kinds take only a point from their target.
inline bool uses_target_rotation(const Solver& solver) {
  return std::holds_alternative<HoldSolver>(solver) || std::holds_alternative<CopySolver>(solver);
}

}  // namespace sinew::detail

#include "actor/solvers.hpp"

#include "sinew/constraints/gaze.hpp"

namespace sinew::detail {
namespace {

template <class Kind>
const typename Kind::Settings& settings(const Solving& at) {
  return std::get<typename Kind::Settings>(at.own.settings);
}

/// Returns the ground under a point, both relative to the actor's floating origin.
Ground ground_under(const Solving& at, Vec3 point) {
  const FloatingOrigin& origin = at.actor.origin;
  if (at.ground) {
    const WorldGround found = at.ground(origin.to_world(point));
    if (!std::isfinite(found.height)) return {at.placement.translation().y};
    return {static_cast<float>(found.height - origin.at.y), found.normal};
  }
  if (!at.own.target) return {at.placement.translation().y};
  const Vec3 up = at.own.target->rotation() * y_axis;
  const double above = glm::dot(origin.to_world(point) - at.own.target->origin, WorldPoint{up});
  return {point.y - static_cast<float>(above) / std::max(up.y, 0.05F), up};
}

}  // namespace

void TwoBoneSolver::solve(const Solving& at) const {
  if (!at.target) return;
  sinew::solve(at.poser, TwoBoneIk{joints, at.target->translation, at.pole,
                                   settings<TwoBoneConstraint>(at).softness, at.own.weight});
}

void HoldSolver::solve(const Solving& at) const {
  if (!at.target) return;
  const HoldConstraint::Settings& hold = settings<HoldConstraint>(at);
  const Wrist wrist{hold.max_bend, hold.max_twist, hold.forearm_share, twist_joints};
  sinew::solve(at.poser, Hold{joints, hold.in_hand, *at.target, at.pole, hold.softness, wrist,
                              at.own.weight});
}

void LookAtSolver::solve(const Solving& at) const {
  if (!at.target) return;
  const auto& [forward, max_turn] = settings<LookAtConstraint>(at);
  sinew::solve(at.poser, LookAt{joints, at.target->translation,
                                forward.value_or(at.character.forward), max_turn, at.own.weight});
}

void ChainSolver::solve(const Solving& at) const {
  if (!at.target) return;
  sinew::solve(at.poser,
               ChainIk{joints, limits, at.target->translation, iterations, at.own.weight});
}

void CopySolver::solve(const Solving& at) const {
  if (!at.target) return;
  const auto [position, rotation] = settings<CopyConstraint>(at);
  sinew::solve(
      at.poser,
      CopyTransform{joint, position ? std::optional(at.target->translation) : std::nullopt,
                    rotation ? std::optional(at.target->rotation) : std::nullopt, at.own.weight});
}

void FeetSolver::solve(const Solving& at) const {
  const auto ground = [&at](Vec3 point) { return ground_under(at, point); };
  sinew::solve(at.poser,
               FootPlacement{legs, hips, at.placement, ground, settings<FeetConstraint>(at).lock,
                             at.own.weight},
               std::span(at.actor.feet).subspan(first_foot, legs.size()), at.actor.seconds);
}

void SpringBonesSolver::solve(const Solving& at) const {
  const auto& [frequency, damping, gravity, radius] = settings<SpringBonesConstraint>(at);
  sinew::solve(at.poser,
               SpringBones{joints, frequency, damping, gravity, at.placement, at.own.weight,
                           colliders, radius},
               std::span(at.actor.tips).subspan(first_tip, joints.size() - 1), at.actor.seconds);
}

void GazeSolver::solve(const Solving& at) {
  if (!at.target) return;
  const float allowed = look_allowed(at.character.avatar, at.actor.expressions);
  sinew::solve(at.poser, Gaze{at.character, at.target->translation, at.own.weight * allowed});
}

void AvatarSpringsSolver::solve(const Solving& at) const {
  const Avatar& avatar = at.character.avatar;
  sinew::solve(at.poser, AvatarSprings{avatar, at.placement},
               std::span(at.actor.tips).subspan(first_tip, avatar.springs.size()),
               at.actor.seconds);
}

}  // namespace sinew::detail

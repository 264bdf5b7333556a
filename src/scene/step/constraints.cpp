// Brings a constraint's targets into its model's space, and solves it.

#include "scene/stepper.hpp"
#include "sinew/constraints/gaze.hpp"

namespace sinew::detail {

void Stepper::constrain(const ConstraintData& constraint) {
  const ActorData& data = scene_.actors[constraint.actor];
  WorldState::Actor& actor = state_.actors[constraint.actor];
  const Affine& placement = state_.nodes[data.node].world;
  const Affine to_model = inverse(placement);
  const Affine in_world = constraint.target ? matrix_of(*constraint.target) : Affine{};
  const Transform target = to_transform(to_model * in_world);
  const std::optional<Vec3> pole =
      constraint.pole ? std::optional(to_model.point(locate(*constraint.pole))) : std::nullopt;
  const std::vector<size_t>& joints = constraint.joints;
  const float weight = real(constraint.weight);
  Poser poser(data.character->skeleton, actor.local, actor.pose);

  using enum ConstraintData::Kind;
  switch (constraint.kind) {
    case two_bone:
      return solve(poser, TwoBoneIk{{joints[0], joints[1], joints[2]},
                                    target.translation,
                                    pole,
                                    real(constraint.softness),
                                    weight});
    case hold: {
      const Affine from_hand = inverse(to_affine(joint_frame(actor.animated, joints[2])));
      const Transform in_hand =
          constraint.with
              ? to_transform(from_hand * to_model * state_.nodes[*constraint.with].world)
              : Transform{};
      return solve(poser,
                   Hold{{joints[0], joints[1], joints[2]},
                        in_hand,
                        target,
                        pole,
                        real(constraint.softness),
                        {radians(real(constraint.most_bend)), radians(real(constraint.most_twist)),
                         real(constraint.forearm_share), constraint.twist_joints},
                        weight});
    }
    case look_at:
      return solve(poser, LookAt{joints, target.translation, of(constraint.forward),
                                 radians(real(constraint.most_turn)), weight});
    case chain:
      return solve(poser, ChainIk{joints, constraint.limits, target.translation,
                                  constraint.iterations, weight});
    case copy:
      return solve(
          poser,
          CopyTransform{
              joints[0],
              constraint.copies_position ? std::optional(target.translation) : std::nullopt,
              constraint.copies_rotation ? std::optional(target.rotation) : std::nullopt, weight});
    case feet: {
      FootPlacement placing{constraint.legs, joints[0], placement, {}, constraint.lock, weight};
      const auto plane = [&in_world](Vec3 at) {
        const Vec3 up = to_transform(in_world).rotation * y_axis;
        return Ground{at.y - glm::dot(at - in_world.translation(), up) / std::max(up.y, 0.05F), up};
      };
      if (constraint.target) placing.ground = plane;
      return solve(poser, placing,
                   std::span(state_.feet).subspan(constraint.first_state, constraint.legs.size()),
                   seconds_);
    }
    case gaze: {
      ExpressionWeights room;
      return solve(poser,
                   Gaze{*data.character, target.translation,
                        weight * look_allowed(data.character->avatar, expressions_of(data, room))});
    }
    case avatar_springs:
      return solve(poser, AvatarSprings{data.character->avatar, placement},
                   std::span(state_.tips).subspan(constraint.first_state, joints.size()), seconds_);
    case spring_bones:
      return solve(poser,
                   SpringBones{joints, real(constraint.frequency), real(constraint.damping),
                               of(scene_.gravity) * real(constraint.gravity), placement, weight,
                               constraint.colliders, real(constraint.radius)},
                   std::span(state_.tips).subspan(constraint.first_state, joints.size() - 1),
                   seconds_);
  }
}

}  // namespace sinew::detail

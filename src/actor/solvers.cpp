// Turns what the host has told each actor's constraints into the jobs of the solvers.

#include "actor/actor_group.hpp"
#include "math/lanes/matrix-inl.hpp"

namespace sinew::detail {
namespace {

/// Returns how much a constraint acts, which is 0 if it lacks the target that it needs.
float weight_of(const ActorState& actor, uint32_t constraint) {
  const ConstraintData& data = actor.data().constraints[constraint];
  const float share = share_at(actor.detail.shown, data.until);
  if (share == 0) return 0;
  const ConstraintState& own = actor.constraints[constraint];
  const float weight = data.curve ? own.weight * actor.animator.curve(*data.curve) : own.weight;
  return weight > 0 && (!data.needs_target || own.target)
             ? std::min(weight, 1.0F) * share * (data.is_passive ? 1 : actor.ragdoll_status.control)
             : 0;
}

template <class State>
void restart(Vector<State>& states, size_t first, size_t count) {
  if (count > 0 && states[first].started) std::fill_n(&states[first], count, State{});
}

/// Makes a constraint that has state start afresh.
void restart(ActorState& actor, const Solver& solver) {
  if (const auto* const feet = std::get_if<FeetSolver>(&solver))
    restart(actor.feet, feet->first_foot, feet->legs.size());
  if (const auto* const bones = std::get_if<SpringBonesSolver>(&solver))
    restart(actor.tips, bones->first_tip, bones->joints.size() - 1);
  if (const auto* const springs = std::get_if<AvatarSpringsSolver>(&solver))
    restart(actor.tips, springs->first_tip, actor.data().character->avatar.springs.size());
}

/// One actor as its constraints see it. The world is relative to its floating origin.
struct Lane {
  ActorState* actor;
  Affine to_world;
  lanes::one::Matrix to_model;

  Vec3 in_model(const WorldPoint& point) const {
    return to_vec3(point_by(to_model, lanes::one::splat(actor->placement.origin.to_local(point))));
  }
};

/// Solves one constraint for a group.
class Solving {
 public:
  Solving(const ActorGroup& group, std::span<const Lane> lanes, std::span<const float> weights,
          uint32_t constraint, const Grounds& grounds)
      : group_(group),
        lanes_(lanes),
        weights_(weights),
        constraint_(constraint),
        grounds_(grounds),
        character_(*group.data.character),
        solvers_(solvers_for(group.poses)) {}

  void operator()(const TwoBoneSolver& limb) const {
    run(solvers_.two_bone, [&](size_t l) {
      return TwoBoneIk{limb.joints, target_point(l), pole(l),
                       settings<TwoBoneConstraint>(l).softness, weights_[l]};
    });
  }

  void operator()(const HoldSolver& hold) const {
    run(solvers_.hold, [&](size_t l) {
      const auto& [in_hand, softness, max_bend, max_twist, forearm_share] =
          settings<HoldConstraint>(l);
      return Hold{hold.joints, in_hand,  target_frame(l),
                  pole(l),     softness, {max_bend, max_twist, forearm_share, hold.twist_joints},
                  weights_[l]};
    });
  }

  void operator()(const LookAtSolver& look) const {
    run(solvers_.look_at, [&](size_t l) {
      const auto& [forward, max_turn] = settings<LookAtConstraint>(l);
      return LookAt{look.joints, target_point(l), forward.value_or(character_.forward), max_turn,
                    weights_[l]};
    });
  }

  void operator()(const AimSolver& aim) const {
    const AttachmentData& with = group_.data.attachments[aim.with];
    run(solvers_.aim, [&](size_t l) {
      const auto& [muzzle, forward, max_turn] = settings<AimConstraint>(l);
      const Transform frame = with.frame(group_.read(l, with.joints));
      return Aim{aim.joints,
                 frame.translation + frame.rotation * muzzle,
                 frame.rotation * forward,
                 target_point(l),
                 max_turn,
                 weights_[l]};
    });
  }

  void operator()(const ChainSolver& chain) const {
    run(solvers_.chain, [&](size_t l) {
      return ChainIk{chain.joints, chain.limits, target_point(l), chain.iterations, weights_[l]};
    });
  }

  void operator()(const CopySolver& copy) const {
    run(solvers_.copy, [&](size_t l) {
      const auto [position, rotation] = settings<CopyConstraint>(l);
      const Transform target = target_frame(l);
      return CopyTransform{copy.joint, position ? std::optional(target.translation) : std::nullopt,
                           rotation ? std::optional(target.rotation) : std::nullopt, weights_[l]};
    });
  }

  void operator()(const GazeSolver& gaze) const {
    run([&](PoseGroup& poses, std::span<const Gaze> jobs) { solvers_.gaze(poses, gaze.rig, jobs); },
        [&](size_t l) {
          return Gaze{character_, target_point(l), weights_[l] * lanes_[l].actor->expressions.gaze};
        });
  }

  void operator()(const FeetSolver& feet) const {
    const GroupGround ground = [this](const FootProbes& probes) { answer(probes); };
    run([&](PoseGroup& poses,
            std::span<const FeetJob> jobs) { solvers_.feet(poses, jobs, ground); },
        [&](size_t l) {
          ActorState& actor = *lanes_[l].actor;
          return FeetJob{feet.legs,
                         feet.hips,
                         lanes_[l].to_world,
                         asks_host(l) || own(l).target,
                         settings<FeetConstraint>(l).lock,
                         weights_[l],
                         &actor.feet[feet.first_foot],
                         actor.pose.interval()};
        });
  }

  void operator()(const SpringBonesSolver& bones) const {
    run(solvers_.spring_bones, [&](size_t l) {
      const auto& [frequency, damping, gravity, radius] = settings<SpringBonesConstraint>(l);
      return with_tips(l, bones.first_tip,
                       SpringBones{bones.joints, frequency, damping, gravity, lanes_[l].to_world,
                                   weights_[l], bones.colliders, radius});
    });
  }

  void operator()(const AvatarSpringsSolver& springs) const {
    run(solvers_.avatar_springs, [&](size_t l) {
      return with_tips(l, springs.first_tip,
                       AvatarSprings{character_.avatar, lanes_[l].to_world, weights_[l]});
    });
  }

 private:
  template <class Solve, class MakeJob>
  void run(Solve solve, MakeJob make_job) const {
    LaneList<decltype(make_job(0))> jobs;
    for (size_t l = 0; l < lanes_.size(); ++l) jobs.push_back(make_job(l));
    solve(group_.poses, jobs.all());
  }

  const ConstraintState& own(size_t l) const { return lanes_[l].actor->constraints[constraint_]; }
  template <class Kind>
  const typename Kind::Settings& settings(size_t l) const {
    return std::get<typename Kind::Settings>(own(l).settings);
  }

  template <class Springs>
  SpringsJob<Springs> with_tips(size_t l, size_t first, const Springs& springs) const {
    return {springs, lanes_[l].actor->tips.data() + first, lanes_[l].actor->pose.interval()};
  }

  // Targets and poles are in model space.

  Transform target_frame(size_t l) const {
    const ActorState& actor = *lanes_[l].actor;
    if (const std::optional<size_t> index = group_.data.constraints[constraint_].target) {
      const AttachmentData& attachment = group_.data.attachments[*index];
      return attachment.animated_frame ? actor.animated_frames[*attachment.animated_frame]
                                       : attachment.frame(group_.read(l, attachment.joints));
    }
    return own(l).target ? to_transform(inverse(lanes_[l].to_world) *
                                        own(l).target->relative_to(actor.placement.origin.at))
                         : Transform{};
  }
  SINEW_INLINE Vec3 target_point(size_t l) const {
    const bool in_world = !group_.data.constraints[constraint_].target && own(l).target;
    return in_world ? lanes_[l].in_model(own(l).target->origin) : target_frame(l).translation;
  }
  std::optional<Vec3> pole(size_t l) const {
    return own(l).pole ? std::optional(lanes_[l].in_model(*own(l).pole)) : std::nullopt;
  }

  // The ground.

  bool asks_host(size_t l) const {
    return (grounds_.many != nullptr || grounds_.one != nullptr) &&
           !(grounds_.after_target && own(l).target);
  }

  void answer(const FootProbes& probes) const {
    const auto point = [&](size_t l, size_t p) {
      return lanes_[l].actor->placement.origin.to_world(probes.point(l, p));
    };
    const auto give = [&](size_t l, size_t p, const WorldGround& found) {
      const auto height = static_cast<float>(found.height - lanes_[l].actor->placement.origin.at.y);
      probes.answer(l, p,
                    std::isfinite(height) ? Ground{height, found.normal}
                                          : Ground{lanes_[l].to_world.translation().y});
    };
    LaneList<GroundProbe, max_lanes * feet_per_query * probes_per_foot> asked;
    probes.for_each_lane([&](size_t l) {
      if (!asks_host(l)) {
        // The ground is the XZ plane of the target.
        const WorldMatrix& plane = *own(l).target;
        const Vec3 up = plane.rotation() * y_axis;
        for (size_t p = 0; p < probes.size(); ++p)
          give(l, p,
               {point(l, p).y -
                    glm::dot(point(l, p) - plane.origin, WorldPoint{up}) / std::max(up.y, 0.05F),
                up});
      } else if (grounds_.many != nullptr) {
        for (size_t p = 0; p < probes.size(); ++p)
          asked.push_back(
              {group_.members[l].index, point(l, p), {lanes_[l].actor->placement.now.origin.y}});
      } else {
        for (size_t p = 0; p < probes.size(); ++p) give(l, p, (*grounds_.one)(point(l, p)));
      }
    });
    if (asked.size() == 0) return;
    (*grounds_.many)(asked.all());
    const GroundProbe* answered = asked.all().data();
    probes.for_each_lane([&](size_t l) {
      for (size_t p = 0; asks_host(l) && p < probes.size(); ++p) give(l, p, answered++->ground);
    });
  }

  const ActorGroup& group_;
  std::span<const Lane> lanes_;
  std::span<const float> weights_;
  uint32_t constraint_;
  const Grounds& grounds_;
  const Character& character_;
  const GroupSolvers& solvers_;
};

}  // namespace

void restart_left_out(ActorState& actor) {
  for (const ConstraintData& constraint : actor.data().constraints) {
    if (share_at(actor.detail.shown, constraint.until) == 0) restart(actor, constraint.solver);
  }
}

bool prepare_constraints(ActorState& actor, std::span<const uint32_t> constraints) {
  bool acts = false;
  for (const uint32_t constraint : constraints) {
    if (share_at(actor.detail.shown, actor.data().constraints[constraint].until) == 0) continue;
    const bool own = weight_of(actor, constraint) > 0;
    if (!own) restart(actor, actor.data().constraints[constraint].solver);
    acts = acts || own;
  }
  return acts;
}

void constrain(const ActorGroup& group, std::span<const uint32_t> constraints,
               const Grounds& grounds) {
  if (constraints.empty()) return;
  const size_t count = group.members.size();
  LaneList<Lane> lanes;
  for (const GroupMember& member : group.members) {
    const Affine to_world =
        member.state->placement.now.relative_to(member.state->placement.origin.at);
    lanes.push_back({member.state, to_world, inverse(sinew::lanes::one::splat(to_world))});
  }
  uint32_t changed = 0;
  for (const uint32_t constraint : constraints) {
    std::array<float, max_lanes> weights;
    uint32_t acting = 0;
    for (size_t l = 0; l < count; ++l) {
      weights[l] = weight_of(*group.members[l].state, constraint);
      if (weights[l] > 0) acting |= 1U << l;
    }
    if (acting == 0) continue;
    changed |= acting;
    const Solver& solver = group.data.constraints[constraint].solver;
    std::visit(Solving(group, lanes.all(), {weights.data(), count}, constraint, grounds), solver);
    for (size_t l = 0; l < count; ++l) {
      if (!(weights[l] > 0)) restart(*group.members[l].state, solver);
    }
  }
  for (size_t l = 0; l < count; ++l) {
    if ((changed >> l & 1U) != 0) group.members[l].state->pose.keep_corrections(group.poses, l);
  }
}

}  // namespace sinew::detail

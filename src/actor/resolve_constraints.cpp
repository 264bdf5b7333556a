// Turns the names in each kind of constraint into indices, and checks them.

#include "actor/actor_data.hpp"
#include "constraints/needs.hpp"
#include "runtime/find_named.hpp"
#include "sinew/constraints/gaze.hpp"

namespace sinew::detail {
namespace {

class Resolver {
 public:
  explicit Resolver(ActorData& actor)
      : actor_(actor), character_(*actor.character), skeleton_(character_.skeleton) {}

  Solver operator()(const TwoBoneConstraint& limb) { return TwoBoneSolver{move_limb(limb.joints)}; }

  Solver operator()(const HoldConstraint& hold) {
    if (hold.twist_joints.size() > max_chain_length) throw Error("it has over 64 twist joints");
    HoldSolver solver{move_limb(hold.joints), attachment(hold.with)};
    for (const std::string& name : hold.twist_joints) solver.twist_joints.push_back(joint(name));
    return solver;
  }

  Solver operator()(const LookAtConstraint& look) {
    if (!look.joints.empty()) return LookAtSolver{move_chain(look.joints, 1, max_chain_length)};
    if (!character_.humanoid.joint(Role::head))
      throw Error(character_.name + " has no head that Sinew knows of, so name the joints");
    return LookAtSolver{move_roles({Role::neck, Role::head})};
  }

  Solver operator()(const ChainConstraint& chain) {
    if (!chain.limits.empty() && chain.limits.size() + 1 != chain.joints.size())
      throw Error("it needs no limits, or one for each joint but the last");
    return ChainSolver{move_chain(chain.joints, 2, max_chain_length), chain.limits,
                       chain.iterations};
  }

  Solver operator()(const CopyConstraint& copy) {
    return CopySolver{footprint.moves.emplace_back(joint(copy.joint))};
  }

  Solver operator()(const FeetConstraint& feet) {
    FeetSolver solver{
        footprint.moves.emplace_back(feet.hips.empty() ? role(Role::hips) : joint(feet.hips)),
        {},
        actor_.feet};
    for (const std::vector<std::string>& names : feet.legs) {
      const std::vector<size_t> leg = chain(names, 3, 4);
      solver.legs.push_back({{leg[0], leg[1], leg[2]}, leg.back()});
    }
    if (feet.legs.empty()) {
      solver.legs = {
          {{role(Role::left_upper_leg), role(Role::left_lower_leg), role(Role::left_foot)},
           character_.humanoid.joint(Role::left_toes)},
          {{role(Role::right_upper_leg), role(Role::right_lower_leg), role(Role::right_foot)},
           character_.humanoid.joint(Role::right_toes)}};
    }
    if (solver.legs.size() > 16) throw Error("it has more than 16 legs");
    for (const Leg& leg : solver.legs)
      footprint.moves.insert(footprint.moves.end(), leg.joints.begin(), leg.joints.end());
    actor_.feet += solver.legs.size();
    return solver;
  }

  Solver operator()(const SpringBonesConstraint& springs) {
    SpringBonesSolver solver{move_chain(springs.joints, 2, max_chain_length), springs.colliders,
                             actor_.tips_in_world.size()};
    actor_.tips_in_world.resize(solver.first_tip + solver.joints.size() - 1, true);
    for (const BoneCollider& collider : springs.colliders) read_unless_moved(collider.joint);
    return solver;
  }

  Solver operator()(const GazeConstraint& /*gaze*/) {
    if (!can_gaze(character_))
      throw Error(character_.name + " has no eye joints, and no expressions for looking aside");
    move_roles({Role::left_eye, Role::right_eye});
    if (footprint.moves.empty()) footprint.reads.push_back(role(Role::head));
    return GazeSolver{};
  }

  Solver operator()(const AvatarSpringsConstraint& /*springs*/) {
    const Avatar& avatar = character_.avatar;
    const AvatarSpringsSolver solver{actor_.tips_in_world.size()};
    for (const SpringJoint& spring : avatar.springs) {
      footprint.moves.push_back(checked(spring.joint));
      actor_.tips_in_world.push_back(!spring.centre);
    }
    for (const BoneCollider& collider : avatar.colliders) read_unless_moved(collider.joint);
    for (const SpringJoint& spring : avatar.springs) {
      if (const int parent = skeleton_.parents()[spring.joint]; parent != no_parent)
        read_unless_moved(static_cast<size_t>(parent));
    }
    return solver;
  }

  std::optional<size_t> attachment(const std::string& name) const {
    if (name.empty()) return std::nullopt;
    return index_of(actor_.attachments, name, "attachment", "the actor").value();
  }

  Footprint footprint;

 private:
  size_t joint(const std::string& name) const { return character_.joint_id(name).value(); }

  size_t role(Role role) const {
    if (const std::optional<size_t> found = character_.humanoid.joint(role)) return *found;
    throw Error("no joint of " + character_.name + " has the role " + std::string(role_name(role)) +
                ", so name the joints");
  }

  size_t checked(size_t joint) const {
    if (joint >= skeleton_.size())
      throw Error(character_.name + " has no joint number " + std::to_string(joint));
    return joint;
  }

  /// Each joint must be under the one before, unless the rig has no tree there.
  std::vector<size_t> chain(std::span<const std::string> names, size_t min, size_t max) const {
    if (names.size() < min || names.size() > max)
      throw Error("it needs " + std::to_string(min) + " to " + std::to_string(max) + " joints");
    std::vector<size_t> joints;
    for (const std::string& name : names) {
      const size_t next = joint(name);
      if (!joints.empty() && !can_follow(skeleton_, joints.back(), next))
        throw Error('"' + name + "\" is not under \"" + skeleton_.joints()[joints.back()].name +
                    '"');
      joints.push_back(next);
    }
    return joints;
  }

  std::vector<size_t> move_chain(std::span<const std::string> names, size_t min, size_t max) {
    return footprint.moves = chain(names, min, max);
  }

  std::array<size_t, 3> move_limb(std::span<const std::string> names) {
    const std::vector<size_t> joints = move_chain(names, 3, 3);
    return {joints[0], joints[1], joints[2]};
  }

  /// Takes those of the roles that the character has.
  std::vector<size_t> move_roles(std::initializer_list<Role> roles) {
    for (const Role wanted : roles) {
      if (const std::optional<size_t> found = character_.humanoid.joint(wanted))
        footprint.moves.push_back(*found);
    }
    return footprint.moves;
  }

  /// Springs wait for what they hang from and collide with, unless they move that themselves.
  void read_unless_moved(size_t joint) {
    if (!affects(skeleton_, footprint, std::array{checked(joint)}))
      footprint.reads.push_back(joint);
  }

  ActorData& actor_;
  const Character& character_;
  const Skeleton& skeleton_;
};

template <class Kind>
ConstraintSettings first_settings(const Kind& kind) {
  if constexpr (std::is_empty_v<typename Kind::Settings>) {
    return typename Kind::Settings{};
  } else {
    return kind.settings;
  }
}

}  // namespace

void add_constraint(ActorData& actor, const Constraint& constraint) {
  Resolver resolver(actor);
  const ConstraintSettings settings =
      std::visit([](const auto& kind) { return first_settings(kind); }, constraint.kind);
  const ConstraintData& data =
      actor.constraints.emplace_back(ConstraintData{std::visit(resolver, constraint.kind),
                                                    {settings, constraint.weight},
                                                    resolver.attachment(constraint.target)});
  Footprint& footprint = actor.footprints.emplace_back(std::move(resolver.footprint));
  footprint.name = constraint.name;
  if (!data.target || actor.attachments[*data.target].animated_frame) return;
  const AttachmentData& target = actor.attachments[*data.target];
  for (const size_t joint : target.surface ? target.surface->joints() : std::vector{target.joint})
    footprint.reads.push_back(joint);
}

}  // namespace sinew::detail

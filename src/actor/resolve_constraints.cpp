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
    also_turned = solver.twist_joints;
    return solver;
  }

  Solver operator()(const LookAtConstraint& look) {
    if (!look.joints.empty()) return LookAtSolver{move_chain(look.joints, 1, max_chain_length)};
    if (!character_.humanoid.joint(Role::head))
      throw Error(character_.name + " has no head that Sinew knows of, so name the joints");
    return LookAtSolver{move_roles({Role::neck, Role::head})};
  }

  Solver operator()(const AimConstraint& aim) {
    if (aim.with.empty()) throw Error("it needs the attachment that it aims with");
    AimSolver solver{aim.joints.empty() ? move_roles({Role::spine, Role::chest, Role::upper_chest})
                                        : move_chain(aim.joints, 1, max_chain_length),
                     attachment(aim.with).value()};
    if (solver.joints.empty())
      throw Error(character_.name + " has no spine that Sinew knows of, so name the joints");
    for (const size_t carrier : actor_.attachments[solver.with].joints) {
      if (!skeleton_.carries(solver.joints.back(), carrier))
        throw Error("what it aims with is not under \"" +
                    skeleton_.joints()[solver.joints.back()].name + '"');
      also_read.push_back(carrier);
    }
    return solver;
  }

  Solver operator()(const ChainConstraint& chain) {
    if (!chain.limits.empty() && chain.limits.size() + 1 != chain.joints.size())
      throw Error("it needs no limits, or one for each joint but the last");
    return ChainSolver{move_chain(chain.joints, 2, max_chain_length), chain.limits,
                       chain.iterations};
  }

  Solver operator()(const CopyConstraint& copy) {
    footprint.moves = shifted = {joint(copy.joint)};
    return CopySolver{shifted[0]};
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
    if (solver.legs.size() > max_legs) throw Error("it has more than 16 legs");
    shifted.push_back(solver.hips);
    for (const Leg& leg : solver.legs) {
      footprint.moves.insert(footprint.moves.end(), leg.joints.begin(), leg.joints.end());
      shift_loose(leg.joints);
      if (leg.toe) also_read.push_back(*leg.toe);
    }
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
    const GazeRig rig(character_);
    also_read.push_back(role(Role::head));
    for (const std::optional<size_t> expression : rig.expressions) {
      if (!expression) continue;
      for (const auto [morph, amount] : character_.avatar.expressions[*expression].binds) {
        if (morph >= skeleton_.morphs().size()) throw Error("an expression is of another skeleton");
        morphs.push_back(morph);
      }
    }
    return GazeSolver{rig};
  }

  Solver operator()(const AvatarSpringsConstraint& /*springs*/) {
    const Avatar& avatar = character_.avatar;
    const AvatarSpringsSolver solver{actor_.tips_in_world.size()};
    for (const SpringJoint& spring : avatar.springs) {
      footprint.moves.push_back(checked(spring.joint));
      actor_.tips_in_world.push_back(!spring.centre);
      if (spring.centre) also_read.push_back(checked(*spring.centre));
      for (const uint32_t collider : spring.colliders) {
        if (collider >= avatar.colliders.size())
          throw Error("a spring has a collider that the avatar lacks");
      }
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
  /// What the footprint does not say: other joints that it turns or reads, the joints whose
  /// translations it changes, and its morphs.
  std::vector<size_t> also_turned, also_read, shifted, morphs;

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
    footprint.moves = chain(names, min, max);
    shift_loose(footprint.moves);
    return footprint.moves;
  }

  /// A joint of a chain that the one before does not carry is moved along with it.
  void shift_loose(std::span<const size_t> joints) {
    for (size_t i = 1; i < joints.size(); ++i) {
      if (!skeleton_.carries(joints[i - 1], joints[i])) shifted.push_back(joints[i]);
    }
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
    shift_loose(footprint.moves);
    return footprint.moves;
  }

  /// Springs wait for what they hang from and collide with, unless they move that themselves.
  void read_unless_moved(size_t joint) {
    also_read.push_back(checked(joint));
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

void add_corrections(ActorData& actor, std::span<const size_t> turned,
                     std::span<const size_t> shifted, std::span<const size_t> morphs) {
  const size_t stride = PoseLayout::padded(actor.skeleton().size());
  const auto add = [&](size_t plane, size_t count, std::span<const size_t> items) {
    for (size_t p = plane; p < plane + count; ++p) {
      for (const size_t item : items)
        actor.corrected.push_back(static_cast<uint32_t>(p * stride + item));
    }
  };
  add(PoseLayout::rotation, 4, turned);
  add(PoseLayout::translation, 3, shifted);
  add(PoseLayout::planes, 1, morphs);
  for (const size_t joint : shifted)
    actor.last_shifted = std::max(actor.last_shifted.value_or(0), joint);
  std::sort(actor.corrected.begin(), actor.corrected.end());
  actor.corrected.erase(std::unique(actor.corrected.begin(), actor.corrected.end()),
                        actor.corrected.end());
}

void add_constraint(ActorData& actor, const Constraint& constraint) {
  Resolver resolver(actor);
  const ConstraintSettings settings =
      std::visit([](const auto& kind) { return first_settings(kind); }, constraint.kind);
  ConstraintData data{std::visit(resolver, constraint.kind),
                      {.weight = constraint.weight, .settings = settings},
                      resolver.attachment(constraint.target)};
  data.needs_target = !data.target && !std::holds_alternative<FeetSolver>(data.solver) &&
                      !std::holds_alternative<SpringBonesSolver>(data.solver) &&
                      !std::holds_alternative<AvatarSpringsSolver>(data.solver);
  if (!constraint.curve.empty()) data.curve = actor.repertoire.curve_id(constraint.curve).value();
  const auto append = [](std::vector<size_t>& list, std::span<const size_t> more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  Footprint& footprint = resolver.footprint;
  footprint.name = constraint.name;
  if (data.target) {
    const AttachmentData& target = actor.attachments[*data.target];
    append(target.animated_frame ? resolver.also_read : footprint.reads, target.joints);
  }
  if (const auto* const hold = std::get_if<HoldSolver>(&data.solver);
      hold != nullptr && hold->with) {
    append(resolver.also_read, actor.attachments[*hold->with].joints);
    append(actor.early_joints, actor.attachments[*hold->with].joints);
    actor.early_joints.push_back(hold->joints[2]);
  }
  data.writes = footprint.moves;
  append(data.writes, resolver.also_turned);
  for (const std::vector<size_t>* joints : {&data.writes, &footprint.reads, &resolver.also_read})
    append(data.joints, *joints);
  add_corrections(actor, data.writes, resolver.shifted, resolver.morphs);
  actor.footprints.push_back(std::move(footprint));
  actor.constraints.push_back(std::move(data));
}

}  // namespace sinew::detail

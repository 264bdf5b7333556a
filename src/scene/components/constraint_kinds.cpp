#include "scene/components/constraint_kinds.hpp"

#include <fmt/format.h>

#include "constraints/needs.hpp"
#include "sinew/constraints/gaze.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

using JointNames = std::vector<std::string>;

float degrees(float angle) { return angle / radians(1); }

/// Degrees in any direction, or `{ hinge, min, max }`.
JointLimit read_limit(const Field& field) {
  const auto angle = [](const Field& degrees, float fallback, double low) {
    return radians(degrees ? static_cast<float>(degrees.number(low, 180)) : fallback);
  };
  if (!field.is_table()) return {.max_angle = angle(field, 180, 0)};
  const Field min = field.only({"hinge", "min", "max"})["min"];
  return {plain_vector(field.required("hinge"), x_axis), angle(min, -180, -180),
          angle(field["max"], 180, min ? min.number(-180, 180) : -180)};
}

/// The file has it in metres, along the model's axes as it stands at rest, which people can see.
BoneCollider read_collider(const Character& character, const Field& table) {
  table.only({"joint", "offset", "to", "radius"});
  const size_t joint = read_joint(character, table.required("joint"));
  const ModelPose rest = to_model(character.skeleton, character.skeleton.rest_pose());
  const Affine& matrix = rest.joints[joint];
  const Vec3 from = matrix.translation() + plain_vector(table["offset"], Vec3{0});
  const Vec3 to = !table["to"] ? from
                  : table["to"].is_text()
                      ? rest.joints[read_joint(character, table["to"])].translation()
                      : matrix.translation() + plain_vector(table["to"], Vec3{0});
  return {joint, inverse(matrix).point(from), inverse(matrix).point(to),
          static_cast<float>(table.required("radius").number(0, 1e6)) / matrix.largest_scale()};
}

class KindReader {
 public:
  KindReader(Reader& reader, ModelData& model, const Field& table, Needs& needs)
      : reader_(reader),
        numbers_(reader.numbers),
        model_(model),
        character_(*model.character),
        table_(table),
        needs_(needs) {}

  ConstraintReading two_bone() {
    allow({"joints", "target", "pole", "softness"});
    const Number softness =
        numbers_.number(table_["softness"], TwoBoneConstraint::Settings{}.softness);
    return {TwoBoneConstraint{limb()}, target(), optional_target("pole"),
            [=](const Tick& tick, Actor& actor, size_t own) {
              actor.settings<TwoBoneConstraint>(own) = {tick.real(softness)};
            }};
  }

  ConstraintReading hold() {
    allow({"joints", "target", "pole", "softness", "with", "max_bend", "max_twist", "forearm_share",
           "twist_joints"});
    HoldConstraint kind{limb()};
    const std::vector<Field> twists = table_["twist_joints"].items();
    if (twists.size() > max_chain_length) table_["twist_joints"].expected("at most 64 joints");
    for (const Field& name : twists) kind.twist_joints.push_back(joint(name));
    const Number softness = numbers_.number(table_["softness"], kind.settings.softness);
    const Number bend = numbers_.number(table_["max_bend"], degrees(kind.settings.max_bend));
    const Number twist = numbers_.number(table_["max_twist"], degrees(kind.settings.max_twist));
    const Number share = numbers_.number(table_["forearm_share"], kind.settings.forearm_share);
    ConstraintReading reading{kind, target(), optional_target("pole")};
    const auto with = table_["with"] ? std::optional(reader_.node(table_["with"])) : std::nullopt;
    if (with) needs_.nodes.push_back(*with);
    const size_t wrist = model_.attach({.joint = kind.joints[2], .before_constraints = true});
    reading.tune = [=](const Tick& tick, Actor& actor, size_t own) {
      Transform in_hand;
      if (with) {
        const WorldMatrix hand = actor.attachment(wrist);
        in_hand = to_transform(inverse(hand.relative_to(hand.origin)) *
                               tick.world.nodes[*with].world.relative_to(hand.origin));
      }
      actor.settings<HoldConstraint>(own) = {in_hand, tick.real(softness), radians(tick.real(bend)),
                                             radians(tick.real(twist)), tick.real(share)};
    };
    return reading;
  }

  ConstraintReading look_at() {
    allow({"joints", "target", "forward", "max_turn"});
    LookAtConstraint kind;
    if (table_["joints"] || !character_.humanoid.joint(Role::head))
      kind.joints = joints(table_.required("joints"), 1, max_chain_length);
    const Number3 forward = numbers_.vector(table_["forward"], character_.forward);
    const Number turn = numbers_.number(table_["max_turn"], degrees(kind.settings.max_turn));
    return {kind, target(), {}, [=](const Tick& tick, Actor& actor, size_t own) {
              actor.settings<LookAtConstraint>(own) = {tick.vector(forward),
                                                       radians(tick.real(turn))};
            }};
  }

  ConstraintReading aim() {
    allow({"joints", "target", "with", "forward", "max_turn"});
    // The muzzle's place on its joint is found from the nodes between, since it moves with the aim.
    std::vector<Index> nodes;
    Site site = reader_.site(table_.required("with"));
    const Scope& scope = numbers_.scope();
    while (!site.joint && nodes.size() < reader_.outline.nodes.size()) {
      const Outline::Node& node = reader_.outline.nodes[nodes.emplace_back(site.node)];
      if (!node.parent && node.holder == no_parent) break;
      numbers_.enter(*node.scope);
      site = node.parent ? reader_.site(node.parent) : Site{static_cast<Index>(node.holder)};
    }
    numbers_.enter(scope, model_.node);
    if (!site.joint || site.node != model_.node)
      table_["with"].expected("a joint of this model, or a node that sits on one");
    AimConstraint kind{fmt::format("the muzzle of {}", table_.key())};
    model_.attach({.name = kind.with, .joint = site.joint_name});
    if (table_["joints"] || !character_.humanoid.joint(Role::spine))
      kind.joints = joints(table_.required("joints"), 1, max_chain_length);
    const Number3 forward = numbers_.vector(table_["forward"], kind.settings.forward);
    const Number turn = numbers_.number(table_["max_turn"], degrees(kind.settings.max_turn));
    return {kind, target(), {}, [=](const Tick& tick, Actor& actor, size_t own) {
              WorldMatrix muzzle;
              for (const Index node : nodes) muzzle = to_matrix(tick.own_placement(node)) * muzzle;
              actor.settings<AimConstraint>(own) = {Vec3{muzzle.origin},
                                                    muzzle.vector(tick.vector(forward)),
                                                    radians(tick.real(turn))};
            }};
  }

  ConstraintReading chain() {
    allow({"joints", "target", "limits", "iterations"});
    ChainConstraint kind{joints(table_.required("joints"), 2, max_chain_length)};
    if (table_["iterations"])
      kind.iterations = static_cast<int>(table_["iterations"].number(1, 1000));
    const std::vector<Field> limits = table_["limits"].items();
    if (limits.size() > 1 && limits.size() + 1 != kind.joints.size())
      table_["limits"].expected("one limit, or one for each joint but the last");
    for (size_t j = 0; !limits.empty() && j + 1 < kind.joints.size(); ++j)
      kind.limits.push_back(read_limit(limits[j % limits.size()]));
    return {kind, target()};
  }

  ConstraintReading copy() {
    allow({"joint", "target", "position", "rotation"});
    return {CopyConstraint{joint(table_.required("joint")),
                           {table_["position"].flag(true), table_["rotation"].flag(true)}},
            target()};
  }

  ConstraintReading feet() {
    allow({"hips", "legs", "ground", "lock"});
    FeetConstraint kind{.settings = {table_["lock"].flag(true)}};
    const bool humanoid = character_.humanoid.joint(Role::left_foot).has_value();
    if (table_["hips"] || !humanoid) kind.hips = joint(table_.required("hips"));
    for (const Field& leg : (humanoid ? table_["legs"] : table_.required("legs")).items()) {
      kind.legs.push_back(joints(leg, 3, 4));
      if (kind.legs.size() > 16) leg.fail("there are more than 16 legs");
    }
    return {kind, optional_target("ground")};
  }

  ConstraintReading spring_bones() {
    allow({"joints", "frequency", "damping", "gravity", "colliders", "radius"});
    SpringBonesConstraint kind{joints(table_.required("joints"), 2, max_chain_length)};
    for (const Field& collider : table_["colliders"].items())
      kind.colliders.push_back(read_collider(character_, collider));
    const Number frequency = numbers_.number(table_["frequency"], kind.settings.frequency);
    const Number damping = numbers_.number(table_["damping"], kind.settings.damping);
    const Number gravity = numbers_.number(table_["gravity"], 0);
    const Number radius = numbers_.number(table_["radius"], kind.settings.radius);
    return {kind, {}, {}, [=](const Tick& tick, Actor& actor, size_t own) {
              actor.settings<SpringBonesConstraint>(own) = {
                  tick.real(frequency), tick.real(damping),
                  tick.vector(tick.scene.gravity) * tick.real(gravity), tick.real(radius)};
            }};
  }

  ConstraintReading gaze() {
    allow({"target"});
    if (!can_gaze(character_))
      table_.fail(character_.name + " has no eye joints, and no expressions for looking aside");
    return {GazeConstraint{}, target()};
  }

 private:
  void allow(Names keys) const {
    keys.insert(keys.end(), {"type", "weight", "curve"});
    table_.only(keys);
  }

  Target target() { return needs_.target(reader_, table_.required("target")); }
  std::optional<Target> optional_target(std::string_view key) {
    return table_[key] ? std::optional(needs_.target(reader_, table_[key])) : std::nullopt;
  }

  /// These check the names here, where a fault has a line.
  std::string joint(const Field& name) const {
    read_joint(character_, name);
    return name.text();
  }

  JointNames joints(const Field& list, size_t min, size_t max) const {
    const std::vector<Field> fields = list.items();
    if (fields.size() < min || fields.size() > max)
      list.expected(min == max ? fmt::format("a list of {} joints", min)
                               : fmt::format("a list of {} to {} joints", min, max));
    JointNames names;
    size_t above = 0;
    for (const Field& name : fields) {
      const size_t next = read_joint(character_, name);
      if (!names.empty() && !can_follow(character_.skeleton, above, next))
        name.fail(fmt::format(R"("{}" is not under "{}")", name.text(),
                              character_.skeleton.joints()[above].name));
      names.push_back(name.text());
      above = next;
    }
    return names;
  }

  std::array<std::string, 3> limb() const {
    const JointNames names = joints(table_.required("joints"), 3, 3);
    return {names[0], names[1], names[2]};
  }

  Reader& reader_;
  NumberReader& numbers_;
  ModelData& model_;
  const Character& character_;
  const Field& table_;
  Needs& needs_;
};

}  // namespace

ConstraintReading read_constraint(Reader& reader, ModelData& model, const Field& table,
                                  Needs& needs) {
  constexpr std::array kinds{&KindReader::two_bone,     &KindReader::hold, &KindReader::look_at,
                             &KindReader::chain,        &KindReader::copy, &KindReader::feet,
                             &KindReader::spring_bones, &KindReader::gaze, &KindReader::aim};
  const size_t type = table.required("type").choice(
      {"two_bone", "hold", "look_at", "chain", "copy", "feet", "spring_bones", "gaze", "aim"});
  KindReader kind_reader(reader, model, table, needs);
  return (kind_reader.*kinds[type])();
}

}  // namespace sinew::detail

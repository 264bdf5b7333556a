// The constraints on a node's model.

#include <fmt/core.h>

#include "scene/file/node_reader.hpp"
#include "sinew/constraints/gaze.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

using Kind = ConstraintData::Kind;

/// Each must be under the one before, unless the rig has no tree there.
std::vector<size_t> read_chain(const Character& character, const Field& list, size_t least,
                               size_t most) {
  const std::vector<Field> names = list.items();
  if (names.size() < least || names.size() > most)
    list.expected(least == most ? fmt::format("a list of {} joints", least)
                                : fmt::format("a list of {} to {} joints", least, most));
  const Skeleton& skeleton = character.skeleton;
  std::vector<size_t> joints;
  for (const Field& name : names) {
    const size_t joint = read_joint(character, name);
    if (!joints.empty() && (joint == joints.back() || !(skeleton.carries(joints.back(), joint) ||
                                                        skeleton.parents()[joint] == no_parent))) {
      name.fail(fmt::format(R"("{}" is not under "{}")", name.text(),
                            skeleton.joints()[joints.back()].name));
    }
    joints.push_back(joint);
  }
  return joints;
}

/// Degrees in any direction, or `{ hinge, least, most }`.
JointLimit read_limit(const Field& field) {
  const auto angle = [](const Field& degrees, float fallback, double low) {
    return radians(degrees ? static_cast<float>(degrees.number(low, 180)) : fallback);
  };
  if (!field.is_table()) return {.most = angle(field, 180, 0)};
  field.only({"hinge", "least", "most"});
  const double least = field["least"] ? field["least"].number(-180, 180) : -180;
  return {plain_vector(field.required("hinge"), x_axis), angle(field["least"], -180, -180),
          angle(field["most"], 180, least)};
}

Names keys_of(Kind kind) {
  switch (kind) {
    case Kind::two_bone: return {"joints", "target", "pole", "softness"};
    case Kind::hold:
      return {"joints",    "target",     "pole",          "softness",    "with",
              "most_bend", "most_twist", "forearm_share", "twist_joints"};
    case Kind::look_at: return {"joints", "target", "forward", "most_turn"};
    case Kind::chain: return {"joints", "target", "limits", "iterations"};
    case Kind::copy: return {"joint", "target", "position", "rotation"};
    case Kind::feet: return {"hips", "legs", "ground", "lock"};
    case Kind::gaze: return {"target"};
    default: break;
  }
  return {"joints", "frequency", "damping", "gravity", "colliders", "radius"};
}

std::vector<size_t> joints_of(const Character& character, std::initializer_list<Role> roles) {
  std::vector<size_t> joints;
  for (const Role role : roles) {
    if (const std::optional<size_t> joint = character.humanoid.joint(role))
      joints.push_back(*joint);
  }
  return joints;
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

void read_joints(const Character& character, const Field& table, ConstraintData& data) {
  if (data.kind == Kind::copy || data.kind == Kind::feet) {
    data.joints = {
        read_joint(character, table.required(data.kind == Kind::copy ? "joint" : "hips"))};
  } else if (data.kind == Kind::gaze) {
    if (!can_gaze(character))
      table.fail(character.name + " has no eye joints, and no expressions for looking aside");
    data.joints = joints_of(character, {Role::left_eye, Role::right_eye});
  } else if (data.kind == Kind::look_at && !table["joints"] &&
             character.humanoid.joint(Role::head)) {
    data.joints = joints_of(character, {Role::neck, Role::head});
  } else {
    const bool limb = data.kind == Kind::two_bone || data.kind == Kind::hold;
    const size_t least = data.kind == Kind::look_at ? 1 : 2;
    data.joints =
        read_chain(character, table.required("joints"), limb ? 3 : least, limb ? 3 : longest_chain);
  }
  const std::vector<Field> twists = table["twist_joints"].items();
  if (twists.size() > longest_chain) table["twist_joints"].expected("at most 64 joints");
  for (const Field& name : twists) data.twist_joints.push_back(read_joint(character, name));
  for (const Field& leg :
       data.kind == Kind::feet ? table.required("legs").items() : std::vector<Field>{}) {
    const std::vector<size_t> joints = read_chain(character, leg, 3, 4);
    data.legs.push_back({{joints[0], joints[1], joints[2]}, joints.back()});
    if (data.legs.size() > 16) leg.fail("there are more than 16 legs");
  }
  const std::vector<Field> limits = table["limits"].items();
  if (limits.size() > 1 && limits.size() + 1 != data.joints.size())
    table["limits"].expected("one limit, or one for each joint but the last");
  for (size_t j = 0; !limits.empty() && j + 1 < data.joints.size(); ++j)
    data.limits.push_back(read_limit(limits[j % limits.size()]));
}

ConstraintData read_constraint(Reader& reader, Index actor, const Field& table, Needs& needs) {
  const auto kind = static_cast<Kind>(table.required("type").choice(
      {"two_bone", "hold", "look_at", "chain", "copy", "feet", "spring_bones", "gaze"}));
  Names keys = keys_of(kind);
  keys.insert(keys.end(), {"type", "weight"});
  table.only(keys);
  NumberReader& numbers = reader.numbers;
  SceneData& scene = reader.scene;
  ConstraintData data{
      .kind = kind,
      .actor = actor,
      .weight = numbers.number(table["weight"], 1),
      .softness = numbers.number(table["softness"], 0),
      .most_bend = numbers.number(table["most_bend"], 70),
      .most_twist = numbers.number(table["most_twist"], 100),
      .most_turn = numbers.number(table["most_turn"], 90),
      .forearm_share = numbers.number(table["forearm_share"], 0.5),
      .forward = numbers.vector(table["forward"], scene.actors[actor].character->forward),
      .iterations =
          table["iterations"] ? static_cast<int>(table["iterations"].number(1, 1000)) : 32,
      .copies_position = table["position"].flag(true),
      .copies_rotation = table["rotation"].flag(true),
      .lock = table["lock"].flag(true),
      .frequency = numbers.number(table["frequency"], 2),
      .damping = numbers.number(table["damping"], 0.3),
      .gravity = numbers.number(table["gravity"], 0),
      .radius = numbers.number(table["radius"], 0)};
  for (const Field& collider : table["colliders"].items())
    data.colliders.push_back(read_collider(*scene.actors[actor].character, collider));
  read_joints(*scene.actors[actor].character, table, data);
  if (kind != Kind::feet && kind != Kind::spring_bones)
    data.target = needs.target(reader, table.required("target"));
  if (table["ground"]) data.target = needs.target(reader, table["ground"]);
  if (table["pole"]) data.pole = needs.target(reader, table["pole"]);
  if (table["with"]) data.with = needs.nodes.emplace_back(reader.node(table["with"]));
  if (kind == Kind::feet)
    data.first_state = std::exchange(scene.feet, scene.feet + data.legs.size());
  if (kind == Kind::spring_bones)
    data.first_state = std::exchange(scene.tips, scene.tips + data.joints.size() - 1);
  return data;
}

}  // namespace

void read_constraints(Reader& reader, Index node, std::vector<Needs>& needs,
                      std::vector<Field>& places) {
  const std::optional<Index> actor = reader.scene.nodes[node].actor;
  bool own_springs = false;
  for (const Field& table : reader.outline.nodes[node].table["constraints"].entries()) {
    if (!actor) table.fail("constraints are for a node that has a model");
    reader.scene.actors[*actor].constrained = true;
    reader.scene.constraints.push_back(
        read_constraint(reader, *actor, table, needs.emplace_back(Needs{{node}})));
    places.push_back(table);
    own_springs = own_springs || reader.scene.constraints.back().kind == Kind::spring_bones;
  }
  if (!actor) return;
  SceneData& scene = reader.scene;
  const Field model = reader.outline.nodes[node].table["model"];
  const Avatar& avatar = scene.actors[*actor].character->avatar;
  if (!model["springs"].flag(!own_springs) || avatar.springs.empty()) return;
  ConstraintData springs{
      .kind = Kind::avatar_springs,
      .actor = *actor,
      .colliders = avatar.colliders,
      .first_state = std::exchange(scene.tips, scene.tips + avatar.springs.size())};
  for (const SpringJoint& spring : avatar.springs) springs.joints.push_back(spring.joint);
  scene.actors[*actor].constrained = true;
  scene.constraints.push_back(std::move(springs));
  needs.push_back({{node}});
  places.push_back(model);
}

}  // namespace sinew::detail

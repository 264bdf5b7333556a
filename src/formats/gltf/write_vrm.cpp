// The humanoid table that makes a glTF character a VRM 1.0 avatar.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/gltf/output.hpp"
#include "runtime/utf8.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::gltf {
namespace {

constexpr int roles_a_side = static_cast<int>(Role::right_eye) - static_cast<int>(Role::left_eye);

Role shifted(Role role, int by) { return static_cast<Role>(static_cast<int>(role) + by); }
Role on_left(Role role) { return role >= Role::right_eye ? shifted(role, -roles_a_side) : role; }

/// The role that VRM puts right above another, which is not the hips.
Role role_above(Role role) {
  const Role left = on_left(role);
  if (left == Role::left_eye) return Role::head;
  if (left == Role::left_shoulder) return Role::upper_chest;
  if (left == Role::left_upper_leg) return Role::hips;
  const int digit = static_cast<int>(left) - static_cast<int>(Role::left_thumb_metacarpal);
  if (digit >= 0 && digit % 3 == 0) return left == role ? Role::left_hand : Role::right_hand;
  return shifted(role, -1);
}

bool is_required(Role role) {
  constexpr std::array required{Role::hips,           Role::spine,          Role::head,
                                Role::left_upper_arm, Role::left_lower_arm, Role::left_hand,
                                Role::left_upper_leg, Role::left_lower_leg, Role::left_foot};
  return std::find(required.begin(), required.end(), on_left(role)) != required.end();
}

/// Whether a role is allowed only if the one above it is there too.
bool needs_role_above(Role role) {
  return role == Role::upper_chest || on_left(role) >= Role::left_thumb_metacarpal;
}

/// Returns the roles that keep VRM's rule: each is under the nearest role above it, with no other
/// between them. One that VRM requires and that breaks it is an error.
Humanoid lawful_roles(const Shipment& shipment) {
  const Character& character = shipment.character;
  Humanoid kept;
  std::vector<std::optional<Role>> role_of(character.skeleton.size());
  std::vector<std::string> faults;
  for (Role role = Role::hips; static_cast<size_t>(role) < role_count; role = shifted(role, 1)) {
    const std::optional<size_t> joint = character.humanoid.joint(role);
    if (!joint && is_required(role)) faults.push_back(fmt::format("no {}", role_name(role)));
    if (!joint) continue;
    std::optional<Role> wanted;
    if (role != Role::hips) wanted = role_above(role);
    while (wanted > Role::hips && !kept.joint(*wanted)) wanted = role_above(*wanted);
    std::optional<Role> found;
    for (int j = static_cast<int>(*joint); j != no_parent && !found;
         j = character.skeleton.parents()[j])
      found = role_of[j];
    if (found == wanted && (!needs_role_above(role) || wanted == role_above(role))) {
      kept.set(role, joint);
      role_of[*joint] = role;
    } else if (is_required(role)) {
      faults.push_back(fmt::format("a {} that is not under its {}", role_name(role),
                                   role_name(wanted.value_or(Role::hips))));
      kept.set(role, joint);
      role_of[*joint] = role;
    } else {
      shipment.left_out.push_back(
          fmt::format("the role {}, whose bone is not where VRM wants it", role_name(role)));
    }
  }
  if (!faults.empty())
    throw Error(fmt::format("VRM needs a whole humanoid in one tree, and {} has {}", character.name,
                            fmt::join(faults, ", ")));
  return kept;
}

}  // namespace

void add_vrm_table(const Shipment& shipment, const Targets& targets, Output& out) {
  const Character& character = shipment.character;
  const Humanoid roles = lawful_roles(shipment);
  Json bones;
  for (size_t r = 0; r < role_count; ++r) {
    const auto role = static_cast<Role>(r);
    if (const std::optional<size_t> joint = roles.joint(role))
      bones[std::string(role_name(role))]["node"] = targets.nodes[*joint];
  }

  const ModelPose rest = to_model(character.skeleton, character.skeleton.rest_pose());
  const auto place = [&](Role role) {
    return rest.joints[character.humanoid.joint(role).value_or(0)].translation();
  };
  if (glm::normalize(place(Role::left_hand) - place(Role::left_upper_arm)).x < 0.96F)
    shipment.warnings.emplace_back(
        "VRM expects a T-pose that faces +Z, and the character rests otherwise: other programs' "
        "clips will look wrong on it");
  out.use_extension("VRMC_vrm");
  out.root["extensions"]["VRMC_vrm"] = {{"specVersion", "1.0"},
                                        {"meta",
                                         {{"name", utf8(to_path(character.name).stem())},
                                          {"authors", Json::array({"unknown"})},
                                          {"licenseUrl", "https://vrm.dev/licenses/1.0/"}}},
                                        {"humanoid", {{"humanBones", bones}}}};
  shipment.warnings.emplace_back(
      "the character was no VRM, so its author is \"unknown\" and its terms of use are VRM's "
      "strictest");
}

}  // namespace sinew::gltf

#include "sinew/runtime/humanoid.hpp"

#include <string>

#include "runtime/text.hpp"

namespace sinew {
namespace {

// clang-format off
constexpr std::array<std::string_view, role_count> role_names{
    "hips", "spine", "chest", "upperChest", "neck", "head", "jaw",
    "leftEye", "leftShoulder", "leftUpperArm", "leftLowerArm", "leftHand",
    "leftUpperLeg", "leftLowerLeg", "leftFoot", "leftToes",
    "leftThumbMetacarpal", "leftThumbProximal", "leftThumbDistal",
    "leftIndexProximal", "leftIndexIntermediate", "leftIndexDistal",
    "leftMiddleProximal", "leftMiddleIntermediate", "leftMiddleDistal",
    "leftRingProximal", "leftRingIntermediate", "leftRingDistal",
    "leftLittleProximal", "leftLittleIntermediate", "leftLittleDistal",
    "rightEye", "rightShoulder", "rightUpperArm", "rightLowerArm", "rightHand",
    "rightUpperLeg", "rightLowerLeg", "rightFoot", "rightToes",
    "rightThumbMetacarpal", "rightThumbProximal", "rightThumbDistal",
    "rightIndexProximal", "rightIndexIntermediate", "rightIndexDistal",
    "rightMiddleProximal", "rightMiddleIntermediate", "rightMiddleDistal",
    "rightRingProximal", "rightRingIntermediate", "rightRingDistal",
    "rightLittleProximal", "rightLittleIntermediate", "rightLittleDistal",
};
// clang-format on

}  // namespace

std::string_view role_name(Role role) { return role_names.at(static_cast<size_t>(role)); }

std::optional<Role> find_role(std::string_view name) {
  std::string wanted = lower_case(std::string(name));
  std::erase(wanted, '_');
  for (size_t r = 0; r < role_count; ++r) {
    if (lower_case(std::string(role_names[r])) == wanted) return static_cast<Role>(r);
  }
  return std::nullopt;
}

}  // namespace sinew

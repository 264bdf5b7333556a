#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// What a joint is in a humanoid body, whatever its rig calls it. These are the 55 humanoid bones
/// of VRM 1.0. Left and right are the character's own.
// clang-format off
enum class Role : uint8_t {
  hips, spine, chest, upper_chest, neck, head, jaw,

  left_eye, left_shoulder, left_upper_arm, left_lower_arm, left_hand,
  left_upper_leg, left_lower_leg, left_foot, left_toes,
  left_thumb_metacarpal, left_thumb_proximal, left_thumb_distal,
  left_index_proximal, left_index_intermediate, left_index_distal,
  left_middle_proximal, left_middle_intermediate, left_middle_distal,
  left_ring_proximal, left_ring_intermediate, left_ring_distal,
  left_little_proximal, left_little_intermediate, left_little_distal,

  right_eye, right_shoulder, right_upper_arm, right_lower_arm, right_hand,
  right_upper_leg, right_lower_leg, right_foot, right_toes,
  right_thumb_metacarpal, right_thumb_proximal, right_thumb_distal,
  right_index_proximal, right_index_intermediate, right_index_distal,
  right_middle_proximal, right_middle_intermediate, right_middle_distal,
  right_ring_proximal, right_ring_intermediate, right_ring_distal,
  right_little_proximal, right_little_intermediate, right_little_distal,
};
// clang-format on

inline constexpr size_t role_count = static_cast<size_t>(Role::right_little_distal) + 1;

/// Returns the role's name as VRM spells it, such as "leftUpperArm".
std::string_view role_name(Role role);

/// Returns the role of that name. Letter case and underscores do not count, so "leftHand",
/// "LeftHand" and "left_hand" are the same.
std::optional<Role> find_role(std::string_view name);

/// Says which joint of a skeleton has each role. Any role may be missing: stylised rigs often have
/// no hands, feet, neck or shoulders.
class Humanoid {
 public:
  /// Returns the index of the joint that has the role, if one does.
  std::optional<size_t> joint(Role role) const { return joints_.at(static_cast<size_t>(role)); }
  void set(Role role, std::optional<size_t> joint) {
    joints_.at(static_cast<size_t>(role)) = joint;
  }

  /// Whether no joint has a role, as for a creature or a prop.
  bool empty() const { return *this == Humanoid{}; }

  bool operator==(const Humanoid&) const = default;

 private:
  std::array<std::optional<size_t>, role_count> joints_{};
};

}  // namespace sinew

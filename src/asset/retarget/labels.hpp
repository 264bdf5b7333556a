#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/runtime/skeleton.hpp"

namespace sinew::retarget {

/// The part of a body that a joint's name speaks of. `shoulder`, `arm` and `leg` are what one rig
/// calls one bone and another rig the next, so the tree has to settle those. An `accessory` is
/// hair, cloth, a prop or the like.
// clang-format off
enum class Part {
  none, hips, spine, neck, head, jaw, eye, tail, accessory,
  collar, shoulder, arm, upper_arm, lower_arm, hand,
  leg, upper_leg, lower_leg, foot, toe,
};
// clang-format on

/// What a joint's name says.
struct Label {
  /// 0 for the left, 1 for the right.
  std::optional<size_t> side;
  /// In small letters, without the side, numbers, or what most of the rig's names share.
  std::vector<std::string> words;
  Part part = Part::none;
  /// From 0 for the thumb to 4 for the little finger.
  std::optional<size_t> finger;
  /// The last number in the name, as in "Index1".
  std::optional<size_t> number;
  /// It takes a share of a limb's twist.
  bool twist = false;
  /// It takes half of the bend of a joint, as Character Creator's "share bones" do.
  bool halfway = false;
  /// An IK target, a pole, a copy of a chain or the like, which is there for the animator.
  bool control = false;
  /// It only marks where its parent's bone ends.
  bool tip = false;

  /// Whether its words, run together, contain one of these.
  bool has(std::initializer_list<std::string_view> texts) const;
  bool plain() const { return !twist && !halfway && !control && !tip; }
};

/// One for each joint.
std::vector<Label> read_labels(const Skeleton& skeleton);

}  // namespace sinew::retarget

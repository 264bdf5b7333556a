#pragma once

#include <array>
#include <string>
#include <string_view>

#include "sinew/runtime/skeleton.hpp"

namespace sinew::mannequin {

/// The left is +X. Limbs are described on the left, and mirrored for the right.
enum class Hand { left, right };
inline constexpr std::array both_hands{Hand::left, Hand::right};

inline Vec3 mirrored(Hand hand, Vec3 v) { return hand == Hand::left ? v : Vec3{-v.x, v.y, v.z}; }
inline Quat mirrored(Hand hand, Quat q) {
  return hand == Hand::left ? q : Quat{q.w, q.x, -q.y, -q.z};
}

inline constexpr std::array<std::string_view, 5> finger_names{"Thumb", "Index", "Middle", "Ring",
                                                              "Pinky"};

/// The name of a finger's joint without its side, such as "HandIndex2". `bone` counts from 1.
std::string finger_joint(size_t finger, int bone);

/// The mannequin's skeleton. Names leave out the side: "Hips", "ForeArm".
class Rig {
 public:
  Rig();

  const Skeleton& skeleton() const { return skeleton_; }
  /// `hand` does not matter for a joint on the centre line.
  size_t joint(std::string_view name, Hand hand = Hand::left) const;
  /// In model space, at rest.
  Vec3 position(std::string_view name, Hand hand = Hand::left) const {
    return positions_[joint(name, hand)];
  }

 private:
  Skeleton skeleton_;
  std::vector<Vec3> positions_;
};

}  // namespace sinew::mannequin

#pragma once

#include "asset/retarget/figure.hpp"

namespace sinew::retarget {

/// A joint that has no part in the body, but that the rig's tree would leave behind or wring: a
/// twist joint, an IK target, a copy of a limb, or a joint above the hips.
struct Follower {
  enum class Kind {
    /// It is fixed to its holder.
    rigid,
    /// It also turns about `axis`, by `share` of the twist between its holder and `other`.
    twist,
    /// It turns halfway between its holder and `other`.
    halfway,
  };
  Slot joint = absent;
  /// A joint of the body.
  Slot holder = absent;
  Kind kind = Kind::rigid;
  Slot other = absent;
  /// In the reference pose.
  Vec3 axis{0};
  float share = 0;
};

std::vector<Follower> find_followers(const Figure& figure);

/// For each joint, the joint of the body that its skin moves with. Hair, skirts and props on bones
/// of their own have none: they would give way.
std::vector<Slot> find_skin_owners(const Figure& figure, std::span<const Follower> followers);

/// Turns and places the followers from the body's joints.
void move_followers(const Figure& figure, std::span<const Follower> followers, BodyPose& pose);

/// How far `to` is twisted from `from` about an axis of the reference pose, in radians. Toward half
/// a turn, where either way round would do, it goes smoothly to 0 and does not flip.
float twist_between(Quat from, Quat to, Vec3 axis);

}  // namespace sinew::retarget

// Positions do not show their rig's rest pose. If they have the character's own proportions, as
// those that were made from it do, that is the character's.

#include <algorithm>
#include <cmath>

#include "asset/retarget/figure.hpp"

namespace sinew::retarget {
namespace {

/// In legs: the most that a bone's length may differ. Noise lengthens a short bone by about this.
constexpr float max_length_misfit = 0.012F;

/// The joints of the trunk, and those that it holds, in an order that is the same for like bodies.
std::vector<Slot> trunk_joints(const Anatomy& body) {
  std::vector<Slot> joints = body.spine;
  joints.insert(joints.end(), body.neck.begin(), body.neck.end());
  joints.insert(joints.end(), {body.hips, body.head});
  for (const Anatomy::Side& side : body.sides)
    joints.insert(joints.end(), {side.collar, side.arm[0], side.leg[0]});
  std::erase(joints, absent);
  return joints;
}

}  // namespace

void share_trunk_frames(Figure& from, const Figure& to) {
  if (!from.body.found() || !to.body.found()) return;
  const std::vector<Slot> theirs = trunk_joints(from.body);
  const std::vector<Slot> ours = trunk_joints(to.body);
  if (theirs.size() != ours.size()) return;
  std::vector<std::vector<PointPair>> shapes(from.places.size(), {PointPair{}});
  for (size_t i = 0; i < ours.size(); ++i) {
    const Slot holder = to.holders[ours[i]];
    const Slot their_holder = from.holders[theirs[i]];
    if (holder == absent || their_holder == absent) continue;
    const PointPair bone{
        glm::conjugate(to.frames[holder]) * (to.at(ours[i]) - to.at(holder)) / to.leg_length(),
        (from.at(theirs[i]) - from.at(their_holder)) / from.leg_length()};
    if (std::abs(glm::length(bone.from) - glm::length(bone.to)) > max_length_misfit) return;
    shapes[their_holder].push_back(bone);
  }
  for (const Slot joint : theirs)
    from.frames[joint] = fit_rotation(shapes[joint], from.frames[joint]);
}

}  // namespace sinew::retarget

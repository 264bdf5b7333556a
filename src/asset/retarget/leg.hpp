#pragma once

#include "asset/retarget/figure.hpp"

namespace sinew::retarget {

/// Turns a leg's two bones so that its ankle moves by `offset`, as far as it can while they still
/// point nearly as the source's do. The foot's height gives way first, and then its place. The
/// joints are left for `place_joints` to move.
void move_foot(BodyPose& pose, const Limb& leg, Vec3 offset);

}  // namespace sinew::retarget

#pragma once

#include "locomotion/warping/action.hpp"

/// Motion warping. A plan is a few smooth offsets of the root, each of which brings a joint to its
/// target. The hands and the planted feet then get offsets of their own, by IK.
namespace sinew::detail {

/// Queues an action with a request for its warp. Throws `std::invalid_argument`.
Animator::Queued queue_warped(const Walker& walker, const WarpRequest& request, float time = 0);

/// Gives an action its warp, and with `may_skip` the moment of its clip to begin at. Returns false
/// if it does not suit the ledge that is in its way.
bool plan_warp(const Walker& walker, const CollisionWorld& world, const WarpRequest& request,
               bool may_skip, Action& action);

/// Returns where a joint is at a moment of an action, in body space, with its root motion taken
/// out.
Vec3 joint_in_place(const Walker& walker, const MoveData& move, size_t joint, float time);

/// Returns where a warp has the root, in clip space.
RootMotion warped_root(const Walker& walker, const Action& action, float time);
/// Returns whether `place_limbs` has anything to do.
bool places_limbs(const LocomotionState& state);
/// Puts the hands on their targets, and keeps the feet planted and out of the ledge.
void place_limbs(const Walker& walker);

}  // namespace sinew::detail

#pragma once

#include "actor/actor_state.hpp"

/// Goes between an actor's pose and its ragdoll's bodies.
namespace sinew::detail {

/// Returns the centre and the axes that the solver has for a body in that space.
RigidMotion solver_frame(const RagdollBody& body, const Transform& space);
/// Returns a body's rotation from its `Link::frame`, in a pose.
Quat relative_in(const RagdollData& data, const BodySpaces& spaces, size_t body);
/// Puts each joint of the ragdoll where a pose has it.
void take_anchors(const RagdollData& data, const BodySpaces& spaces, std::span<RagdollLimb> limbs);
/// Widens a limb's limits to allow a rotation.
void allow(Quat relative, RagdollLimb& limb);

/// Turns the joints of an actor's pose as its bodies are turned from one another, and puts the
/// first at `root`. `share` is how much of the turns shows. Bones keep their lengths.
void write_bodies(ActorState& actor, const BasePose& base, const JoinedPose& joined,
                  const Transform& root, float share);

/// Starts the pose of an actor that is down, from its joints that have no bodies. Returns that.
BasePose lay_limp_pose(ActorState& actor);
/// Finishes that pose, for where the actor now is. `share` is how much of the ragdoll shows.
void show_fallen(ActorState& actor, const BasePose& base, float share = 1);

}  // namespace sinew::detail

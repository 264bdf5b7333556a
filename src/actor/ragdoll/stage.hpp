#pragma once

#include "actor/actor_group.hpp"
#include "actor/actor_state.hpp"
#include "sinew/physics/collision.hpp"

/// The ragdoll's stage of the pipeline, which comes between an actor's pose and its constraints.
namespace sinew::detail {

/// Sorts the ragdolls of one thread into groups, and steps each group as it fills.
class RagdollGrouper {
 public:
  /// With no world, ragdolls meet the ground, or with none of that the floor that they fell on.
  /// `then` is called with the index of each actor that has been added, once its pose is ready.
  RagdollGrouper(const CollisionWorld* world, const Grounds& grounds,
                 const std::function<void(size_t)>* then = nullptr)
      : world_(world), grounds_(grounds), then_(then) {}

  /// The actor's ragdoll must not be off.
  void add(ActorState& actor, size_t index = 0);
  void flush();

 private:
  struct Member {
    ActorState* actor;
    size_t index;
  };
  const CollisionWorld* world_;
  Grounds grounds_;
  const std::function<void(size_t)>* then_;
  LaneList<Member> members_;
};

/// Returns the solver that was compiled for vectors of that width.
RagdollSolver vector_ragdoll_solver(size_t width);

void collapse(Actor& actor, Vec3 velocity);
void hit_ragdoll(Actor& actor, const WorldPoint& point, Vec3 velocity);
/// Ends all that the ragdoll does, at once.
void stop_ragdoll(ActorState& actor);
/// Shows so much of the actor's layers and IK.
void set_control(ActorState& actor, float control);

/// Each phase has a function that makes the forces of a step and the pose to write the bodies to,
/// and one that follows the solver.
RagdollForces prepare_flinch(ActorState& actor, BasePose& base);
void finish_flinch(ActorState& actor, const BasePose& base);
RagdollForces prepare_fall(ActorState& actor, BasePose& base);
void finish_fall(ActorState& actor, const CollisionWorld& world, const BasePose& base);
/// Takes the place of a step while it rests. Returns whether it goes on resting.
bool rest_on(ActorState& actor, const CollisionWorld& world);

/// Picks the get-up that suits how it lies, and starts to gather its limbs for that.
void begin_gathering(ActorState& actor);
/// Draws the targets of its muscles on toward the get-up's first pose.
void gather_limbs(ActorState& actor);
/// Once they are there, places the actor for the get-up, and starts that.
void rise_if_gathered(ActorState& actor, const CollisionWorld& world);
/// Gives each body the velocity that takes it toward the get-up. Makes the pose to write them to.
RagdollForces prepare_rising(ActorState& actor, BasePose& base);
void finish_rising(ActorState& actor, const BasePose& base);

}  // namespace sinew::detail

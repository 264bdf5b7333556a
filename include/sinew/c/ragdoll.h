/* An actor's ragdoll, which `SinewActorOptions::ragdoll` asks for. A walker's is that of its actor.
 * Each call is the C++ one of that name, whose header says more. */
#ifndef SINEW_C_RAGDOLL_H
#define SINEW_C_RAGDOLL_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/locomotion.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Goes limp over a moment, with the momentum that it has and this much more velocity. */
SINEW_API SinewStatus sinew_actor_collapse(SinewActor* actor, SinewVec3 velocity);
/** Gives the body that is nearest to a point a velocity. */
SINEW_API SinewStatus sinew_actor_hit(SinewActor* actor, const SinewPoint* point,
                                      SinewVec3 velocity);
/** Makes it get up, as soon as it has come down. */
SINEW_API SinewStatus sinew_actor_get_up(SinewActor* actor);
/** Sets the share of its strength with which it follows its animation while it is down. */
SINEW_API SinewStatus sinew_actor_set_strength(SinewActor* actor, float strength);

/** These step as `sinew_actors_step` and `sinew_actor_step` do, among solids that ragdolls meet. */
SINEW_API SinewStatus sinew_actors_step_among(SinewActors* actors, float seconds,
                                              const SinewSolids* solids,
                                              const SinewStepOptions* options);
SINEW_API SinewStatus sinew_actor_step_among(SinewActor* actor, float seconds,
                                             const SinewSolids* solids,
                                             const SinewStepOptions* options);
/** The phase between `sinew_actor_move` and `sinew_actor_constrain`. With null, it meets a floor.
 */
SINEW_API SinewStatus sinew_actor_simulate(SinewActor* actor, const SinewSolids* solids);

typedef enum SinewRagdollPhase {
  SINEW_RAGDOLL_OFF = 0,
  SINEW_RAGDOLL_FLINCHING = 1,
  SINEW_RAGDOLL_FALLING = 2,
  SINEW_RAGDOLL_RESTING = 3,
  SINEW_RAGDOLL_GATHERING = 4,
  SINEW_RAGDOLL_RISING = 5
} SinewRagdollPhase;

typedef struct SinewRagdollStatus {
  SinewRagdollPhase phase;
  /** Whether that happened in the last step. */
  int came_to_rest, stood_up;
} SinewRagdollStatus;

SINEW_API SinewStatus sinew_actor_ragdoll(const SinewActor* actor, SinewRagdollStatus* status);

/** A rigid body and the joint to its parent, as `sinew::RagdollBody` describes them. */
typedef struct SinewRagdollBody {
  size_t joint;
  int parent;
  SinewVec3 from, to;
  float radius, mass, inertia;
  SinewVec3 anchor;
  /** Quaternions, as x, y, z, w. */
  float frame[4];
  float parent_frame[4];
  SinewVec3 min_angles, max_angles;
  float straight;
} SinewRagdollBody;

SINEW_API size_t sinew_description_ragdoll_count(const SinewDescription* description);
SINEW_API SinewStatus sinew_description_ragdoll_body(const SinewDescription* description,
                                                     size_t index, SinewRagdollBody* body);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

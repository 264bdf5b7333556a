/* Locomotion: characters that walk, run and jump through the host's world, or through Sinew's
 * colliders. */
#ifndef SINEW_C_LOCOMOTION_H
#define SINEW_C_LOCOMOTION_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/actor.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Where a ray or a moving capsule first meets something solid. */
typedef struct SinewHit {
  /** How much of its offset it had moved by then, from 0 to 1. */
  float fraction;
  SinewPoint point;
  /** It points out of the solid. */
  SinewVec3 normal;
  /** The host's own numbers for the body and the kind of surface, which come back in events. */
  uint32_t body, surface;
} SinewHit;

/** The volume within `radius` of the line from `a` to `b`. */
typedef struct SinewCapsule {
  SinewPoint a, b;
  float radius;
} SinewCapsule;

/** Each returns 1 with the first hit, 0 if there is none, or -1 if it failed. A sweep ignores a
 * solid that the capsule touches at the start and moves away from. */
typedef int (*SinewRay)(void* user, const SinewPoint* from, const SinewVec3* offset, SinewHit* hit);
typedef int (*SinewSweep)(void* user, const SinewCapsule* capsule, const SinewVec3* offset,
                          SinewHit* hit);

/** Returns 1 with where a body is now, 0 if it cannot say, or -1 if it failed. */
typedef int (*SinewFindBody)(void* user, uint32_t body, SinewPlacement* placement);

typedef enum SinewShapeKind {
  SINEW_PLANE = 0,
  SINEW_BOX = 1,
  SINEW_SPHERE = 2,
  SINEW_CAPSULE = 3,
  SINEW_TRIANGLES = 4
} SinewShapeKind;

/** One static collider. A plane is endless and faces its own +Y, and a capsule stands along that.
 */
typedef struct SinewShape {
  size_t size;
  SinewShapeKind kind;
  SinewPlacement placement;
  /** Of a box: the lengths of its sides. */
  SinewVec3 sides;
  /** Of a sphere or a capsule, which the placement does not scale. `length` is between the centres
   * of a capsule's ends. */
  float radius, length;
  const SinewVec3* positions;
  size_t vertex_count;
  const uint32_t* indices;
  size_t index_count;
  /** What a hit on it has for its `surface`. */
  uint32_t surface;
} SinewShape;

/** Static colliders in a tree. They never change, and may be shared between threads. */
typedef struct SinewColliders SinewColliders;

SINEW_API SinewStatus sinew_colliders_create(const SinewShape* shapes, size_t shape_count,
                                             SinewColliders** colliders);
SINEW_API void sinew_colliders_free(SinewColliders* colliders);

/** Colliders that move and turn as one. The scale of the placement is ignored. */
typedef struct SinewMovingBody {
  const SinewColliders* colliders;
  SinewPlacement placement;
} SinewMovingBody;

/** What is solid: Sinew's colliders, or else the host's answers. With no `sweep`, rays stand in for
 * it. */
typedef struct SinewSolids {
  size_t size;
  const SinewColliders* colliders;
  SinewRay ray;
  SinewSweep sweep;
  /** For `sinew_walkers_step`, which then calls the two on any thread. */
  SinewParallelFor parallel_for;
  void* user;
  /** With `colliders`, which are body 0: those that move, which are numbered from 1. */
  const SinewMovingBody* bodies;
  size_t body_count;
  /** With `ray`: it lets the host's bodies carry the walkers that stand on them. */
  SinewFindBody find_body;
} SinewSolids;

/** How a walker handles, as in `SinewLocomotionOptions`. A 0 leaves a number as it is. */
typedef struct SinewHandling {
  size_t size;
  float half_life, max_acceleration, turn_speed, jump_height, air_control, lean, max_climb;
  float snap, max_speed, hard_landing_speed, mass;
} SinewHandling;

/** Another way to stand and go, such as a crouch. */
typedef struct SinewStance {
  size_t size;
  const char* name;
  /** Its idle, gaits and transitions, in any order. */
  const char* const* clips;
  size_t clip_count;
  /** Its capsule. By default that is as high as its clips. */
  float height, radius;
  const SinewHandling* handling;
} SinewStance;

/** Describes a walking character. docs/locomotion.md gives the defaults. */
typedef struct SinewLocomotionOptions {
  size_t size;
  /** The clip for each role. Sinew sorts the clips into those that are left null, and borrows the
   * mannequin's. */
  const char* idle;
  const char* const* gaits;
  size_t gait_count;
  const char* turn_left;
  const char* turn_right;
  const char* take_off;
  const char* fall;
  const char* land;
  /** How it handles. Lengths are for a human, and `turn_speed` is in radians a second. */
  float half_life, max_acceleration, turn_speed, jump_height, air_control, lean, max_climb;
  /** Its capsule. By default each is fitted to the character. */
  float radius, height, step_height, max_slope, gravity;
  /** Its actions, layers and constraints. It must have no base. */
  const SinewActorOptions* actor;
  /** Starts, stops, pivots and further turns. */
  const char* const* transitions;
  size_t transition_count;
  /** For motion matching: its takes, "gaits" or "matching" to decide the method, and its snap. */
  const char* const* takes;
  size_t take_count;
  const char* method;
  float snap;
  /** More of how it handles. Give SINEW_ZERO as the mass of one that passes through others. */
  float max_speed, hard_landing_speed, mass;
  /** The move that a hard landing queues. */
  const char* hard_landing;
  /** The clips of its crouch, and those that vault or step up. */
  const char* const* crouch;
  size_t crouch_count;
  const char* const* traversals;
  size_t traversal_count;
  /** Stances 1 and on. */
  const SinewStance* stances;
  size_t stance_count;
} SinewLocomotionOptions;

/** Makes a description that walkers can be made of. */
SINEW_API SinewStatus sinew_description_create_walking(const SinewCharacter* character,
                                                       const SinewLocomotionOptions* options,
                                                       SinewDescription** description);

/** A clip that locomotion plays. One that travels has a speed, and a direction to the left of
 * straight ahead. */
typedef struct SinewRole {
  const char* role;
  const char* clip;
  float speed, direction;
} SinewRole;

SINEW_API size_t sinew_description_role_count(const SinewDescription* description);
SINEW_API SinewStatus sinew_description_role(const SinewDescription* description, size_t index,
                                             SinewRole* role);
/** Returns a walking character's size as a multiple of a human's. */
SINEW_API float sinew_description_scale(const SinewDescription* description);
/** Return the metres a second that suit its clips, for a walk and for a run. */
SINEW_API float sinew_description_walk_speed(const SinewDescription* description);
SINEW_API float sinew_description_run_speed(const SinewDescription* description);
SINEW_API size_t sinew_description_leg_count(const SinewDescription* description);

/** An actor that locomotion moves. */
typedef struct SinewWalker SinewWalker;

/** `placement` may be null, for the origin. */
SINEW_API SinewStatus sinew_walker_create(const SinewDescription* description,
                                          const SinewPlacement* placement, SinewWalker** walker);
SINEW_API void sinew_walker_free(SinewWalker* walker);
/** Returns its actor, to queue actions, aim constraints and read the pose. The walker steps and
 * places it. */
SINEW_API SinewActor* sinew_walker_actor(SinewWalker* walker);

/** What is wanted of a walker for one step. With a zero `facing`, it faces the way that it goes. */
typedef struct SinewWalkerInput {
  SinewVec3 velocity, facing;
  /** A button: each press jumps once. */
  int jump;
} SinewWalkerInput;

/** Where a walker's capsule is, at its feet, and how it moves. */
typedef struct SinewCapsuleState {
  SinewPoint position;
  SinewVec3 velocity;
  int grounded;
} SinewCapsuleState;

/** Steps any number of walkers, each with its own input. Those of one description are posed
 * together. */
SINEW_API SinewStatus sinew_walkers_step(SinewWalker* const* walkers,
                                         const SinewWalkerInput* inputs, size_t count,
                                         const SinewSolids* solids, float seconds);
/** Steps a walker whose capsule the host has moved, with its own character controller. */
SINEW_API SinewStatus sinew_walker_follow(SinewWalker* walker, const SinewCapsuleState* capsule,
                                          const SinewWalkerInput* input, const SinewSolids* solids,
                                          float seconds);
SINEW_API SinewStatus sinew_walker_teleport(SinewWalker* walker, const SinewPlacement* placement);
/** Queues an action, and bends its root motion so that it is at `target` after `time` seconds of
 * its clip, or with 0 at its end. A zero `facing` leaves the clip's own turn. `queued` may be null.
 */
SINEW_API SinewStatus sinew_walker_queue_to(SinewWalker* walker, size_t move,
                                            const SinewPoint* target, SinewVec3 facing, float time,
                                            SinewQueued* queued);
/** Gives its capsule, and in `planted[2]` whether its first two feet are planted: a biped's left
 * and right. Either may be null. */
SINEW_API SinewStatus sinew_walker_state(const SinewWalker* walker, SinewCapsuleState* capsule,
                                         int* planted);

/** One foot of a walker: whether it is planted, and where it stands or is about to. */
typedef struct SinewFoot {
  int planted;
  SinewPoint foothold;
} SinewFoot;

SINEW_API SinewStatus sinew_walker_foot(const SinewWalker* walker, size_t leg, SinewFoot* foot);

/** These work as those of an actor do, and cover its actor. */
SINEW_API SinewStatus sinew_walker_save(const SinewWalker* walker, const void** bytes,
                                        size_t* size);
SINEW_API SinewStatus sinew_walker_restore(SinewWalker* walker, const void* bytes, size_t size);

/** Puts the feet of an actor that the host moves on the solids, as a walker's are. */
typedef struct SinewGrounding SinewGrounding;

SINEW_API SinewStatus sinew_grounding_create(const SinewCharacter* character,
                                             SinewGrounding** grounding);
SINEW_API void sinew_grounding_free(SinewGrounding* grounding);
/** Corrects the actor's pose. Call it at each step, once the actor is animated and placed. */
SINEW_API SinewStatus sinew_grounding_solve(SinewGrounding* grounding, SinewActor* actor,
                                            const SinewSolids* solids, float seconds);
SINEW_API SinewStatus sinew_grounding_save(const SinewGrounding* grounding, const void** bytes,
                                           size_t* size);
SINEW_API SinewStatus sinew_grounding_restore(SinewGrounding* grounding, const void* bytes,
                                              size_t size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

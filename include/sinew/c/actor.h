/* Actors: whole characters, one at a time or many at once. Matrices in the world are floats; far
 * from the origin, use `sinew_actor_placement` with poses in model space. */
#ifndef SINEW_C_ACTOR_H
#define SINEW_C_ACTOR_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/description.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One character's animator, constraints, attachments, hit volumes and place in the world. */
typedef struct SinewActor SinewActor;
/** Any number of actors of one description, side by side. It owns them. */
typedef struct SinewActors SinewActors;

/** Makes `count` actors at the origin. */
SINEW_API SinewStatus sinew_actors_create(const SinewDescription* description, size_t count,
                                          SinewActors** actors);
SINEW_API void sinew_actors_free(SinewActors* actors);
/** Returns one of them, which lives as long as they do. */
SINEW_API SinewActor* sinew_actors_at(SinewActors* actors, size_t index);

/** Gives the ground straight under a point, for foot IK. It returns 0, or -1 if it failed. */
typedef int (*SinewGround)(void* user, const SinewPoint* point, double* height, SinewVec3* normal);

/** A point at which a foot needs the ground. `height` and `normal` are the answer, and start as the
 * horizontal plane through the actor's origin. */
typedef struct SinewGroundProbe {
  /** The actor's index among those that are being stepped. */
  size_t actor;
  SinewPoint point;
  double height;
  SinewVec3 normal;
} SinewGroundProbe;
/** Gives the ground for the feet of a whole group of actors. It returns 0, or -1 if it failed. */
typedef int (*SinewGrounds)(void* user, SinewGroundProbe* probes, size_t count);

/** Controls a step. */
typedef struct SinewStepOptions {
  size_t size;
  SinewGround ground;
  /** With threads, `ground` is called on any of them. */
  SinewParallelFor parallel_for;
  void* user;
  /** If this is not null, it gets each actor's palette, one after another. That is the quickest way
   * to get them. That of an actor whose level of detail gave it no new pose is left as it is. */
  SinewMatrix* palettes;
  size_t palette_capacity;
  /** In a whole step, it takes the place of `ground`. */
  SinewGrounds grounds;
} SinewStepOptions;

SINEW_API SinewStatus sinew_actors_step(SinewActors* actors, float seconds,
                                        const SinewStepOptions* options);
/** Each writes for all the actors, one after another: placements, or every joint's matrix in the
 * world. */
SINEW_API SinewStatus sinew_actors_placements(const SinewActors* actors, SinewPlacement* placements,
                                              size_t capacity);
SINEW_API SinewStatus sinew_actors_joints(const SinewActors* actors, SinewMatrix* joints,
                                          size_t capacity);

/** Says how to pick each actor's level of detail. */
typedef struct SinewLevelChoice {
  size_t size;
  /** The point that the actors are seen from. */
  SinewPoint viewer;
  /** The work to spend in a step, as a number of actors at level 0. By default, each level is used
   * from its distance. */
  float budget;
  /** None, or a number for each actor. One of importance 2 counts as half as far away. */
  const float* importance;
  size_t importance_count;
} SinewLevelChoice;

SINEW_API SinewStatus sinew_actors_choose_levels(SinewActors* actors,
                                                 const SinewLevelChoice* choice);
/** Sets one actor's level of detail, from 0 for the whole actor. */
SINEW_API SinewStatus sinew_actor_set_level(SinewActor* actor, size_t level);
SINEW_API size_t sinew_actor_level(const SinewActor* actor);
/** Returns whether the last step gave the actor a new pose. */
SINEW_API int sinew_actor_posed(const SinewActor* actor);

/** Runs a whole step of one actor, or else its phases, between which the host can put its own
 * physics: `animate`, then `move` by the root motion or `place`, then `simulate` if it has a
 * ragdoll, then `constrain`, then `finish`. */
SINEW_API SinewStatus sinew_actor_step(SinewActor* actor, float seconds,
                                       const SinewStepOptions* options);
SINEW_API SinewStatus sinew_actor_animate(SinewActor* actor, float seconds);
SINEW_API SinewStatus sinew_actor_move(SinewActor* actor);
SINEW_API SinewStatus sinew_actor_constrain(SinewActor* actor, const SinewStepOptions* options);
SINEW_API SinewStatus sinew_actor_finish(SinewActor* actor);

/** Changes the base of the move's layer, over `seconds`. A negative `time` keeps the feet in step,
 * and any other starts that far into the clip. */
SINEW_API SinewStatus sinew_actor_play(SinewActor* actor, size_t move, float time, float seconds,
                                       SinewTransition transition);
/** Asks for an action that starts `time` seconds into its clip. `queued` may be null. */
SINEW_API SinewStatus sinew_actor_queue(SinewActor* actor, size_t move, float time,
                                        SinewQueued* queued);
/** Empties a layer's queue, and goes back to its base. */
SINEW_API SinewStatus sinew_actor_cancel(SinewActor* actor, size_t layer, float seconds);
SINEW_API SinewStatus sinew_actor_set_value(SinewActor* actor, size_t value, float number);
/** Sets one clip of the direct blend. Each step adds its own length times `rate` to `time`. Nothing
 * smooths a change, unless `sinew_actor_inertialize` is called for the same step. */
SINEW_API SinewStatus sinew_actor_set_direct(SinewActor* actor, size_t clip, float time, float rate,
                                             float weight);
SINEW_API SinewStatus sinew_actor_inertialize(SinewActor* actor, float seconds);
SINEW_API SinewStatus sinew_actor_set_speed(SinewActor* actor, float speed);
SINEW_API SinewStatus sinew_actor_set_expression(SinewActor* actor, size_t expression,
                                                 float weight);

/** Moves the actor as if it had travelled there, or with `teleport` as if it had always been there.
 */
SINEW_API SinewStatus sinew_actor_place(SinewActor* actor, const SinewPlacement* placement,
                                        int teleport);

/** Set a constraint's target and its pole in the world. With null, it has none. */
SINEW_API SinewStatus sinew_actor_set_target(SinewActor* actor, size_t constraint,
                                             const SinewPlacement* target);
SINEW_API SinewStatus sinew_actor_set_pole(SinewActor* actor, size_t constraint,
                                           const SinewPoint* pole);
SINEW_API SinewStatus sinew_actor_set_weight(SinewActor* actor, size_t constraint, float weight);
/** Changes this actor's numbers of a constraint, such as a spring's frequency. Its kind and joints
 * must be as they were. */
SINEW_API SinewStatus sinew_actor_tune(SinewActor* actor, size_t constraint,
                                       const SinewConstraint* settings);

/** Replaces the pose until the next step, as a ragdoll does. It takes each joint in its parent's
 * space. */
SINEW_API SinewStatus sinew_actor_set_pose(SinewActor* actor, const SinewTransform* joints,
                                           size_t joint_count);
/** Blends from the pose as the host left it back to the animator's, over `seconds`. */
SINEW_API SinewStatus sinew_actor_take_over(SinewActor* actor, float seconds);

SINEW_API SinewStatus sinew_actor_placement(const SinewActor* actor, SinewPlacement* placement);
/** Gives the last step's root motion, in the space that the actor had before it. `turn` is about Y.
 */
SINEW_API SinewStatus sinew_actor_root_motion(const SinewActor* actor, SinewVec3* translation,
                                              float* turn);

/** Each fills an array that has room for `capacity`: with each joint in its parent's space, in
 * model space or in the world, with the palette, or with the morphs' weights. */
SINEW_API SinewStatus sinew_actor_local_pose(const SinewActor* actor, SinewTransform* joints,
                                             size_t capacity);
SINEW_API SinewStatus sinew_actor_model_pose(const SinewActor* actor, SinewMatrix* joints,
                                             size_t capacity);
SINEW_API SinewStatus sinew_actor_joints(const SinewActor* actor, SinewMatrix* joints,
                                         size_t capacity);
SINEW_API SinewStatus sinew_actor_palette(const SinewActor* actor, SinewMatrix* palette,
                                          size_t capacity);
SINEW_API SinewStatus sinew_actor_morph_weights(const SinewActor* actor, float* weights,
                                                size_t capacity);
/** Writes the skinned vertices of a mesh in model space, with its morphs. */
SINEW_API SinewStatus sinew_actor_skin(const SinewActor* actor, size_t mesh, SinewVec3* positions,
                                       SinewVec3* normals, size_t capacity);
/** Gives how fast a joint moved in the world over the last step. */
SINEW_API SinewStatus sinew_actor_velocity(const SinewActor* actor, size_t joint, SinewVec3* linear,
                                           SinewVec3* angular);
/** Writes an attachment's matrix in the world. */
SINEW_API SinewStatus sinew_actor_attachment(const SinewActor* actor, size_t attachment,
                                             SinewMatrix* matrix);

/** Whether, when and where two hit volumes first touched in the last step. */
typedef struct SinewContact {
  int touches;
  /** The share of the step that had passed. */
  float fraction;
  SinewPoint point;
} SinewContact;

SINEW_API SinewStatus sinew_actor_contact(const SinewActor* actor, size_t volume,
                                          const SinewActor* other, size_t other_volume,
                                          SinewContact* contact);

/** Returns the name of an event that the last step passed, or null after the last. */
SINEW_API const char* sinew_actor_event(const SinewActor* actor, size_t index);
/** Gives one of the description's curves or windows after the last step. */
SINEW_API SinewStatus sinew_actor_curve(const SinewActor* actor, size_t curve, float* value);

/** What one layer is doing. A move is -1 if there is none. */
typedef struct SinewLayerStatus {
  size_t size;
  int playing;
  /** Whether that was queued as an action. */
  int action;
  float time, duration;
  /** The move that it is taking over from, until `weight` has reached 1. */
  int outgoing;
  float weight;
  size_t waiting_count;
  /** Whether the clip has the left foot planted, and the right. */
  int planted[2];
} SinewLayerStatus;

SINEW_API SinewStatus sinew_actor_status(const SinewActor* actor, size_t layer,
                                         SinewLayerStatus* status);

/** Gives all of an actor's state as bytes, which live until this thread next saves an actor or a
 * walker. */
SINEW_API SinewStatus sinew_actor_save(const SinewActor* actor, const void** bytes, size_t* size);
SINEW_API SinewStatus sinew_actor_restore(SinewActor* actor, const void* bytes, size_t size);
SINEW_API uint64_t sinew_actor_checksum(const SinewActor* actor);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

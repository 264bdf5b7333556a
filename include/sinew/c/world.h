/* Worlds: running scenes. */
#ifndef SINEW_C_WORLD_H
#define SINEW_C_WORLD_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A running scene. */
typedef struct SinewWorld SinewWorld;

/** Makes a world at tick 0 of a scene: a file, its folder, or a built-in name such as "arena". */
SINEW_API SinewStatus sinew_world_load(const char* scene, uint32_t seed, SinewWorld** world);
/** Does the same with overrides such as "nodes.ball.translate.y=5". */
SINEW_API SinewStatus sinew_world_load_with(const char* scene, uint32_t seed,
                                            const char* const* overrides, size_t override_count,
                                            SinewWorld** world);
SINEW_API void sinew_world_free(SinewWorld* world);
/** Returns the warning at `index`, or null after the last. Those of loading come first, and a step
 * adds one for each expression that comes out as NaN for the first time. */
SINEW_API const char* sinew_world_warning(const SinewWorld* world, size_t index);

/** Moves an axis such as "left_stick_x" or "mouse_y", for the next step. */
SINEW_API SinewStatus sinew_world_axis(SinewWorld* world, const char* axis, float value);
/** Presses a key such as "j" or "up" at the next step, or releases it if `down` is 0. */
SINEW_API SinewStatus sinew_world_key(SinewWorld* world, const char* key, int down);
SINEW_API SinewStatus sinew_world_step(SinewWorld* world);

SINEW_API uint64_t sinew_world_tick(const SinewWorld* world);
SINEW_API double sinew_world_tick_rate(const SinewWorld* world);
SINEW_API uint64_t sinew_world_checksum(const SinewWorld* world);

/** Finds a node, or a joint as "NODE/JOINT". It searches: call it once, not every tick. */
SINEW_API SinewStatus sinew_world_find_place(SinewWorld* world, const char* name, size_t* place);
/** Writes the matrix of a node or a joint, in world space. */
SINEW_API SinewStatus sinew_world_matrix(const SinewWorld* world, size_t place,
                                         SinewMatrix* matrix);

/** Returns the name of one of the scene's values, or null after the last. */
SINEW_API const char* sinew_world_value_name(const SinewWorld* world, size_t value);
SINEW_API SinewStatus sinew_world_find_value(const SinewWorld* world, const char* name,
                                             size_t* value);
SINEW_API double sinew_world_value(const SinewWorld* world, size_t value);
/** Sets a value of the scene. It must be one that is a constant in the scene's file. */
SINEW_API SinewStatus sinew_world_set_value(SinewWorld* world, size_t value, double number);

/** Something that happened in a step of a world, such as a hit. */
typedef struct SinewEvent {
  const char* name;
  /** The node that it happened to, and the node whose volume that met. Either may be empty. */
  const char* node;
  const char* other;
} SinewEvent;

/** Returns the number of events that the last step raised. */
SINEW_API size_t sinew_world_event_count(const SinewWorld* world);
SINEW_API SinewStatus sinew_world_event(const SinewWorld* world, size_t index, SinewEvent* event);

/** The ground under a footstep or a landing. */
typedef struct SinewGroundContact {
  /** The name of the solid's material, which may be empty. For any other event it is null. */
  const char* surface;
  /** The leg of a footstep, or -1. */
  int foot;
  SinewPoint point;
  SinewVec3 normal;
  /** Metres a second: downward for a landing, and otherwise over the ground. */
  float speed;
} SinewGroundContact;

SINEW_API SinewStatus sinew_world_event_ground(const SinewWorld* world, size_t index,
                                               SinewGroundContact* ground);

/** Save a world's changing state as bytes, which live until it is next saved, and restore it.
 * Restoring forgets keys that wait for the next step. */
SINEW_API SinewStatus sinew_world_save(SinewWorld* world, const void** bytes, size_t* size);
SINEW_API SinewStatus sinew_world_restore(SinewWorld* world, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

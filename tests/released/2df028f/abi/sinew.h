/* Sinew's C API, in libsinew. Metres, seconds and radians; Y is up, and characters face +Z.
 *
 * No exception leaves it. A call that can fail returns a status, leaves its results untouched
 * unless that is SINEW_OK, and keeps the cause for sinew_last_error. A call that returns something
 * else gives 0 or null for a null handle or an index out of range. Text is UTF-8, and lives as long
 * as its handle. Handles may be freed in any order, and freeing null does nothing. A character and
 * a point may be shared between threads; any other handle is for one thread at a time. */
#ifndef SINEW_H
#define SINEW_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum SinewStatus {
  SINEW_OK = 0,
  /** A faulty file or snapshot, or a name that is not there. */
  SINEW_BAD_INPUT = 1,
  /** A null pointer, an index out of range, or too small an array. */
  SINEW_BAD_ARGUMENT = 2,
  SINEW_NO_MEMORY = 3,
  /** A fault of Sinew's own. */
  SINEW_FAILED = 4
} SinewStatus;

/** One line on this thread's last failure. It lives until the next. */
const char* sinew_last_error(void);
/** Such as "0.1.0". */
const char* sinew_version(void);

typedef struct SinewVec3 {
  float x, y, z;
} SinewVec3;

/** Scales, then rotates, then translates. */
typedef struct SinewTransform {
  SinewVec3 translation;
  /** A quaternion: x, y, z, w. */
  float rotation[4];
  SinewVec3 scale;
} SinewTransform;

/** The top three rows of a matrix that acts on columns: `rows[i][3]` is the translation. */
typedef struct SinewMatrix {
  float rows[3][4];
} SinewMatrix;

/* Characters */

typedef struct SinewCharacter SinewCharacter;

/** `file` and each of `clips` is a model file, a folder of them, or "mannequin". */
SinewStatus sinew_character_load(const char* file, const char* const* clips, size_t clip_count,
                                 SinewCharacter** character);
void sinew_character_free(SinewCharacter* character);
/** What was wrong with its files but did not stop them from loading. Null after the last. */
const char* sinew_character_warning(const SinewCharacter* character, size_t index);

size_t sinew_character_joint_count(const SinewCharacter* character);
const char* sinew_character_joint_name(const SinewCharacter* character, size_t joint);
/** An earlier joint, or -1 if there is none. */
int sinew_character_joint_parent(const SinewCharacter* character, size_t joint);
/** A namespace such as "mixamorig:" may be left out. */
SinewStatus sinew_character_find_joint(const SinewCharacter* character, const char* name,
                                       size_t* joint);

size_t sinew_character_clip_count(const SinewCharacter* character);
const char* sinew_character_clip_name(const SinewCharacter* character, size_t clip);
float sinew_character_clip_duration(const SinewCharacter* character, size_t clip);
SinewStatus sinew_character_find_clip(const SinewCharacter* character, const char* name,
                                      size_t* clip);

typedef struct SinewInfluences {
  /** Into the palette. Unused ones have no weight. */
  uint16_t entries[4];
  float weights[4];
} SinewInfluences;

/** A mesh before skinning. The arrays are the character's. */
typedef struct SinewMesh {
  size_t vertex_count;
  const SinewVec3* positions;
  const SinewVec3* normals;
  /** Two for each vertex, or null. */
  const float* uvs;
  /** Vertex v has the `influences` from `first_influences[v]` up to `first_influences[v + 1]`. */
  const uint32_t* first_influences;
  const SinewInfluences* influences;
  /** Three for each triangle, counter-clockwise from the front. */
  size_t index_count;
  const uint32_t* indices;
} SinewMesh;

size_t sinew_character_mesh_count(const SinewCharacter* character);
SinewStatus sinew_character_mesh(const SinewCharacter* character, size_t index, SinewMesh* mesh);
/** How many matrices its palette has. All its meshes share them. */
size_t sinew_character_palette_size(const SinewCharacter* character);

/* Animators */

typedef struct SinewAnimator SinewAnimator;

/** It loops the clip `base`, or with null stands at rest. Animators of one character share its
 * clips. */
SinewStatus sinew_animator_create(const SinewCharacter* character, const char* base,
                                  SinewAnimator** animator);
void sinew_animator_free(SinewAnimator* animator);

/** Fades to another base. */
SinewStatus sinew_animator_play(SinewAnimator* animator, size_t clip, float seconds);

typedef enum SinewQueued { SINEW_STARTED = 0, SINEW_WAITING = 1, SINEW_REFUSED = 2 } SinewQueued;
/** Asks for a clip to play once: now, or after those before it. `queued` may be null. */
SinewStatus sinew_animator_queue(SinewAnimator* animator, size_t clip, SinewQueued* queued);
/** Empties the queue, and fades back to the base. */
SinewStatus sinew_animator_cancel(SinewAnimator* animator, float seconds);
SinewStatus sinew_animator_advance(SinewAnimator* animator, float seconds);

/** The poses are in place. This moves `placement` on by the last step's root motion. */
SinewStatus sinew_animator_move(const SinewAnimator* animator, SinewTransform* placement);

/** Each fills an array that has room for `capacity`: with each joint in its parent's space, with
 * each joint in model space, or with the palette for skinning. */
SinewStatus sinew_animator_local_pose(const SinewAnimator* animator, SinewTransform* joints,
                                      size_t capacity);
SinewStatus sinew_animator_model_pose(const SinewAnimator* animator, SinewMatrix* joints,
                                      size_t capacity);
SinewStatus sinew_animator_palette(const SinewAnimator* animator, SinewMatrix* palette,
                                   size_t capacity);
/** The vertices of a mesh in model space, with its morphs. */
SinewStatus sinew_animator_skin(const SinewAnimator* animator, size_t mesh, SinewVec3* positions,
                                SinewVec3* normals, size_t capacity);

/** Gives all its changing state as bytes, which live until it is next saved. They are for the same
 * version of Sinew on the same kind of machine. */
SinewStatus sinew_animator_save(SinewAnimator* animator, const void** bytes, size_t* size);
/** A snapshot that is damaged, or of another character or base, is refused. */
SinewStatus sinew_animator_restore(SinewAnimator* animator, const void* bytes, size_t size);

/* Points of the skin */

typedef struct SinewSurfacePoint SinewSurfacePoint;

/** In model space. */
typedef struct SinewSurfaceFrame {
  SinewVec3 position, normal, tangent;
} SinewSurfaceFrame;

/** `position` is in the model space of the rest pose. */
SinewStatus sinew_surface_point_nearest(const SinewCharacter* character, SinewVec3 position,
                                        SinewSurfacePoint** point);
/** `vertex` counts in the mesh's own order in the file. */
SinewStatus sinew_surface_point_at_vertex(const SinewCharacter* character, size_t mesh,
                                          size_t vertex, SinewSurfacePoint** point);
void sinew_surface_point_free(SinewSurfacePoint* point);
/** In the pose of an animator of the same character. */
SinewStatus sinew_surface_point_evaluate(const SinewSurfacePoint* point,
                                         const SinewAnimator* animator, SinewSurfaceFrame* frame);

/* Scenes */

typedef struct SinewWorld SinewWorld;

/** At tick 0 of a scene file, its folder, or a built-in scene such as "arena". */
SinewStatus sinew_world_load(const char* scene, uint32_t seed, SinewWorld** world);
void sinew_world_free(SinewWorld* world);
/** As that of a character. */
const char* sinew_world_warning(const SinewWorld* world, size_t index);

/** A key such as "j" or "up" goes down, or with 0 up, at the next step. */
SinewStatus sinew_world_key(SinewWorld* world, const char* key, int down);
SinewStatus sinew_world_step(SinewWorld* world);

uint64_t sinew_world_tick(const SinewWorld* world);
double sinew_world_tick_rate(const SinewWorld* world);
uint64_t sinew_world_checksum(const SinewWorld* world);

/** A node, or a joint as "NODE/JOINT". It searches: call it once, not every tick. */
SinewStatus sinew_world_find_place(SinewWorld* world, const char* name, size_t* place);
/** In world space. */
SinewStatus sinew_world_matrix(const SinewWorld* world, size_t place, SinewMatrix* matrix);

SinewStatus sinew_world_find_value(const SinewWorld* world, const char* name, size_t* value);
double sinew_world_value(const SinewWorld* world, size_t value);
/** Only of one that is a constant in the scene's file. */
SinewStatus sinew_world_set_value(SinewWorld* world, size_t value, double number);

typedef struct SinewEvent {
  const char* name;
  /** The node that it happened to, and the node whose volume that met. Either may be empty. */
  const char* node;
  const char* other;
} SinewEvent;

/** Of the last step. */
size_t sinew_world_event_count(const SinewWorld* world);
SinewStatus sinew_world_event(const SinewWorld* world, size_t index, SinewEvent* event);

/** As those of an animator. Restoring forgets keys that wait for the next step. */
SinewStatus sinew_world_save(SinewWorld* world, const void** bytes, size_t* size);
SinewStatus sinew_world_restore(SinewWorld* world, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

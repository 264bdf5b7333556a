/* The simplest way to play a character: a looping clip and a queue of actions. Actors do more. */
#ifndef SINEW_C_ANIMATOR_H
#define SINEW_C_ANIMATOR_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/character.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The playback state of one character: a looping base clip, and a queue of actions. */
typedef struct SinewAnimator SinewAnimator;

/** Makes an animator that loops the clip `base`, or with null stands at rest. Animators of one
 * character share its clips. */
SINEW_API SinewStatus sinew_animator_create(const SinewCharacter* character, const char* base,
                                            SinewAnimator** animator);
SINEW_API void sinew_animator_free(SinewAnimator* animator);

/** Cross-fades to another looping base clip, over `seconds`. */
SINEW_API SinewStatus sinew_animator_play(SinewAnimator* animator, size_t clip, float seconds);

/** What became of a request for an action. */
typedef enum SinewQueued { SINEW_STARTED = 0, SINEW_WAITING = 1, SINEW_REFUSED = 2 } SinewQueued;
/** Asks for a clip to play once: now, or after those before it. `queued` may be null. */
SINEW_API SinewStatus sinew_animator_queue(SinewAnimator* animator, size_t clip,
                                           SinewQueued* queued);
/** Empties the queue, and fades back to the base. */
SINEW_API SinewStatus sinew_animator_cancel(SinewAnimator* animator, float seconds);
SINEW_API SinewStatus sinew_animator_advance(SinewAnimator* animator, float seconds);

/** Moves `placement` on by the last step's root motion, which the poses leave out. */
SINEW_API SinewStatus sinew_animator_move(const SinewAnimator* animator, SinewTransform* placement);

/** Each fills an array that has room for `capacity`: with each joint in its parent's space, with
 * each joint in model space, or with the palette for skinning. */
SINEW_API SinewStatus sinew_animator_local_pose(const SinewAnimator* animator,
                                                SinewTransform* joints, size_t capacity);
SINEW_API SinewStatus sinew_animator_model_pose(const SinewAnimator* animator, SinewMatrix* joints,
                                                size_t capacity);
SINEW_API SinewStatus sinew_animator_palette(const SinewAnimator* animator, SinewMatrix* palette,
                                             size_t capacity);
/** Writes the skinned vertices of a mesh in model space, with its morphs. */
SINEW_API SinewStatus sinew_animator_skin(const SinewAnimator* animator, size_t mesh,
                                          SinewVec3* positions, SinewVec3* normals,
                                          size_t capacity);

/** Gives an animator's changing state as bytes, which live until it is next saved. They are for the
 * same version of Sinew on the same kind of machine. */
SINEW_API SinewStatus sinew_animator_save(SinewAnimator* animator, const void** bytes,
                                          size_t* size);
/** Puts an animator back in a saved state. A snapshot that is damaged, or of another character or
 * base, is refused. */
SINEW_API SinewStatus sinew_animator_restore(SinewAnimator* animator, const void* bytes,
                                             size_t size);

/* Points of the skin */

/** A fixed point of a character's skin, for attaching props. */
typedef struct SinewSurfacePoint SinewSurfacePoint;

/** A point of the skin with its orientation, in model space. */
typedef struct SinewSurfaceFrame {
  SinewVec3 position, normal, tangent;
} SinewSurfaceFrame;

/** Makes the point of the skin nearest to `position`, which is in the model space of the rest pose.
 */
SINEW_API SinewStatus sinew_surface_point_nearest(const SinewCharacter* character,
                                                  SinewVec3 position, SinewSurfacePoint** point);
/** Makes the point of the skin at a vertex, which counts in the mesh's own order in the file. */
SINEW_API SinewStatus sinew_surface_point_at_vertex(const SinewCharacter* character, size_t mesh,
                                                    size_t vertex, SinewSurfacePoint** point);
SINEW_API void sinew_surface_point_free(SinewSurfacePoint* point);
/** Writes the point's frame in the pose of an animator of the same character. */
SINEW_API SinewStatus sinew_surface_point_evaluate(const SinewSurfacePoint* point,
                                                   const SinewAnimator* animator,
                                                   SinewSurfaceFrame* frame);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

/* Crowds: many characters at under a kilobyte each, which keep no pose. Each call is the C++ one of
 * that name, whose header says more. */
#ifndef SINEW_C_CROWD_H
#define SINEW_C_CROWD_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/description.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SinewCrowd SinewCrowd;

/** Makes `count` members at the origin. They have the description's moves, values and state
 * machine, but not its layers or constraints. */
SINEW_API SinewStatus sinew_crowd_create(const SinewDescription* description, size_t count,
                                         SinewCrowd** crowd);
SINEW_API void sinew_crowd_free(SinewCrowd* crowd);

/** `queued` may be null. */
SINEW_API SinewStatus sinew_crowd_queue(SinewCrowd* crowd, size_t member, size_t move,
                                        SinewQueued* queued);
SINEW_API SinewStatus sinew_crowd_play(SinewCrowd* crowd, size_t member, size_t move,
                                       float seconds);
SINEW_API SinewStatus sinew_crowd_set_value(SinewCrowd* crowd, size_t member, size_t value,
                                            float number);
/** Puts a member somewhere, at rest. `heading` is in radians about Y. */
SINEW_API SinewStatus sinew_crowd_place(SinewCrowd* crowd, size_t member,
                                        const SinewPoint* position, float heading);
/** Restarts a member so many seconds into its base, so that it is out of step with the others. */
SINEW_API SinewStatus sinew_crowd_start(SinewCrowd* crowd, size_t member, float seconds);

/** Controls one member for a step. */
typedef struct SinewCrowdOrder {
  /** They multiply the pace of its clips, and the distance that they take it. */
  float speed, stride;
  /** The radians a second at which it turns, beside what its clips do. */
  float turn_rate;
  /** It is next updated within this many steps, and glides until then. */
  uint32_t period;
} SinewCrowdOrder;

typedef struct SinewCrowdStep {
  size_t size;
  /** None, or one for each member. */
  const SinewCrowdOrder* orders;
  size_t order_count;
  SinewParallelFor parallel_for;
  void* user;
  /** If this is not null, it gets each member's palette in model space, one after another. */
  SinewMatrix* palettes;
  size_t palette_capacity;
} SinewCrowdStep;

SINEW_API SinewStatus sinew_crowd_step(SinewCrowd* crowd, float seconds,
                                       const SinewCrowdStep* options);
/** Writes where each member stands. */
SINEW_API SinewStatus sinew_crowd_placements(const SinewCrowd* crowd, SinewPlacement* placements,
                                             size_t capacity);
/** Returns the name of an event that a member passed in the last step, or null after the last. */
SINEW_API const char* sinew_crowd_event(const SinewCrowd* crowd, size_t member, size_t index);

/** These work as those of an actor do. */
SINEW_API SinewStatus sinew_crowd_save(const SinewCrowd* crowd, const void** bytes, size_t* size);
SINEW_API SinewStatus sinew_crowd_restore(SinewCrowd* crowd, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

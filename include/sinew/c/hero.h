/* What a game does with a walker besides steering it: stances, blows, ledges, events, remote copies
 * and props. Each call is the C++ one of that name, whose header says more. */
#ifndef SINEW_C_HERO_H
#define SINEW_C_HERO_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/locomotion.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Asks for a stance. It takes a taller one when there is headroom. */
SINEW_API SinewStatus sinew_walker_set_stance(SinewWalker* walker, size_t stance);
/** Returns the name of the stance that it is in. */
SINEW_API const char* sinew_walker_stance(const SinewWalker* walker);
SINEW_API SinewStatus sinew_walker_set_handling(SinewWalker* walker, size_t stance,
                                                const SinewHandling* handling);

/** Adds to its velocity, as a blow does. */
SINEW_API SinewStatus sinew_walker_push(SinewWalker* walker, SinewVec3 velocity);
/** Moves its capsule at once, with no loss of stride. */
SINEW_API SinewStatus sinew_walker_correct(SinewWalker* walker, SinewVec3 offset);
/** Freezes it for so many seconds. */
SINEW_API SinewStatus sinew_walker_stop_time(SinewWalker* walker, float seconds);
/** Walks to a point and stops there, or with null gives that up. A zero `facing` is the way that it
 * came, and a `speed` of 0 is that of its walk. */
SINEW_API SinewStatus sinew_walker_stop_at(SinewWalker* walker, const SinewPoint* point,
                                           SinewVec3 facing, float speed);
/** Keeps walkers from passing through one another in their next step of so many seconds. */
SINEW_API SinewStatus sinew_walkers_keep_apart(SinewWalker* const* walkers, size_t count,
                                               float seconds);

/** Where a walker, or one of its joints, is to be at a moment of an action. */
typedef struct SinewWarpTarget {
  size_t size;
  SinewPoint position;
  /** The name or the role of the joint. By default it is the ground under the walker. */
  const char* joint;
  SinewVec3 facing;
  /** Seconds of the clip: when it is there, and when its path is bent. They default to what the
   * clip's contacts suggest. */
  float time;
  SinewWindow window;
} SinewWarpTarget;

/** Queues an action, and bends it through up to four targets. `queued` may be null. */
SINEW_API SinewStatus sinew_walker_queue_through(SinewWalker* walker, size_t move,
                                                 const SinewWarpTarget* targets,
                                                 size_t target_count, SinewQueued* queued);

/** A fence, a wall or a platform ahead of a walker. */
typedef struct SinewLedge {
  /** If this is 0, there is none. */
  int found;
  /** A point of its top front edge, and the normal of its front. */
  SinewPoint edge;
  SinewVec3 normal;
  /** `drop` is from its top to the ground beyond it, or is 0 if there is none. */
  float height, depth, room_on_top, drop, room_beyond;
  uint32_t body;
  /** The move that suits it, or -1. */
  int64_t move;
} SinewLedge;

/** With a zero `direction`, it looks the way that it faces. */
SINEW_API SinewStatus sinew_walker_find_ledge(const SinewWalker* walker, const SinewSolids* solids,
                                              SinewVec3 direction, SinewLedge* ledge);
/** Goes over or onto a ledge with its move. `queued` may be null. */
SINEW_API SinewStatus sinew_walker_traverse(SinewWalker* walker, const SinewLedge* ledge,
                                            SinewQueued* queued);

/** What an action did in the last step, for a host that calls `sinew_walker_follow`. */
typedef struct SinewWalkerMotion {
  /** How far in the world it wanted to take the walker. */
  SinewVec3 root_motion;
  /** Whether a warp moved the capsule. The host then puts its own controller there. */
  int leads;
} SinewWalkerMotion;

SINEW_API SinewStatus sinew_walker_motion(const SinewWalker* walker, SinewWalkerMotion* motion);

typedef enum SinewWalkerEventKind {
  SINEW_FOOTSTEP = 0,
  SINEW_LANDING = 1,
  SINEW_ARRIVAL = 2,
  SINEW_WARP_FAILURE = 3
} SinewWalkerEventKind;

/** Something that happened to a walker in the last step, with the ground where it did. */
typedef struct SinewWalkerEvent {
  SinewWalkerEventKind kind;
  uint32_t foot;
  SinewPoint point;
  SinewVec3 normal;
  uint32_t body, surface;
  /** Metres a second: downward for a landing, and otherwise over the ground. */
  float speed;
} SinewWalkerEvent;

SINEW_API size_t sinew_walker_event_count(const SinewWalker* walker);
SINEW_API SinewStatus sinew_walker_event(const SinewWalker* walker, size_t index,
                                         SinewWalkerEvent* event);

/** All that it takes to drive a copy of a walker on another machine. */
typedef struct SinewRemoteState {
  uint8_t bytes[88];
} SinewRemoteState;

SINEW_API SinewStatus sinew_walker_remote_state(const SinewWalker* walker, SinewRemoteState* state);
/** Brings a copy into line, and gives the input to step it with until the next state comes. */
SINEW_API SinewStatus sinew_walker_receive(SinewWalker* walker, const SinewRemoteState* state,
                                           SinewWalkerInput* input);

/** Something that changes its parent in play. Start it as zeros. A copy is a snapshot. */
typedef struct SinewProp {
  uint64_t state[32];
} SinewProp;

/** Says that the next `sinew_prop_follow` has another parent, to reach after so many seconds. */
SINEW_API SinewStatus sinew_prop_reparent(SinewProp* prop, float fade_seconds);
/** Gives where it is after a step: on its parent, or on its way there. */
SINEW_API SinewStatus sinew_prop_follow(SinewProp* prop, const SinewPlacement* parent,
                                        float seconds, SinewPlacement* placement);
/** Does the same for a parent that is one of an actor's attachments. */
SINEW_API SinewStatus sinew_prop_follow_attachment(SinewProp* prop, const SinewActor* actor,
                                                   size_t attachment, float seconds,
                                                   SinewPlacement* placement);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

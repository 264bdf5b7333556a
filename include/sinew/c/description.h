/* Descriptions: the moves, layers, constraints, attachments and hit volumes that actors share. Each
 * struct is the C++ one of that name, whose header says more of each field. */
#ifndef SINEW_C_DESCRIPTION_H
#define SINEW_C_DESCRIPTION_H

/* NOLINTBEGIN(modernize-*): this is C */
#include "sinew/c/animator.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum SinewTransition {
  SINEW_CROSS_FADE = 0,
  SINEW_INERTIAL = 1,
  SINEW_CUT = 2
} SinewTransition;

/** Which parts of a clip move the whole character. The others stay in the pose. */
typedef struct SinewRootMotion {
  size_t size;
  /** By default, travel over the ground is taken, and rise and fall are not. */
  SinewSwitch horizontal, vertical;
  /** By default, these two go by what the clip does. */
  SinewSwitch turn, recentre;
  /** It is on by default, which leaves sway in the pose. */
  SinewSwitch smooth;
  /** The joint to follow. Defaults to the hips. */
  const char* joint;
} SinewRootMotion;

/** A clip of a move, and where it stands in the move's blend space. */
typedef struct SinewBlendPoint {
  const char* clip;
  float x, y;
  int mirror;
} SinewBlendPoint;

/** A name with a number: an event and its time, a value and its start, or a joint and its share of
 * a layer. */
typedef struct SinewNamed {
  const char* name;
  float number;
} SinewNamed;

/** An event with a length. A curve of its name is 1 within it, and 0 otherwise. */
typedef struct SinewClipWindow {
  const char* name;
  SinewWindow seconds;
} SinewClipWindow;

typedef struct SinewCurveKey {
  float time, value;
} SinewCurveKey;

/** A named number that follows a clip, straight from key to key. */
typedef struct SinewClipCurve {
  const char* name;
  const SinewCurveKey* keys;
  size_t key_count;
} SinewClipCurve;

/** Something to play, as a base or as an action: a clip, or a blend space of several. */
typedef struct SinewMove {
  size_t size;
  const char* name;
  /** Defaults to the one clip that has the move's name. */
  const SinewBlendPoint* clips;
  size_t clip_count;
  /** The names of the values that give the blend space's X and Y. */
  const char* by_x;
  const char* by_y;
  /** The seconds in which its weights go half of the way. Defaults to 0.1. */
  float half_life;
  /** Defaults to the whole body. */
  const char* layer;
  /** Defaults to 1. */
  float speed;
  const SinewNamed* events;
  size_t event_count;
  /** Plays the clip once, exactly as it was authored, with its root motion left in the pose. */
  int as_authored;
  /** Whether it repeats as a base, and is bent so that its ends meet. Both are on by default. */
  SinewSwitch loop, close_loop;
  /** In frames of its clip, as an action. They default to the description's `blend_frames`. */
  float blend_in, blend_out;
  SinewTransition transition;
  /** An action cuts into one of lower priority. */
  int priority;
  /** The seconds of its clip during which a waiting action cuts in. */
  SinewWindow cancel;
  /** The seconds after which a request that waits is dropped. By default it never is. */
  float expires;
  /** Keeps the action on its last pose until it is cancelled. */
  int hold;
  const SinewRootMotion* root_motion;
  const SinewClipWindow* windows;
  size_t window_count;
  const SinewClipCurve* curves;
  size_t curve_count;
  /** As an action: it hides the layers, and a walker keeps the velocity that it had. */
  int cancels_layers, keep_velocity;
  /** The radians a second at which a walker's input may turn it meanwhile. */
  float steer;
} SinewMove;

/** Plays moves of its own over the pose that the layers before it made. */
typedef struct SinewLayer {
  size_t size;
  const char* name;
  /** Joints, each with all that is under it, and their shares from 0 to 1. By default it covers
   * all. */
  const SinewNamed* mask;
  size_t mask_count;
  /** Whether a layer with a mask covers the morphs too. */
  int morphs;
  /** Adds how its clips differ from the first pose of the clip `reference`, or else from their own.
   */
  int additive;
  const char* reference;
  /** The move that loops while it has no action. */
  const char* base;
  /** The name of the value that fades it, and the half-life of that, which defaults to 0.1 s. */
  const char* weight;
  float half_life;
  /** Its branches take the rotations that its clips have in model space. */
  int model_space;
} SinewLayer;

typedef enum SinewTest {
  SINEW_ABOVE = 0,
  SINEW_BELOW = 1,
  SINEW_EQUAL = 2,
  SINEW_UNEQUAL = 3
} SinewTest;

/** Compares one of the values with a threshold. */
typedef struct SinewCondition {
  const char* value;
  SinewTest test;
  float threshold;
} SinewCondition;

/** A transition of the state machine, whose states are the bases of a layer. */
typedef struct SinewStateChange {
  size_t size;
  /** With no `from`, it leaves any other base. */
  const char* from;
  const char* to;
  const SinewCondition* when;
  size_t when_count;
  /** Waits until `from` has played through. */
  int at_end;
  /** The length of the blend. Defaults to 0.25. */
  float seconds;
  SinewTransition transition;
} SinewStateChange;

typedef enum SinewConstraintKind {
  /** Bends three joints so that the last reaches the target. */
  SINEW_TWO_BONE = 0,
  /** Bends an arm so that the hand holds the target. */
  SINEW_HOLD = 1,
  /** Turns the joints, by default the neck and the head, toward the target. */
  SINEW_LOOK_AT = 2,
  /** Bends a chain of any length to the target. */
  SINEW_CHAIN = 3,
  /** Puts one joint at the target. */
  SINEW_COPY = 4,
  /** Foot IK. Its joints are none for a humanoid, or the hips and then each leg's `leg_length`. */
  SINEW_FEET = 5,
  /** Lets a chain trail and swing. */
  SINEW_SPRING_BONES = 6,
  /** Moves the eyes toward the target. */
  SINEW_GAZE = 7,
  /** Turns the joints, by default the spine, until the attachment `with` points at the target. */
  SINEW_AIM = 8
} SinewConstraintKind;

/** How far a joint of a chain may turn, in radians. With a zero hinge only the max counts, in any
 * direction. */
typedef struct SinewJointLimit {
  SinewVec3 hinge;
  float min, max;
} SinewJointLimit;

/** A capsule in a joint's space, which spring bones stay out of. */
typedef struct SinewBoneCollider {
  const char* joint;
  SinewVec3 from, to;
  float radius;
} SinewBoneCollider;

/** A constraint of an actor. It reads only the fields of its kind. */
typedef struct SinewConstraint {
  size_t size;
  const char* name;
  SinewConstraintKind kind;
  /** Names or roles, from the top down. */
  const char* const* joints;
  size_t joint_count;
  /** Defaults to 1. */
  float weight;
  /** The name of an attachment to take as the target. Otherwise the host sets one. */
  const char* target;
  /** Two-bone and hold: the share of the limb over which it slows toward straight. */
  float softness;
  /** Hold: the attachment that meets the target, the joints that share the twist, and the wrist's
   * limits. */
  const char* with;
  const char* const* twist_joints;
  size_t twist_joint_count;
  float max_bend, max_twist, forearm_share;
  /** Look-at: the way that the last joint looks at rest, and the max turn, which defaults to a
   * right angle. */
  SinewVec3 forward;
  float max_turn;
  /** Chain: no limits, or one for each joint but the last. */
  const SinewJointLimit* limits;
  size_t limit_count;
  int iterations;
  /** Copy: both are on by default. */
  SinewSwitch position, rotation;
  /** Feet: 3 joints a leg, or 4 with toes. The foot lock is on by default. */
  size_t leg_length;
  SinewSwitch lock;
  /** Spring bones: swings a second, which default to 2, and a damping ratio, which defaults to 0.3.
   */
  float frequency, damping;
  SinewVec3 gravity;
  float radius;
  const SinewBoneCollider* colliders;
  size_t collider_count;
  /** Aim: where the muzzle is in the frame of `with`. `forward` is the way that it points there,
   * and defaults to +Z. */
  SinewVec3 muzzle;
  /** The name of a curve that multiplies the weight. */
  const char* curve;
} SinewConstraint;

/** A place for a prop, on a joint or at a point of the skin. */
typedef struct SinewAttachment {
  size_t size;
  const char* name;
  const char* joint;
  const SinewSurfacePoint* surface;
  /** Where it is in that frame. A rotation that is all zeros counts as none. */
  SinewVec3 translation;
  float rotation[4];
  /** Follows the clips alone, so that a hand can reach for it. */
  int before_constraints;
  /** Keeps it the same at every level of detail. */
  int exact;
} SinewAttachment;

/** A sphere on a joint or, with `to_joint`, a capsule between two. */
typedef struct SinewVolume {
  size_t size;
  const char* name;
  const char* joint;
  float radius;
  SinewVec3 offset;
  const char* to_joint;
  SinewVec3 to_offset;
  /** The action, and the seconds of it, during which alone it counts. By default it always does. */
  const char* during;
  SinewWindow window;
} SinewVolume;

/** A cheaper way to pose an actor. Each level also leaves out all that the ones before it do. */
typedef struct SinewDetailLevel {
  size_t size;
  /** It is chosen from so many metres on. */
  float distance;
  /** The actor gets a new pose once in so many steps. Defaults to 1. */
  uint32_t period;
  /** Freezes each joint that moves less than this many metres of the skin. */
  float min_reach;
  /** The stages that it leaves out. */
  int without_layers, without_feet, without_look, without_ik, without_springs, without_expressions;
} SinewDetailLevel;

typedef struct SinewLimit {
  float min, max;
} SinewLimit;

/** Overrides what is fitted for the ragdoll's body of one joint. One that has no body gets one. */
typedef struct SinewBodyOptions {
  size_t size;
  const char* joint;
  int leave_out;
  /** The ends of its capsule, in the joint's space. */
  const SinewVec3* from;
  const SinewVec3* to;
  float radius, mass;
  /** Its limits, in radians. */
  const SinewLimit* twist;
  const SinewLimit* bend;
  const SinewLimit* side;
} SinewBodyOptions;

typedef struct SinewRagdollOptions {
  size_t size;
  /** By default that follows from the volumes of its bodies. */
  float mass;
  const SinewBodyOptions* bodies;
  size_t body_count;
  /** The moves that it gets up with. By default they are found, or borrowed from the mannequin. */
  const char* const* get_up;
  size_t get_up_count;
  /** As in `sinew::RagdollSettings`. They default to 9.81, 0.8, 0.6 and 0. */
  float gravity, friction, fade, strength;
} SinewRagdollOptions;

/** A clip whose time and weight the host sets at each step, with `sinew_actor_set_direct`. */
typedef struct SinewDirectClip {
  size_t size;
  const char* clip;
  /** It is on by default. Otherwise its times are clamped to the clip. */
  SinewSwitch loop;
  /** For poses that may be half a turn from those of the other clips. */
  int cross_fade;
  const SinewRootMotion* root_motion;
} SinewDirectClip;

/** Describes a whole character. Every clip is a move already, whose index is the clip's. */
typedef struct SinewActorOptions {
  size_t size;
  /** The move that loops while there is no action. With none, it stands at rest. */
  const char* base;
  /** The max length of a blend into or out of an action. Defaults to 15. */
  float blend_frames;
  /** How long inertialization takes. Defaults to 0.2. */
  float settle_seconds;
  /** How many actions may wait on a layer. Defaults to 4, and a negative number is none. */
  int queue_length;
  const SinewNamed* values;
  size_t value_count;
  const SinewMove* moves;
  size_t move_count;
  const SinewLayer* layers;
  size_t layer_count;
  const SinewStateChange* changes;
  size_t change_count;
  const SinewRootMotion* root_motion;
  /** Whether bases are bent into loops, root motion moves the actor, and a VRM's own springs swing.
   */
  SinewSwitch close_loops, apply_root_motion, avatar_springs;
  const SinewConstraint* constraints;
  size_t constraint_count;
  const SinewAttachment* attachments;
  size_t attachment_count;
  const SinewVolume* volumes;
  size_t volume_count;
  /** The levels of detail from 1 on, nearest first. With none, it has the default ones. */
  const SinewDetailLevel* levels;
  size_t level_count;
  /** With this, it has a ragdoll. */
  const SinewRagdollOptions* ragdoll;
  /** A direct blend, which shows while the whole body has no base. */
  const SinewDirectClip* direct;
  size_t direct_count;
} SinewActorOptions;

/** A kind of actor. It never changes, and may be shared between threads. */
typedef struct SinewDescription SinewDescription;

SINEW_API SinewStatus sinew_description_create(const SinewCharacter* character,
                                               const SinewActorOptions* options,
                                               SinewDescription** description);
SINEW_API void sinew_description_free(SinewDescription* description);

/** The lists of a description. Layer 0 is the whole body, and those of the options follow. */
typedef enum SinewList {
  SINEW_MOVES = 0,
  SINEW_VALUES = 1,
  SINEW_LAYERS = 2,
  SINEW_CONSTRAINTS = 3,
  SINEW_ATTACHMENTS = 4,
  SINEW_VOLUMES = 5,
  SINEW_EXPRESSIONS = 6,
  /** The curves and the windows of its moves. */
  SINEW_CURVES = 7,
  /** Those of a walking character. */
  SINEW_STANCES = 8
} SinewList;

/** Finds an item's index by its name. It searches: call it once, not every step. */
SINEW_API SinewStatus sinew_description_find(const SinewDescription* description, SinewList list,
                                             const char* name, size_t* index);
SINEW_API const char* sinew_description_move_name(const SinewDescription* description, size_t move);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif

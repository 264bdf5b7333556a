// Sinew for three.js, with no canvas of its own. It stands on the C API.

export { SinewError } from "./error.js";
export { Actor, type Status } from "./three/actor.js";
export type {
  Attachment,
  BlendPoint,
  Condition,
  Constraint,
  DetailLevel,
  DirectClip,
  Handling,
  Layer,
  LevelChoice,
  Move,
  RagdollOptions,
  RagdollPhase,
  RootMotion,
  Stance,
  StateChange,
  Transition,
  Volume,
  WarpTarget,
} from "./three/c_api.js";
export { Actors, Crowd, InstancedActors } from "./three/groups.js";
export type { Rotation, Vector } from "./three/marshal.js";
export {
  type ActorOptions,
  type BodyOptions,
  type LocomotionOptions,
  type RetargetOptions,
  Rig,
  type WalkerOptions,
} from "./three/rig.js";
export type { Raycast } from "./three/solids.js";
export { type Input, type Ledge, Walker, type WalkerEvent } from "./three/walker.js";

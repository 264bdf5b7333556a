// Sinew for three.js, with no canvas of its own. Its other side is src/apps/web/rigs.cpp.

import {
  type AnimationClip,
  type Intersection,
  Matrix3,
  type Object3D,
  Raycaster,
  Vector3,
  type Vector3Like,
} from "three";

import { Core, download, SinewError } from "./core.js";
import start from "./rigs.js";
import { type ClipData, Model, placementOf } from "./three_model.js";

export { SinewError };

export interface RetargetOptions {
  /** Takes the root motion out of the clips. */
  inPlace?: boolean;
  /** Which joint of the model each joint of the clips drives, where the guess is wrong. "" is none. */
  map?: Record<string, string>;
}

/** The clips for locomotion's roles, where its own choice is wrong, and how it handles. */
export interface LocomotionOptions {
  idle?: string;
  gaits?: string[];
  turnLeft?: string;
  turnRight?: string;
  takeOff?: string;
  fall?: string;
  land?: string;
  /** Starts, stops, pivots and further turns. */
  transitions?: string[];
  /** Raw capture, for motion matching. By default that is used if the clips hold enough of it. */
  takes?: string[];
  method?: "gaits" | "matching";
  /** For matching: from 0, the performer's weight, to 1, a game's snap. */
  snap?: number;
  /** For a human's size, in metres, metres a second squared and radians a second. */
  jumpHeight?: number;
  maxAcceleration?: number;
  turnSpeed?: number;
}

/** Returns the nearest hit within `far` of `origin`, along the unit vector `direction`. All is in the world. */
export type Raycast = (
  origin: Vector3,
  direction: Vector3,
  far: number,
) => { distance: number; normal: Vector3Like } | null | undefined;

export interface WalkerOptions extends LocomotionOptions {
  /** What it walks on: objects for a `Raycaster`, or your own raycast. */
  solids: Object3D[] | Raycast;
}

/** What is wanted of a walker for one step, in the world. */
export interface Input {
  velocity?: Vector3Like;
  /** By default it faces the way that it goes. */
  facing?: Vector3Like;
  /** A button: each press jumps once. */
  jump?: boolean;
}

const ragdollPhases = ["off", "flinching", "falling", "resting", "gathering", "rising"] as const;
export type RagdollPhase = (typeof ragdollPhases)[number];

/** What actors and walkers share. */
export interface BodyOptions {
  /** A clone to drive, in place of the rig's own model. */
  model?: Object3D;
  /** Lets it be hit, collapse and get up. */
  ragdoll?: boolean;
}

const list = (vector?: Vector3Like): number[] => {
  const numbers = [vector?.x ?? 0, vector?.y ?? 0, vector?.z ?? 0];
  if (!numbers.every(Number.isFinite)) throw new RangeError("A vector is not finite.");
  return numbers;
};

function raycastAmong(objects: Object3D[]): Raycast {
  const raycaster = new Raycaster();
  const turn = new Matrix3();
  return (origin, direction, far) => {
    raycaster.set(origin, direction);
    raycaster.far = far;
    const hit = raycaster.intersectObjects(objects).find((found: Intersection) => found.face);
    if (!hit?.face) return null;
    return {
      distance: hit.distance,
      normal: hit.face.normal
        .clone()
        .applyNormalMatrix(turn.getNormalMatrix(hit.object.matrixWorld)),
    };
  };
}

let engine: Promise<Core> | undefined;
let lastId = 0;

/** A three.js model that Sinew knows, with the clips that have been retargeted onto it. */
export class Rig {
  /** It gets what Sinew guesses, doubts or drops. */
  onWarning: (message: string) => void = console.warn;

  private constructor(
    private readonly core: Core,
    private readonly model: Model,
    private readonly id = ++lastId,
  ) {
    core.ask("model", { id, ...model.describe() });
  }

  /** Takes a model in its rest pose, such as a glTF's scene. Its own position, rotation and scale only place it. */
  static async from(model: Object3D): Promise<Rig> {
    engine ??= Core.start(start, new URL("rigs.wasm", import.meta.url), console.warn);
    const core = await engine.catch((error: unknown) => {
      engine = undefined;
      throw error;
    });
    return new Rig(core, new Model(model));
  }

  /** Retargets all the clips of an FBX, GLB, VRM, VRMA or BVH file, whatever rig they are for. Actors made later can play them. */
  async retarget(
    source: string | URL | File,
    { inPlace = false, map = {} }: RetargetOptions = {},
  ): Promise<AnimationClip[]> {
    const own = source instanceof File;
    const name = own ? source.name : decodeURIComponent(new URL(source, document.baseURI).pathname);
    const file = "/url/" + (name.split("/").pop() ?? "");
    await this.core.add(
      file,
      own
        ? new Uint8Array(await source.arrayBuffer())
        : await download(new URL(source, document.baseURI)),
    );
    try {
      const { clips, warnings } = this.core.ask("retarget", {
        id: this.id,
        file,
        inPlace,
        map,
      }) as { clips: ClipData[]; warnings: string[] };
      for (const warning of warnings) this.onWarning(warning.replaceAll("/url/", ""));
      return clips.map((clip) => this.model.toClip(clip));
    } finally {
      this.core.module.FS.unlink(file);
    }
  }

  /** Makes an actor that loops `base`, and drives the model or a clone of it. Root motion moves that object. */
  actor({ base, model, ragdoll }: BodyOptions & { base?: string } = {}): Actor {
    return new Actor(this.core, this.modelFor(model), { model: this.id, base, ragdoll });
  }

  /** Makes an actor that walks, runs and jumps. It borrows the mannequin's clips for those that the rig lacks. */
  walker({ solids, model, ragdoll, ...locomotion }: WalkerOptions & BodyOptions): Actor {
    return new Actor(
      this.core,
      this.modelFor(model),
      { model: this.id, locomotion, ragdoll },
      Array.isArray(solids) ? raycastAmong(solids) : solids,
    );
  }

  /** Frees its memory. Its actors keep working. */
  dispose(): void {
    this.core.ask("free", { id: this.id });
  }

  private modelFor(clone?: Object3D): Model {
    const model = clone ? new Model(clone) : this.model;
    if (model.joints.length !== this.model.joints.length)
      throw new TypeError("The model is no clone of the rig's.");
    return model;
  }
}

/** Poses a model's bones and morphs, and moves it. The model's parent must be at the world's origin, as a scene is. */
export class Actor {
  grounded = true;
  /** What its ragdoll does. It turns "resting" when it lies still, and "off" when it stands again. */
  ragdollPhase: RagdollPhase = "off";
  private readonly id = ++lastId;

  /** Use `Rig.actor` or `Rig.walker`. */
  constructor(
    private readonly core: Core,
    private readonly model: Model,
    request: object,
    private readonly raycast?: Raycast,
  ) {
    this.ask("actor", { ...request, placement: placementOf(model.root) });
  }

  /** Call it once a frame, in place of `AnimationMixer.update`. */
  update(seconds: number, { velocity, facing, jump = false }: Input = {}): void {
    let raised: Error | undefined;
    this.core.module.raycast = (numbers) => {
      try {
        return this.answerRay(numbers);
      } catch (error) {
        raised = error as Error;
        return -1;
      }
    };
    try {
      this.show(
        this.ask("step", {
          seconds,
          velocity: list(velocity),
          facing: list(facing),
          jump,
        }) as Parameters<Actor["show"]>[0],
      );
    } catch (error) {
      throw raised ?? error;
    }
  }

  /** Asks for a clip to play once, now or after those before it. It returns false if the queue is full. */
  queue(clip: string): boolean {
    return (this.ask("queue", { clip }) as { accepted: boolean }).accepted;
  }
  /** Cross-fades to another clip that loops. A walker picks its own. */
  play(clip: string, seconds = 0.25): void {
    this.ask("play", { clip, seconds });
  }
  /** Turns a humanoid's neck and head toward a point of the world. A weight of 0 stops that. */
  lookAt(target: Vector3Like, weight = 1): void {
    this.ask("look", { target: list(target), weight });
  }
  /** Goes limp, with the momentum that it has and this much more velocity. */
  collapse(velocity?: Vector3Like): void {
    this.ask("collapse", { velocity: list(velocity) });
  }
  /** Gives the part that is nearest to a point a velocity. On its feet, that gives way and comes back. */
  hit(point: Vector3Like, velocity: Vector3Like): void {
    this.ask("hit", { point: list(point), velocity: list(velocity) });
  }
  getUp(): void {
    this.ask("get_up");
  }
  /** Takes the model's present position and rotation, after you have changed them. */
  teleport(): void {
    this.ask("teleport", { placement: placementOf(this.model.root) });
  }
  dispose(): void {
    this.ask("free");
  }

  private ask(what: string, fields: object = {}): unknown {
    return this.core.ask(what, { id: this.id, ...fields });
  }

  private answerRay(numbers: Float64Array): number {
    const offset = new Vector3().fromArray(numbers, 3);
    const far = offset.length();
    const hit =
      far > 0
        ? this.raycast?.(new Vector3().fromArray(numbers), offset.divideScalar(far), far)
        : null;
    if (!hit || !(hit.distance <= far)) return 0;
    numbers.set([hit.distance / far, ...list(hit.normal)]);
    return 1;
  }

  private show(state: {
    pose: number;
    position: number[];
    rotation: [number, number, number, number];
    grounded: boolean;
    ragdoll: number;
  }): void {
    const { root, joints, morphs } = this.model;
    const pose = this.core.module.HEAPF32.subarray(state.pose / 4);
    joints.forEach((joint, index) => {
      joint.position.fromArray(pose, 10 * index);
      joint.quaternion.fromArray(pose, 10 * index + 3);
      joint.scale.fromArray(pose, 10 * index + 7);
    });
    morphs.forEach(({ uses }, morph) => {
      for (const [{ morphTargetInfluences: weights }, index] of uses)
        if (weights) weights[index] = pose[10 * joints.length + morph] ?? 0;
    });
    root.position.fromArray(state.position);
    root.quaternion.fromArray(state.rotation);
    this.grounded = state.grounded;
    this.ragdollPhase = ragdollPhases[state.ragdoll] ?? "off";
  }
}

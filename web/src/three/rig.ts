import { type AnimationClip, Object3D, type Skeleton } from "three";

import type { Actor } from "./actor.js";
import type * as C from "./c_api.js";
import { toAnimationClip, toFrames } from "./clips.js";
import { Description, partOf } from "./description.js";
import { call, type Handle, listed, make, start } from "./engine.js";
import { addFile, type FileSource } from "./files.js";
import { Actors, Crowd, InstancedActors } from "./groups.js";
import { Instances } from "./instances.js";
import { isBone, Model } from "./model.js";
import { Puppet } from "./puppet.js";
import { Skin } from "./skin.js";
import { type Raycast, worldOf } from "./solids.js";
import { describeAvatar, type Vrm } from "./vrm.js";
import { Walker } from "./walker.js";

/** A model, what GLTFLoader gives, or three-vrm's avatar. */
export type Source =
  Object3D | Vrm | { scene: Object3D; animations?: AnimationClip[]; userData?: object };

export interface RetargetOptions
  extends
    Pick<C.LoadOptions, "unit" | "fps" | "up" | "layout">,
    Pick<C.Edit, "clean" | "mirror" | "trim" | "loop"> {
  /** Takes the root motion out of the clips. */
  inPlace?: boolean;
  /** Which joint of the model each joint of the clips drives, where the guess is wrong. "" is none. */
  map?: Record<string, string>;
  /** Of a file, such as "Kick.fbx", or of a clip. A file's only clip is named after it. */
  name?: string;
  /** What an AnimationClip is for, in its rest pose. By default that is the rig's own model. */
  skeleton?: Object3D | Skeleton;
}

/** What the manual's pages on the animator, on attachments and on ragdolls describe. */
export interface ActorOptions extends Omit<C.ActorOptions, "ragdoll"> {
  /** Lets it be hit, collapse and get up. */
  ragdoll?: boolean | C.RagdollOptions;
  /** What its feet and its ragdoll meet: meshes and groups, or your own raycast. */
  solids?: readonly Object3D[] | Raycast;
}

export interface BodyOptions {
  /** A clone to drive, in place of the rig's own model. */
  model?: Object3D;
  ragdoll?: ActorOptions["ragdoll"];
}

/** The clips for locomotion's roles, where its own choice is wrong, and how it handles. */
export type LocomotionOptions = Omit<C.LocomotionOptions, "actor" | "method"> & {
  method?: "gaits" | "matching";
};

export interface WalkerOptions extends LocomotionOptions, BodyOptions {
  solids: NonNullable<ActorOptions["solids"]>;
  /** Its actions, layers, constraints, attachments and hit volumes. */
  actor?: Omit<ActorOptions, "base" | "solids">;
}

const isClip = (source: unknown): source is AnimationClip =>
  Array.isArray((source as Partial<AnimationClip> | null)?.tracks);

function modelOf(skeleton: Object3D | Skeleton): Model {
  if ("isObject3D" in skeleton && !isBone(skeleton)) return new Model(skeleton);
  const bones: Object3D[] = "bones" in skeleton ? skeleton.bones : [skeleton];
  const tops = bones.filter(({ parent }) => !parent || !bones.includes(parent));
  return new Model(tops[0]?.parent ?? new Object3D(), tops);
}

/** A three.js model that Sinew knows, with its own clips and those that have been retargeted onto it. */
export class Rig {
  /** It gets what Sinew guesses, doubts or drops. */
  onWarning: (message: string) => void = console.warn;

  private readonly skin: Skin;
  private readonly library: Handle;
  private readonly hasEyes: boolean;
  /** These are for the clips as they are, and descriptions go by their options. */
  private compiled?: Handle;
  private readonly descriptions = new Map<string, Description>();
  /** `onWarning` cannot be set before the rig is made, so warnings wait for the next call. */
  private readonly unsaid: string[] = [];
  private warningCount = 0;

  private constructor(
    private readonly model: Model,
    vrm?: Vrm,
  ) {
    this.skin = new Skin(model);
    this.library = make("library", "library_create", {
      ...this.skin.describe(),
      ...(vrm && describeAvatar(vrm, model)),
    });
    const { leftEye, rightEye } = vrm?.humanoid.rawHumanBones ?? {};
    this.hasEyes = Boolean(
      vrm?.lookAt && ("expressions" in vrm.lookAt.applier || (leftEye && rightEye)),
    );
  }

  /** Takes a model in its rest pose, at the size that it is to have in the world. */
  static async from(source: Source): Promise<Rig> {
    const given =
      (source as
        Partial<Vrm & { animations: AnimationClip[]; userData: { vrm?: Vrm } }> | undefined) ?? {};
    const root = given.scene ?? (source as Partial<Object3D> | undefined);
    if (!root?.isObject3D) throw new TypeError("Rig.from takes an Object3D, a glTF or a VRM.");
    const model = new Model(root as Object3D);
    await start();
    const rig = new Rig(model, given.humanoid ? (given as Vrm) : given.userData?.vrm);
    for (const clip of given.animations ?? []) if (clip.tracks.length > 0) rig.addClip(clip, {});
    return rig;
  }

  /** The clips that actors which are made now can play. */
  get clipNames(): string[] {
    return listed((index) => call("library_clip_name", this.library, index));
  }

  /** Retargets a clip, or all those of an FBX, glTF, VRM, VRMA, BVH or NumPy file, whatever rig they are for. */
  async retarget(
    source: FileSource | AnimationClip,
    options: RetargetOptions = {},
  ): Promise<AnimationClip[]> {
    const { name, skeleton, inPlace, clean, mirror, trim, loop, ...reading } = options;
    const edit: C.Edit = { clean, mirror, trim, loop, rootMotion: inPlace ? "none" : undefined };
    const [first, end] = isClip(source)
      ? this.addClip(source, { name, skeleton, map: reading.map }, edit)
      : await addFile(this.library, source, name, { ...reading, edit });
    this.forgetCompiled();
    const character = this.character();
    return Array.from({ length: end - first }, (_, index) =>
      toAnimationClip(character, first + index, this.model),
    );
  }

  /** Makes an actor that loops `base`, and drives the model or a clone of it. Root motion moves that object. */
  actor({ model = this.model.root, ...options }: ActorOptions & BodyOptions = {}): Actor {
    const group = this.actors([model], options);
    const actor = group.members[0] as Actor;
    actor.parts.dispose = () => {
      group.dispose();
    };
    return actor;
  }

  /** Makes an actor for each of some clones, which are then stepped in one call. */
  actors(models: readonly Object3D[], { solids, ...options }: ActorOptions = {}): Actors {
    const puppets = models.map((model) => new Puppet(this.model, model));
    return new Actors(this.describe(options), puppets, solids && worldOf(solids));
  }

  /** Makes so many actors at the origin, which are drawn as instances of the model, with no bones or morphs. */
  instanced(count: number, { solids, ...options }: ActorOptions = {}): InstancedActors {
    return new InstancedActors(
      this.describe(options),
      count,
      this.instances(count),
      solids && worldOf(solids),
    );
  }

  /** Makes a crowd, which is drawn likewise. Its members are smaller than actors, and do less. */
  crowd(
    count: number,
    options: Pick<ActorOptions, "base" | "values" | "moves" | "changes"> = {},
  ): Crowd {
    return new Crowd(this.describe(options), count, this.instances(count));
  }

  /** Makes an actor that walks, runs and jumps. It borrows the mannequin's clips for those that the rig lacks. */
  walker({
    solids,
    model = this.model.root,
    ragdoll,
    actor,
    ...locomotion
  }: WalkerOptions): Walker {
    const world = worldOf(solids);
    const puppet = new Puppet(this.model, model);
    const description = this.describe({ ragdoll, ...actor }, locomotion);
    const handle = make("walker", "walker_create", description.handle, puppet.placement());
    const parts = [handle, puppet, description.retain()];
    const dispose = (): void => {
      for (const part of parts) part.dispose();
    };
    return new Walker(
      { pointer: partOf(handle, call("walker_actor", handle)), description, puppet, dispose },
      handle,
      world,
    );
  }

  /** Frees its memory. Its actors keep working. */
  dispose(): void {
    this.forgetCompiled();
    this.library.dispose();
  }

  private instances(count: number): Instances {
    if (!Number.isInteger(count) || count < 0)
      throw new RangeError("count must be a whole number.");
    return new Instances(this.skin, this.model.root, count);
  }

  private addClip(
    clip: AnimationClip,
    { name, skeleton, map }: RetargetOptions,
    edit?: C.Edit,
  ): [number, number] {
    const model = skeleton ? modelOf(skeleton) : this.model;
    const unbound: string[] = [];
    const frames = toFrames(clip, model, unbound);
    const about = `"${name ?? clip.name}" has ${String(unbound.length)} tracks, such as "${unbound[0] ?? ""}", that drive no joint or morph`;
    if (edit && unbound.length === clip.tracks.length)
      throw new TypeError(`${about}, and no others. Give what it is for as the skeleton.`);
    if (unbound.length > 0) this.unsaid.push(about);
    const index = call("library_clip_count", this.library);
    call("library_add_frames", this.library, {
      ...frames,
      name: name ?? frames.name,
      map,
      rig: skeleton && new Skin(model).describe(),
    });
    try {
      if (edit) call("library_edit_clip", this.library, index, edit);
    } catch (error) {
      call("library_remove_clip", this.library, index);
      throw error;
    }
    return [index, index + 1];
  }

  private forgetCompiled(): void {
    for (const description of this.descriptions.values()) description.dispose();
    this.descriptions.clear();
    this.compiled?.dispose();
    this.compiled = undefined;
  }

  private character(): Handle {
    this.compiled ??= make("character", "library_compile", this.library, null);
    const warnings = listed(
      (index) => call("library_warning", this.library, index),
      this.warningCount,
    );
    this.warningCount += warnings.length;
    for (const warning of [...this.unsaid.splice(0), ...warnings]) this.onWarning(warning);
    return this.compiled;
  }

  /** Measuring the clips takes a moment, so all who have the same options share a description. */
  private describe(
    { ragdoll, ...options }: Omit<ActorOptions, "solids">,
    locomotion?: LocomotionOptions,
  ): Description {
    const key = JSON.stringify([ragdoll, options, locomotion]);
    const known = this.descriptions.get(key);
    if (known) return known;
    const character = this.character();
    const own = (options.constraints ?? []) as readonly C.Constraint[];
    const looks: C.Constraint[] = [
      { name: "look", kind: "lookAt" },
      ...(this.hasEyes ? [{ name: "gaze", kind: "gaze" } as const] : []),
    ];
    const added =
      call("character_role", character, "head") < 0
        ? []
        : looks.filter(({ name }) => !own.some((one) => one.name === name));
    const actor: C.ActorOptions = {
      ...options,
      constraints: [...own, ...added],
      ragdoll: ragdoll === true ? {} : ragdoll === false ? undefined : ragdoll,
    };
    const handle = locomotion
      ? make("description", "description_create_walking", character, { ...locomotion, actor })
      : make("description", "description_create", character, actor);
    character.retain();
    const description = new Description(
      handle,
      character,
      looks.map(({ name = "" }) => name),
    );
    this.descriptions.set(key, description);
    return description;
  }
}

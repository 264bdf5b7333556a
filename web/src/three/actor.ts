import { Matrix4, type Matrix4Tuple, Quaternion, Vector3, type Vector3Like } from "three";

import type * as C from "./c_api.js";
import type { Description } from "./description.js";
import { ask, askAll, call, check, listed, module, scratch, snapshot } from "./engine.js";
import type { Rotation, Vector } from "./marshal.js";
import type { Puppet } from "./puppet.js";
import type { World } from "./solids.js";

export const toVector = (point: Vector3Like): Vector3 => new Vector3().copy(point);
export const zero: Vector = [0, 0, 0];

export function checkSeconds(seconds: number): number {
  if (typeof seconds !== "number") throw new TypeError("seconds must be a number.");
  return seconds;
}

/** What one layer is doing. */
export interface Status {
  playing: string | null;
  /** Whether that was queued as an action. */
  action: boolean;
  time: number;
  duration: number;
  waiting: number;
}

/** What an actor is made of. */
export interface Parts {
  pointer: { readonly address: number };
  description: Description;
  puppet?: Puppet;
  world?: World;
  dispose?: () => void;
}

/** One character. Points, directions and matrices are in the world, and everything goes by its name. */
export class Actor {
  /** @internal */
  readonly parts: Parts;

  /** @internal */
  constructor(parts: Parts) {
    this.parts = parts;
  }

  /** Steps it, and shows that on its model. Call it once a frame, in place of `AnimationMixer.update`. */
  update(seconds: number): void {
    const { pointer, world } = this.parts;
    this.followParent();
    if (world) call("actor_step_among", pointer, seconds, world.describe(), null);
    else check(module._sinew_actor_step(pointer.address, checkSeconds(seconds), 0));
    this.show();
  }

  /** Asks for a move to play once, now or after those before it. It returns false if the queue is full. */
  queue(move: string, time = 0): boolean {
    return ask("actor_queue", this.parts.pointer, this.find("moves", move), time) !== "refused";
  }
  /** Changes the move that loops. Without a `time` to start at, the feet stay in step. */
  play(
    move: string,
    seconds = 0.25,
    { transition = "crossFade", time = -1 }: { transition?: C.Transition; time?: number } = {},
  ): void {
    call("actor_play", this.parts.pointer, this.find("moves", move), time, seconds, transition);
  }
  /** Empties the queue of a layer, or of the whole body, and goes back to its base. */
  cancel(layer = "", seconds = 0.25): void {
    call("actor_cancel", this.parts.pointer, this.find("layers", layer), seconds);
  }
  /** Sets a value that blend spaces, layers and state changes read. */
  setValue(name: string, number: number): void {
    call("actor_set_value", this.parts.pointer, this.find("values", name), number);
  }
  setSpeed(speed: number): void {
    call("actor_set_speed", this.parts.pointer, speed);
  }
  setExpression(name: string, weight: number): void {
    call("actor_set_expression", this.parts.pointer, this.find("expressions", name), weight);
  }
  /** Sets one clip of the direct blend, by its index. Nothing smooths that, unless you call `inertialize`. */
  setDirect(clip: number, { time = 0, rate = 1, weight = 1 } = {}): void {
    call("actor_set_direct", this.parts.pointer, clip, time, rate, weight);
  }
  inertialize(seconds = 0.2): void {
    call("actor_inertialize", this.parts.pointer, seconds);
  }

  /** Sets a constraint's target. With null, it has none. */
  setTarget(constraint: string, position: Vector | null, rotation?: Rotation): void {
    call(
      "actor_set_target",
      this.parts.pointer,
      this.find("constraints", constraint),
      position && { position, rotation },
    );
  }
  setPole(constraint: string, pole: Vector | null): void {
    call("actor_set_pole", this.parts.pointer, this.find("constraints", constraint), pole);
  }
  setWeight(constraint: string, weight: number): void {
    call("actor_set_weight", this.parts.pointer, this.find("constraints", constraint), weight);
  }
  /** Changes this actor's numbers of a constraint. Its name, kind and joints must be as they were. */
  tune(settings: C.Constraint): void {
    call("actor_tune", this.parts.pointer, this.find("constraints", settings.name ?? ""), settings);
  }
  /** Turns a humanoid's neck and head, and a VRM's eyes, toward a point. A weight of 0 stops that. */
  lookAt(target: Vector, weight = 1): void {
    for (const constraint of this.parts.description.looks) {
      this.setTarget(constraint, target);
      this.setWeight(constraint, weight);
    }
  }

  /** The names of the events that the last step passed. */
  get events(): string[] {
    return listed((index) => call("actor_event", this.parts.pointer, index));
  }
  /** Returns one of its moves' curves or windows. */
  curve(name: string): number {
    return ask("actor_curve", this.parts.pointer, this.find("curves", name));
  }
  status(layer = ""): Status {
    const { pointer, description } = this.parts;
    const { playing, action, time, duration, waitingCount } = ask(
      "actor_status",
      pointer,
      this.find("layers", layer),
    );
    const name = playing < 0 ? null : call("description_move_name", description.handle, playing);
    return { playing: name, action: action !== 0, time, duration, waiting: waitingCount };
  }
  attachment(name: string, into = new Matrix4()): Matrix4 {
    const { rows } = ask("actor_attachment", this.parts.pointer, this.find("attachments", name));
    return into.fromArray([...rows, 0, 0, 0, 1] as Matrix4Tuple).transpose();
  }
  /** Returns where one of its hit volumes first touched one of another actor's in the last step. */
  contact(volume: string, other: Actor, otherVolume: string): Vector3 | null {
    const theirs = other.find("volumes", otherVolume);
    const found = ask(
      "actor_contact",
      this.parts.pointer,
      this.find("volumes", volume),
      other.parts.pointer,
      theirs,
    );
    return found.touches ? toVector(found.point) : null;
  }
  /** Returns how fast a joint moved in the last step. */
  velocityOf(joint: string): Vector3 {
    return toVector(
      askAll("actor_velocity", 2, this.parts.pointer, this.find("joints", joint))[0] as Vector3Like,
    );
  }

  get position(): Vector3 {
    return new Vector3().fromArray(module.HEAPF64, this.readPlacement() >>> 3);
  }
  get quaternion(): Quaternion {
    return new Quaternion().fromArray(module.HEAPF32, (this.readPlacement() >>> 2) + 6);
  }
  /** Moves it as if it had travelled there, so that its springs trail. It keeps its rotation by default. */
  place(position: Vector, rotation?: Rotation): void {
    call("actor_place", this.parts.pointer, this.placementAt(position, rotation), false);
  }
  /** Puts it somewhere at once. By default that is where you have put its model. */
  teleport(position?: Vector, rotation?: Rotation): void {
    call("actor_place", this.parts.pointer, this.placementAt(position, rotation), true);
  }
  get grounded(): boolean {
    return this.ragdollPhase !== "falling";
  }
  /** Its level of detail, from 0 for the whole actor. */
  get level(): number {
    return call("actor_level", this.parts.pointer);
  }
  set level(level: number) {
    call("actor_set_level", this.parts.pointer, level);
  }

  /** Goes limp, with the momentum that it has and this much more velocity. */
  collapse(velocity: Vector = zero): void {
    call("actor_collapse", this.parts.pointer, velocity);
  }
  /** Gives the part that is nearest to a point a velocity. On its feet, that gives way and comes back. */
  hit(point: Vector, velocity: Vector): void {
    call("actor_hit", this.parts.pointer, point, velocity);
  }
  getUp(): void {
    call("actor_get_up", this.parts.pointer);
  }
  /** Sets the share of its strength with which it follows its animation while it is down. */
  setStrength(strength: number): void {
    call("actor_set_strength", this.parts.pointer, strength);
  }
  /** What its ragdoll does. It turns "resting" when it lies still, and "off" when it stands again. */
  get ragdollPhase(): C.RagdollPhase {
    return ask("actor_ragdoll", this.parts.pointer).phase;
  }

  /** Returns all of its state, for `restore` on an actor of the same options. */
  save(): Uint8Array {
    return snapshot("actor_save", this.parts.pointer);
  }
  restore(state: Uint8Array): void {
    call("actor_restore", this.parts.pointer, state, state.length);
    this.show();
  }
  get checksum(): bigint {
    return BigInt.asUintN(64, call("actor_checksum", this.parts.pointer));
  }

  /** Frees it. A member of a group lasts as long as its group. */
  dispose(): void {
    this.parts.dispose?.();
    this.parts.dispose = undefined;
  }

  /** @internal An actor whose model's parent moves goes along with that. */
  followParent(): void {
    const { puppet, pointer } = this.parts;
    if (puppet?.parentMoved()) call("actor_place", pointer, puppet.placement(), false);
  }
  /** @internal */
  show(): void {
    this.parts.puppet?.show(this.parts.pointer.address);
  }
  /** @internal */
  protected find(list: C.List | "joints", name: string): number {
    return this.parts.description.find(list, name);
  }
  /** @internal */
  protected placementAt(position?: Vector, rotation?: Rotation): C.Placement {
    if (!position && this.parts.puppet) return this.parts.puppet.placement();
    const scale = new Vector3().fromArray(module.HEAPF32, (this.readPlacement() >>> 2) + 10);
    return { position: position ?? this.position, rotation: rotation ?? this.quaternion, scale };
  }
  /** Returns the address of its SinewPlacement. A game asks for that often, so it goes the short way. */
  private readPlacement(): number {
    check(module._sinew_actor_placement(this.parts.pointer.address, scratch));
    return scratch;
  }
}

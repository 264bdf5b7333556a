import type { Object3D, Vector3, Vector3Like } from "three";

import { SinewError } from "../error.js";
import { Actor, type Parts, toVector, zero } from "./actor.js";
import type * as C from "./c_api.js";
import { ask, askAll, call, type Handle, snapshot } from "./engine.js";
import type { Rotation, Vector } from "./marshal.js";
import type { World } from "./solids.js";

/** What is wanted of a walker for one step, in the world. */
export interface Input {
  velocity?: Vector;
  /** By default it faces the way that it goes. */
  facing?: Vector;
  /** A button: each press jumps once. */
  jump?: boolean;
}

/** A footstep, a landing, an arrival, or a warp that failed. */
export interface WalkerEvent {
  kind: C.WalkerEventKind;
  foot: number;
  point: Vector3;
  normal: Vector3;
  speed: number;
  /** The mesh that it stood on, if its solids are a list. */
  object: Object3D | undefined;
}

/** A fence, a wall or a platform, and the move that suits it, which is -1 if none does. */
export type Ledge = C.Read["Ledge"];

/** An actor that walks, runs and jumps among its solids. docs/hero.md describes its calls. */
export class Walker extends Actor {
  /** @internal */
  constructor(
    parts: Parts,
    private readonly handle: Handle,
    private readonly world: World,
  ) {
    super(parts);
  }

  /** Steps walkers that have the same solids in one call, and keeps them from passing through one another. */
  static updateAll(
    walkers: readonly Walker[],
    seconds: number,
    inputs: readonly (Input | undefined)[] = [],
  ): void {
    const world = walkers[0]?.world;
    if (!world) return;
    if (walkers.some((walker) => walker.world !== world))
      throw new TypeError("The walkers must have the same solids.");
    const handles = walkers.map(({ handle }) => handle);
    const wanted = walkers.map((_, index): C.WalkerInput => {
      const { velocity, facing, jump } = inputs[index] ?? {};
      return { velocity, facing, jump: Boolean(jump) };
    });
    if (walkers.length > 1) call("walkers_keep_apart", handles, handles.length, seconds);
    call("walkers_step", handles, wanted, handles.length, world.describe(), seconds);
    for (const walker of walkers) {
      walker.parts.puppet?.root.parent?.updateWorldMatrix(true, false);
      walker.show();
    }
  }

  override update(seconds: number, input?: Input): void {
    Walker.updateAll([this], seconds, [input]);
  }

  override play(): never {
    throw new SinewError("Locomotion picks a walker's base. Queue an action instead.");
  }
  /** Moves it at once, with no loss of stride. */
  override place(position: Vector): void {
    const wanted = Array.isArray(position)
      ? this.position.fromArray(position)
      : toVector(position as Vector3Like);
    call("walker_correct", this.handle, wanted.sub(this.capsule().position));
  }
  override teleport(position?: Vector, rotation?: Rotation): void {
    call("walker_teleport", this.handle, this.placementAt(position, rotation));
  }
  override get grounded(): boolean {
    return this.capsule().grounded !== 0;
  }
  get velocity(): Vector3 {
    return toVector(this.capsule().velocity);
  }
  /** The metres a second that suit its clips. */
  get speeds(): { walk: number; run: number } {
    const { handle } = this.parts.description;
    return {
      walk: call("description_walk_speed", handle),
      run: call("description_run_speed", handle),
    };
  }

  /** Such as "stand" or "crouch". It takes a taller one when there is headroom. */
  get stance(): string {
    return call("walker_stance", this.handle) ?? "";
  }
  set stance(name: string) {
    call("walker_set_stance", this.handle, this.find("stances", name));
  }
  setHandling(stance: string, handling: C.Handling): void {
    call("walker_set_handling", this.handle, this.find("stances", stance), handling);
  }
  /** Adds to its velocity, as a blow does. */
  push(velocity: Vector): void {
    call("walker_push", this.handle, velocity);
  }
  stopTime(seconds: number): void {
    call("walker_stop_time", this.handle, seconds);
  }
  /** Walks to a point and stops there, or with null gives that up. */
  stopAt(
    point: Vector | null,
    { facing = zero, speed = 0 }: { facing?: Vector; speed?: number } = {},
  ): void {
    call("walker_stop_at", this.handle, point, facing, speed);
  }
  /** Queues an action, and bends it through up to four targets. It returns false if the queue is full. */
  queueThrough(move: string, targets: readonly C.WarpTarget[]): boolean {
    return (
      ask(
        "walker_queue_through",
        this.handle,
        this.find("moves", move),
        targets,
        targets.length,
      ) !== "refused"
    );
  }
  /** By default it looks the way that it faces. */
  findLedge(direction: Vector = zero): Ledge | null {
    const ledge = ask("walker_find_ledge", this.handle, this.world.describe(), direction);
    return ledge.found ? ledge : null;
  }
  traverse(ledge: Ledge): boolean {
    return ask("walker_traverse", this.handle, ledge) !== "refused";
  }

  /** What happened in the last step. */
  get happened(): WalkerEvent[] {
    return Array.from({ length: call("walker_event_count", this.handle) }, (_, index) => {
      const { kind, foot, point, normal, speed, surface } = ask("walker_event", this.handle, index);
      return {
        kind,
        foot,
        speed,
        point: toVector(point),
        normal: toVector(normal),
        object: this.world.objectOf(surface),
      };
    });
  }

  /** Makes motion matching prefer the ranges that have a tag, or with null those that have none. */
  prefer(tag: string | null): void {
    call("walker_prefer", this.handle, tag);
  }
  /** The frame that motion matching plays. */
  get matched(): { clip: string; time: number; mirrored: boolean } | null {
    const { clip, time, mirrored } = ask("walker_matched", this.handle, null);
    return clip === null ? null : { clip, time, mirrored: mirrored !== 0 };
  }

  /** Returns all that a copy on another machine needs, in under 100 bytes. */
  remoteState(): Uint8Array {
    return Uint8Array.from(ask("walker_remote_state", this.handle).bytes);
  }
  /** Brings a copy into line, and returns the input to step it with until the next state comes. */
  receive(state: Uint8Array): Input {
    const { velocity, facing, jump } = ask("walker_receive", this.handle, { bytes: state });
    return { velocity, facing, jump: jump !== 0 };
  }

  override save(): Uint8Array {
    return snapshot("walker_save", this.handle);
  }
  override restore(state: Uint8Array): void {
    call("walker_restore", this.handle, state, state.length);
    this.show();
  }

  private capsule(): C.Read["CapsuleState"] {
    return askAll("walker_state", 2, this.handle)[0] as C.Read["CapsuleState"];
  }
}

// Many characters that are stepped in one call.

import type { Group, Vector3 } from "three";

import { Actor, checkSeconds, toVector } from "./actor.js";
import type * as C from "./c_api.js";
import { type Description, partOf } from "./description.js";
import { ask, call, type Handle, listed, make, module, snapshot } from "./engine.js";
import type { Instances } from "./instances.js";
import { read, type Vector } from "./marshal.js";
import { placementSize, type Puppet } from "./puppet.js";
import type { World } from "./solids.js";

/** Actors of one kind. */
export class Actors {
  /** Direct each as you would a lone actor. */
  readonly members: readonly Actor[];
  /** @internal */
  protected readonly handle: Handle;
  private disposed = false;

  /** @internal */
  constructor(
    private readonly description: Description,
    puppets: readonly (Puppet | undefined)[],
    private readonly world?: World,
  ) {
    this.handle = make("actors", "actors_create", description.handle, puppets.length);
    description.retain();
    this.members = puppets.map((puppet, index) => {
      const pointer = partOf(this.handle, call("actors_at", this.handle, index));
      const actor = new Actor({ pointer, description, puppet, world });
      if (puppet) actor.teleport();
      return actor;
    });
  }

  /** Steps them all, and shows that. */
  update(seconds: number): void {
    for (const actor of this.members) actor.followParent();
    this.step(seconds, null);
    for (const actor of this.members) actor.show();
  }

  /** Sets each one's level of detail by its distance from `viewer`, or spends a `budget` on the nearest. */
  chooseLevels(choice: C.LevelChoice): void {
    call("actors_choose_levels", this.handle, choice);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const { parts } of this.members) parts.puppet?.dispose();
    this.handle.dispose();
    this.description.dispose();
  }

  /** @internal */
  protected step(seconds: number, options: C.StepOptions | null): void {
    if (this.world) call("actors_step_among", this.handle, seconds, this.world.describe(), options);
    else call("actors_step", this.handle, seconds, options);
  }
}

/** Actors that have no objects of their own, and are drawn together. */
export class InstancedActors extends Actors {
  /** Add it to your scene. Its children are InstancedMeshes, with copies of the model's materials. */
  readonly object: Group;

  /** @internal */
  constructor(
    description: Description,
    count: number,
    private readonly instances: Instances,
    world?: World,
  ) {
    super(
      description,
      Array.from({ length: count }, () => undefined),
      world,
    );
    this.object = instances.object;
  }

  override update(seconds: number): void {
    const { palettes, paletteCapacity, placements } = this.instances;
    this.step(seconds, { palettes, paletteCapacity });
    call("actors_placements", this.handle, placements, this.members.length);
    this.instances.show();
  }

  override dispose(): void {
    super.dispose();
    this.instances.dispose();
  }
}

/** Members that are drawn together and keep no pose, so they have no layers or constraints. Each goes by its index. */
export class Crowd {
  /** Add it to your scene. */
  readonly object: Group;
  /** For each member: the pace of its clips, and the radians a second at which it turns. */
  readonly speeds: Float32Array;
  readonly turnRates: Float32Array;
  private readonly handle: Handle;
  /** As an array of SinewCrowdOrder. */
  private readonly orders: Float32Array;
  private disposed = false;

  /** @internal */
  constructor(
    private readonly description: Description,
    readonly count: number,
    private readonly instances: Instances,
  ) {
    this.handle = make("crowd", "crowd_create", description.handle, count);
    description.retain();
    this.object = instances.object;
    this.speeds = new Float32Array(count).fill(1);
    this.turnRates = new Float32Array(count);
    this.orders = new Float32Array(4 * count).map((_, at) => Number(at % 4 === 1));
  }

  update(seconds: number): void {
    const { orders, instances } = this;
    this.speeds.forEach((speed, member) => (orders[4 * member] = speed));
    this.turnRates.forEach((rate, member) => (orders[4 * member + 2] = rate));
    const { palettes, paletteCapacity, placements } = instances;
    call("crowd_step", this.handle, checkSeconds(seconds), { orders, palettes, paletteCapacity });
    call("crowd_placements", this.handle, placements, this.count);
    instances.show();
  }

  queue(member: number, move: string): boolean {
    return (
      ask("crowd_queue", this.handle, member, this.description.find("moves", move)) !== "refused"
    );
  }
  play(member: number, move: string, seconds = 0.25): void {
    call("crowd_play", this.handle, member, this.description.find("moves", move), seconds);
  }
  setValue(member: number, name: string, number: number): void {
    call("crowd_set_value", this.handle, member, this.description.find("values", name), number);
  }
  /** `heading` is in radians about Y. */
  place(member: number, position: Vector, heading = 0): void {
    call("crowd_place", this.handle, member, position, heading);
  }
  /** Restarts a member so far into its base, so that it is out of step with the others. */
  start(member: number, seconds: number): void {
    call("crowd_start", this.handle, member, seconds);
  }
  /** Returns where a member stood after the last update. */
  positionOf(member: number): Vector3 {
    if (!(member in this.speeds)) throw new RangeError("The crowd has no such member.");
    const address = this.instances.placements.address + placementSize * member;
    return toVector(
      read(module, address, { name: "", kind: "Point", stars: 0, length: 1 }) as C.Read["Point"],
    );
  }
  eventsOf(member: number): string[] {
    return listed((index) => call("crowd_event", this.handle, member, index));
  }
  save(): Uint8Array {
    return snapshot("crowd_save", this.handle);
  }
  restore(state: Uint8Array): void {
    call("crowd_restore", this.handle, state, state.length);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const part of [this.handle, this.description, this.instances]) part.dispose();
  }
}

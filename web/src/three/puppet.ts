// Shows an actor's pose and place on the objects of a three.js model.

import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";

import type * as C from "./c_api.js";
import { allocate, check, type Handle, module } from "./engine.js";
import { type Channel, convert, isBone, isMesh, jointSize, type Model } from "./model.js";

/** The size of a SinewPlacement, in bytes. */
export const placementSize = 56;

const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
const [matrix, other] = [new Matrix4(), new Matrix4()];
const identity = new Matrix4();
const converted = new Float32Array(4);

/** The models that are being driven, which are never solids. */
export const driven = new WeakSet<Object3D>();
/** For each model, the offsets of its poses that an actor has ever moved from rest. */
const moved = new WeakMap<Model, Set<number>>();

export function readPlacement(address: number, into: Matrix4): Matrix4 {
  position.fromArray(module.HEAPF64, address >>> 3);
  rotation.fromArray(module.HEAPF32, (address >>> 2) + 6);
  return into.compose(position, rotation, scale.fromArray(module.HEAPF32, (address >>> 2) + 10));
}

export class Puppet {
  private readonly nodes: (Object3D | undefined)[];
  private readonly memory: Handle;
  /** Only what has changed since is written, so what no clip drives is left alone. */
  private shown?: Float32Array;
  private readonly parentMatrix = new Matrix4();
  private readonly moved: Set<number>;

  constructor(
    private readonly model: Model,
    readonly root: Object3D,
  ) {
    if (!(root as Partial<Object3D> | null)?.isObject3D)
      throw new TypeError("A model must be an Object3D.");
    this.nodes = model.nodesOf(root);
    this.memory = allocate(placementSize + 4 * model.rest.length, "actor");
    this.moved = moved.get(model) ?? new Set();
    moved.set(model, this.moved);
    driven.add(root);
  }

  dispose(): void {
    this.memory.dispose();
  }

  /** Returns where the model is in the world now. */
  placement(): C.Placement {
    this.root.updateWorldMatrix(true, false);
    this.parentMatrix.copy(this.root.parent?.matrixWorld ?? identity);
    matrix.multiplyMatrices(this.root.matrixWorld, other.copy(this.model.base).invert());
    matrix.decompose(position, rotation, scale);
    return { position, rotation: rotation.normalize(), scale };
  }

  /** Returns whether its parent has moved since it was last placed or shown. */
  parentMoved(): boolean {
    const { parent } = this.root;
    parent?.updateWorldMatrix(true, false);
    return !this.parentMatrix.equals(parent?.matrixWorld ?? identity);
  }

  show(actor: number): void {
    const { joints, morphNames, rest, channels, spans } = this.model;
    const { address } = this.memory;
    const start = address + placementSize;
    check(module._sinew_actor_placement(actor, address));
    check(module._sinew_actor_local_pose(actor, start, joints.length));
    if (morphNames.length > 0)
      check(
        module._sinew_actor_morph_weights(
          actor,
          start + 4 * jointSize * joints.length,
          morphNames.length,
        ),
      );
    this.place(address);

    const pose = module.HEAPF32.subarray(start >>> 2, (start >>> 2) + rest.length);
    const shown = (this.shown ??= this.assumeShown(pose));
    for (let index = 0; index < channels.length; index++) {
      let at = spans[2 * index] ?? 0;
      const end = spans[2 * index + 1] ?? 0;
      while (at < end && pose[at] === shown[at]) at++;
      if (at < end) this.write(channels[index] as Channel, pose);
    }
    shown.set(pose);
  }

  /** The first pose sets all bones, and whatever else is not at rest or may have been left elsewhere. */
  private assumeShown(pose: Float32Array): Float32Array {
    const shown = pose.slice();
    for (const { offset, size, node } of this.model.channels) {
      const object = this.nodes[node];
      const differs = pose
        .subarray(offset, offset + size)
        .some(
          (value, i) =>
            Math.abs(value - (this.model.rest[offset + i] ?? 0)) > 1e-5 * (1 + Math.abs(value)),
        );
      if (differs || this.moved.has(offset) || (object && isBone(object))) shown[offset] = NaN;
    }
    return shown;
  }

  private write(channel: Channel, pose: Float32Array): void {
    const object = this.nodes[channel.node];
    if (!object) return;
    const { property } = channel;
    let values = pose;
    let at = channel.offset;
    if (!("isBone" in object)) this.moved.add(at);
    if (channel.matrix ?? channel.turns) {
      converted.set(pose.subarray(at, at + channel.size));
      [values, at] = [converted, 0];
      convert(channel, values, at);
    }
    if (property === "quaternion") object.quaternion.fromArray(values, at);
    else if (property === "position") object.position.fromArray(values, at);
    else if (property === "scale") object.scale.fromArray(values, at);
    else if (property === "weight") Object.assign(object, { weight: values[at] });
    else if (isMesh(object)) (object.morphTargetInfluences ?? [])[property] = values[at] ?? 0;
  }

  private place(placement: number): void {
    const { root } = this;
    this.parentMatrix.copy(root.parent?.matrixWorld ?? identity);
    readPlacement(placement, matrix).multiply(this.model.base);
    if (!this.parentMatrix.equals(identity))
      matrix.premultiply(other.copy(this.parentMatrix).invert());
    matrix.decompose(root.position, rotation, scale);
    root.quaternion.copy(rotation.normalize());
  }
}

// What Sinew knows of a three.js model: its joints and morphs, and where each one's numbers go.

import { Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from "three";

import { isExpression, normalizedBones, normalizedChannels } from "./vrm.js";

/** A pose has a position, a quaternion and a scale for each joint, and then the morphs' weights. */
export const jointSize = 10;

/** Some numbers of a pose, and the property of a node that shows them. */
export interface Channel {
  offset: number;
  size: 1 | 3 | 4;
  /** An index into `Model.nodes`. */
  node: number;
  /** A number is an index of the node's morphs. */
  property: "position" | "quaternion" | "scale" | "weight" | number;
  /** From the pose's value to the node's: a matrix, or else a rotation before and one after. */
  matrix?: Matrix4;
  turns?: [Quaternion, Quaternion];
}

const [vector, quaternion] = [new Vector3(), new Quaternion()];

/** Turns a pose's numbers into the node's, in place. */
export function convert({ matrix, turns }: Channel, values: Float32Array, at: number): void {
  if (matrix) vector.fromArray(values, at).applyMatrix4(matrix).toArray(values, at);
  if (turns)
    quaternion.fromArray(values, at).premultiply(turns[0]).multiply(turns[1]).toArray(values, at);
}

/** Returns the channel that converts the other way. */
export const inverted = ({ matrix, turns, ...rest }: Channel): Channel => ({
  ...rest,
  matrix: matrix?.clone().invert(),
  turns: turns && [turns[0].clone().invert(), turns[1].clone().invert()],
});

export const isMesh = (object: Object3D): object is Mesh => "isMesh" in object;
export const isBone = (object: Object3D): boolean => "isBone" in object;

/** Loaders change names that tracks cannot have, and keep the file's beside them. */
export const fileName = ({ userData, name }: Object3D): string =>
  typeof userData.name === "string" ? userData.name : name;

export class Model {
  /** All that is under the root, with each after its parent. */
  readonly nodes: Object3D[] = [];
  /** Those of the nodes that Sinew poses. */
  readonly joints: Object3D[];
  readonly morphNames: string[] = [];
  readonly channels: Channel[] = [];
  /** Where each channel starts and ends in a pose, for a quick search for changes. */
  readonly spans: Int32Array;
  /** The pose that it had when it was taken. */
  readonly rest: Float32Array;
  /**
   * From the root's space to Sinew's model space. It has the root's size in the world, and stands a
   * model up whose root was turned for that, as FBXLoader turns one that has Z up.
   */
  readonly base: Matrix4;
  private readonly indices: Map<Object3D, number>;

  constructor(
    readonly root: Object3D,
    readonly tops: readonly Object3D[] = [...root.children],
  ) {
    for (const top of tops) top.traverse((node) => this.nodes.push(node));
    this.indices = new Map(this.nodes.map((node, index) => [node, index]));
    const normalized = normalizedBones(root);
    this.joints = this.nodes.filter((node) => !normalized.has(node) && !isExpression(node));

    root.updateWorldMatrix(true, false);
    const [turn, scale] = [new Quaternion(), new Vector3()];
    root.matrixWorld.decompose(vector, turn, scale);
    const size = Math.cbrt(Math.abs(scale.x * scale.y * scale.z));
    if (!(size > 0 && size < Infinity)) throw new RangeError("The model's scale must not be 0.");
    const stand = new Quaternion().setFromUnitVectors(upAxisOf(turn), new Vector3(0, 1, 0));
    this.base = new Matrix4().compose(new Vector3(), stand, scale.setScalar(size));
    this.addJoints(stand.invert(), 1 / size);
    this.channels.push(...normalizedChannels(this, normalized));
    this.addMorphs();
    this.spans = Int32Array.from(
      this.channels.flatMap(({ offset, size }) => [offset, offset + size]),
    );
    this.rest = new Float32Array(jointSize * this.joints.length + this.morphNames.length);
    for (const channel of this.channels) {
      const { node, property, offset } = channel;
      const object = this.nodes[node];
      if (!object || typeof property === "number" || property === "weight") continue;
      if (normalized.has(object)) continue;
      object[property].toArray(this.rest, offset);
      convert(inverted(channel), this.rest, offset);
    }
  }

  indexOf(node: Object3D): number {
    return this.indices.get(node) ?? -1;
  }

  /** Returns a clone's node for each of the model's. It may have more, and may lack any but bones. */
  nodesOf(clone: Object3D): (Object3D | undefined)[] {
    if (clone === this.root) return this.nodes;
    const twins = new Map<Object3D, Object3D | undefined>();
    const taken = new Set<Object3D>();
    for (const node of this.nodes) {
      const parent = this.tops.includes(node) ? clone : node.parent && twins.get(node.parent);
      const twin = parent?.children.find(
        (child) => child.name === node.name && child.type === node.type && !taken.has(child),
      );
      if (!twin && isBone(node))
        throw new TypeError(`The model is no clone of the rig's: it has no bone "${node.name}".`);
      twins.set(node, twin);
      if (twin) taken.add(twin);
    }
    return [...twins.values()];
  }

  private addJoints(unstand: Quaternion, shrink: number): void {
    const changes = unstand.w !== 1 || shrink !== 1;
    this.joints.forEach((joint, index) => {
      const [node, offset] = [this.indexOf(joint), jointSize * index];
      const top = changes && this.tops.includes(joint);
      const turns: Channel["turns"] = top ? [unstand, new Quaternion()] : undefined;
      const matrix = top ? this.base.clone().invert() : undefined;
      const scaling = top ? new Matrix4().makeScale(shrink, shrink, shrink) : undefined;
      this.channels.push(
        { offset, size: 3, node, property: "position", matrix },
        { offset: offset + 3, size: 4, node, property: "quaternion", turns },
        { offset: offset + 7, size: 3, node, property: "scale", matrix: scaling },
      );
    });
  }

  /** An expression's weight is one more morph, since three-vrm sets the real ones from that. */
  private addMorphs(): void {
    const known = new Map<string, number>();
    const add = (id: string, name: string, node: number, property: Channel["property"]): void => {
      if (!known.has(id)) known.set(id, this.morphNames.push(name) - 1);
      const offset = jointSize * this.joints.length + (known.get(id) ?? 0);
      this.channels.push({ offset, size: 1, node, property });
    };
    this.nodes.forEach((object, node) => {
      if (isExpression(object)) add(object.uuid, object.name, node, "weight");
      if (!isMesh(object)) return;
      // A glTF node whose mesh has several primitives is loaded as a group of meshes.
      const { parent, userData } = object;
      const isPrimitive = parent && parent !== this.root && "isGroup" in parent && !userData.name;
      const owner = isPrimitive ? parent : object;
      for (const [key, index] of Object.entries(object.morphTargetDictionary ?? {})) {
        const unnamed = key === String(index) && !userData.targetNames;
        add(owner.uuid + key, unnamed ? `${fileName(owner)}.${key}` : key, node, index);
      }
    });
  }
}

/** Returns that one of an object's own axes which points most nearly up in the world. */
function upAxisOf(turn: Quaternion): Vector3 {
  const up = new Vector3(0, 1, 0).applyQuaternion(turn.clone().invert()).toArray();
  const axis = [0, 2].reduce(
    (best, i) => (Math.abs(up[i] ?? 0) > Math.abs(up[best] ?? 0) ? i : best),
    1,
  );
  return new Vector3().setComponent(axis, Math.sign(up[axis] ?? 1));
}

// Describes a three.js model to the engine, and turns the engine's clips into those of three.js.

import {
  AnimationClip,
  InterpolateDiscrete,
  type KeyframeTrack,
  type Mesh,
  NumberKeyframeTrack,
  type Object3D,
  PropertyBinding,
  QuaternionKeyframeTrack,
  type SkinnedMesh,
  VectorKeyframeTrack,
  Matrix4,
} from "three";

export interface ClipData {
  name: string;
  duration: number;
  tracks: { target: number; property: string; times: number[]; values: number[]; step: boolean }[];
}

export const placementOf = (object: Object3D): number[] => [
  ...object.position.toArray(),
  ...object.quaternion.toArray(),
  ...object.scale.toArray(),
];

const isMesh = (object: Object3D): object is Mesh => "isMesh" in object;
const isSkinned = (mesh: Mesh): mesh is SkinnedMesh => "isSkinnedMesh" in mesh;

const isExpression = (object: Object3D): object is Expression => object.type === "VRMExpression";
/** Loaders change names that tracks cannot have, and keep the file's beside them. */
const fileName = ({ userData, name }: Object3D): string =>
  typeof userData.name === "string" ? userData.name : name;

interface Morph {
  name: string;
  /** Each mesh that has it, with its index there. */
  uses: [Mesh, number][];
}

/** What three-vrm adds to an avatar's scene for each expression. */
interface Expression extends Object3D {
  expressionName: string;
  isBinary: boolean;
  overrideBlink: string;
  overrideLookAt: string;
  overrideMouth: string;
  binds: { primitives?: Mesh[]; index?: number; weight?: number }[];
}

/** All that is under an object, whose own space is model space. */
export class Model {
  readonly joints: Object3D[] = [];
  readonly morphs: Morph[] = [];

  constructor(readonly root: Object3D) {
    const known = new Map<string, Morph>();
    root.traverse((object) => {
      if (object !== root) this.joints.push(object);
      if (!isMesh(object)) return;
      // A glTF node whose mesh has several primitives is loaded as a group of meshes.
      const { parent } = object;
      const isPrimitive = parent && parent !== root && "isGroup" in parent && !object.userData.name;
      const node = isPrimitive ? parent : object;
      for (const [key, index] of Object.entries(object.morphTargetDictionary ?? {})) {
        const unnamed = key === String(index) && !object.userData.targetNames;
        const morph = known.get(node.uuid + key) ?? {
          name: unnamed ? `${fileName(node)}.${key}` : key,
          uses: [],
        };
        if (morph.uses.push([object, index]) === 1) this.morphs.push(morph);
        known.set(node.uuid + key, morph);
      }
    });
  }

  /** Its present pose is taken for the rest pose. */
  describe(): object {
    const indices = new Map(this.joints.map((joint, index) => [joint, index]));
    const skin: { joint: number; matrix: number[] }[] = [];
    const meshes = this.joints.filter(isMesh).map((mesh) => {
      const first = skin.length;
      const bones = isSkinned(mesh) ? mesh.skeleton.bones : [mesh];
      bones.forEach((bone, index) => {
        const matrix = new Matrix4();
        if (isSkinned(mesh))
          matrix.multiplyMatrices(mesh.skeleton.boneInverses[index] ?? matrix, mesh.bindMatrix);
        const joint = indices.get(bone);
        if (joint === undefined)
          throw new TypeError(
            `The bone "${bone.name}" is not under the model. Pass the object that holds both the mesh and its bones.`,
          );
        skin.push({ joint, matrix: matrix.toArray() });
      });
      return describeMesh(mesh, first);
    });
    const joints = this.joints.map((joint) => ({
      name: fileName(joint),
      parent: indices.get(joint.parent ?? this.root) ?? -1,
      rest: placementOf(joint),
      bone: "isBone" in joint,
    }));
    return {
      name: this.root.name || "the model",
      joints,
      morphs: this.morphs.map(({ name }) => name),
      expressions: this.joints.filter(isExpression).map((one) => this.describeExpression(one)),
      skin,
      meshes,
    };
  }

  toClip({ name, duration, tracks }: ClipData): AnimationClip {
    const made = tracks.flatMap(({ target, property, times, values, step }): KeyframeTrack[] => {
      const interpolation = step ? InterpolateDiscrete : undefined;
      if (property === "morph") {
        return (this.morphs[target]?.uses ?? []).map(
          ([mesh, index]) =>
            new NumberKeyframeTrack(
              `${this.nameOf(mesh)}.morphTargetInfluences[${String(index)}]`,
              times,
              values,
              interpolation,
            ),
        );
      }
      const Track = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
      return [
        new Track(
          `${this.nameOf(this.joints[target] ?? this.root)}.${property}`,
          times,
          values,
          interpolation,
        ),
      ];
    });
    return new AnimationClip(name, duration, made);
  }

  private describeExpression(expression: Expression): object {
    const binds = expression.binds.flatMap(({ primitives, index, weight }) =>
      this.morphs.flatMap(({ uses }, morph) =>
        uses.some(([mesh, at]) => at === index && primitives?.includes(mesh))
          ? [{ morph, weight }]
          : [],
      ),
    );
    return {
      name: expression.expressionName,
      binds,
      binary: expression.isBinary,
      blink: expression.overrideBlink,
      look: expression.overrideLookAt,
      mouth: expression.overrideMouth,
    };
  }

  /** A name lets the clip play on clones too, but only one that finds this very object will do. */
  private nameOf(object: Object3D): string {
    const { name, uuid } = object;
    const finds =
      name !== "" &&
      PropertyBinding.sanitizeNodeName(name) === name &&
      PropertyBinding.findNode(this.root, name) === object;
    return finds ? name : uuid;
  }
}

/** The skin shows retargeting which joints are real, and locomotion how long the feet are. */
function describeMesh(mesh: Mesh, firstEntry: number): object {
  const { geometry } = mesh;
  const count = geometry.getAttribute("position").count;
  const read = (name: string, size: number): number[] => {
    const attribute = geometry.getAttribute(name);
    return Array.from({ length: count * size }, (_, at) =>
      attribute.getComponent(Math.floor(at / size), at % size),
    );
  };
  const rigid = new Array<number>(4 * count);
  const indices = geometry.index ? [...geometry.index.array] : [...Array(count).keys()];
  return {
    name: mesh.name,
    positions: read("position", 3),
    entries: (isSkinned(mesh) ? read("skinIndex", 4) : rigid.slice().fill(0)).map(
      (entry) => entry + firstEntry,
    ),
    weights: isSkinned(mesh) ? read("skinWeight", 4) : rigid.fill(0.25),
    indices: indices.slice(0, indices.length - (indices.length % 3)),
  };
}

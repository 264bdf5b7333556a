// Describes a model's skeleton and skin to the engine. The skin shows retargeting which joints are
// real, and locomotion how long the feet are.

import { type BufferGeometry, Matrix4, type Mesh, type SkinnedMesh } from "three";

import type * as C from "./c_api.js";
import { fileName, isBone, isMesh, jointSize, type Model } from "./model.js";
import { describeExpressions } from "./vrm.js";

export const isSkinned = (mesh: Mesh): mesh is SkinnedMesh => "isSkinnedMesh" in mesh;

/** Returns the first `size` components of each item of an attribute, however it is stored. */
export function readAttribute(geometry: BufferGeometry, name: string, size: number): Float32Array {
  if (!geometry.hasAttribute(name)) return new Float32Array();
  const attribute = geometry.getAttribute(name);
  const values = new Float32Array(size * attribute.count);
  for (let at = 0; at < values.length; at++)
    values[at] = attribute.getComponent(Math.floor(at / size), at % size);
  return values;
}

export function readTriangles({ index, attributes }: BufferGeometry): Uint32Array {
  const count = index?.count ?? attributes.position?.count ?? 0;
  return new Uint32Array(count - (count % 3)).map((_, at) => index?.getX(at) ?? at);
}

/** For each vertex, four indices into the palette and their weights. */
export interface Influences {
  entries: Uint16Array;
  weights: Float32Array;
}

/** One palette for all of a model's meshes, with each distinct matrix once. */
export class Skin {
  readonly entries: C.SkinEntry[] = [];
  readonly meshes: Map<Mesh, Influences>;
  private readonly known = new Map<string, number>();

  constructor(private readonly model: Model) {
    const meshes = model.joints
      .filter(isMesh)
      .filter((mesh) => mesh.geometry.hasAttribute("position"));
    this.meshes = new Map(meshes.map((mesh) => [mesh, this.influencesOf(mesh)]));
  }

  describe(): C.Rig {
    const { root, joints, rest, morphNames } = this.model;
    const indices = new Map(joints.map((joint, index) => [joint, index]));
    return {
      name: root.name || "the model",
      jointNames: joints.map(fileName),
      parents: joints.map(({ parent }) => (parent && indices.get(parent)) ?? -1),
      rest: rest.subarray(0, jointSize * joints.length),
      bones: Uint8Array.from(joints, (joint) => Number(isBone(joint))),
      morphNames,
      expressions: describeExpressions(this.model, jointSize * joints.length),
      skin: this.entries,
      meshes: [...this.meshes].map(([{ name, geometry }, influences]) => ({
        name,
        positions: readAttribute(geometry, "position", 3),
        influences: interleave(influences),
        indices: readTriangles(geometry),
      })),
    };
  }

  private influencesOf(mesh: Mesh): Influences {
    const { geometry } = mesh;
    const length = 4 * geometry.getAttribute("position").count;
    if (!isSkinned(mesh) || !geometry.hasAttribute("skinIndex")) {
      const entry = this.entryFor(this.model.joints.indexOf(mesh), new Matrix4());
      const weights = new Float32Array(length).map((_, at) => Number(at % 4 === 0));
      return { entries: new Uint16Array(length).fill(entry), weights };
    }
    const { bones, boneInverses } = mesh.skeleton;
    const entries = bones.map((bone, index) => {
      const joint = this.model.joints.indexOf(bone);
      if (joint < 0)
        throw new TypeError(
          `The bone "${bone.name}" is not under the model. Pass the object that holds both the mesh and its bones.`,
        );
      return this.entryFor(
        joint,
        mesh.bindMatrix.clone().premultiply(boneInverses[index] ?? new Matrix4()),
      );
    });
    return {
      entries: Uint16Array.from(
        readAttribute(geometry, "skinIndex", 4),
        (bone) => entries[bone] ?? 0,
      ),
      weights: readAttribute(geometry, "skinWeight", 4),
    };
  }

  private entryFor(joint: number, inverseBind: Matrix4): number {
    const rows = inverseBind.transpose().elements.slice(0, 12);
    const key = [joint, ...rows.map((number) => Math.round(number * 1e5))].join();
    const entry = this.known.get(key) ?? this.entries.push({ joint, inverseBind: { rows } }) - 1;
    this.known.set(key, entry);
    return entry;
  }
}

/** As an array of SinewInfluences. */
function interleave({ entries, weights }: Influences): Uint16Array {
  const all = new Uint16Array(3 * entries.length);
  const halves = new Uint16Array(weights.buffer);
  for (let at = 0; at < entries.length; at += 4) {
    all.set(entries.subarray(at, at + 4), 3 * at);
    all.set(halves.subarray(2 * at, 2 * at + 8), 3 * at + 4);
  }
  return all;
}

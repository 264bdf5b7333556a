// What walkers and ragdolls meet: three.js meshes as Sinew's colliders, or the user's own raycast.

import {
  type BatchedMesh,
  type BufferAttribute,
  type InstancedMesh,
  Matrix4,
  type Mesh,
  type Object3D,
  Quaternion,
  Vector3,
  type Vector3Like,
} from "three";

import type * as C from "./c_api.js";
import { callback, type Handle, make, module } from "./engine.js";
import { Arguments } from "./marshal.js";
import { isMesh } from "./model.js";
import { driven } from "./puppet.js";
import { isSkinned, readAttribute, readTriangles } from "./skin.js";

/** Returns the nearest hit within `far` of `origin`, along the unit vector `direction`. All is in the world. */
export type Raycast = (
  origin: Vector3,
  direction: Vector3,
  far: number,
) => { distance: number; normal: Vector3Like } | null | undefined;

export interface World {
  /** Returns it as it is now. */
  describe(): C.Solids;
  /** Returns the mesh that a hit's `surface` stands for. */
  objectOf(surface: number): Object3D | undefined;
}

const raycasts = new Map<number, WeakRef<Raycast>>();
let lastRaycast = 0;
let ray: number | undefined;
const forgotten = new FinalizationRegistry<number>((id) => raycasts.delete(id));

function answerRay(user: number, from: number, offset: number, hit: number): number {
  const origin = new Vector3().fromArray(module.HEAPF64, from >>> 3);
  const way = new Vector3().fromArray(module.HEAPF32, offset >>> 2);
  const far = way.length();
  const found =
    far > 0 && raycasts.get(user)?.deref()?.(origin.clone(), way.divideScalar(far).clone(), far);
  if (!found || !(found.distance <= far)) return 0;
  const normal = new Vector3().copy(found.normal);
  const point = origin.addScaledVector(way, found.distance);
  const value = {
    fraction: found.distance / far,
    point,
    normal: normal.dot(way) > 0 ? normal.negate() : normal,
  };
  new Arguments(module).write(hit, value, {
    name: "a raycast's hit",
    kind: "Hit",
    stars: 0,
    length: 1,
  });
  return 1;
}

class RaycastWorld implements World {
  private readonly user = ++lastRaycast;

  constructor(readonly raycast: Raycast) {
    raycasts.set(this.user, new WeakRef(raycast));
    forgotten.register(this, this.user);
  }
  describe(): C.Solids {
    return { ray: (ray ??= callback(4, answerRay)), user: this.user };
  }
  objectOf(): undefined {
    return undefined;
  }
}

/** A mesh with more triangles has a tree of its own, which no other mesh's change rebuilds. */
const maxSharedTriangles = 2000;

const isInstanced = (mesh: Mesh): mesh is InstancedMesh => "isInstancedMesh" in mesh;
const isBatched = (mesh: Mesh): mesh is BatchedMesh => "isBatchedMesh" in mesh;

/** Returns each copy of a mesh's geometry: its matrix in the mesh's space, and its indices. */
function copiesOf(mesh: Mesh): [Matrix4, Uint32Array][] {
  const indices = readTriangles(mesh.geometry);
  if (isInstanced(mesh)) {
    const { count, instanceMatrix } = mesh;
    return Array.from({ length: count }, (_, at) => [
      new Matrix4().fromArray(instanceMatrix.array, 16 * at),
      indices,
    ]);
  }
  if (!isBatched(mesh)) return [[new Matrix4(), indices]];
  const copies: [Matrix4, Uint32Array][] = [];
  for (let at = 0; copies.length < mesh.instanceCount && at < mesh.maxInstanceCount; at++) {
    try {
      const { start, count } = mesh.getGeometryRangeAt(mesh.getGeometryIdAt(at));
      copies.push([mesh.getMatrixAt(at, new Matrix4()), indices.subarray(start, start + count)]);
    } catch {
      // A BatchedMesh tells which of its slots are free only by throwing.
    }
  }
  return copies;
}

/** A number that changes whenever a mesh's triangles do, in its own space. */
function versionOf(mesh: Mesh): number {
  const { id, index, attributes } = mesh.geometry;
  const positions = attributes.position as BufferAttribute | undefined;
  const copies = isInstanced(mesh)
    ? mesh.count + 65537 * mesh.instanceMatrix.version
    : isBatched(mesh)
      ? mesh.instanceCount
      : 0;
  return [index?.version, positions?.version, copies].reduce(
    (sum: number, one = 0) => (sum * 8191 + one) | 0,
    id,
  );
}

/** One mesh, as a rigid placement and triangles that have the rest of its matrix. */
class Solid {
  readonly matrix = new Matrix4();
  readonly placement = { position: new Vector3(), rotation: new Quaternion() };
  shape: C.Shape = {};
  triangles = 0;
  /** It has these once it is a body of its own. */
  colliders?: Handle;
  seen = 0;
  private version = NaN;
  private readonly stretch = new Matrix4();

  constructor(
    readonly mesh: Mesh,
    readonly surface: number,
  ) {}

  /** Returns what has changed since the last call. */
  follow(): "nothing" | "place" | "shape" {
    const { mesh, placement } = this;
    const version = versionOf(mesh);
    if (version === this.version && this.matrix.equals(mesh.matrixWorld)) return "nothing";
    this.matrix
      .copy(mesh.matrixWorld)
      .decompose(placement.position, placement.rotation, new Vector3());
    if (!(placement.rotation.length() > 0)) placement.rotation.identity();
    const rigid = new Matrix4().compose(
      placement.position,
      placement.rotation.normalize(),
      new Vector3(1, 1, 1),
    );
    const stretch = rigid.invert().multiply(mesh.matrixWorld);
    const same = stretch.elements.every(
      (value, at) => Math.abs(value - (this.stretch.elements[at] ?? 0)) < 1e-6,
    );
    if (same && version === this.version) return "place";
    this.version = version;
    this.stretch.copy(stretch);
    this.readShape();
    return "shape";
  }

  private readShape(): void {
    const own = readAttribute(this.mesh.geometry, "position", 3);
    const copies = copiesOf(this.mesh);
    const positions = new Float32Array(
      3 * copies.reduce((sum, [, indices]) => sum + indices.length, 0),
    );
    const corner = new Vector3();
    let count = 0;
    for (const [matrix, indices] of copies) {
      matrix.premultiply(this.stretch);
      for (const index of indices)
        corner
          .fromArray(own, 3 * index)
          .applyMatrix4(matrix)
          .toArray(positions, 3 * count++);
    }
    this.triangles = count / 3;
    const indices = new Uint32Array(count).map((_, at) => at);
    this.shape = { kind: "triangles", positions, indices, surface: this.surface };
  }
}

const collidersOf = (shapes: C.Shape[]): Handle =>
  make("colliders", "colliders_create", shapes, shapes.length);

/** Small meshes share one tree until they move. The others are bodies, which carry walkers. */
class MeshWorld implements World {
  private readonly solids = new Map<Mesh, Solid>();
  /** A body keeps its number while it lasts, so one that has gone leaves a gap. */
  private readonly bodies: (Solid | undefined)[] = [];
  private readonly nothing = collidersOf([]);
  private shared?: Handle;
  private looks = 0;
  private lastSurface = 0;

  constructor(private readonly objects: readonly Object3D[]) {}

  describe(): C.Solids {
    this.looks++;
    for (const object of this.objects) {
      if (!(object as Partial<Object3D> | null)?.isObject3D)
        throw new TypeError("Each of the solids must be an Object3D.");
      object.parent?.updateWorldMatrix(true, false);
      this.visit(object);
    }
    for (const solid of this.solids.values()) if (solid.seen !== this.looks) this.remove(solid);
    this.shared ??= collidersOf(
      [...this.solids.values()]
        .filter(({ colliders }) => !colliders)
        .map(({ shape, placement }) => ({ ...shape, placement })),
    );
    const bodies = this.bodies.map((body) => ({
      colliders: body?.colliders ?? this.nothing,
      placement: body?.placement,
    }));
    return { colliders: this.shared, bodies };
  }

  objectOf(surface: number): Object3D | undefined {
    return [...this.solids.values()].find((solid) => solid.surface === surface)?.mesh;
  }

  private visit(object: Object3D): void {
    if (driven.has(object)) return;
    object.updateWorldMatrix(false, false);
    if (isMesh(object) && !isSkinned(object) && object.layers.isEnabled(0)) this.follow(object);
    for (const child of object.children) this.visit(child);
  }

  private follow(mesh: Mesh): void {
    const known = this.solids.get(mesh);
    const solid = known ?? new Solid(mesh, ++this.lastSurface);
    if (!known) this.solids.set(mesh, solid);
    solid.seen = this.looks;
    const change = solid.follow();
    if (change === "nothing" || (change === "place" && solid.colliders)) return;
    const alone = known !== undefined || solid.triangles > maxSharedTriangles;
    if (!solid.colliders && (known ?? !alone)) this.dropShared();
    if (!alone) return;
    if (!solid.colliders) {
      const gap = this.bodies.indexOf(undefined);
      this.bodies[gap < 0 ? this.bodies.length : gap] = solid;
    }
    solid.colliders?.dispose();
    solid.colliders = collidersOf([solid.shape]);
  }

  private remove(solid: Solid): void {
    this.solids.delete(solid.mesh);
    if (solid.colliders) this.bodies[this.bodies.indexOf(solid)] = undefined;
    else this.dropShared();
    solid.colliders?.dispose();
  }

  private dropShared(): void {
    this.shared?.dispose();
    this.shared = undefined;
  }
}

const worlds = new WeakMap<object, World>();

/** All who are given the same list share its colliders. */
export function worldOf(solids: readonly Object3D[] | Raycast): World {
  if (typeof solids !== "function" && !Array.isArray(solids))
    throw new TypeError("solids must be a list of objects, or a raycast function.");
  const world =
    worlds.get(solids) ??
    (typeof solids === "function" ? new RaycastWorld(solids) : new MeshWorld(solids));
  worlds.set(solids, world);
  return world;
}

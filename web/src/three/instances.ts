// Draws many copies of a model with no bones: palettes go from the module's memory to one texture.

import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DynamicDrawUsage,
  FloatType,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  type Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  type Object3D,
  RGBADepthPacking,
  RGBAFormat,
} from "three";

import { allocate, type Handle, module } from "./engine.js";
import { driven, placementSize, readPlacement } from "./puppet.js";
import type { Influences, Skin } from "./skin.js";

/** In texels, of which a matrix has three. */
const width = 2046;

/** It places the instance too, since not every shader does, as in the outlines of three-vrm. */
const skinning = (entries: number): string => `
#undef USE_INSTANCING
uniform highp sampler2D sinewPalettes;
attribute vec4 sinewEntries;
attribute vec4 sinewWeights;
mat3x4 sinewEntry(float entry) {
  int first = 3 * (gl_InstanceID * ${String(entries)} + int(entry));
  ivec2 at = ivec2(first % ${String(width)}, first / ${String(width)});
  return mat3x4(texelFetch(sinewPalettes, at, 0), texelFetch(sinewPalettes, at + ivec2(1, 0), 0),
                texelFetch(sinewPalettes, at + ivec2(2, 0), 0));
}
void main() {
  mat3x4 sinewRows = sinewEntry(sinewEntries.x) * sinewWeights.x;
  for (int i = 1; i < 4; i++) {
    if (sinewWeights[i] != 0.0) sinewRows += sinewEntry(sinewEntries[i]) * sinewWeights[i];
  }
  sinewRows = mat3x4(mat4(sinewRows) * transpose(instanceMatrix));`;

const skinNormal = `objectNormal = vec4(objectNormal, 0.0) * sinewRows;
#ifdef USE_TANGENT
objectTangent = vec4(objectTangent, 0.0) * sinewRows;
#endif`;

const isShown = (object: Object3D | null, root: Object3D): boolean =>
  !object || object === root || (object.visible && isShown(object.parent, root));

const matrix = new Matrix4();

export class Instances {
  /** It has an InstancedMesh for each of the model's meshes. They are in the world, whatever its parent. */
  readonly object = new Group();
  readonly palettes: Handle;
  readonly paletteCapacity: number;
  /** Where `show` reads a SinewPlacement for each instance. */
  readonly placements: Handle;
  private readonly matrices: InstancedBufferAttribute;
  private readonly texture: DataTexture;
  private readonly meshes: InstancedMesh[] = [];
  private readonly materials = new Map<Material, Material>();

  constructor(
    private readonly skin: Skin,
    root: Object3D,
    private readonly count: number,
  ) {
    this.paletteCapacity = count * skin.entries.length;
    const height = Math.max(Math.ceil((3 * this.paletteCapacity) / width), 1);
    const palettes = (this.palettes = allocate(16 * width * height, "group"));
    this.placements = allocate(placementSize * count, "group");
    this.texture = new DataTexture(null, width, height, RGBAFormat, FloatType);
    // A view of the memory lasts only until that grows.
    Object.defineProperty(this.texture.image, "data", {
      get: () => new Float32Array(module.HEAPU8.buffer, palettes.address, 4 * width * height),
    });
    this.matrices = new InstancedBufferAttribute(new Float32Array(16 * count), 16).setUsage(
      DynamicDrawUsage,
    );
    const depth = this.patched(new MeshDepthMaterial({ depthPacking: RGBADepthPacking }));
    const distance = this.patched(new MeshDistanceMaterial());
    for (const [mesh, influences] of skin.meshes) {
      if (!isShown(mesh, root)) continue;
      const copy = this.copyOf(mesh, influences);
      this.meshes.push(copy);
      this.object.add(
        Object.assign(copy, { customDepthMaterial: depth, customDistanceMaterial: distance }),
      );
    }
    driven.add(this.object);
  }

  /** Call it once the palettes and the placements have been written. */
  show(): void {
    const first = this.placements.address;
    for (let index = 0; index < this.count; index++)
      readPlacement(first + placementSize * index, matrix).toArray(this.matrices.array, 16 * index);
    this.matrices.needsUpdate = this.texture.needsUpdate = true;
  }

  dispose(): void {
    this.object.removeFromParent();
    for (const mesh of this.meshes) {
      // Disposing of a geometry frees its attributes, and the model still has those that it shares.
      const { sinewEntries, sinewWeights } = mesh.geometry.attributes;
      Object.assign(mesh.geometry, {
        index: null,
        attributes: { sinewEntries, sinewWeights },
      }).dispose();
      mesh.dispose();
    }
    this.object.clear();
    for (const part of [...this.materials.values(), this.texture, this.palettes, this.placements])
      part.dispose();
  }

  private copyOf(mesh: Mesh, { entries, weights }: Influences): InstancedMesh {
    const { attributes, index, groups, drawRange } = mesh.geometry;
    const geometry = Object.assign(new BufferGeometry(), { index, groups, drawRange });
    for (const [name, attribute] of Object.entries(attributes))
      if (!name.startsWith("skin")) geometry.setAttribute(name, attribute);
    geometry.setAttribute("sinewEntries", new BufferAttribute(entries, 4));
    geometry.setAttribute("sinewWeights", new BufferAttribute(weights, 4));
    const patch = (material: Material): Material => this.patched(material);
    const copy = new InstancedMesh(
      geometry,
      Array.isArray(mesh.material) ? mesh.material.map(patch) : patch(mesh.material),
      0,
    );
    const { name, castShadow, receiveShadow, renderOrder } = mesh;
    copy.layers.mask = mesh.layers.mask;
    return Object.assign(copy, {
      name,
      castShadow,
      receiveShadow,
      renderOrder,
      count: this.count,
      instanceMatrix: this.matrices,
      // Its geometry's bounds say nothing of where the instances are.
      frustumCulled: false,
      matrixWorldAutoUpdate: false,
    });
  }

  /** Returns a copy of a material that skins from the texture. */
  private patched(material: Material): Material {
    const known = this.materials.get(material);
    if (known) return known;
    const copy = material.clone();
    const entries = this.skin.entries.length;
    // A clone has its class's hook, bound to itself, but not one that the user has set.
    const isOwn = "isShaderMaterial" in material && Object.hasOwn(copy, "onBeforeCompile");
    const hooked = isOwn ? copy : material;
    const compile = hooked.onBeforeCompile.bind(copy);
    const key = hooked.customProgramCacheKey.bind(hooked);
    copy.onBeforeCompile = (shader, renderer) => {
      compile(shader, renderer);
      shader.uniforms.sinewPalettes = { value: this.texture };
      shader.vertexShader = shader.vertexShader
        .replace(/void\s+main\s*\(\s*\)\s*{/, skinning(entries))
        .replace("#include <skinnormal_vertex>", skinNormal)
        .replace("#include <skinning_vertex>", "transformed = vec4(transformed, 1.0) * sinewRows;");
    };
    copy.customProgramCacheKey = () => `${key()} sinew ${String(entries)}`;
    this.materials.set(material, copy);
    return copy;
  }
}

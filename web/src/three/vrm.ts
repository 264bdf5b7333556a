// What three-vrm adds to a model. Its `update` writes normalized bones over the real ones, and
// expressions over the morphs, so those are set too.

import { Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from "three";

import type * as C from "./c_api.js";
import type { Channel, Model } from "./model.js";

interface RangeMap {
  inputMaxValue: number;
  outputScale: number;
}

/** The parts of three-vrm's `VRM` that Sinew reads. */
export interface Vrm {
  scene: Object3D;
  humanoid: { rawHumanBones: Partial<Record<string, { node: Object3D }>> };
  lookAt?: { offsetFromHeadBone: Vector3; applier: object } | null;
}

interface Expression extends Object3D {
  expressionName: string;
  isBinary: boolean;
  overrideBlink: C.Override;
  overrideLookAt: C.Override;
  overrideMouth: C.Override;
  binds: { primitives?: Mesh[]; index?: number; weight?: number }[];
}

export const isExpression = (node: Object3D): node is Expression => node.type === "VRMExpression";

export function normalizedBones(root: Object3D): Set<Object3D> {
  const bones = new Set<Object3D>();
  root.getObjectByName("VRMHumanoidRig")?.traverse((bone) => bones.add(bone));
  return bones;
}

/** A normalized bone turns from its rest pose about the axes of the root. */
export function normalizedChannels(model: Model, normalized: Set<Object3D>): Channel[] {
  return [...normalized].flatMap((bone) => {
    const name = bone.name.replace(/^Normalized_/, "");
    const real = model.joints.find((joint) => joint.name === name && !("isMesh" in joint));
    if (!real) return [];
    const above = new Matrix4();
    for (let node = real.parent; node && node !== model.root; node = node.parent)
      above.premultiply(new Matrix4().compose(node.position, node.quaternion, node.scale));
    const parent = new Quaternion();
    above.decompose(new Vector3(), parent, new Vector3());
    const [position, rotation] = model.channels.filter(({ node }) => node === model.indexOf(real));
    if (!position || !rotation) return [];
    const node = model.indexOf(bone);
    const after = parent.clone().multiply(real.quaternion).invert();
    const turning: Channel = {
      ...rotation,
      node,
      turns: [parent.multiply(rotation.turns?.[0] ?? new Quaternion()), after],
    };
    if (bone.parent?.name !== "VRMHumanoidRig") return [turning];
    return [
      turning,
      { ...position, node, matrix: above.multiply(position.matrix ?? new Matrix4()) },
    ];
  });
}

export function describeExpressions(model: Model, firstMorph: number): C.Expression[] {
  const morphs = model.channels.filter(({ size }) => size === 1);
  return model.nodes.filter(isExpression).map((expression) => {
    const weights = new Map<number, number | undefined>();
    for (const { node, property, offset } of morphs) {
      const object = model.nodes[node];
      if (object === expression) weights.set(offset - firstMorph, 1);
      for (const { primitives, index, weight } of expression.binds) {
        if (index === property && primitives?.includes(object as Mesh))
          weights.set(offset - firstMorph, weight);
      }
    }
    return {
      name: expression.expressionName,
      binds: [...weights].map(([morph, weight]) => ({ morph, weight })),
      binary: expression.isBinary,
      blink: expression.overrideBlink,
      look: expression.overrideLookAt,
      mouth: expression.overrideMouth,
    };
  });
}

export function describeAvatar({ humanoid, lookAt }: Vrm, model: Model): C.Rig {
  const roles = new Map(
    Object.entries(humanoid.rawHumanBones).map(([role, bone]) => [bone?.node, role]),
  );
  const described = { roles: model.joints.map((joint) => roles.get(joint) ?? null) };
  if (!lookAt) return described;
  const byExpressions = "expressions" in lookAt.applier;
  const degree = Math.PI / 180;
  const range = (name: string): C.EyeRange => {
    const map = (lookAt.applier as Partial<Record<string, RangeMap>>)[`rangeMap${name}`];
    return {
      maxAngle: (map?.inputMaxValue ?? 90) * degree,
      maxAnswer: (map?.outputScale ?? 0) * (byExpressions ? 1 : degree),
    };
  };
  const [inward, outward, down, up] = [
    "HorizontalInner",
    "HorizontalOuter",
    "VerticalDown",
    "VerticalUp",
  ].map(range);
  return {
    ...described,
    eyes: { byExpressions, offset: lookAt.offsetFromHeadBone, inward, outward, down, up },
  };
}

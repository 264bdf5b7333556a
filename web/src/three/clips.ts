// Turns the AnimationClips of three.js into frames for the engine, and the engine's clips into those.

import {
  AnimationClip,
  type Interpolant,
  type KeyframeTrack,
  type Mesh,
  NumberKeyframeTrack,
  type Object3D,
  PropertyBinding,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from "three";

import type * as C from "./c_api.js";
import { allocate, call, type Handle, module } from "./engine.js";
import { type Channel, convert, inverted, jointSize, type Model } from "./model.js";

const [minRate, maxRate] = [30, 120];
/** A channel that stays this near to one value has no more keys than one. */
const stillness = 1e-5;

/** Returns the channels that a track drives, each with where its numbers are in the track's value. */
function channelsOf(track: KeyframeTrack, model: Model): [Channel, number][] {
  const path = PropertyBinding.parseTrackName(track.name);
  const name = path.objectName === "bones" ? path.objectIndex : path.nodeName;
  const node = model.nodes.findIndex((object) => object.name === name || object.uuid === name);
  const own = model.channels.filter((channel) => channel.node === node);
  const part = path.propertyIndex as string | undefined;
  if (path.propertyName !== "morphTargetInfluences")
    return own
      .filter(({ property }) => property === path.propertyName && !part)
      .map((one) => [one, 0]);
  const index =
    part &&
    ((model.nodes[node] as Mesh | undefined)?.morphTargetDictionary?.[part] ?? Number(part));
  return own.flatMap((one): [Channel, number][] =>
    typeof one.property === "number" && (!part || one.property === index)
      ? [[one, part ? 0 : one.property]]
      : [],
  );
}

/** Samples a clip that is for that model. `unbound` gets the tracks that drive nothing of it. */
export function toFrames(clip: AnimationClip, model: Model, unbound: string[]): C.Frames {
  const duration = Math.max(clip.duration, 0);
  const keys = clip.tracks.reduce((max, { times }) => Math.max(max, times.length - 1), 0);
  // A multiple of its keys, so that those of a baked clip are met.
  const steps =
    duration > 0 && keys > 0
      ? Math.min(
          keys * Math.ceil((minRate * duration) / keys - 0.05),
          Math.ceil(maxRate * duration),
        )
      : 0;
  const size = model.rest.length;
  const poses = new Float32Array(size * (steps + 1));
  for (let at = 0; at < poses.length; at += size) poses.set(model.rest, at);
  for (const track of clip.tracks) {
    const channels = channelsOf(track, model);
    if (channels.length === 0) unbound.push(track.name);
    const curve = (
      track as KeyframeTrack & { createInterpolant(): Interpolant }
    ).createInterpolant();
    for (const [channel, first] of channels) {
      const back = inverted(channel);
      for (let frame = 0; frame <= steps; frame++) {
        const at = size * frame + channel.offset;
        poses.set(
          curve.evaluate((duration * frame) / (steps || 1)).slice(first, first + channel.size),
          at,
        );
        convert(back, poses, at);
      }
    }
  }
  const joints = model.joints.length;
  const part = (start: number, width: number, count = joints): Float32Array =>
    new Float32Array((steps + 1) * count * width).map((_, at) => {
      const item = Math.floor(at / width);
      return (
        poses[
          size * Math.floor(item / count) + start + jointSize * (item % count) + (at % width)
        ] ?? 0
      );
    });
  return {
    name: clip.name || "clip",
    frameCount: steps + 1,
    frameRate: steps > 0 ? steps / duration : minRate,
    translations: part(0, 3),
    rotations: part(3, 4),
    scales: part(7, 3),
    morphWeights: part(jointSize * joints, model.morphNames.length, 1),
  };
}

/** A name lets the clip play on clones too, but only one that finds this very object will do. */
function nameOf(object: Object3D, root: Object3D): string {
  const { name, uuid } = object;
  const finds =
    name !== "" &&
    PropertyBinding.sanitizeNodeName(name) === name &&
    PropertyBinding.findNode(root, name) === object;
  return finds ? name : uuid;
}

/** Returns one of a character's clips, with a track for each channel that leaves its rest pose. */
export function toAnimationClip(character: Handle, clip: number, model: Model): AnimationClip {
  const duration = call("character_clip_duration", character, clip);
  const ownRate = call("character_clip_frame_rate", character, clip);
  const steps = Math.ceil(duration * ownRate * Math.ceil(minRate / ownRate - 0.01) - 0.01);
  const times = Float32Array.from(
    { length: steps + 1 },
    (_, frame) => (duration * frame) / (steps || 1),
  );
  const [jointsSize, morphs] = [jointSize * model.joints.length, model.morphNames.length];
  const memory = allocate(4 * times.length * (jointsSize + morphs));
  const local = memory.address;
  const morphWeights = local + 4 * times.length * jointsSize;
  call("character_sample", character, clip, times, times.length, { local, morphWeights });

  const tracks = model.channels.flatMap((channel): KeyframeTrack[] => {
    const { offset, size, node, property } = channel;
    const [first, stride] =
      size > 1
        ? [local / 4 + offset, jointsSize]
        : [morphWeights / 4 + offset - jointsSize, morphs];
    const samples = module.HEAPF32;
    let values = new Float32Array(size * times.length).map(
      (_, at) => samples[first + stride * Math.floor(at / size) + (at % size)] ?? 0,
    );
    const staysAt = (pose: Float32Array, start: number): boolean =>
      values.every((value, at) => Math.abs(value - (pose[start + (at % size)] ?? 0)) < stillness);
    if (staysAt(model.rest, offset)) return [];
    if (staysAt(values, 0)) values = values.slice(0, size);
    for (let at = 0; at < values.length; at += size) convert(channel, values, at);
    const Track = { 1: NumberKeyframeTrack, 3: VectorKeyframeTrack, 4: QuaternionKeyframeTrack }[
      size
    ];
    const path =
      typeof property === "number" ? `morphTargetInfluences[${String(property)}]` : property;
    const name = `${nameOf(model.nodes[node] ?? model.root, model.root)}.${path}`;
    return [new Track(name, times.slice(0, values.length / size), values)];
  });
  memory.dispose();
  return new AnimationClip(call("character_clip_name", character, clip) ?? "", duration, tracks);
}

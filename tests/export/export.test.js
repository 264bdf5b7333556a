// What Sinew writes, judged by other programs, and what other programs write, read by Sinew.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { AnimationMixer, Box3, LoopOnce, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

import { folder, json, run, simulate, sinew, source } from "../support/program.js";
import { assertNoNewErrors, errorsOf } from "../support/validator.js";

const read = (file) => new Uint8Array(readFileSync(join(folder, file)));

const assertValid = async (file) => assert.deepEqual([...(await errorsOf(file))], []);

function assertNear(actual, expected, tolerance, what) {
  const off = Math.hypot(...actual.map((value, i) => value - expected[i]));
  assert.ok(off <= tolerance, `${what} is off by ${off}`);
}

function assertSamePose(actual, expected, tolerance) {
  for (const side of ["min", "max"])
    assertNear(actual.bounds[side], expected.bounds[side], tolerance, "the box");
  for (const { name, position } of expected.nodes) {
    const namesakes = actual.nodes.filter((node) => node.name === name);
    if (namesakes.length === 1) assertNear(namesakes[0].position, position, tolerance, name);
  }
}

/** Gives a function from a clip and a time to what `sinew pose` would print. */
async function openInThree(file) {
  const loader = new GLTFLoader();
  loader.register(() => ({ name: "no_pictures", loadTexture: async () => new Texture() }));
  const { scene, animations } = await loader.parseAsync(read(file).buffer, "");
  const mixer = new AnimationMixer(scene);
  return (clip, time) => {
    mixer.stopAllAction();
    mixer.clipAction(animations[clip]).setLoop(LoopOnce).play();
    mixer.update(time);
    scene.updateMatrixWorld(true);
    const nodes = [];
    scene.traverse((node) =>
      nodes.push({
        name: node.userData.name,
        position: node.getWorldPosition(new Vector3()).toArray(),
      }),
    );
    const box = new Box3().setFromObject(scene, true);
    return { nodes, bounds: { min: box.min.toArray(), max: box.max.toArray() } };
  };
}

/** With `boxes` off, for meshes of more than the four influences that three.js plays. */
async function assertConverts(inputs, { boxes = true } = {}) {
  sinew("convert", ...inputs, "-o", "out.glb");
  sinew("convert", ...inputs, "-o", "out.sinew");
  // A glTF character is kept as it is, faults and all.
  const isGltf = /\.(glb|gltf)$/.test(inputs[0]);
  await (isGltf ? assertNoNewErrors(inputs[0], "out.glb") : assertValid("out.glb"));
  const inThree = await openInThree("out.glb");
  const { clips, size } = json("info", "out.sinew");
  // A glTF character's own animations keep their names.
  const keepsName = (clip) => isGltf && clip.file === inputs[0];
  assert.deepEqual(
    json("info", "out.glb").clips.map((clip) => clip.take),
    json("info", ...inputs).clips.map((clip) => (keepsName(clip) ? clip.take : clip.name)),
  );
  for (const { index, duration } of clips.filter(
    (clip) => clip.index % Math.ceil(clips.length / 3) === 0,
  )) {
    const moment = ["--clip", index, "--time", 0.37 * duration];
    const expected = json("pose", "out.sinew", ...moment);
    assertSamePose(json("pose", "out.glb", ...moment), expected, 3e-4 * size);
    const theirs = inThree(index, 0.37 * duration);
    assert.ok(
      expected.nodes.every(({ name }) => !name || theirs.nodes.some((node) => node.name === name)),
    );
    assertSamePose(boxes ? theirs : { ...theirs, bounds: expected.bounds }, expected, 1e-4 * size);
  }
}

test("the mannequin is valid, and plays the same when read back and in three.js", () =>
  assertConverts(["mannequin"]));

const corpus = join(source, "../shared/corpus");
test("so do real characters, with clips of other rigs", { skip: !existsSync(corpus) }, async () => {
  const files = (name) =>
    readdirSync(join(corpus, name))
      .filter((file) => /\.(fbx|glb|gltf)$/.test(file))
      .map((file) => join(corpus, name, file));
  for (const file of [...files("mixamo/characters"), ...files("gltf")]) {
    const boxes = json("info", file).meshes.every((mesh) => mesh.influences <= 4);
    await assertConverts(
      file.includes("mixamo") ? [file, join(corpus, "locomotion/jog.fbx")] : [file],
      { boxes },
    );
  }
});

for (const [scene, keys, traced] of [
  ["fishing", "0.5 2 press\n1 up down", ["mug", "pole_tip", "angler/LeftHand"]],
  ["arena", "0 s press\n1 k press", ["player/RightFoot"]],
  ["film", "", ["hero"]],
]) {
  test(`${scene}, baked, is valid and moves in three.js as it was simulated`, async () => {
    writeFileSync(join(folder, "keys.txt"), keys);
    const play = [scene, "--seconds", 3, "--input", "keys.txt"];
    sinew("bake", ...play, "-o", "baked.glb");
    await assertValid("baked.glb");
    const inThree = await openInThree("baked.glb");
    const ticks = simulate(...play, "--trace", traced.join());
    for (const { tick, nodes } of [ticks[20], ticks[95], ticks[170]]) {
      const theirs = inThree(0, tick / 60).nodes;
      for (const name of traced)
        assertNear(
          theirs.find((node) => node.name === name).position,
          nodes[name].position,
          1e-4,
          name,
        );
    }
  });
}

test("quantized, meshopt and Draco files play like the plain one", async () => {
  sinew("convert", "mannequin", "--clip", "walk", "-o", "plain.glb");
  const keep = ["-i", "plain.glb", "-kn", "-af", 60, "-ar", 16, "-at", 24];
  run("gltfpack", ...keep, "-o", "quantized.glb");
  run("gltfpack", ...keep, "-c", "-o", "meshopt.glb");
  run("gltfpack", ...keep, "-cc", "-o", "filtered.glb");
  const io = new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
  const document = await io.readBinary(read("plain.glb"));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  await io.write(join(folder, "draco.glb"), document);

  const pose = (file) => json("pose", file, "--clip", 0, "--time", 0.5);
  for (const [file, extension] of Object.entries({
    "quantized.glb": "KHR_mesh_quantization",
    "meshopt.glb": "EXT_meshopt_compression",
    "filtered.glb": "EXT_meshopt_compression",
    "draco.glb": "KHR_draco_mesh_compression",
  })) {
    assert.ok(Buffer.from(read(file)).includes(extension));
    assertSamePose(pose(file), pose("plain.glb"), 2e-3);
  }
});

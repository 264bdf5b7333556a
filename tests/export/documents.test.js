// A glTF or VRM character that gets a clip is the same document, with that animation added.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { Texture } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

import { folder, json, run, sinew, source } from "../support/program.js";
import { assertNoNewErrors, beside, read } from "../support/validator.js";

const corpus = join(source, "../shared/corpus");
const digest = (bytes) => createHash("sha1").update(bytes).digest("hex");

/** The JSON, with a digest of its bytes in place of where each view and image is. */
function open(file) {
  const bytes = read(file);
  const end = bytes.toString("latin1", 0, 4) === "glTF" ? 20 + bytes.readUInt32LE(12) : 0;
  const root = JSON.parse(new TextDecoder().decode(end ? bytes.subarray(20, end) : bytes));
  const fetch = (uri) => {
    if (uri.startsWith("data:")) return Buffer.from(uri.split(",")[1], "base64");
    return existsSync(beside(file, uri)) ? read(beside(file, uri)) : undefined;
  };
  const buffers = root.buffers?.map(({ uri }) => (uri ? fetch(uri) : bytes.subarray(end + 8)));
  for (const view of root.bufferViews ?? []) {
    const { EXT_meshopt_compression: ext, KHR_meshopt_compression: khr } = view.extensions ?? {};
    const range = ext ?? khr ?? view;
    const start = range.byteOffset ?? 0;
    view.digest = digest(buffers[range.buffer].subarray(start, start + range.byteLength));
    for (const key of ["buffer", "byteOffset"]) [view, range].forEach((part) => delete part[key]);
  }
  for (const image of root.images ?? []) {
    if (image.uri && !fetch(image.uri)) continue;
    image.digest = image.uri ? digest(fetch(image.uri)) : root.bufferViews[image.bufferView].digest;
    for (const key of ["uri", "bufferView", "mimeType"]) delete image[key];
  }
  delete root.buffers;
  // The sign of a zero is no difference.
  return JSON.parse(JSON.stringify(root));
}

async function assertKept(input, output, clips, turned = false) {
  const [before, after] = [open(input), open(output)];
  assert.equal((after.animations ?? []).length, (before.animations ?? []).length + clips, input);
  for (const list of ["animations", "accessors", "bufferViews"]) {
    after[list] = (after[list] ?? []).slice(0, (before[list] ??= []).length);
  }
  if (turned) {
    // A body that stood along Z has one more node, which holds all that its scene held.
    assert.deepEqual(after.scenes[0].nodes, [before.nodes.length]);
    after.scenes[0].nodes = after.nodes.pop().children;
    [before, after].forEach(({ scenes }) => scenes[0].nodes.sort());
  }
  // A node that is animated must have its matrix as a translation, a rotation and a scale.
  const animated = open(output).animations?.flatMap(({ channels }) => channels) ?? [];
  for (const { target } of animated.filter(({ target }) => before.nodes[target.node]?.matrix)) {
    for (const key of ["matrix", "translation", "rotation", "scale"])
      [before, after].forEach(({ nodes }) => delete nodes[target.node][key]);
  }
  assert.deepEqual(after, before, input);
  await assertNoNewErrors(input, output);
}

async function loadVrm(file) {
  const loader = new GLTFLoader();
  loader.register(() => ({ name: "no_pictures", loadTexture: async () => new Texture() }));
  loader.register((parser) => new VRMLoaderPlugin(parser));
  const { userData, animations } = await loader.parseAsync(new Uint8Array(read(file)).buffer, "");
  assert.ok(userData.vrm.humanoid.getRawBoneNode("leftHand"), file);
  assert.equal(animations.at(-1).name, "kick");
}

sinew("convert", "mannequin", "--clip", "kick", "--no-mesh", "-o", "kick.glb");
sinew("convert", "mannequin", "--clip", "walk", "-o", "hero.gltf");

test("extras, cameras and unknown extensions stay, and so does compression", async () => {
  const root = JSON.parse(read("hero.gltf"));
  Object.assign(root.asset, { copyright: "© someone", extras: { draft: [1, 2.5, null] } });
  root.cameras = [{ type: "perspective", perspective: { yfov: 1, znear: 0.1 } }];
  root.nodes.push({ name: "Camera", camera: 0, extensions: { ACME_sound: { accessor: 3 } } });
  root.extensionsUsed = ["ACME_sound"];
  root.materials[0].doubleSided = false;
  writeFileSync(join(folder, "odd.gltf"), JSON.stringify(root));
  run("gltfpack", "-i", "hero.gltf", "-kn", "-cc", "-o", "packed.glb");
  for (const input of ["odd.gltf", "packed.glb"]) {
    for (const output of ["out.glb", "out file.gltf"]) {
      sinew("convert", input, "kick.glb", "-o", output);
      await assertKept(input, output, 1);
    }
    for (const flags of [["--no-mesh"], ["--root-motion", "root"], ["--clip", "kick"]]) {
      sinew("convert", input, "kick.glb", ...flags, "-o", "out.glb");
      await assertNoNewErrors(input, "out.glb");
      assert.equal(json("info", "out.glb").clips.at(-1).take, "kick");
    }
  }
});

test("any humanoid becomes a VRM that three-vrm loads", async () => {
  sinew("convert", "hero.gltf", "kick.glb", "-o", "hero.vrm");
  await assertNoNewErrors("hero.gltf", "hero.vrm");
  await loadVrm("hero.vrm");
});

test("real documents stay whole", { skip: !existsSync(corpus) }, async () => {
  const files = readdirSync(corpus, { recursive: true }).filter((f) => /\.(glb|gltf|vrm)$/.test(f));
  assert.ok(files.length > 20);
  for (const file of files.map((name) => join(corpus, name))) {
    // A document that asks for a later version of the format is not one to keep.
    if (open(file).asset.minVersion > "2.0") continue;
    // Nor is one that brings in a file which it never uses.
    if (existsSync(beside(file, "notes.txt"))) {
      sinew("convert", file, "-o", "out.glb");
      assert.ok(!read("out.glb").includes(read(beside(file, "notes.txt"))), file);
      continue;
    }
    const { humanoid, clips, joints } = json("info", file);
    // A rig that takes no humanoid clip gets one of its own again.
    const fits = humanoid?.leftUpperLeg && humanoid?.leftUpperArm;
    const moves = clips[0]?.duration > 0;
    if (!fits && moves) sinew("convert", file, "--clip", 0, "-o", "again.sinew");
    const added = fits ? ["kick.glb"] : moves ? ["again.sinew"] : [];
    const output = file.endsWith(".vrm") ? "out.vrm" : "out.glb";
    sinew("convert", file, ...added, "-o", output);
    await assertKept(file, output, added.length, joints[0].name === "Y up");
    if (file.endsWith(".vrm")) await loadVrm(output);
  }
});

// Readers that forgive little open what Sinew writes: those of three.js, and Autodesk's own.

import assert from "node:assert/strict";
import { resolveObjectURL } from "node:buffer";
import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { AnimationMixer, Group, LoopOnce, Texture, TextureLoader, Vector3 } from "three";
import { BVHLoader } from "three/examples/jsm/loaders/BVHLoader.js";
import { FBXLoader } from "three/examples/jsm/loaders/FBXLoader.js";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

import { folder, json, run, sinew, source } from "../support/program.js";
import { read } from "../support/validator.js";

const corpus = join(source, "../shared/corpus");
const real = { skip: !existsSync(corpus) };
const autodesk = join(source, "node_modules/fbx2gltf/bin/Linux/FBX2glTF");
const onIntel = { skip: process.arch !== "x64" };

// With no browser, a texture keeps its file in place of an image.
TextureLoader.prototype.load = (address) =>
  Object.assign(new Texture(), { file: resolveObjectURL(address) });

const bufferOf = (file) => new Uint8Array(read(file)).buffer;
const loadFbx = (file) => new FBXLoader().parse(bufferOf(file), "");

/** Where a mixer puts each named object, in metres. */
function placesAt(root, clip, time, unit) {
  const mixer = new AnimationMixer(root);
  Object.assign(mixer.clipAction(clip).setLoop(LoopOnce).play(), { clampWhenFinished: true });
  mixer.update(time);
  const places = new Map();
  root.traverse((object) =>
    places.set(object.name, object.getWorldPosition(new Vector3()).multiplyScalar(unit)),
  );
  return places;
}

function assertPosed(places, ...words) {
  const { nodes } = json("pose", ...words);
  const shared = nodes.filter(({ name }) => places.has(name));
  assert.ok(shared.length >= Math.min(nodes.length, 20));
  for (const { name, position } of shared)
    assert.ok(places.get(name).distanceTo(new Vector3(...position)) < 1e-3, name);
}

/** The whole numbers of the first property of this name. */
function ticksOf(file, name) {
  const bytes = read(file);
  const at = bytes.indexOf(name + "S");
  assert.ok(at > 0, name);
  return Number(bytes.readBigInt64LE(bytes.indexOf("Time" + "S\0\0\0\0L", at, "latin1") + 10));
}

test("a take starts at zero, and has its keys and its end on frames", () => {
  sinew("convert", "mannequin", "--clip", "fall", "--trim", "0.5:1.25", "-o", "fall.fbx");
  for (const name of ["LocalStart", "ReferenceStart"]) assert.equal(ticksOf("fall.fbx", name), 0);
  assert.equal(ticksOf("fall.fbx", "LocalStop") / (46186158000 / 30), 23);
  const root = loadFbx("fall.fbx");
  for (const time of root.animations[0].tracks.flatMap(({ times }) => [...times]))
    assert.ok(Math.abs(30 * time - Math.round(30 * time)) < 1e-3, String(time));
  const at = (time) => placesAt(loadFbx("fall.fbx"), root.animations[0], time, 0.01);
  assertPosed(at(0.5), "mannequin", "--clip", "fall", "--time", 1);
  assertPosed(at(9), "mannequin", "--clip", "fall", "--time", 1.25);
});

test("Autodesk's reader plays an FBX, and finds its bind pose whole", onIntel, async () => {
  sinew("convert", "mannequin", "--clip", "kick", "--root-motion", "root", "-o", "kick.fbx");
  chmodSync(autodesk, 0o755);
  run(autodesk, "--binary", "--anim-framerate", "bake30", "-i", "kick.fbx", "-o", "sdk");
  const { scene, animations } = await new GLTFLoader().parseAsync(bufferOf("sdk.glb"), "");
  assertPosed(placesAt(scene, animations[0], 0.5, 1), "mannequin", "--clip", "kick", "--time", 0.5);

  const io = new NodeIO();
  sinew("convert", "mannequin", "--clip", "kick", "-o", "hero.glb");
  const document = await io.read(join(folder, "hero.glb"));
  const [top] = document.getRoot().listScenes();
  const hips = top.listChildren().find((node) => node.getName() === "Hips");
  top.addChild(document.createNode("Armature").addChild(hips));
  await io.write(join(folder, "under.glb"), document);
  const poseNodes = (input) => {
    sinew("convert", input, "-o", "out.fbx");
    return read("out.fbx")
      .toString("latin1")
      .match(/PoseNode(?!s)/g).length;
  };
  assert.equal(poseNodes("under.glb"), poseNodes("hero.glb") + 1);
});

test("three.js plays a BVH with a root bone where Sinew does", () => {
  sinew("convert", "mannequin", "--clip", "walk", "--root-motion", "root", "-o", "walk.bvh");
  const { skeleton, clip } = new BVHLoader().parse(read("walk.bvh").toString());
  const places = placesAt(new Group().add(skeleton.bones[0]), clip, 0.5, 0.01);
  assertPosed(places, "mannequin", "--clip", "walk", "--time", 0.5);
});

test("nodes with one name, or none, each move in three.js", async () => {
  const io = new NodeIO();
  sinew("convert", "mannequin", "--clip", "kick", "-o", "hero.glb");
  const document = await io.read(join(folder, "hero.glb"));
  const names = { Spine: "", Spine1: "", LeftArm: "a.1", RightArm: "a1", LeftLeg: "RightLeg" };
  for (const node of document.getRoot().listNodes())
    node.setName(names[node.getName()] ?? node.getName());
  await io.write(join(folder, "odd.glb"), document);
  sinew("convert", "odd.glb", "-o", "odd.fbx");
  const root = loadFbx("odd.fbx");
  const places = placesAt(root, root.animations[0], 0.5, 0.01);
  places.delete("RightLeg");
  assertPosed(places, "mannequin", "--clip", "kick", "--time", 0.5);
});

test("a cut-out's opaque parts stay opaque in three.js", async () => {
  const half = "color=red:s=8x8,format=rgba,geq=r=255:g=0:b=0:a='255*lt(X,4)'";
  run("ffmpeg", "-y", "-f", "lavfi", "-i", half, "-frames:v", 1, "half.png");
  sinew("convert", "mannequin", "--clip", 0, "-o", "card.gltf");
  const root = JSON.parse(read("card.gltf"));
  Object.assign(root, { images: [{ uri: "half.png" }], textures: [{ source: 0 }] });
  root.materials[0].alphaMode = "MASK";
  root.materials[0].pbrMetallicRoughness = {
    baseColorTexture: { index: 0 },
    baseColorFactor: [1, 1, 1, 0.8],
  };
  writeFileSync(join(folder, "cut.gltf"), JSON.stringify(root));
  sinew("convert", "cut.gltf", "-o", "cut.fbx");
  const [material] = loadFbx("cut.fbx").getObjectByProperty("isMesh", true).material;
  assert.equal(material.opacity, 1);
  writeFileSync(join(folder, "alpha.png"), Buffer.from(await material.alphaMap.file.arrayBuffer()));
  run("ffmpeg", ..."-y -i alpha.png -pix_fmt rgba -f rawvideo alpha.raw".split(" "));
  // three.js reads the green, and other programs the alpha.
  assert.deepEqual(
    [1, 3, 31].map((at) => read("alpha.raw")[at]),
    [255, 255, 0],
  );
  assert.deepEqual(json("info", "cut.fbx").materials[0].maps, ["color"]);
});

test("real files open in three.js, and a VRM keeps the rules for its tree", real, () => {
  for (const name of ["duplicate_node_names", "unnamed_nodes", "masked_red"]) {
    sinew("convert", join(corpus, `small/fbx_${name}.glb`), "-o", "out.fbx");
    const root = loadFbx("out.fbx");
    assert.equal(root.getObjectByProperty("isMesh", true).material.alphaMap, null);
    if (name !== "masked_red")
      assertPosed(
        placesAt(root, root.animations[0], 0.5, 0.01),
        "out.fbx",
        "--clip",
        0,
        "--time",
        0.5,
      );
  }
  assert.throws(
    () => sinew("convert", join(corpus, "rigs/Woman.glb"), "-o", "out.vrm"),
    /leftFoot that is not under its leftLowerLeg/,
  );
});

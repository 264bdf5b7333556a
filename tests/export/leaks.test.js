// An output holds only what it shows.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";

import { folder, json, run, sinew, source } from "../support/program.js";
import { assertNoNewErrors, read } from "../support/validator.js";

function write(name, bytes) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), bytes);
}
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const poseOf = (file) => json("pose", file, "--clip", "walk", "--time", 0.3).nodes;

sinew("convert", "mannequin", "-o", "hero.gltf");
sinew("render", "mannequin", "--size", "16x16", "-o", "picture.png");
const picture = read("picture.png");

/** Writes the mannequin's document with a change. */
function changed(name, change) {
  const root = JSON.parse(read("hero.gltf"));
  change(root);
  write(name, JSON.stringify(root));
  write(join(dirname(name), "hero.bin"), read("hero.bin"));
  return name;
}

const textured = (uri) =>
  changed("game/models/hero.gltf", (root) => {
    Object.assign(root, { images: [{ uri }], textures: [{ source: 0 }] });
    root.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
  });

test("a model reads pictures only at its own folder, and where the user allows", () => {
  for (const name of ["pictures/a.png", "game/secret/b.png", "game/Textures/c.png"])
    write(name, picture);
  write("game/models/maps/d.png", picture);
  symlinkSync("../../pictures/a.png", join(folder, "game/models/link.png"));
  const gets = (...words) => {
    sinew("convert", ...words, "-o", "out.glb");
    return read("out.glb").includes(picture);
  };
  for (const uri of ["../../pictures/a.png", "../secret/b.png", "link.png"]) {
    assert.ok(!gets(textured(uri)), uri);
    assert.match(json("info", textured(uri)).warnings.join(), /--textures/);
  }
  for (const uri of ["../Textures/c.png", "maps/d.png"]) assert.ok(gets(textured(uri)), uri);

  const model = textured("../../pictures/a.png");
  assert.ok(gets(model, "--textures", "pictures"));
  sinew("new", "game/recipe.toml", model, "--textures", "pictures");
  assert.ok(gets("game/recipe.toml"));
  write("game/models/a.mtl", "newmtl m\nmap_Kd ../../pictures/a.png\n");
  write(
    "game/models/a.obj",
    "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
  );
  assert.ok(!gets("game/models/a.obj"));
  write("game/scene.toml", `nodes.a.model = { file = "models/a.obj", textures = "../pictures" }`);
  sinew("bake", "game/scene.toml", "--seconds", 0.1, "-o", "out.glb");
  assert.ok(read("out.glb").includes(picture));
});

test("a buffer that nothing uses is not copied", async () => {
  const secret = "what the user would never publish";
  write("notes.txt", secret);
  for (const withView of [false, true]) {
    const input = changed("extra.gltf", (root) => {
      root.buffers.push({ uri: "notes.txt", byteLength: secret.length });
      if (withView) root.bufferViews.push({ buffer: 1, byteLength: secret.length });
    });
    sinew("convert", input, "-o", "out.glb");
    assert.ok(!read("out.glb").includes(secret));
    await assertNoNewErrors(input, "out.glb");
  }
});

test("clips that share a view, compressed or not, take their keys with them", async () => {
  const io = new NodeIO();
  const document = await io.read(join(folder, "hero.gltf"));
  // This writer puts all animations in one view.
  await io.write(join(folder, "shared.glb"), document);
  const kick = document
    .getRoot()
    .listAnimations()
    .find((clip) => clip.getName() === "kick");
  const keys = bytesOf(kick.listSamplers()[0].getOutput().getArray());
  assert.ok(read("shared.glb").includes(keys));
  sinew("convert", "shared.glb", "--clip", "walk", "-o", "out.glb");
  assert.ok(!read("out.glb").includes(keys));
  assert.deepEqual(poseOf("out.glb"), poseOf("shared.glb"));

  run("gltfpack", "-i", "hero.gltf", "-kn", "-c", "-o", "packed.glb");
  sinew("convert", "packed.glb", "--clip", "walk", "-o", "out.glb");
  await assertNoNewErrors("packed.glb", "out.glb");
  assert.deepEqual(poseOf("out.glb"), poseOf("packed.glb"));
  const bytes = read("out.glb");
  const root = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
  for (const { input, output } of root.animations[0].samplers) {
    for (const accessor of [input, output])
      assert.equal(root.bufferViews[root.accessors[accessor].bufferView].extensions, undefined);
  }
});

test("an unknown extension keeps its own data, and not the mesh's", async () => {
  const sound = "a sound of a footstep";
  write("step.wav", sound);
  const input = changed("odd.gltf", (root) => {
    root.buffers.push({ uri: "step.wav", byteLength: sound.length });
    root.bufferViews.push({ buffer: 1, byteLength: sound.length });
    root.extensionsUsed = ["ACME_sound"];
    root.extensions = { ACME_sound: { view: root.bufferViews.length - 1 } };
  });
  sinew("convert", input, "--no-mesh", "-o", "out.gltf");
  await assertNoNewErrors(input, "out.gltf");
  const [mesh] = (await new NodeIO().read(join(folder, "hero.gltf"))).getRoot().listMeshes();
  const positions = bytesOf(mesh.listPrimitives()[0].getAttribute("POSITION").getArray());
  assert.ok(read("hero.bin").includes(positions) && !read("out.bin").includes(positions));
  const root = JSON.parse(read("out.gltf"));
  const { byteOffset, byteLength } = root.bufferViews[root.extensions.ACME_sound.view];
  assert.equal(read("out.bin").toString("utf8", byteOffset, byteOffset + byteLength), sound);
});

test("meshopt data is read under both names, and needs no fallback beside it", async () => {
  run("gltfpack", "-i", "hero.gltf", "-kn", "-cf", "-o", "cf.gltf");
  sinew("convert", "cf.gltf", "-o", "out.glb");
  assert.ok(!read("out.glb").includes("fallback.bin"));
  await assertNoNewErrors("cf.gltf", "out.glb");
  run("gltfpack", "-i", "hero.gltf", "-kn", "-c", "-o", "ext.gltf");
  write("khr.gltf", read("ext.gltf").toString().replaceAll("EXT_meshopt", "KHR_meshopt"));
  assert.deepEqual(poseOf("khr.gltf"), poseOf("ext.gltf"));
});

const page = { skip: !existsSync(join(source, "build/page/engine.wasm")) };
test("a site spares the folder's own files, and loses its old models", page, () => {
  write("site/index.html", "precious");
  assert.throws(() => sinew("web", "mannequin", "-o", "site"), /index\.html: is already there/);
  assert.deepEqual(readdirSync(join(folder, "site")), ["index.html"]);

  write("other/data/mine.bin", "precious");
  sinew("web", "hero.gltf", "-o", "other");
  assert.deepEqual(readdirSync(join(folder, "other/data")), ["0.bin", "mine.bin"]);
  sinew("web", "-o", "other");
  assert.deepEqual(readdirSync(join(folder, "other/data")), ["mine.bin"]);
});

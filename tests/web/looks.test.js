// Sinew's pictures beside those of three.js and three-vrm, under the same light.
// With SINEW_KEEP set to a folder, each pair is saved there.

import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";

import { Document, NodeIO } from "@gltf-transform/core";
import { SphereGeometry } from "three";

import { launch, serve } from "../support/browser.js";
import { folder, run, sinew, source } from "../support/program.js";

const corpus = join(source, "../shared/corpus");
const side = 480;
const light = { direction: [-0.5, -0.7, -1], intensity: 0.75, sky: 0.5, fov: 30 };

symlinkSync(join(source, "node_modules"), join(folder, "modules"));
const imports = {
  three: "./modules/three/build/three.module.js",
  "three/addons/": "./modules/three/examples/jsm/",
  vrm: "./modules/@pixiv/three-vrm/lib/three-vrm.module.js",
};
writeFileSync(
  join(folder, "index.html"),
  `<script type="importmap">${JSON.stringify({ imports })}</script>`,
);
const server = await serve(folder);
const browser = await launch();
after(async () => {
  await browser.close();
  server.close();
});

/** Runs in the page. A light of π shows a white matt surface as white, as one of 1 does in Sinew. */
async function drawWithThree({ file, eye, side, light }) {
  const three = await import("three");
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  const loader = new GLTFLoader();
  const { VRMLoaderPlugin } = await import("vrm");
  if (file.endsWith(".vrm")) loader.register((parser) => new VRMLoaderPlugin(parser));
  const model = await loader.loadAsync(file);
  const renderer = new three.WebGLRenderer({ antialias: true });
  renderer.setSize(side, side);
  const scene = new three.Scene();
  scene.background = new three.Color().setRGB(...Array(3).fill(light.sky), three.SRGBColorSpace);
  if (model.userData.vrm) {
    model.userData.vrm.materials.forEach((material) => material.update?.(0));
    scene.add(new three.AmbientLight(scene.background, Math.PI));
  } else {
    scene.environment = new three.PMREMGenerator(renderer).fromScene(scene).texture;
  }
  const sun = new three.DirectionalLight("white", Math.PI * light.intensity);
  sun.position.fromArray(light.direction).negate();
  model.scene.traverse((node) => (node.frustumCulled = false));
  scene.add(sun, model.scene);
  const camera = new three.PerspectiveCamera(light.fov, 1, 0.1, 100);
  camera.position.fromArray(eye);
  camera.lookAt(0, eye[1], 0);
  renderer.render(scene, camera);
  return renderer.domElement.toDataURL().split(",")[1];
}

function drawWithSinew(file, eye) {
  const scene = `world = { horizon = ${light.sky}, ambient = ${light.sky} }
    [nodes]
    model = { model = { file = "${file}", springs = false } }
    eye = { camera = { fov = ${light.fov} }, translate = [${eye}], look_at = [0, ${eye[1]}, 0] }
    sun = { light = { type = "directional", direction = [${light.direction}], intensity = ${light.intensity} } }`;
  writeFileSync(join(folder, "scene.toml"), scene);
  sinew("render", "scene.toml", "--size", `${side}x${side}`, "-o", "ours.png");
}

function pixels(file) {
  run("ffmpeg", ...`-v error -y -i ${file} -pix_fmt rgb24 -f rawvideo pixels.raw`.split(" "));
  return readFileSync(join(folder, "pixels.raw"));
}

/** Returns the mean difference out of 255, over what is not background in either picture. */
async function compare(file, eye) {
  drawWithSinew(file, eye);
  const page = await browser.newPage();
  await page.goto(server.address);
  const picture = await page.evaluate(drawWithThree, { file, eye, side, light });
  await page.close();
  writeFileSync(join(folder, "theirs.png"), Buffer.from(picture, "base64"));
  if (process.env.SINEW_KEEP) {
    const pair = join(process.env.SINEW_KEEP, file + ".png");
    run("ffmpeg", "-y", "-i", "ours.png", "-i", "theirs.png", "-filter_complex", "hstack", pair);
  }
  const [ours, theirs] = [pixels("ours.png"), pixels("theirs.png")];
  let [sum, count] = [0, 0];
  for (let i = 0; i < ours.length; ++i) {
    if (Math.abs(ours[i] - ours[0]) <= 1 && Math.abs(theirs[i] - ours[0]) <= 1) continue;
    sum += Math.abs(ours[i] - theirs[i]);
    ++count;
  }
  assert.ok(count > 0.08 * ours.length, "the model is in the picture");
  return sum / count;
}

/** Copies a GLB with its clips renamed away, so that both engines show its rest pose. */
function copyAtRest(path) {
  const bytes = readFileSync(join(corpus, path));
  const at = bytes.indexOf('"animations"');
  if (at >= 0) bytes.write('"animationz"', at);
  writeFileSync(join(folder, basename(path)), bytes);
  return basename(path);
}

test("spheres of each roughness and share of metal look as in three.js", async (t) => {
  const document = new Document();
  const buffer = document.createBuffer();
  const sphere = new SphereGeometry(0.45, 48, 24);
  const accessor = ({ array }, type) =>
    document.createAccessor("", buffer).setType(type).setArray(array);
  const shape = document
    .createPrimitive()
    .setAttribute("POSITION", accessor(sphere.attributes.position, "VEC3"))
    .setAttribute("NORMAL", accessor(sphere.attributes.normal, "VEC3"))
    .setIndices(accessor(sphere.index, "SCALAR"));
  const scene = document.createScene();
  for (let i = 0; i < 25; ++i) {
    const [column, row] = [i % 5, Math.floor(i / 5)];
    const material = document.createMaterial().setBaseColorFactor([0.9, 0.45, 0.15, 1]);
    material.setRoughnessFactor(0.1 + column * 0.225).setMetallicFactor(row / 4);
    const mesh = document.createMesh().addPrimitive(shape.clone().setMaterial(material));
    scene.addChild(
      document
        .createNode()
        .setMesh(mesh)
        .setTranslation([column - 2, row - 2, 0]),
    );
  }
  await new NodeIO().write(join(folder, "spheres.glb"), document);
  const difference = await compare("spheres.glb", [0, 0, 10]);
  t.diagnostic(`mean difference ${difference.toFixed(2)}`);
  assert.ok(difference < 4);
});

for (const [path, eye] of [
  ["mixamo/characters/avatar.glb", [0.6, 1.35, 1.8]],
  ["mixamo/characters/Soldier.glb", [0.6, 1.25, -2.2]],
  ["rigs/Knight.glb", [1.5, 1.25, 5]],
  ["rigs/Godette_vrm_v4.vrm", [0.6, 0.85, -3.4]],
]) {
  test(`${basename(path)} looks as in three.js`, { skip: !existsSync(corpus) }, async (t) => {
    const difference = await compare(copyAtRest(path), eye);
    t.diagnostic(`mean difference ${difference.toFixed(2)}`);
    assert.ok(difference < 4);
  });
}

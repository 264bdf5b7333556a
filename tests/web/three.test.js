// What `sinew/three` draws in a browser: the example's game, and instances beside ordinary models.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, serve } from "../support/browser.js";
import { folder, source } from "../support/program.js";
import { corpus, withCorpus } from "./project.js";

const example = readFileSync(join(source, "examples/three.html"), "utf8");
writeFileSync(join(folder, "index.html"), example);
writeFileSync(
  join(folder, "blank.html"),
  example.slice(0, example.indexOf('<script type="module">')),
);
const server = await serve(folder);
const browser = await launch();
after(async () => {
  await browser.close();
  server.close();
});

async function visit(path, use) {
  const page = await browser.newPage({ viewport: { width: 320, height: 200 } });
  page.setDefaultTimeout(90_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(server.address + path);
  await use(page).finally(() => assert.deepEqual(faults, []));
  await page.close();
}

test("the example's hero climbs to the ball, and kicks one of the crowd over, who gets up", () =>
  visit("?crowd=5", async (page) => {
    await page.waitForFunction(() => window.play);
    await page.keyboard.down("ArrowRight");
    await page.waitForFunction(() => window.score.balls === 1);
    await page.keyboard.up("ArrowRight");
    await page.keyboard.press("k");
    const phases = await page.evaluate(() => {
      const [member] = window.crowd.members;
      const seen = new Set();
      for (let tick = 0; tick < 900; tick++) {
        if (window.score.kicked === 0)
          member.teleport(window.hero.position.clone().add({ x: 0.9, y: 0, z: 0 }));
        if (window.score.kicked === 0 && tick % 100 === 99) window.walker.queue("kick");
        window.play(1 / 60);
        if (window.score.kicked > 0) seen.add(member.ragdollPhase);
      }
      return [...seen];
    });
    assert.deepEqual(phases, ["falling", "resting", "gathering", "rising", "off"]);
  }));

/** Draws three kicking characters as clones, as instances and as a crowd, and an empty floor. */
async function drawEachWay(file) {
  const THREE = await import("three");
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  const { clone } = await import("three/addons/utils/SkeletonUtils.js");
  const { VRMLoaderPlugin } =
    await import("./node_modules/@pixiv/three-vrm/lib/three-vrm.module.js");
  const { Rig } = await import("sinew/three");
  const loader = new GLTFLoader();
  if (file.endsWith(".vrm")) loader.register((parser) => new VRMLoaderPlugin(parser));
  const gltf = await loader.loadAsync(file);
  gltf.scene.traverse((part) =>
    Object.assign(part, { castShadow: true, receiveShadow: true, frustumCulled: false }),
  );
  const rig = await Rig.from(gltf);
  await rig.retarget("kick.bvh");

  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(320, 200);
  renderer.shadowMap.enabled = true;
  const camera = new THREE.PerspectiveCamera(30, 1.6);
  camera.position.set(0, 2.5, 5);
  camera.lookAt(0, 0.8, 0);
  const draw = (...objects) => {
    const lights = [new THREE.DirectionalLight("white", 2), new THREE.PointLight("white", 9)];
    lights.forEach((light, index) =>
      Object.assign(light, { castShadow: true }).position.set(4 * index - 2, 3, 2),
    );
    for (const light of lights) light.shadow.bias = -0.005;
    const floor = new THREE.Mesh(
      new THREE.PlaneGeometry(20, 20).rotateX(-Math.PI / 2),
      new THREE.MeshLambertMaterial(),
    );
    floor.receiveShadow = true;
    renderer.render(new THREE.Scene().add(floor, ...lights, ...objects), camera);
    const pixels = new Uint8Array(4 * 320 * 200);
    const gl = renderer.getContext();
    gl.readPixels(0, 0, 320, 200, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  };

  const options = { base: "kick" };
  const clones = [0, 1, 2].map(() => clone(gltf.scene));
  const [ordinary, instanced, crowd] = [
    rig.actors(clones, options),
    rig.instanced(3, options),
    rig.crowd(3, options),
  ];
  for (const index of [0, 1, 2]) {
    const [position, time] = [[1.3 * index - 1.3, 0, 0], 0.15 * index];
    for (const { members } of [ordinary, instanced]) {
      members[index].teleport(
        position,
        new THREE.Quaternion().setFromEuler(new THREE.Euler(0, index, 0)),
      );
      members[index].play("kick", 0, { time });
    }
    crowd.place(index, position, index);
    crowd.start(index, time);
  }
  for (const group of [ordinary, instanced, crowd]) group.update(0.2);
  // The module's memory grows between the step and the drawing.
  rig.instanced(30_000).dispose();
  const truth = draw(...clones);
  const unlike = (pixels) => pixels.filter((value, at) => Math.abs(value - truth[at]) > 24).length;
  return [draw(), draw(instanced.object), draw(crowd.object)].map(unlike);
}

for (const file of ["hero.glb", "mixamo/characters/Soldier.glb", "rigs/Godette_vrm_v4.vrm"]) {
  const name = file.split("/").at(-1);
  test(
    `instances look as ordinary models do, with their shadows: ${name}`,
    file === name ? {} : withCorpus,
    () =>
      visit("blank.html", async (page) => {
        if (file !== name) copyFileSync(join(corpus, file), join(folder, name));
        const [empty, instanced, crowd] = await page.evaluate(drawEachWay, name);
        assert.ok(
          empty > 10_000 && instanced < empty / 200 && crowd < empty / 50,
          `${empty} ${instanced} ${crowd}`,
        );
      }),
  );
}

// The example for three.js, from the packed module.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, serve } from "../support/browser.js";
import { folder, json, run, sinew, source } from "../support/program.js";

const packed = run("npm", "pack", "--silent", join(source, "web")).trim();
mkdirSync(join(folder, "node_modules/sinew"), { recursive: true });
run("tar", "xf", packed, "-C", "node_modules/sinew", "--strip-components=1");
symlinkSync(join(source, "node_modules/three"), join(folder, "node_modules/three"));
copyFileSync(join(source, "examples/three.html"), join(folder, "index.html"));
sinew("convert", "mannequin", "--clip", "kick", "-o", "kick.bvh");
const server = await serve(folder);
const browser = await launch();
after(async () => {
  await browser.close();
  server.close();
});

async function visit(character, use) {
  sinew("convert", character, "--clip", 0, "-o", "hero.glb");
  const page = await browser.newPage({ viewport: { width: 320, height: 200 } });
  page.setDefaultTimeout(90_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(server.address);
  await page.waitForFunction(() => window.walker).catch(() => assert.fail(faults.join("\n")));
  await use(page);
  assert.deepEqual(faults, []);
  await page.close();
}

const soldier = join(source, "../shared/corpus/mixamo/characters/Soldier.glb");
for (const character of ["mannequin", soldier].filter(
  (name) => name === "mannequin" || existsSync(name),
)) {
  test(`a mixer plays a retargeted clip as Sinew does, and a walker climbs stairs: ${character}`, () =>
    visit(character, async (page) => {
      const bones = await page.evaluate(async () => {
        const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
        const { scene } = await new GLTFLoader().loadAsync("hero.glb");
        const mixer = new window.THREE.AnimationMixer(scene);
        mixer.clipAction(window.kick).play();
        mixer.update(0.5);
        const found = {};
        scene.traverse((bone) => {
          if (bone.isBone)
            found[bone.userData.name] = bone.getWorldPosition(new window.THREE.Vector3()).toArray();
        });
        return found;
      });
      const clips = json("info", "hero.glb", "kick.bvh").clips;
      const { nodes } = json(
        "pose",
        "hero.glb",
        "kick.bvh",
        "--clip",
        clips.length - 1,
        "--time",
        0.5,
      );
      assert.ok(Object.keys(bones).length > 40);
      for (const { name, position } of nodes.filter((node) => node.name in bones))
        assert.ok(Math.hypot(...position.map((x, i) => x - bones[name][i])) < 0.003, name);

      await page.keyboard.down("ArrowRight");
      await page.waitForFunction(() => window.hero.position.z > 4);
      await page.keyboard.up("ArrowRight");
      await page.waitForFunction(() => Math.abs(window.hero.position.y - 0.85) < 0.01);
    }));
}

test("a walker plays a take that was retargeted, by motion matching", () =>
  visit("mannequin", async (page) => {
    sinew("bake", join(source, "tests/support/capture/stage.toml"), "-o", "take.glb");
    const [travel, complaint] = await page.evaluate(async () => {
      const options = { method: "matching", snap: 0, solids: () => undefined };
      const complaint = await Promise.resolve()
        .then(() => window.rig.walker(options))
        .catch((error) => error.message);
      await window.rig.retarget("take.glb");
      const { Mesh, PlaneGeometry } = window.THREE;
      const floor = new Mesh(new PlaneGeometry(50, 50).rotateX(-Math.PI / 2));
      const walker = window.rig.walker({ ...options, solids: [floor] });
      const start = window.hero.position.x;
      for (let tick = 0; tick < 180; tick++)
        walker.update(1 / 60, { velocity: { x: 1.2, y: 0, z: 0 } });
      return [window.hero.position.x - start, complaint];
    });
    assert.match(complaint, /matching needs takes/);
    assert.ok(travel > 3 && travel < 3.6, `${travel}`);
  }));

test("a walker collapses, comes to rest and gets up", () =>
  visit("mannequin", async (page) => {
    const [phases, lowest, last] = await page.evaluate(() => {
      const { Mesh, PlaneGeometry, Vector3 } = window.THREE;
      const floor = new Mesh(new PlaneGeometry(50, 50).rotateX(-Math.PI / 2));
      const walker = window.rig.walker({ solids: [floor], ragdoll: true });
      const [phases, heights] = [new Set(), []];
      walker.update(1 / 60);
      walker.collapse({ x: 2, y: 0, z: 0 });
      for (let tick = 0; tick < 500; tick++) {
        walker.update(1 / 60);
        phases.add(walker.ragdollPhase);
        heights.push(window.hero.getObjectByName("Head").getWorldPosition(new Vector3()).y);
        if (walker.ragdollPhase === "resting") walker.getUp();
      }
      return [[...phases], Math.min(...heights), heights.at(-1)];
    });
    assert.deepEqual(phases, ["falling", "resting", "gathering", "rising", "off"]);
    assert.ok(lowest > 0 && lowest < 0.3 && last > 1.5, `${lowest} ${last}`);
  }));

test("bad input and a raycast that throws are errors that say why", () =>
  visit("mannequin", async (page) => {
    const messages = await page.evaluate(() => {
      const solids = () => {
        throw new Error("my own");
      };
      const tries = [
        () => window.rig.retarget(new File(["no"], "bad.fbx")),
        () => window.walker.queue("kik"),
        () => window.rig.walker({ solids }).update(0.1),
      ];
      return Promise.all(
        tries.map((act) =>
          Promise.resolve()
            .then(act)
            .catch((error) => error.message),
        ),
      );
    });
    assert.match(messages.join("\n"), /^bad\.fbx: .*\n.*kik.*\nmy own$/);
  }));

const small = join(source, "../shared/corpus/small");
test("morphs with no name or one name, and a VRM's expressions", { skip: !existsSync(small) }, () =>
  visit("mannequin", async (page) => {
    const vrm = "node_modules/@pixiv/three-vrm/lib/three-vrm.module.js";
    copyFileSync(join(source, vrm), join(folder, "three-vrm.js"));
    copyFileSync(join(small, "../rigs/Godette_vrm_v4.vrm"), join(folder, "avatar.vrm"));
    const morphTracks = (model, clip) => {
      copyFileSync(join(small, clip), join(folder, clip));
      return page.evaluate(
        async ([model, clip]) => {
          const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
          const { VRMLoaderPlugin } = await import("./three-vrm.js");
          const { Rig } = await import("sinew/three");
          const loader = new GLTFLoader();
          if (model.endsWith(".vrm")) loader.register((parser) => new VRMLoaderPlugin(parser));
          const rig = await Rig.from((await loader.loadAsync(model)).scene);
          const [{ tracks }] = await rig.retarget(clip);
          return tracks.filter(({ name }) => name.includes("morph")).length;
        },
        [model, clip],
      );
    };
    for (const file of ["three_unnamed_morphs.glb", "three_same_morph_name.glb"])
      assert.equal(await morphTracks(file, file), 1, file);
    assert.ok((await morphTracks("avatar.vrm", "face_only.vrma")) >= 2);
  }),
);

// The packed module, with no configuration, in Node and through each bundler in Chromium.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, serve } from "../support/browser.js";
import { folder, run, source } from "../support/program.js";
import "./project.js";

writeFileSync(
  join(folder, "game.js"),
  `import * as THREE from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { Rig } from "sinew/three";

/** For a GLB, an FBX and a VRM: how far it walks in two seconds, and how high it then kicks. */
export async function play(read) {
  const solids = [new THREE.Mesh(new THREE.BoxGeometry(50, 2, 50).translate(0, -1, 0))];
  const glb = await new GLTFLoader().parseAsync(await read("hero.glb"), "");
  const fbx = new FBXLoader().parse(await read("hero.fbx"), "");
  fbx.scale.setScalar(fbx.userData.unitScaleFactor / 100);
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  const { vrm } = (await loader.parseAsync(await read("hero.vrm"), "")).userData;
  const results = [];
  for (const model of [glb, fbx, vrm]) {
    const [rig, root] = [await Rig.from(model), model.scene ?? model];
    await rig.retarget("kick.bvh");
    const walker = rig.walker({ solids });
    let highest = 0;
    for (let tick = 0; tick < 240; tick++) {
      if (tick === 150) walker.queue("kick");
      walker.update(1 / 60, { velocity: [0, 0, tick < 120 ? 1.4 : 0] });
      model.update?.(1 / 60);
      highest = Math.max(highest, root.getObjectByName("RightFoot").getWorldPosition(new THREE.Vector3()).y);
    }
    results.push([root.position.z, highest]);
  }
  return results;
}`,
);
writeFileSync(
  join(folder, "main.js"),
  `import { play } from "./game.js";
window.results = play(async (name) => (await fetch(name)).arrayBuffer());`,
);
const page = '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>';
writeFileSync(join(folder, "index.html"), page);
mkdirSync(join(folder, "public"));
for (const file of ["hero.glb", "hero.fbx", "hero.vrm", "kick.bvh"])
  cpSync(join(folder, file), join(folder, "public", file));

const browser = await launch();
after(() => browser.close());

function assertPlayed(results) {
  assert.equal(results.length, 3);
  for (const [distance, height] of results)
    assert.ok(
      Math.abs(distance - 2.8) < 0.3 && Math.abs(height - 1.5) < 0.15,
      JSON.stringify(results),
    );
}

async function assertPlays(address) {
  const tab = await browser.newPage();
  const faults = [];
  tab.on("pageerror", (error) => faults.push(error.message));
  await tab.goto(address, { timeout: 120_000 });
  await tab.waitForFunction(() => "results" in window).catch(() => assert.fail(faults.join("\n")));
  assertPlayed(await tab.evaluate(() => window.results));
  await tab.close();
}

async function assertBundlePlays(output, withPage = true) {
  if (withPage) writeFileSync(join(folder, output, "index.html"), page);
  cpSync(join(folder, "public"), join(folder, output), { recursive: true });
  const server = await serve(join(folder, output));
  await assertPlays(server.address).finally(server.close);
}

test("Node", () => {
  const script = `import { readFileSync } from "node:fs";
import { play } from "./game.js";
console.log(JSON.stringify(await play((name) => new Uint8Array(readFileSync(name)).buffer)));`;
  assertPlayed(
    JSON.parse(run("node", "--input-type=module", "-e", script).trim().split("\n").at(-1)),
  );
});

for (const [version, name] of Object.entries({ 7: "vite7", 8: "vite" })) {
  test(`Vite ${version}, serving and building`, async () => {
    const vite = await import(name);
    assert.match(vite.version, new RegExp(`^${version}\\.`));
    const options = { root: folder, logLevel: "error" };
    const server = await vite.createServer({ ...options, server: { host: "127.0.0.1", port: 0 } });
    await server.listen();
    await assertPlays(server.resolvedUrls.local[0]).finally(() => server.close());
    await vite.build(options);
    await assertBundlePlays("dist", false);
  });
}

test("webpack", async () => {
  const { default: webpack } = await import("webpack");
  const options = {
    mode: "development",
    context: folder,
    entry: "./main.js",
    output: { path: join(folder, "webpack") },
  };
  const stats = await new Promise((done) => webpack(options, (_, result) => done(result)));
  assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
  await assertBundlePlays("webpack");
});

test("esbuild", async () => {
  run(
    join(source, "node_modules/.bin/esbuild"),
    "main.js",
    "--bundle",
    "--minify",
    "--outdir=esbuild",
  );
  await assertBundlePlays("esbuild");
});

test("its types accept the manual's calls, and refuse a wrong option", () => {
  cpSync(join(source, "node_modules/@types/three"), join(folder, "node_modules/@types/three"), {
    recursive: true,
  });
  writeFileSync(
    join(folder, "typed.ts"),
    `import { Group, Vector3 } from "three";
import { Rig } from "sinew/three";
const rig = await Rig.from(new Group());
rig.walker({ solids: [], jumpHeight: 1 }).update(0.1, { velocity: [0, 0, 1], facing: new Vector3() });
rig.actor({ values: { speed: 0 }, constraints: [{ name: "arm", kind: "twoBone", joints: ["a", "b", "c"] }] }).setValue("speed", 1);
// @ts-expect-error: it is misspelt
rig.actor({ constraints: [{ kind: "twobone" }] });`,
  );
  const flags = [
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  run(join(source, "node_modules/.bin/tsc"), ...flags, "typed.ts");
});

// Times 1,000 characters that each blend two clips, in Sinew and in three.js, in one page.

import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { launch, serve } from "../tests/support/browser.js";
import { folder, run, sinew, source } from "../tests/support/program.js";

async function measure() {
  const { AnimationMixer } = await import("three");
  const { GLTFLoader } = await import("./three/examples/jsm/loaders/GLTFLoader.js");
  const { clone } = await import("./three/examples/jsm/utils/SkeletonUtils.js");
  const engine = await (await import("./bench/bench-engine.js")).default();
  const bytes = await (await fetch("crowd.glb")).arrayBuffer();
  engine.FS.writeFile("/crowd.glb", new Uint8Array(bytes));
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes, "");

  const count = 1000;
  const theirs = Array.from({ length: count }, (_, c) => {
    const [weight, ...shares] = [0.618, 0.755, 0.57].map((step) => (0.3 + c * step) % 1);
    const times = shares.map((share, clip) => share * animations[clip].duration);
    engine._crowd_add(...times, weight);
    const root = clone(scene);
    const mixer = new AnimationMixer(root);
    times.forEach((time, clip) =>
      Object.assign(mixer.clipAction(animations[clip]).play(), {
        time,
        weight: clip ? 1 - weight : weight,
      }),
    );
    return { root, mixer, skeleton: root.getObjectByProperty("isSkinnedMesh", true).skeleton };
  });
  const jobs = {
    sinew: () => engine._crowd_pose(1 / 60),
    three: () => {
      for (const { root, mixer, skeleton } of theirs) {
        mixer.update(1 / 60);
        root.updateMatrixWorld();
        skeleton.update();
      }
    },
  };

  // The hips' matrix of each, which both have first.
  jobs.three();
  const ours = engine.HEAPF32.subarray(jobs.sinew() / 4);
  const apart = Math.max(
    ...[0, 1, 2].map((row) =>
      Math.abs(ours[4 * row + 3] - theirs[0].skeleton.boneMatrices[12 + row]),
    ),
  );
  if (!(apart < 0.01)) throw new Error(`the poses are ${apart} m apart`);

  const times = { sinew: [], three: [] };
  for (let turn = 0; turn < 21; ++turn) {
    for (const [name, job] of Object.entries(jobs)) {
      const start = performance.now();
      let calls = 0;
      for (; performance.now() - start < 150; ++calls) job();
      times[name].push((performance.now() - start) / calls);
    }
  }
  const [sinew_ms, three_ms] = Object.values(times).map((list) => list.sort((a, b) => a - b)[10]);
  return { sinew_ms, three_ms, ratio: three_ms / sinew_ms };
}

run("ninja", "-C", join(source, "build/browser"), "bench-engine");
sinew("convert", "mannequin", "--clip", "walk", "--clip", "run", "-o", "crowd.glb");
symlinkSync(join(source, "build/browser/bench"), join(folder, "bench"));
symlinkSync(join(source, "node_modules/three"), join(folder, "three"));
writeFileSync(
  join(folder, "index.html"),
  '<script type="importmap">{"imports": {"three": "./three/build/three.module.js"}}</script>',
);
const server = await serve(folder);
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(server.address);
  console.log(await page.evaluate(measure));
} finally {
  await browser.close();
  server.close();
}

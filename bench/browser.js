// Times 500 characters that each blend two clips, up to data that is ready to draw, in one page:
// through `sinew/three`, with AnimationMixers, and with @three.ez/instanced-mesh.
//
// node bench/browser.js [CHARACTER]

import { symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { launch, serve } from "../tests/support/browser.js";
import { folder, run, sinew, source } from "../tests/support/program.js";

const page = `
import * as THREE from "three";
export { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
export { clone } from "three/addons/utils/SkeletonUtils.js";
export { InstancedMesh2 } from "@three.ez/instanced-mesh";
export { Rig } from ${JSON.stringify(join(source, "web/dist/three.js"))};
export { THREE };`;

async function measure() {
  const { THREE, GLTFLoader, clone, InstancedMesh2, Rig } = await import("./all.js");
  const gltf = await new GLTFLoader().loadAsync("crowd.glb");
  const [count, step] = [500, 1 / 60];
  const each = (make) => Array.from({ length: count }, (_, index) => make(index));
  // For each character, its weight of the walk and its times in both clips.
  const plays = each((index) => {
    const [weight, ...shares] = [0.618, 0.755, 0.57].map((stride) => (0.3 + index * stride) % 1);
    return shares.map((share, clip) => ({
      time: share * gltf.animations[clip].duration,
      weight: clip ? 1 - weight : weight,
    }));
  });
  function mixerOn(root, play) {
    const mixer = new THREE.AnimationMixer(root);
    const actions = gltf.animations.map((clip, index) =>
      Object.assign(mixer.clipAction(clip).play(), play[index]),
    );
    // A model's meshes may each have a skeleton of the same bones, and one would do.
    return { root, mixer, actions, skin: root.getObjectByProperty("isSkinnedMesh", true) };
  }
  const mixers = plays.map((play) => mixerOn(clone(gltf.scene), play));

  // One mixer poses one skeleton for each instance in turn, as that library's examples do.
  const shared = mixerOn(clone(gltf.scene), plays[0]);
  shared.root.updateMatrixWorld();
  const batch = new InstancedMesh2(shared.skin.geometry.clone(), shared.skin.material, {
    capacity: count,
  });
  batch.addInstances(count).initSkeleton(shared.skin.skeleton);

  const rig = await Rig.from(gltf);
  const options = { direct: gltf.animations.map(({ name }) => ({ clip: name })) };
  const instanced = rig.instanced(count, options);
  const group = rig.actors(
    each(() => clone(gltf.scene)),
    options,
  );
  const models = each(() => clone(gltf.scene));
  const lone = models.map((model) => rig.actor({ ...options, model }));
  for (const actors of [instanced.members, group.members, lone])
    plays.forEach((play, index) => play.forEach((one, clip) => actors[index].setDirect(clip, one)));

  let clock = 0;
  const jobs = {
    instanced: () => instanced.update(step),
    mixers_with_matrices: () => {
      for (const { root, mixer, skin } of mixers) {
        mixer.update(step);
        root.updateMatrixWorld();
        skin.skeleton.update();
      }
    },
    instanced_mesh: () => {
      clock += step;
      plays.forEach((play, index) => {
        shared.actions.forEach((action, clip) => {
          action.time = (play[clip].time + clock) % action.getClip().duration;
          action.weight = play[clip].weight;
        });
        shared.mixer.update(0);
        batch.setBonesAt(index);
      });
    },
    mixers: () => mixers.forEach(({ mixer }) => mixer.update(step)),
    lone_actors: () => lone.forEach((actor) => actor.update(step)),
    group: () => group.update(step),
  };

  jobs.mixers();
  jobs.lone_actors();
  const [ours, theirs] = [models[7], mixers[7].root].map(
    (root) =>
      root.getObjectsByProperty("isBone", true).find(({ name }) => /LeftLeg$/.test(name))
        .quaternion,
  );
  if (!(ours.angleTo(theirs) < 0.03))
    throw new Error(`the knees are ${ours.angleTo(theirs)} radians apart`);

  const times = Object.fromEntries(Object.keys(jobs).map((name) => [name, []]));
  for (let turn = 0; turn < 15; ++turn) {
    for (const [name, job] of Object.entries(jobs)) {
      const start = performance.now();
      let calls = 0;
      for (; performance.now() - start < 150; ++calls) job();
      times[name].push((performance.now() - start) / calls);
    }
  }
  const ms = Object.fromEntries(
    Object.entries(times).map(([name, list]) => [name, list.sort((a, b) => a - b)[7]]),
  );
  const solids = [];
  const walker_ms = [0, 1].map((index) => {
    const start = performance.now();
    rig.walker({ solids, model: models[index] });
    return performance.now() - start;
  });
  const ratios = {
    instanced_to_mixers: ms.mixers_with_matrices / ms.instanced,
    instanced_to_instanced_mesh: ms.instanced_mesh / ms.instanced,
    lone_actors_to_mixers: ms.mixers / ms.lone_actors,
    group_to_mixers: ms.mixers / ms.group,
  };
  return { ms, ratios, walker_ms };
}

const character = process.argv[2] ? resolve(process.argv[2]) : "mannequin";
for (const clip of ["walk", "run"])
  sinew("convert", "mannequin", "--clip", clip, "--in-place", "-o", `my ${clip}.glb`);
sinew(
  "convert",
  character,
  "my walk.glb",
  "my run.glb",
  "--clip",
  "my walk",
  "--clip",
  "my run",
  "-o",
  "crowd.glb",
);
symlinkSync(join(source, "node_modules"), join(folder, "node_modules"));
writeFileSync(join(folder, "page.js"), page);
run("node_modules/.bin/esbuild", "page.js", "--bundle", "--format=esm", "--outfile=all.js");
writeFileSync(join(folder, "index.html"), "");
const server = await serve(folder);
const browser = await launch();
try {
  const tab = await browser.newPage();
  await tab.goto(server.address);
  console.log(await tab.evaluate(measure));
} finally {
  await browser.close();
  server.close();
}

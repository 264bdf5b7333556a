// What `sinew/three` does to the objects of three.js. It needs no browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { folder, json, sinew, source } from "../support/program.js";
import { corpus, withCorpus } from "./project.js";

writeFileSync(
  join(folder, "all.js"),
  `export * as THREE from "three";
export { BVHLoader } from "three/addons/loaders/BVHLoader.js";
export { FBXLoader } from "three/addons/loaders/FBXLoader.js";
export { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
export { clone } from "three/addons/utils/SkeletonUtils.js";
export { VRMLoaderPlugin } from "@pixiv/three-vrm";
export * from "sinew/three";`,
);
const all = await import(pathToFileURL(join(folder, "all.js")));
const { THREE, BVHLoader, FBXLoader, GLTFLoader, VRMLoaderPlugin, clone, Rig, SinewError, Walker } =
  all;
const { BoxGeometry, Group, Mesh, Vector3 } = THREE;
process.chdir(folder);
sinew("convert", "mannequin", "-o", "all.glb");
// Node has no images.
const noTextures = () => ({
  name: "none",
  loadTexture: () => Promise.resolve(new THREE.Texture()),
});
THREE.TextureLoader.prototype.load = () => new THREE.Texture();
console.warn = () => {};

const tick = 1 / 60;
const bytesOf = (file) => new Uint8Array(readFileSync(file)).buffer;
function load(file = "all.glb") {
  const loader = new GLTFLoader().register(noTextures);
  if (file.endsWith(".vrm")) loader.register((parser) => new VRMLoaderPlugin(parser));
  return loader.parseAsync(bytesOf(file), "");
}
const box = (size, centre) => new Mesh(new BoxGeometry(...size).translate(...centre));
const floor = () => box([80, 2, 80], [0, -1, 0]);
const at = (root, name) =>
  (name ? root.getObjectByName(name) : root).getWorldPosition(new Vector3());
function run(actor, seconds, input, each = () => {}) {
  for (let step = 0; step < Math.round(seconds / tick); step++) {
    actor.update(tick, input);
    each();
  }
}
function assertNear(point, wanted, within) {
  const truth = Array.isArray(wanted) ? new Vector3(...wanted) : wanted;
  assert.ok(point.distanceTo(truth) < within, `${point.toArray()} is not at ${truth.toArray()}`);
}
function mix(root, clip, time) {
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(clip).play();
  mixer.update(time);
}
async function hero() {
  const gltf = await load();
  return [await Rig.from(gltf), gltf.scene];
}

for (const file of ["hero.glb", join(corpus, "mixamo/characters/Soldier.glb")]) {
  test(
    `a mixer plays a retargeted clip as the command does: ${file}`,
    file === "hero.glb" ? {} : withCorpus,
    async () => {
      const { scene } = await load(file);
      const [kick] = await (await Rig.from(scene)).retarget("kick.bvh");
      mix(scene, kick, 0.5);
      const { nodes } = json("pose", file, "kick.bvh", "--clip", "kick", "--time", 0.5);
      const bones = scene.getObjectsByProperty("isBone", true);
      assert.ok(bones.length > 40);
      for (const bone of bones)
        assertNear(at(bone), nodes.find(({ name }) => name === bone.userData.name).position, 0.003);
    },
  );
}

test("a clip may be bytes, a Blob, a .gltf with its buffer, or an AnimationClip with its skeleton", async () => {
  sinew("convert", "mannequin", "--clip", "kick", "-o", "apart.gltf");
  sinew("convert", "mannequin", "--clip", "kick", "-o", "kick.fbx");
  const { nodes } = json("pose", "mannequin", "--clip", "kick", "--time", 0.5);
  const bvh = new BVHLoader().parse(readFileSync("kick.bvh", "utf8"));
  const fbx = new FBXLoader().parse(bytesOf("kick.fbx"), "");
  for (const [given, options, name] of [
    [readFileSync("kick.fbx"), { name: "Kick.fbx" }, "Kick"],
    [new Blob([bytesOf("kick.bvh")]), {}, "clip"],
    [new File([bytesOf("kick.bvh")], "a.bvh"), {}, "a"],
    ["apart.gltf", {}, "apart"],
    [bvh.clip, { skeleton: bvh.skeleton, name: "b" }, "b"],
    [fbx.animations[0], { skeleton: fbx, name: "c" }, "c"],
  ]) {
    const { scene } = await load("hero.glb");
    const [clip] = await (await Rig.from(scene)).retarget(given, options);
    assert.equal(clip.name, name);
    mix(scene, clip, 0.5);
    assertNear(
      at(scene, "RightFoot"),
      nodes.find((node) => node.name === "RightFoot").position,
      0.02,
    );
  }
});

test("an actor plays the model's own clips as a mixer does", async () => {
  const [[rig, scene], other] = [await hero(), await load()];
  run(
    rig.actor({
      base: "once",
      moves: [{ name: "once", clips: [{ clip: "kick" }], asAuthored: true }],
    }),
    0.5,
  );
  mix(
    other.scene,
    other.animations.find(({ name }) => name === "kick"),
    0.5,
  );
  for (const name of ["RightFoot", "LeftHand", "Head"])
    assertNear(at(scene, name), at(other.scene, name), 0.003);
});

test("a walker keeps to the world under a scaled, turned and raised parent", async () => {
  for (const early of [true, false]) {
    const { scene } = await load();
    const parent = new Group();
    parent.position.set(1, 2, 3);
    parent.rotation.y = 2;
    parent.scale.setScalar(0.5);
    if (early) parent.add(scene);
    const rig = await Rig.from(scene);
    parent.add(scene);
    const walker = rig.walker({ solids: [floor(), box([9, 9, 1], [0, 0, 5.5])] });
    run(walker, 1, {});
    assertNear(at(scene), [1, 0, 3], 0.01);
    run(walker, 4, { velocity: [0, 0, 1] });
    assertNear(at(scene), [1, 0, 4.86], 0.08);
    assertNear(at(scene, "Head"), [1, 0.78, 4.86], 0.12);
  }
});

test("an actor goes along with a parent that moves", async () => {
  const [rig, scene] = await hero();
  const cart = new Group().add(scene);
  run(rig.actor({ base: "idle" }), 1, {}, () => (cart.position.x += tick));
  assertNear(at(scene), [1, 0, 0], 0.02);
});

test("an FBX with Z up walks upright", withCorpus, async () => {
  const model = new FBXLoader().parse(bytesOf(join(corpus, "rigs/SK_Mannequin.FBX")), "");
  assert.notEqual(model.rotation.x, 0);
  model.scale.setScalar(0.01);
  const rig = await Rig.from(model);
  const [kick] = await rig.retarget("kick.bvh");
  const twin = clone(model);
  run(rig.walker({ solids: [floor()] }), 2, { velocity: [1.4, 0, 0] });
  assertNear(at(model, "head"), [2.6, 1.6, 0], 0.25);
  mix(twin, kick, 0.5);
  assert.ok(at(twin, "foot_r").y > 1.3 && at(twin, "foot_l").y < 0.2);
});

test("solids may be instanced, batched, thin, moving, added, removed, or no meshes at all", async () => {
  const [rig, scene] = await hero();
  const tiles = new THREE.InstancedMesh(new THREE.PlaneGeometry(30, 30), undefined, 1);
  tiles.setMatrixAt(0, new THREE.Matrix4().makeRotationX(-Math.PI / 2));
  tiles.rotation.y = 1;
  const poles = new THREE.BatchedMesh(4, 100, 100);
  const pole = poles.addGeometry(new BoxGeometry(0.02, 6, 0.02));
  poles.deleteInstance(poles.addInstance(pole));
  for (let x = -0.3; x < 0.4; x += 0.3)
    poles.setMatrixAt(poles.addInstance(pole), new THREE.Matrix4().setPosition(x + 0.1, 0, 2));
  const level = new Group().add(tiles, poles, new THREE.Sprite(), new THREE.Points(), scene);
  const walker = rig.walker({ solids: [level] });
  run(walker, 3, { velocity: [0, 0, 1.4] });
  assert.ok(
    Math.abs(scene.position.y) < 0.01 && scene.position.z > 1.5 && scene.position.z < 1.9,
    scene.position.toArray(),
  );

  const lift = box([4, 0.2, 4], [0, 0, 4]);
  level.remove(poles).add(lift);
  const trodden = new Set();
  run(walker, 1.7, { velocity: [0, 0, 1.4] }, () =>
    walker.happened.forEach(({ object }) => trodden.add(object)),
  );
  assert.ok(trodden.has(lift));
  run(walker, 1, {});
  const start = at(scene);
  run(walker, 2, {}, () => lift.position.add(new Vector3(tick, tick, 0)));
  assertNear(at(scene), start.add(new Vector3(2, 2, 0)), 0.06);
});

test("a raycast of your own is a world too", async () => {
  const [rig, scene] = await hero();
  const solids = (origin, way) =>
    way.y < 0 && origin.y >= -1
      ? { distance: (origin.y + 1) / -way.y, normal: new Vector3(0, 1, 0) }
      : null;
  run(rig.walker({ solids }), 2, {});
  assertNear(at(scene), [0, -1, 0], 0.01);
});

test("what no clip drives is left alone, and a clone may hold a sword", async () => {
  const gltf = await load();
  const camera = Object.assign(new THREE.PerspectiveCamera(), { name: "eye" });
  const face = Object.assign(box([0.1, 0.1, 0.1], [0, 0, 0]), {
    morphTargetDictionary: { grin: 0 },
    morphTargetInfluences: [0],
  });
  gltf.scene.getObjectByName("Head").add(camera, face);
  const rig = await Rig.from(gltf);
  const twin = clone(gltf.scene);
  twin
    .getObjectByName("RightHand")
    .add(box([0.02, 1, 0.02], [0, 0, 0]))
    .children.reverse();
  camera.position.z = 3;
  face.morphTargetInfluences[0] = 0.7;
  for (const model of [gltf.scene, twin]) run(rig.actor({ base: "jab", model }), 0.3);
  assert.deepEqual([camera.position.z, face.morphTargetInfluences[0]], [3, 0.7]);
  assertNear(at(twin, "RightHandIndex3"), at(gltf.scene, "RightHandIndex3"), 1e-5);
  assert.throws(
    () => rig.actor({ model: new Group() }),
    /no clone of the rig's: it has no bone "Hips"/,
  );
});

test("morphs with no name, or with one name on two meshes, keep apart", withCorpus, async () => {
  for (const name of ["three_unnamed_morphs.glb", "three_same_morph_name.glb"]) {
    const file = join(corpus, "small", name);
    const [ours, theirs] = [await load(file), await load(file)];
    const rig = await Rig.from(ours);
    const [{ tracks, duration }] = await rig.retarget(file);
    assert.equal(tracks.filter((track) => track.name.includes("morph")).length, 1, name);
    const weights = ({ scene }) =>
      scene
        .getObjectsByProperty("isMesh", true)
        .flatMap((mesh) => mesh.morphTargetInfluences ?? []);
    const clips = [{ clip: rig.clipNames[0] }];
    rig
      .actor({ base: "a", moves: [{ name: "a", clips, asAuthored: true }] })
      .update(0.4 * duration);
    mix(theirs.scene, theirs.animations[0], 0.4 * duration);
    assert.ok(Math.max(...weights(theirs)) > 0.1);
    weights(theirs).forEach((weight, index) =>
      assert.ok(Math.abs(weight - weights(ours)[index]) < 0.01, name),
    );
  }
});

test("a VRM keeps its pose, expressions and gaze through its own update", withCorpus, async () => {
  const [file, face] = [
    join(corpus, "rigs/Godette_vrm_v4.vrm"),
    join(corpus, "small/face_only.vrma"),
  ];
  const { nodes } = json("pose", file, "kick.bvh", "--clip", "kick", "--time", 0.5);
  for (const byMixer of [true, false]) {
    const { vrm } = (await load(file)).userData;
    const rig = await Rig.from(vrm);
    const [[kick], [faces]] = [await rig.retarget("kick.bvh"), await rig.retarget(face)];
    const play = (clip, time) => {
      const moves = [{ name: "a", clips: [{ clip: clip.name }], asAuthored: true }];
      if (byMixer) mix(vrm.scene, clip, time);
      else rig.actor({ base: "a", moves }).update(time);
      vrm.update(tick);
    };
    play(kick, 0.5);
    for (const role of ["rightFoot", "leftHand", "head"]) {
      const bone = vrm.humanoid.getRawBoneNode(role);
      assertNear(at(bone), nodes.find(({ name }) => name === bone.userData.name).position, 0.01);
    }
    play(faces, faces.duration / 2);
    const weights = vrm.scene
      .getObjectsByProperty("isMesh", true)
      .flatMap((mesh) => mesh.morphTargetInfluences ?? []);
    assert.ok(Math.max(...weights) > 0.2);

    const actor = rig.actor();
    const gaze = (x) => {
      actor.lookAt([x, 1, 0]);
      actor.setWeight("look", 0);
      actor.setExpression("happy", 0.6);
      run(actor, 0.5, {}, () => vrm.update(tick));
      return [
        vrm.humanoid.getRawBoneNode("leftEye")?.quaternion.y,
        vrm.expressionManager.getValue("lookLeft"),
      ].map((n) => n ?? 0);
    };
    const [left, right] = [gaze(5), gaze(-5)];
    assert.ok(Math.hypot(left[0] - right[0], left[1] - right[1]) > 0.05, `${left} ${right}`);
    assert.ok(Math.abs(vrm.expressionManager.getValue("happy") - 0.6) < 1e-3);
  }
});

test("blend spaces, layers, IK, events, attachments, hit volumes and snapshots", async () => {
  const [rig, scene] = await hero();
  const options = {
    base: "go",
    values: { pace: 0 },
    layers: [{ name: "arms", mask: { Spine: 1 } }],
    moves: [
      {
        name: "go",
        byX: "pace",
        clips: [
          { clip: "idle", x: 0 },
          { clip: "walk", x: 1 },
        ],
      },
      { name: "jab", layer: "arms", events: { blow: 0.1 } },
    ],
    constraints: [
      { name: "reach", kind: "twoBone", joints: ["rightUpperArm", "rightLowerArm", "rightHand"] },
    ],
    attachments: [{ name: "grip", joint: "rightHand" }],
    volumes: [
      { name: "fist", joint: "leftHand", radius: 0.1 },
      { name: "body", joint: "head", radius: 0.3 },
    ],
  };
  const twin = clone(scene);
  twin.position.set(0.4, 0, 0.85);
  const group = rig.actors([scene, twin], options);
  const [actor, other] = group.members;
  actor.setTarget("reach", [-0.3, 1.3, 0.3]);
  actor.queue("jab");
  const [events, contacts] = [[], []];
  run(group, 1, {}, () => {
    events.push(...actor.events);
    contacts.push(actor.contact("fist", other, "body"));
  });
  assert.deepEqual(
    [events.includes("blow"), contacts[0], contacts.some(Boolean)],
    [true, null, true],
  );
  assertNear(at(scene, "RightHand"), [-0.3, 1.3, 0.3], 0.01);
  assertNear(
    new Vector3().setFromMatrixPosition(actor.attachment("grip")),
    at(scene, "RightHand"),
    1e-4,
  );

  const saved = actor.save();
  const walk = () => {
    actor.setValue("pace", 1);
    run(actor, 2);
    return [actor.checksum, scene.position.z];
  };
  const first = walk();
  assert.ok(first[1] > 2 && actor.status().playing === "go");
  actor.restore(saved);
  assertNear(scene.position, [0, 0, 0], 0.01);
  assert.deepEqual(walk(), first);
});

test("a direct blend shows the clips at the times that it is given, and springs trail", async () => {
  const [[rig, scene], other] = [await hero(), await load()];
  const constraints = [
    { name: "arm", kind: "springBones", joints: ["LeftArm", "LeftForeArm", "LeftHand"] },
  ];
  const actor = rig.actor({
    direct: [{ clip: "idle" }, { clip: "jab", loop: false }],
    constraints,
  });
  actor.setDirect(1, { time: 0.2, rate: 0 });
  run(actor, 4);
  mix(
    other.scene,
    other.animations.find(({ name }) => name === "jab"),
    0.2,
  );
  const reach = (root) => at(root, "LeftHand").distanceTo(at(root, "Hips"));
  assert.ok(Math.abs(reach(scene) - reach(other.scene)) < 0.01);
  const before = at(scene, "LeftHand");
  actor.place(actor.position.add(new Vector3(0.2, 0, 0)));
  actor.update(tick);
  assert.ok(at(scene, "LeftHand").x < before.x + 0.15);
});

test("walkers share what was measured, crouch, keep apart, stop at a point and drive a copy", async () => {
  const [rig, scene] = await hero();
  const [solids, models] = [[floor()], [scene, clone(scene), clone(scene)]];
  models[1].position.z = 3;
  const [one, other, copy] = models.map((model) => rig.walker({ solids, model }));
  assert.equal(one.parts.description, other.parts.description);
  one.stance = "crouch";
  let nearest = Infinity;
  for (let step = 0; step < 200; step++) {
    Walker.updateAll([one, other], tick, [{ velocity: [0, 0, 1] }]);
    nearest = Math.min(nearest, one.position.distanceTo(other.position));
  }
  assert.ok(
    nearest > 0.4 && nearest < 0.8 && at(scene, "Head").y < 1.25 && one.stance === "crouch",
  );
  one.stopAt([2, 0, 0]);
  run(one, 8, {}, () => copy.update(tick, copy.receive(one.remoteState())));
  assertNear(scene.position, [2, 0, 0], 0.02);
  assertNear(models[2].position, [2, 0, 0], 0.05);
});

test("a walker plays a take that was retargeted, by motion matching", async () => {
  const { scene } = await load();
  const rig = await Rig.from(scene);
  const options = { method: "matching", snap: 0, solids: [floor()] };
  sinew("bake", join(source, "tests/support/capture/stage.toml"), "-o", "take.glb");
  assert.throws(() => rig.walker(options), /matching needs takes/);
  await rig.retarget("take.glb");
  const walker = rig.walker(options);
  run(walker, 3, { velocity: { x: 1.2, y: 0, z: 0 } });
  assertNear(scene.position, [3.3, 0, 0], 0.3);
  assert.match(walker.matched.clip, /^take/);
});

test("a walker collapses, comes to rest and gets up", async () => {
  const [rig, scene] = await hero();
  const walker = rig.walker({ solids: [floor()], ragdoll: true });
  const [phases, heights] = [new Set(), []];
  walker.update(tick);
  walker.collapse({ x: 2, y: 0, z: 0 });
  run(walker, 8.5, {}, () => {
    phases.add(walker.ragdollPhase);
    heights.push(at(scene, "Head").y);
    if (walker.ragdollPhase === "resting") walker.getUp();
  });
  assert.deepEqual([...phases], ["falling", "resting", "gathering", "rising", "off"]);
  assert.ok(Math.min(...heights) > 0 && Math.min(...heights) < 0.3 && heights.at(-1) > 1.5);
});

test("a crowd's members turn, queue and roll back", async () => {
  const [rig] = await hero();
  const crowd = rig.crowd(2, { base: "walk", moves: [{ name: "jab", events: { blow: 0.1 } }] });
  const saved = crowd.save();
  crowd.turnRates[1] = Math.PI;
  run(crowd, 2);
  assertNear(crowd.positionOf(0), [0, 0, 2.5], 0.2);
  assertNear(crowd.positionOf(1), [0, 0, 0], 0.1);
  crowd.restore(saved);
  crowd.queue(0, "jab");
  const events = [];
  run(crowd, 0.3, {}, () => events.push(...crowd.eventsOf(0)));
  assert.ok(events.includes("blow") && crowd.positionOf(0).z < 0.5);
});

test("bad input is an error that says why, and what was disposed of is refused", async () => {
  const [rig] = await hero();
  const [walker, actor] = [rig.walker({ solids: [floor()] }), rig.actor({ base: "walk" })];
  const throws = () => {
    throw new Error("my own");
  };
  for (const [act, words] of [
    [() => rig.retarget(new File(["no"], "bad.fbx")), /^SinewError: bad\.fbx: /],
    [() => rig.retarget("lost.fbx"), /lost\.fbx: cannot be fetched/],
    [() => rig.retarget(7), /must be an address, a Blob/],
    [
      () =>
        rig.retarget(
          new BVHLoader().parse(
            readFileSync("kick.bvh", "utf8").replaceAll(/(JOINT|ROOT) /g, "$1 x"),
          ).clip,
        ),
      /skeleton/,
    ],
    [() => Rig.from({}), /takes an Object3D/],
    [() => walker.queue("kik"), /kik.*did you mean "kick"/],
    [
      () => walker.update(tick, { velocity: [0, 1] }),
      /velocity must be a vector or three numbers, not a list of 2/,
    ],
    [() => walker.update(tick, { velocity: [0, 0, NaN] }), /velocity\.z is not finite/],
    [() => walker.update(), /seconds must be a number/],
    [() => actor.update(NaN), /not finite/],
    [() => rig.walker({ solids: [], jumpHieght: 1 }), /no field "jumpHieght"/],
    [() => rig.walker({}), /solids must be a list/],
    [
      () => rig.actor({ constraints: [{ name: "a", kind: "twobone" }] }),
      /kind must be one of "twoBone"/,
    ],
    [() => rig.walker({ solids: throws }).update(0.1), /^Error: my own$/],
  ])
    await assert.rejects(async () => act(), words);
  rig.dispose();
  for (const one of [walker, actor]) {
    one.update(tick);
    one.queue("kick");
    one.dispose();
    one.dispose();
    assert.throws(() => one.update(tick), SinewError);
  }
  assert.throws(() => rig.actor(), /rig has been disposed of/);
});

// Real files, each with one fault, and a real avatar.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { Quaternion, Vector3 } from "three";

import { folder, json, run, simulate, sinew, source } from "../support/program.js";

const corpus = join(source, "../shared/corpus");
const options = { skip: !existsSync(corpus) };
const small = (name) => join(corpus, "small", name);
const material = (file, name) => json("info", small(file)).materials.find((m) => m.name === name);

function middlePixel(file) {
  sinew("render", small(file), "--camera", "front", "--size", "64x48", "-o", "a.png");
  run("ffmpeg", ..."-y -i a.png -vf crop=1:1 -pix_fmt rgb24 -f rawvideo a.raw".split(" "));
  return [...readFileSync(join(folder, "a.raw"))];
}

test("sides, the order of blending and filters are honoured", options, () => {
  for (const file of ["outline.gltf", "order.gltf"]) {
    const [red, green, blue] = middlePixel(file);
    assert.ok(red > 200 && green < 50 && blue < 50, file);
  }
  assert.deepEqual(middlePixel("nearest.gltf"), [255, 0, 0]);
});

test("glTF's fine print", options, () => {
  for (const file of ["untagged.gltf", "plus.gltf", "webp.gltf"])
    assert.equal(json("info", small(file)).meshes.length, 1);
  assert.throws(() => sinew("info", small("minver.gltf")), /glTF 2\.1/);
  const at = (time) => json("pose", small("pointer.gltf"), "--clip", 0, "--time", time).bounds;
  assert.notDeepEqual(at(0), at(0.5));
});

test("FBX materials and UV sets", options, () => {
  assert.deepEqual(
    material("maya_different_shaders_7500_ascii.fbx", "aiStandardSurface1").color,
    [1, 0, 0],
  );
  for (const kind of ["pbr_metal_rough", "openpbr"])
    assert.match(
      json("info", small(`max_${kind}_material_7700_ascii.fbx`)).warnings[0],
      /checkerboard_diffuse/,
    );
  assert.equal(material("maya_duplicated_texture_7700_ascii.fbx", "lambert4").uv_set, 1);
  const { meshes } = json("info", small("synthetic_sets_reorder_6100_ascii.fbx"));
  assert.deepEqual(meshes[0].uv_names, ["Default", "PerFace", "Row"]);
});

test('UVs that are "ByPolygon" may be one for each corner', options, async () => {
  sinew("convert", small("bypolygon.fbx"), "-o", "cube.glb");
  const [mesh] = (await new NodeIO().read(join(folder, "cube.glb"))).getRoot().listMeshes();
  const uvs = mesh.listPrimitives()[0].getAttribute("TEXCOORD_0");
  const all = Array.from({ length: uvs.getCount() }, (_, i) => String(uvs.getElement(i, [])));
  assert.equal(new Set(all).size, 14);
});

test("decimal commas are refused with their line", options, () => {
  assert.throws(() => sinew("info", small("commas.obj")), /commas\.obj:3: .*decimal comma/);
  assert.throws(() => sinew("info", small("comma_time.bvh")), /\.bvh:13: .*decimal comma/);
});

test("hair swings with a clip, stays out of the head and comes to rest", options, () => {
  writeFileSync(
    join(folder, "hair.toml"),
    `[nodes.hero.model]
    file = '${join(corpus, "rigs/Godette_vrm_v4.vrm")}'
    clips = ['${join(corpus, "mixamo/clips/Kick.fbx")}']
    play = "Kick"
    speed = "t < 3"`,
  );
  const strands = ["L", "R", "Center_L", "Center_R"].map((side) => `hero/FrontHair_${side}_End`);
  const ticks = simulate("hair.toml", "--seconds", 6, "--trace", ["hero/head", ...strands]);
  const inHead = ({ nodes }, name) =>
    new Vector3(...nodes[name].position)
      .sub(new Vector3(...nodes["hero/head"].position))
      .applyQuaternion(new Quaternion(...nodes["hero/head"].rotation).invert());
  for (const strand of strands) {
    const path = ticks.map((tick) => inHead(tick, strand));
    assert.ok(Math.max(...path.map((point) => point.distanceTo(path[0]))) > 0.02, "it swings");
    // The file's collider: a sphere of 0.15 m, with 0.02 m around the hair.
    const nearest = Math.min(...path.map((point) => point.distanceTo(new Vector3(0, 0.2, 0))));
    assert.ok(nearest > 0.169, `${strand} comes to ${nearest}`);
    assert.ok(path.at(-1).distanceTo(path.at(-30)) < 1e-4, "it rests");
  }
});

test("archives and names lose nothing", options, () => {
  const counts = { shift_jis_names: 3, duplicate_entries: 2, nested: 3, "1000_entries": 1 };
  for (const [name, count] of Object.entries(counts))
    assert.equal(json("info", small(`zip_${name}.zip`), "--recursive").clips.length, count, name);
  assert.deepEqual(json("info", small("zip_nfd_names.zip")).materials[0].maps, ["color"]);
  assert.deepEqual(json("info", small("vrm0_target_names_on_primitive.glb")).morphs, [
    { name: "smile" },
  ]);
});

test("MToon ignores vertex colours", options, () => {
  const [red, green, blue] = middlePixel("mtoon_vertex_colours.glb");
  assert.ok(
    Math.max(red, green, blue) - Math.min(red, green, blue) < 40 && red > 100,
    `${[red, green, blue]}`,
  );
});

test(
  "hair rests on a sphere of a kilometre, and a model with no bone takes its clip",
  options,
  () => {
    const archive = small("vrm_plane_collider_fallback.zip");
    assert.equal(
      json("info", archive, archive + "/vrm_plane_collider_fallback.glb").clips.length,
      2,
    );
    writeFileSync(join(folder, "plane.toml"), `nodes.hero.model.file = '${archive}'`);
    const { nodes } = simulate("plane.toml", "--seconds", 3, "--trace", "hero/tip").at(-1);
    assert.ok(Math.abs(nodes["hero/tip"].position[1]) < 1e-3, `${nodes["hero/tip"].position}`);
  },
);

test("of two morphs with one name, a clip moves only its own", options, async () => {
  const file = small("three_same_morph_name.glb");
  sinew("convert", file, file, "-o", "twice.glb");
  const clips = (await new NodeIO().read(join(folder, "twice.glb"))).getRoot().listAnimations();
  const [own, added] = clips.map((clip) =>
    clip
      .listChannels()
      .filter((one) => one.getTargetPath() === "weights")
      .map((one) => one.getTargetNode()),
  );
  assert.ok(own.length === 1 && added.length === 1 && added[0] === own[0]);
});

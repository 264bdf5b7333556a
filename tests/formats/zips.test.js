// Archives and names as people really save them lose no clip.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";

import { folder, json, sinew } from "../support/program.js";

const read = (name) => readFileSync(join(folder, name));

/** Stores each [name, bytes] with no compression. A name may be any bytes. */
function zip(entries) {
  const numbers = (width, ...values) =>
    Buffer.concat(values.map((value) => Buffer.from(new Uint32Array([value]).buffer, 0, width)));
  const [files, directory] = [[], []];
  for (const [text, bytes] of entries) {
    const name = Buffer.from(text);
    const sizes = numbers(4, crc32(bytes), bytes.length, bytes.length);
    const head = Buffer.concat([numbers(2, 10, 0, 0, 0, 33), sizes, numbers(2, name.length, 0)]);
    const offset = numbers(4, 0, Buffer.concat(files).length);
    directory.push(numbers(4, 0x02014b50), numbers(2, 10), head, numbers(2, 0, 0, 0), offset, name);
    files.push(numbers(4, 0x04034b50), head, name, bytes);
  }
  const [body, list] = [Buffer.concat(files), Buffer.concat(directory)];
  const counts = numbers(2, 0, 0, entries.length, entries.length);
  const end = [numbers(4, 0x06054b50), counts, numbers(4, list.length, body.length), numbers(2, 0)];
  return Buffer.concat([body, list, ...end]);
}

function inspect(entries, ...flags) {
  writeFileSync(join(folder, "pack.zip"), zip(entries));
  return json("info", "pack.zip", ...flags);
}
const durations = ({ clips }) => clips.map(({ duration }) => duration.toFixed(2));

const [walk, run] = ["walk", "run"].map((clip) => {
  sinew("convert", "mannequin", "--clip", clip, "-o", "clip.bvh");
  return read("clip.bvh");
});

test("names that repeat, or are not UTF-8, keep their clips", () => {
  const twice = inspect([
    ["a.bvh", walk],
    ["a.bvh", run],
  ]);
  assert.deepEqual(durations(twice), ["1.07", "0.70"]);
  assert.match(twice.warnings.join(), /"a.bvh" more than once/);
  // The second byte of this character of Shift-JIS is a backslash.
  const foreign = inspect([
    ["a.bvh", walk],
    [Buffer.from("\x95\x5c.bvh", "latin1"), run],
  ]);
  assert.deepEqual(durations(foreign), ["1.07", "0.70"]);
  assert.match(foreign.warnings.join(), /names are not UTF-8/);
  writeFileSync(
    join(folder, "latin.bvh"),
    walk.toString().replace("Head\n", "T\xeate\n"),
    "latin1",
  );
  assert.match(json("info", "latin.bvh").warnings.join(), /names are not UTF-8/);
});

test("an archive in an archive is a sub-folder", () => {
  const nested = [
    ["a.bvh", walk],
    ["more.zip", zip([["b.bvh", run]])],
    ["bad.zip", run],
  ];
  assert.match(inspect(nested).warnings.join(), /did not read the clips in more.zip/);
  const all = inspect(nested, "--recursive");
  assert.deepEqual(durations(all), ["1.07", "0.70"]);
  assert.match(all.warnings.join(), /bad.zip is a damaged/);
  let deep = [["a.bvh", walk]];
  for (let level = 0; level < 4; level++) deep = [["a.zip", zip(deep)]];
  assert.throws(() => inspect(deep), /limit of 4 archives/);
});

test("a texture is found under a name that macOS has decomposed", () => {
  sinew("convert", "mannequin", "--clip", 0, "-o", "hero.gltf");
  sinew("render", "mannequin", "--size", "16x16", "-o", "a.png");
  const root = JSON.parse(read("hero.gltf"));
  Object.assign(root, { images: [{ uri: "ボディé.png" }], textures: [{ source: 0 }] });
  root.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
  const { materials } = inspect([
    ["hero.gltf", Buffer.from(JSON.stringify(root))],
    ["hero.bin", read("hero.bin")],
    ["ボディé.png".normalize("NFD"), read("a.png")],
  ]);
  assert.deepEqual(materials[0].maps, ["color"]);
});

test("a recipe tells takes apart whose names are alike, or are digits", () => {
  sinew("convert", "mannequin", ..."--clip idle --clip walk --clip run -o clips.gltf".split(" "));
  for (const names of [
    ["a", "a", "a"],
    ["2", "0", "1"],
  ]) {
    const root = JSON.parse(read("clips.gltf"));
    root.animations.forEach((animation, index) => (animation.name = names[index]));
    writeFileSync(join(folder, "odd.gltf"), JSON.stringify(root));
    sinew("new", `${names[0]}.toml`, "mannequin", "odd.gltf");
    assert.deepEqual(durations(json("info", `${names[0]}.toml`)).slice(-3), [
      "4.00",
      "1.07",
      "0.70",
    ]);
  }
  const tables = { 0: '"0"', stored: '"0"', index: "0", 1: '"2"' };
  const lines = Object.entries(tables).map(([name, take]) => `clips.${name}.take = ${take}`);
  writeFileSync(
    join(folder, "own.toml"),
    ['character = "odd.gltf"', "own_clips = false", ...lines].join("\n"),
  );
  // Stored recipes have an index in quotes, so digits are a name only where the clip has it too.
  const { clips } = json("info", "own.toml");
  assert.deepEqual(Object.fromEntries(clips.map(({ name, take }) => [name, take])), {
    0: "0",
    stored: "2",
    index: "2",
    1: "1",
  });
});

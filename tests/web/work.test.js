// The page as a place to build a library of clips, which never loses what it was given.

import assert from "node:assert/strict";
import { cpSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folder, json, sinew } from "../support/program.js";
import {
  assertClips,
  assertInView,
  click,
  desktop,
  download,
  errors,
  files,
  give,
  idle,
  start,
} from "./desk.js";
import { read, visit, write } from "./gallery.js";

const tail =
  "HIERARCHY\nROOT tail\n{\nOFFSET 0 1 0\nCHANNELS 1 Xrotation\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0\n9\n";

test("a clip that has the character's file name is added, and the download has the mesh", () =>
  start(async (page) => {
    await give(page, files("hero.glb"));
    await give(page, { "hero.glb": read("walk.glb") });
    await assertClips(page, ["hero", "hero 2"]);
    assert.ok(json("info", await download(page, "Download as one GLB")).meshes.length > 0);
  }));

test("clips outlast a character, a clip with a skin, Back and a reload, and can be undone", () =>
  start(async (page) => {
    await give(page, files("walk.glb"));
    await give(page, files("hero.glb"));
    await give(page, files("skinned.gltf", "skinned.bin"));
    const all = ["walk", "hero", "skinned"];
    await assertClips(page, all);
    await page.getByText("Which is the character?").waitFor();
    assert.equal(await page.locator("#character :checked").textContent(), "hero.glb");
    await page.locator("#character").selectOption("skinned.gltf");
    await assertClips(page, all);
    assert.ok(await page.getByText("Which is the character?").isHidden());
    await click(page, "Remove hero");
    await assertClips(page, ["walk", "skinned"]);
    await click(page, "Undo");
    await assertClips(page, all);

    await page.goBack();
    await page.getByRole("button", { name: "starter", pressed: true }).waitFor();
    await click(page, "your character");
    await assertClips(page, all);
    await page.reload();
    await page.waitForFunction(() => window.player);
    await assertClips(page, all);
    assert.equal(await page.locator("#character :checked").textContent(), "skinned.gltf");
  }));

test("good files among bad ones load, and each bad one is named in view until it is mended", () =>
  start(async (page) => {
    await give(page, {
      ...files("hero.glb", "skinned.gltf"),
      "cut.glb": read("walk.glb").subarray(0, 900),
      "tail.bvh": Buffer.from(tail),
    });
    await assertClips(page, ["hero"]);
    const said = (await errors(page)).sort();
    assert.equal(said.length, 3);
    assert.match(said[0], /^A clip does not fit hero.glb. Pick it .* joints. tail.bvh/);
    assert.match(said[1], /^cut.glb/);
    assert.match(said[2], /^skinned.gltf.*skinned.bin/);
    await assertInView(page, "#messages, #save");

    await give(page, { ...files("skinned.bin"), "cut.glb": read("walk.glb") });
    await click(page, "Remove tail");
    await assertClips(page, ["hero", "skinned", "cut"]);
    assert.deepEqual(await errors(page), []);
  }));

test("a clip that does not fit plays once its joints are paired", () =>
  start(async (page) => {
    await give(page, { ...files("hero.glb"), "tail.bvh": Buffer.from(tail) });
    await assertClips(page, ["hero"]);
    await click(page, "tail");
    await page.getByLabel("The clip's joint").selectOption("tail");
    await page.getByLabel("drives the character's").selectOption("Head");
    await assertClips(page, ["hero", "tail"]);
    assert.deepEqual(await errors(page), []);
    assert.equal(await page.evaluate(() => window.player.clip), 1);
  }));

test("a scene waits for its shader, and meanwhile blocks nothing", () =>
  start(async (page) => {
    const scene =
      'values.mine = 1\nmaterials.m.shader = "m.glsl"\nnodes.a.shape = { type = "box", material = "m" }';
    await give(page, { "a.toml": Buffer.from(scene) });
    assert.match((await errors(page)).join(), /a.toml:2: .*m.glsl/);
    await give(page, files("hero.glb"));
    await assertClips(page, ["hero"]);
    await give(page, {
      "m.glsl": Buffer.from("vec4 surface(vec4 c, vec2 uv, vec3 p) { return c; }"),
    });
    assert.equal(await page.evaluate(() => window.player.values.mine), 1);
    assert.deepEqual(await errors(page), []);
  }));

test("a scene's own models are read by the worker, also those that an edit names", () =>
  start(async (page) => {
    // The page's own engine is given empty files, so only the worker can have read them.
    await page.evaluate(() => {
      const { player } = window;
      const open = player.drop.bind(player);
      const emptied = ({ path, file }) => ({ path, file: /toml$/.test(path) ? file : new Blob() });
      player.drop = (own, ...rest) => open(own.map(emptied), ...rest);
    });
    const scene = 'values.x = "a.x"\nnodes.a.model = { file = "hero.glb", clips = "walk.glb" }\n';
    await give(page, { "a.toml": Buffer.from(scene), ...files("hero.glb", "walk.glb", "jab.bvh") });
    assert.deepEqual(await errors(page), []);
    const text = page.getByLabel("The scene's text");
    assert.equal(await text.inputValue(), scene);
    const edited = scene.replace('"walk.glb"', '"jab.bvh", play = "jab"');
    await text.fill(edited);
    await page.waitForFunction((wanted) => window.player.text === wanted, edited);
    await text.fill(edited.replace("jab.bvh", "none.bvh"));
    await page.getByText(/^Line 2: .*none\.bvh/).waitFor();
    await page.reload();
    await page.waitForFunction((wanted) => window.player?.text === wanted, edited);
    assert.match(await text.inputValue(), /none\.bvh/);
  }));

test("a scene's last good edit runs while a bad one is kept, saved and reset", () =>
  start(async (page) => {
    const text = page.getByLabel("The scene's text");
    const original = await text.inputValue();
    await text.fill("values.n = 7");
    await page.waitForFunction(() => window.player.values.n === 7);
    await text.fill("values.n = = 8");
    await page.getByText("Line 1: ").waitFor();
    await click(page, "mannequin");
    await click(page, "starter");
    await idle(page);
    assert.equal(await text.inputValue(), "values.n = = 8");
    await page.reload();
    await page.waitForFunction(() => window.player?.values.n === 7);
    assert.equal(String(read(await download(page, "Save"))), "values.n = = 8");
    await click(page, "Reset");
    await idle(page);
    assert.equal(await text.inputValue(), original);
  }));

test("clips are renamed, trimmed, mirrored, looped and paired, and the recipe makes the same", () =>
  start(async (page) => {
    await give(page, files("hero.glb", "jab.bvh"));
    await click(page, "jab");
    await page.getByRole("button", { name: "jab", exact: true, pressed: true }).waitFor();
    for (const act of [
      async () => {
        await page.getByLabel("Name").fill('left "jab"');
        await page.keyboard.press("Enter");
      },
      () => page.getByLabel("End of the clip").fill("0.5"),
      () => page.getByLabel("Mirror").check(),
      () => page.getByLabel("Loop").check(),
      () => page.getByLabel("Root motion").selectOption("on a root bone"),
      async () => {
        await page.getByText("Joints: pick").click();
        await page.locator("#trimming:enabled").waitFor();
        await page.getByLabel("The clip's joint").selectOption("Head");
        assert.equal(await page.locator("#target-joint").inputValue(), "Head");
        await page.locator("#target-joint").selectOption("nothing");
      },
    ]) {
      await act();
      await idle(page);
    }
    const recipe = await download(page, "Recipe");
    assert.match(
      String(read(recipe)),
      /root_motion = "root"[^]*loop = true\nmirror = true[^]*['"]Head['"] = (""|'')/,
    );
    const head = (file) =>
      json("pose", file, "--clip", file.endsWith("bvh") ? 0 : 1, "--time", 0.3).nodes.find(
        ({ name }) => name === "Head",
      ).position;
    for (const format of ["Download as one GLB", "FBX", "BVH"]) {
      const file = await download(page, format);
      const last = json("info", file).clips.at(-1);
      assert.ok(format === "BVH" || last.name === 'left "jab"');
      assert.ok(Math.abs(last.duration - 0.5) < 0.02);
      head(file).forEach((x, axis) => assert.ok(Math.abs(x - head(recipe)[axis]) < 0.002, format));
    }
    await click(page, "Remove hero");
    await give(page, files(recipe));
    await assertClips(page, ['left "jab"', "hero"]);
  }));

test("arrays and landmarks are clips, and a box cleans one as the command does", () =>
  start(async (page) => {
    const names = ["poses.npz", "joints.npy", "landmarks.json"];
    for (const name of names) sinew("convert", "mannequin", "--clip", "jab", "-o", name);
    // Its floor drifts.
    const landmarks = JSON.parse(read("landmarks.json"));
    landmarks.frames.forEach((frame, f) => {
      for (const point of Object.values(frame).find(Array.isArray) ?? frame) point.y += f * 0.004;
    });
    write("landmarks.json", JSON.stringify(landmarks));
    await give(page, files("hero.glb"));
    for (const name of names) await give(page, files(name));
    await assertClips(page, ["hero", "poses", "joints", "landmarks"]);
    await click(page, "landmarks");
    await page.getByRole("button", { name: "landmarks", exact: true, pressed: true }).waitFor();
    await page.getByLabel("Clean").check();
    await idle(page);
    assert.match(String(read(await download(page, "Recipe"))), /clean = true/);
    const floating = (...inputs) => json("info", ...inputs).clips.at(-1).quality.floating;
    assert.ok(floating("hero.glb", "landmarks.json") > 0.02);
    assert.ok(floating(await download(page, "Download as one GLB")) < 0.01);
  }));

test("a handle that is dragged along the timeline trims the clip, and the playhead keeps to it", () =>
  start(async (page) => {
    await give(page, files("jab.bvh"));
    await page.locator("#trimming:enabled").waitFor();
    const whole = await page.evaluate(() => window.player.length);
    const { x, y, width, height } = await page.locator("#trimming").boundingBox();
    await page.mouse.move(x + 8, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.up();
    await page.getByText("trimmed").waitFor();
    await idle(page);
    assert.ok(Math.abs((await page.evaluate(() => window.player.length)) - whole / 2) < 0.02);
    await page.mouse.click(x + 20, y - height / 2);
    await page.waitForFunction(
      (half) => Math.abs(document.querySelector("#scrub").valueAsNumber - half) < 0.04,
      whole / 2,
    );
    assert.equal(await page.evaluate(() => window.player.time), 0);
  }));

test("after a click the keys go to the scene, and one while paused erases nothing", () =>
  visit(
    "some/where/#fishing",
    async (page) => {
      await page.evaluate(() => (window.player.pause(), window.player.seek(8)));
      await page.getByLabel("Time").click();
      await page.waitForFunction(() => document.activeElement === document.body);
      const { time, length } = await page.evaluate(() => ({
        time: window.player.time,
        length: window.player.length,
      }));
      await page.keyboard.press("ArrowUp");
      assert.deepEqual(await page.evaluate(() => [window.player.time, window.player.length]), [
        time,
        length,
      ]);
      await page.getByRole("button", { name: "2 run" }).click();
      await page.waitForFunction(() => document.activeElement === document.body);
      await page.keyboard.press("Space");
      await page.waitForFunction(() => !window.player.paused);
    },
    desktop,
  ));

test("on a phone held sideways, the picture and its buttons are on the screen together", () =>
  visit("some/where/#arena", (page) => assertInView(page, "#screen, #transport, #keys button"), {
    viewport: { width: 750, height: 342 },
    hasTouch: true,
    isMobile: true,
  }));

test("an engine that was cut short is not blamed on the browser", async () => {
  cpSync(join(folder, "some/where"), join(folder, "cut"), { recursive: true });
  truncateSync(join(folder, "cut/engine.wasm"), 100_000);
  write("cut/page.js", "window.player = {};\n" + read("cut/page.js"));
  await visit("cut/", (page) =>
    page.getByText("engine.wasm: is damaged, or was cut short").waitFor(),
  );
});

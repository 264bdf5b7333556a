// The page keeps what its visitor did, however quickly one step follows another.

import assert from "node:assert/strict";
import { test } from "node:test";

import { json } from "../support/program.js";
import { assertClips, click, download, errors, files, give, idle, start } from "./desk.js";
import { read } from "./gallery.js";

const withClips = (use) =>
  start(async (page) => {
    await give(page, files("hero.glb", "jab.bvh", "walk.glb"));
    await click(page, "jab");
    await use(page);
  });
const listed = (page) => page.locator("#list li").allTextContents();
const chosen = (page) => page.locator("#list [aria-pressed=true]").textContent();
const sceneText = (page) => page.getByLabel("The scene's text");
const recipe = async (page) => String(read(await download(page, "Recipe")));

async function reload(page) {
  await page.reload();
  await page.waitForFunction(() => window.player);
}

test("typing in a second tab leaves the first one's library, and both see both", () =>
  start(async (page) => {
    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.waitForFunction(() => window.player);
    await other.evaluate(() => window.player.pause());
    await give(page, files("hero.glb", "jab.bvh"));
    await sceneText(other).pressSequentially(" ");
    const typed = await sceneText(other).inputValue();
    await reload(page);
    await assertClips(page, ["hero", "jab"]);
    await other.getByRole("button", { name: "your character" }).waitFor();
    await click(page, "starter");
    await idle(page);
    assert.equal(await sceneText(page).inputValue(), typed);
  }));

test("an action that follows the typing of a name counts, and typing that follows one does", () =>
  withClips(async (page) => {
    const name = page.getByLabel("Name");
    await page.getByLabel("Mirror").check();
    await name.selectText();
    await page.keyboard.type("left hook quick");
    await page.getByLabel("Loop").check();
    await name.pressSequentially("1");
    await page.getByLabel("End of the clip").fill("0.5");
    assert.equal(await chosen(page), await name.inputValue());
    await name.fill("left hook quick");
    await click(page, "walk");
    await name.fill("stroll");
    await click(page, "Remove hero");
    assert.equal(await chosen(page), "stroll");
    await reload(page);
    assert.deepEqual(await listed(page), ["left hook quicktrimmed, mirrored, looped×", "stroll×"]);
    await click(page, "Undo");
    await assertClips(page, ["hero", "left hook quick", "stroll"]);
    await reload(page);
    await click(page, "Redo");
    await assertClips(page, ["left hook quick", "stroll"]);
  }));

test("two pairs in quick succession are kept, and are for that character alone", () =>
  withClips(async (page) => {
    await page.getByText("Joints: pick").click();
    for (const [from, to] of [
      ["Head", "nothing"],
      ["Neck", "Head"],
    ]) {
      await page.getByLabel("The clip's joint").selectOption(from);
      await page.locator("#target-joint").selectOption(to);
    }
    const both = /['"]Head['"] = (""|'')\n['"]Neck['"] = ['"]Head/;
    assert.match(await recipe(page), both);
    const renamed = String(read("skinned.gltf")).replace('"Head"', '"Skull"');
    await give(page, { "other.gltf": Buffer.from(renamed), ...files("skinned.bin") });
    await page.locator("#character").selectOption("other.gltf");
    await assertClips(page, ["hero", "jab", "walk", "other"]);
    assert.deepEqual(await errors(page), []);
    await page.locator("#character").selectOption("hero.glb");
    assert.match(await recipe(page), both);
  }));

test("a download that is given back changes nothing, and a recipe removes no clip", () =>
  withClips(async (page) => {
    await page.getByLabel("Mirror").check();
    const [before, text] = [await listed(page), await recipe(page)];
    const glb = await download(page, "Download as one GLB");
    assert.deepEqual(
      json("info", glb).clips.map(({ name }) => name),
      ["hero", "jab", "walk"],
    );
    await give(page, { "hero.glb": read(glb) });
    assert.deepEqual([await listed(page), await recipe(page)], [before, text]);
    const short = 'character = "hero.glb"\nown_clips = false\nclips.hook.file = "jab.bvh"';
    await give(page, { "short.toml": Buffer.from(short) });
    assert.deepEqual(await listed(page), [...before, "hook×"]);
  }));

test("a second file of one name is kept beside the first, until it is told to replace it", () =>
  start(async (page) => {
    await give(page, { "clip.glb": read("walk.glb") });
    await page.getByLabel("Mirror").check();
    await give(page, { "clip.glb": read("hero.glb") });
    assert.deepEqual(await listed(page), ["clipmirrored×", "clip 2×"]);
    const zip = await download(page, "Recipe");
    const durations = (file) => json("info", file).clips.map(({ duration }) => duration.toFixed(1));
    assert.deepEqual(durations(zip), ["1.1", "1.3"]);
    await click(page, "Replace the old one");
    assert.deepEqual(await listed(page), ["clipmirrored×"]);
    assert.deepEqual(durations(await download(page, "Download as one GLB")), ["1.3"]);

    // Each model keeps the buffer that it came with.
    await give(page, files("skinned.gltf", "skinned.bin"));
    const other = String(read("skinned.gltf")).replace('"run"', '"again"');
    const moved = Buffer.concat([read("skinned.bin").subarray(0, -1), Buffer.from(" ")]);
    await give(page, { "skinned.gltf": Buffer.from(other), "skinned.bin": moved });
    await assertClips(page, ["clip", "skinned", "skinned 2"]);
    assert.equal(await page.getByRole("button", { name: "Replace the old one" }).count(), 2);
  }));

test("typing outlasts another scene and leaving at once, whether or not it parses", () =>
  start(async (page) => {
    const text = "values.a = = 1\nvalues.b = 2";
    await sceneText(page).fill(text);
    await click(page, "film");
    await click(page, "starter");
    await idle(page);
    assert.equal(await sceneText(page).inputValue(), text);
    await page.evaluate(() => {
      const field = document.querySelector("#text");
      field.value += "3";
      field.dispatchEvent(new Event("input"));
      window.player = undefined;
      location.reload();
    });
    await page.waitForFunction(() => window.player);
    assert.equal(await sceneText(page).inputValue(), text + "3");
  }));

test("an edit of the playground is kept while walking, and never becomes the original", () =>
  withClips(async (page) => {
    await click(page, "Walk it round the playground");
    await idle(page);
    const original = await sceneText(page).inputValue();
    const edited = original.replace("[values]\n", "[values]\nmine = 7\n");
    await sceneText(page).fill(edited);
    await reload(page);
    assert.ok(page.url().endsWith("#yours/walk"));
    assert.equal(await page.evaluate(() => window.player.values.mine), 7);
    await click(page, "Undo");
    await idle(page);
    assert.equal(await page.evaluate(() => window.player.text), original);
    assert.ok(await page.evaluate(() => window.player.contents.character));
    await click(page, "Redo");
    await click(page, "playground");
    await click(page, "Reset");
    await idle(page);
    assert.equal(await page.evaluate(() => window.player.text), original);

    await sceneText(page).fill(original.replace(/\bplayer\b/g, "hero"));
    await click(page, "your character");
    await assertClips(page, ["hero", "jab", "walk"]);
    await click(page, "Walk it round the playground");
    await page.getByText('walks as the node "player"').waitFor();
    assert.deepEqual(await errors(page), []);
    await page.goBack();
    await assertClips(page, ["hero", "jab", "walk"]);
  }));

test("the module keeps drops of one name apart, forgets a refused one, and edits in turn", () =>
  start(async (page) => {
    const bytes = ["hero.glb", "walk.glb"].map((name) => read(name).toString("base64"));
    const found = await page.evaluate(async (texts) => {
      const { player } = window;
      const [hero, walk] = texts.map(
        (text) => new Blob([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))]),
      );
      await player.drop([{ path: "Punching.glb", file: hero }]);
      await player.drop([{ path: "Punching.glb", file: walk }]);
      await player.drop([{ path: "clips/cut.glb", file: walk.slice(0, 900) }]).catch(() => {});
      await player.drop([{ path: "clips/good.glb", file: walk }]);
      const [{ clips }, { size }] = [player.contents, player.toGlb()];
      player.open("film");
      await player.edit("values.n = 7");
      return { clips, meshed: size > hero.size / 2, n: player.values.n };
    }, bytes);
    assert.deepEqual(found, { clips: ["Punching", "Punching 2", "good"], meshed: true, n: 7 });
    await page.getByText("the GLB has only what playback uses").waitFor();
  }));

test("a storage that fails says so, and loses neither what it had nor what came since", () =>
  withClips(async (page) => {
    await page.addInitScript(() => {
      const { get } = window.IDBObjectStore.prototype;
      window.IDBObjectStore.prototype.get = function (key) {
        if (!window.mended) throw new Error("it is locked");
        return get.call(this, key);
      };
    });
    await page.goto(page.url().replace("#yours", "#starter"));
    await reload(page);
    await sceneText(page).fill("values.n = 7");
    assert.match((await errors(page)).join(), /storage cannot be used: it is locked/);
    await page.evaluate(() => (window.mended = true));
    await click(page, "Try again");
    await click(page, "your character");
    await assertClips(page, ["hero", "jab", "walk"]);
    await click(page, "starter");
    await page.waitForFunction(() => window.player.values.n === 7);
  }));

test("work that was stored in format 1 opens whole", () =>
  start(async (page) => {
    const bytes = ["hero.glb", "jab.bvh", "walk.glb"].map((name) => read(name).toString("base64"));
    await page.evaluate(async (texts) => {
      const [hero, jab, walk] = texts.map(
        (text) => new Blob([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))]),
      );
      const blobs = {
        "hero.glb": hero,
        "jab.bvh": jab,
        "2/hero.glb": walk,
        "cut.glb": walk.slice(0, 9),
        "a.toml": new Blob(["values.n = 1"]),
      };
      const work = {
        files: new Map(Object.entries(blobs).map(([name, blob]) => ["/yours/" + name, blob])),
        models: ["/yours/hero.glb"],
        character: "/yours/hero.glb",
        unsure: false,
        clips: [
          {
            name: "poke",
            file: "/yours/jab.bvh",
            take: "0",
            trim: [0, 0.5],
            mirror: true,
            speed: 2,
            map: [["Head", ""]],
          },
          { name: "stroll", file: "/yours/2/hero.glb", take: "0", loop: 3 },
        ],
        rootMotion: 2,
        refused: new Map([["/yours/cut.glb", "cut.glb: is cut short"]]),
        scene: "/yours/a.toml",
        texts: new Map([
          ["starter", "values.n = 7"],
          ["/yours/a.toml", "values.n = 8"],
        ]),
      };
      const opening = window.indexedDB.open("sinew /some/where/");
      await new Promise((done) => (opening.onsuccess = done));
      const transaction = opening.result.transaction("work", "readwrite");
      transaction.objectStore("work").put(work, "work");
      await new Promise((done) => (transaction.oncomplete = done));
    }, bytes);
    await reload(page);
    assert.equal(await page.evaluate(() => window.player.values.n), 7);
    assert.deepEqual(await errors(page), ["cut.glb: is cut short"]);
    await click(page, "your scene");
    await page.waitForFunction(() => window.player.values.n === 8);
    await click(page, "your character");
    await assertClips(page, ["poke", "stroll"]);
    assert.deepEqual(await listed(page), ["poketrimmed, mirrored×", "strolllooped×"]);
    const { clips, bindings } = json("info", await download(page, "Recipe"));
    assert.ok(Math.abs(clips[0].duration - 0.25) < 1e-3 && Math.hypot(...clips[1].travel) < 0.01);
    assert.ok(bindings[0].left_out.includes("Head"));
  }));

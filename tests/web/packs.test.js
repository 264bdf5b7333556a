// The clip library as a tool: archives, Draco, the whole work, a phone and the keyboard.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { zipSync } from "fflate";

import { folder, json, sinew } from "../support/program.js";
import { assertClips, assertInView, click, download, files, give, idle, start } from "./desk.js";
import { read, visit } from "./gallery.js";

const focused = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

test("a zip pack gives its clips, and the whole work comes back from one zip", () =>
  start(async (page) => {
    sinew(
      "convert",
      "mannequin",
      "--clip",
      "kick",
      "--trim",
      "0:0.01",
      "--no-mesh",
      "-o",
      "a pose.glb",
    );
    const inner = zipSync({ "clips\\jab.bvh": read("jab.bvh") });
    await page.getByLabel("The scene's text").fill("values.n = 7");
    await give(page, {
      "pack.zip": zipSync({ ...files("a pose.glb", "walk.glb"), "more.zip": inner }),
    });
    await assertClips(page, ["a pose", "jab", "walk"]);
    assert.equal(
      await page.evaluate(() => window.player.clip),
      1,
      "it starts on a clip that moves",
    );
    await page.getByLabel("Name").fill("walk");
    await give(page, files("hero.glb"));
    const names = ["a pose", "walk", "walk 2", "hero"];
    await page.getByText("What this browser keeps").click();
    const zip = await download(page, "Download all your work");
    sinew("convert", zip, "-o", "all.glb");
    assert.deepEqual(
      json("info", zip).clips.map(({ name }) => name),
      names,
    );

    await click(page, "Remove the file hero.glb");
    await assertClips(page, names.slice(0, 3));
    await click(page, "Start over");
    await click(page, "Erase the history");
    await page.locator("#kept").waitFor({ state: "hidden" });
    await give(page, files(zip));
    await give(page, files(zip));
    await assertClips(page, names);
    await click(page, "starter");
    await page.waitForFunction(() => window.player.values.n === 7);
  }));

test("Draco is fetched only for a file that needs it, which then plays", () =>
  start(async (page) => {
    const io = new NodeIO()
      .registerExtensions([KHRDracoMeshCompression])
      .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
    const document = await io.read(join(folder, "hero.glb"));
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    await io.write(join(folder, "small.glb"), document);
    const fetched = [];
    page.context().on("request", (request) => fetched.push(request.url()));
    await give(page, files("walk.glb"));
    assert.doesNotMatch(fetched.join(), /draco_decoder/);
    await give(page, files("small.glb"));
    await assertClips(page, ["walk", "small"]);
    assert.match(fetched.join(), /draco_decoder/);
    const boundsOf = (file, clip) =>
      Object.values(json("pose", file, "--clip", clip, "--time", 0.5).bounds).flat();
    const [ours, native] = [
      boundsOf(await download(page, "FBX"), "small"),
      boundsOf("small.glb", 0),
    ];
    ours.forEach((x, i) => assert.ok(Math.abs(x - native[i]) < 2e-3));
  }));

test("by keyboard the focus stays, Space works a button, and handles that meet spring back", () =>
  start(async (page) => {
    await give(page, files("jab.bvh"));
    const end = page.getByLabel("End of the clip");
    await end.press("ArrowLeft");
    await idle(page);
    await page.keyboard.press("ArrowLeft");
    await idle(page);
    assert.equal(await focused(page), "End of the clip");
    const kept = await end.inputValue();
    assert.ok(Math.abs(kept - 0.98 * 0.8) < 1e-3);
    await page.keyboard.press("Home");
    assert.equal(await end.inputValue(), kept);

    await page.getByRole("button", { name: "playground", exact: true }).press("Enter");
    await idle(page);
    assert.equal(await focused(page), "playground");
    await page.getByRole("button", { name: "Pause" }).press("Space");
    assert.ok(await page.evaluate(() => window.player.paused));
  }));

test("on a phone the picture stays in view, handles suit a finger, and a scroll presses nothing", () =>
  visit(
    "some/where/#arena",
    async (page) => {
      await page.evaluate(() => {
        window.pressed = [];
        const { player } = window;
        player.pause();
        player.key = (key, down) => down && window.pressed.push(key);
      });
      const { x, y } = await page.getByRole("button", { name: "k kick" }).boundingBox();
      const touch = await page.context().newCDPSession(page);
      const send = (type, ...touchPoints) =>
        touch.send("Input.dispatchTouchEvent", { type, touchPoints });
      const moves = [0, 30, 60, 90].map((up) =>
        send(up ? "touchMove" : "touchStart", { x: x + 9, y: y + 9 - up }),
      );
      await Promise.all([...moves, send("touchEnd")]);
      await page.waitForFunction(() => window.scrollY > 0);
      assert.deepEqual(await page.evaluate(() => window.pressed), []);

      await give(page, files("hero.glb", "jab.bvh", "walk.glb"));
      await page.getByLabel("Name").fill("a");
      await page.evaluate(() => window.scrollTo(0, 1e4));
      await assertInView(page, "#screen, #trimming");
      assert.ok((await page.locator("#to").boundingBox()).height >= 44);
    },
    { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true },
  ));

// The steps that a visitor takes on the page's clip library.

import assert from "node:assert/strict";
import { join } from "node:path";

import { folder, sinew } from "../support/program.js";
import { drop, read, visit } from "./gallery.js";

sinew("convert", "mannequin", "--clip", "walk", "--no-mesh", "-o", "walk.glb");
sinew("convert", "mannequin", "--clip", "jab", "-o", "jab.bvh");
sinew("convert", "mannequin", "--clip", "run", "-o", "skinned.gltf");

export const files = (...names) => Object.fromEntries(names.map((name) => [name, read(name)]));

export const desktop = { viewport: { width: 1366, height: 650 } };
export const start = (use, options = desktop) => visit("some/where/#starter", use, options);
export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const idle = (page) => page.locator("#progress").waitFor({ state: "hidden" });
export const errors = (page) => page.locator("#messages .error span").allTextContents();

export async function give(page, given) {
  await drop(page, given);
  await idle(page);
}

export async function assertClips(page, names) {
  await idle(page);
  assert.deepEqual(await page.evaluate(() => window.player.contents.clips), names);
}

export async function download(page, name) {
  const saved = page.waitForEvent("download");
  await click(page, name);
  const file = await saved;
  await file.saveAs(join(folder, "got-" + file.suggestedFilename()));
  return "got-" + file.suggestedFilename();
}

export async function assertInView(page, selector) {
  const { width, height } = page.viewportSize();
  for (const element of await page.locator(selector).all()) {
    const box = await element.boundingBox();
    assert.ok(box.y >= 0 && box.y + box.height <= height && box.x + box.width <= width, selector);
  }
}

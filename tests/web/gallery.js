// The gallery that `sinew web` writes, served to a browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import { launch, serve } from "../support/browser.js";
import { folder, sinew } from "../support/program.js";

export const write = (name, text) => writeFileSync(join(folder, name), text);
export const read = (name) => readFileSync(join(folder, name));

sinew("web", "-o", "some/where");
sinew("convert", "mannequin", "--clip", "kick", "-o", "hero.glb");
const server = await serve(folder);
const browser = await launch();
after(async () => {
  await browser.close();
  server.close();
});

/** Runs `use` on a page, which must log no error and ask no other host for anything. */
export async function visit(path, use, { before, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 420, height: 800 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(90_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    const own = request.url().replace("blob:", "").startsWith(server.address);
    if (!own || request.method() !== "GET") faults.push(request.url());
  });
  try {
    if (before) await page.addInitScript(before);
    await page.goto(server.address + path);
    await page.waitForFunction(() => window.player);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export const drop = (page, files) =>
  page.evaluate(
    (list) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of list)
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    },
    Object.entries(files).map(([name, bytes]) => [name, [...bytes]]),
  );

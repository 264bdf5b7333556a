// The sites that `sinew web` writes, used in a browser as a visitor would.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { folder, json, run, simulate, sinew, source } from "../support/program.js";
import { drop, read, visit, write } from "./gallery.js";

function pixels(file) {
  run(
    "ffmpeg",
    "-v",
    "error",
    "-y",
    "-i",
    file,
    "-vf",
    "scale=160:90:flags=area",
    "-pix_fmt",
    "rgb24",
    "-f",
    "rawvideo",
    "pixels.raw",
  );
  return read("pixels.raw");
}

async function picture(page) {
  await page.locator("canvas").screenshot({ path: join(folder, "shot.png") });
  return pixels("shot.png");
}

/** The canvas's own pixels, which the page may show at a fraction of a pixel. */
async function drawn(page) {
  const address = await page.evaluate(
    () =>
      new Promise((done) => {
        window.player.on("frame", () => done(document.querySelector("canvas").toDataURL()));
        window.player.pause();
      }),
  );
  write("drawn.png", Buffer.from(address.split(",")[1], "base64"));
  return pixels("drawn.png");
}

/** The mean difference, out of 255. */
const apart = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

const seek = (page, time) =>
  page.evaluate((to) => (window.player.pause(), window.player.seek(to)), time);

test("the scripts and the engine are at most 1.5 MB without Draco", () => {
  const files = readdirSync(join(folder, "some/where")).filter(
    (file) => !/^draco_decoder|\.jpg$/.test(file),
  );
  assert.ok(files.includes("engine.wasm"));
  assert.ok(
    files.reduce((sum, file) => sum + gzipSync(read("some/where/" + file)).length, 0) <= 1.5e6,
  );
});

test("each scene of the gallery moves, and looks as it does natively", () =>
  visit("some/where/#mannequin", async (page) => {
    const scenes = await page.evaluate(() => window.player.scenes);
    assert.ok(["film", "fishing", "arena"].every((scene) => scenes.includes(scene)));
    for (const scene of scenes) {
      await page.getByRole("button", { name: scene, exact: true }).click();
      await page.getByRole("button", { name: scene, exact: true, pressed: true }).waitFor();
      await page.waitForFunction(() => window.player.time > 0.1);
      await seek(page, 0.5);
      const early = await picture(page);
      await seek(page, 8);
      const late = await picture(page);
      sinew("render", scene, "--time", 8, "--size", "400x225", "-o", "native.png");
      const off = apart(await drawn(page), pixels("native.png"));
      // A crowd is nearly all edges, which two GL drivers smooth differently.
      assert.ok(off < (scene === "crowd" ? 2 : 1.5), `${scene} is off by ${off}`);
      // With no input, the playground's character only breathes.
      assert.ok(scene === "playground" || apart(early, late) > off, `${scene} stands still`);
    }
  }));

test("after 3,600 ticks of recorded input the checksum is the native one", async () => {
  write("film.txt", "");
  write("fishing.txt", readFileSync(join(source, "tests/determinism/fishing.txt")));
  write("arena.txt", readFileSync(join(source, "scenes/arena/good-game.txt")));
  write("playground.txt", readFileSync(join(source, "scenes/playground/tour.txt")));
  for (const scene of ["film", "fishing", "arena", "playground"]) {
    // The film is made longer, so that its end does not stop it.
    const flags = ["--input", `${scene}.txt`, "--set", "duration=61"];
    sinew("web", scene, ...flags, "-o", scene);
    await visit(`${scene}/`, async (page) => {
      await seek(page, 60);
      assert.equal(
        await page.evaluate(() => window.player.checksum),
        simulate(scene, ...flags, "--seconds", 60)[3599].checksum,
        scene,
      );
    });
  }
});

test("motion matching has the native checksum too", async () => {
  const capture = join(source, "tests/support/capture");
  sinew("bake", join(capture, "stage.toml"), "-o", "take.glb");
  write("matched.toml", readFileSync(join(capture, "play.toml")));
  sinew("web", "matched.toml", "-o", "matched");
  await visit("matched/", async (page) => {
    await seek(page, 10);
    assert.equal(
      await page.evaluate(() => window.player.checksum),
      simulate("matched.toml", "--seconds", 10)[599].checksum,
    );
  });
});

test("j makes the arena's player jab, and so does a touch on a button kick", () =>
  visit(
    "some/where/#arena",
    async (page) => {
      await page.evaluate(() => {
        window.heard = [];
        window.player.on("event", (event) => window.heard.push(event.name));
      });
      await page.keyboard.press("j");
      await page.waitForFunction(() => window.heard.includes("jab"));
      await page.getByRole("button", { name: "k kick" }).tap();
      await page.waitForFunction(() => window.heard.includes("kick"));
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    },
    { hasTouch: true },
  ));

test("a dropped character walks by keys, a gamepad and a thumb stick, and the mouse turns the view", () =>
  visit(
    "some/where/#playground",
    async (page) => {
      const value = (name, test) => page.waitForFunction(`window.player.values.${name} ${test}`);
      await drop(page, { "hero.glb": read("hero.glb") });
      await page
        .getByRole("button", { name: /^1 / })
        .filter({ hasText: /kick|hero/ })
        .waitFor();
      for (const [key, name] of [
        ["w", "forward"],
        ["Shift", "running"],
        ["Space", "jumping"],
      ]) {
        await page.keyboard.down(key);
        await value(name, "=== 1");
        await page.keyboard.up(key);
        await value(name, "=== 0");
      }
      await page.evaluate(() => (window.pad.axes[0] = 1));
      await value("across", "=== 1");
      await page.evaluate(() => (window.pad.axes[0] = 0));

      const drag = async (target, right, down) => {
        const { x, y, width, height } = await page.locator(target).boundingBox();
        await page.mouse.move(x + width / 2, y + height / 2);
        await page.mouse.down();
        await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 3 });
      };
      await drag("#stick", 0, -80);
      await value("ahead", "> 0.99");
      await page.mouse.up();
      await value("ahead", "=== 0");
      await drag("#pad_b", 0, 0);
      await value("crouching", "=== 1");
      await page.mouse.up();
      await drag("#pad_a", 0, 0);
      await value("jumping", "=== 1");
      await page.mouse.up();
      await drag("canvas", 100, 0);
      await value("view_x", "< -0.4");
      await page.mouse.up();
      await page.getByRole("button", { name: "Back to its clips" }).click();
      await page.waitForFunction(() => window.player.contents.clips.length === 1);
    },
    {
      hasTouch: true,
      isMobile: true,
      before: () => {
        window.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons: [] };
        navigator.getGamepads = () => [window.pad];
      },
    },
  ));

test("up reels the mug in, and the scrubber takes that back", () =>
  visit("some/where/", async (page) => {
    await page.keyboard.down("ArrowUp");
    await page.waitForFunction(() => window.player.values.line < 0.3);
    await page.keyboard.up("ArrowUp");
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByLabel("Time").fill("0");
    assert.equal(await page.evaluate(() => window.player.values.line), 0.5);
    const before = await picture(page);
    await page.mouse.move(200, 200);
    await page.mouse.down();
    await page.mouse.move(300, 220);
    await page.mouse.up();
    assert.ok(apart(before, await picture(page)) > 3, "a drag orbits");
  }));

test("dropped files play and merge, a bad one is named, and names stay text", () =>
  visit("some/where/#starter", async (page) => {
    const name = "<img src=x onerror=alert(1)>";
    await drop(page, { [name + ".fbx"]: Buffer.from("<html>") });
    await page.getByText(name + ".fbx: is a web page").waitFor();
    run("gltfpack", "-i", "hero.glb", "-kn", "-cc", "-o", "packed.glb");
    await drop(page, { "packed.glb": read("packed.glb") });
    await page.getByRole("button", { name: "packed", pressed: true }).waitFor();
    await drop(page, { "hero.glb": read("hero.glb") });
    await page.getByRole("button", { name: "hero", pressed: true }).waitFor();
    await page.getByRole("button", { name: "Remove packed" }).click();
    const nod =
      "HIERARCHY\nROOT Head\n{\nOFFSET 0 160 0\nCHANNELS 1 Xrotation\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0\n40\n";
    await page
      .getByLabel("Choose or drop")
      .setInputFiles({ name: name + ".bvh", mimeType: "text/plain", buffer: Buffer.from(nod) });
    await page.getByRole("button", { name, pressed: true }).waitFor();
    await page.waitForFunction(() => window.player.time > 0.2);
    assert.equal(await page.locator("img").count(), 0);
    const saved = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download as one GLB" }).click();
    await (await saved).saveAs(join(folder, "merged.glb"));
    assert.deepEqual(
      json("info", "merged.glb").clips.map((clip) => clip.name),
      ["hero", name],
    );
  }));

test("WebP textures are read from a GLB, a data URI and a file of their own", () =>
  visit("some/where/#starter", async (page) => {
    // A red pixel and a half-transparent blue one, losslessly.
    const webp = Buffer.from("UklGRiAAAABXRUJQVlA4TBMAAAAvAQAAEA8Q+z//D/yPChWI6H8AAA==", "base64");
    const corners = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
    const data = Buffer.concat([corners, webp]);
    const uri = (bytes) => "data:application/octet-stream;base64," + bytes.toString("base64");
    const gltf = (image, buffer) =>
      JSON.stringify({
        asset: { version: "2.0" },
        extensionsRequired: ["EXT_texture_webp"],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
        materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
        textures: [{ extensions: { EXT_texture_webp: { source: 0 } } }],
        images: [{ mimeType: "image/webp", ...image }],
        accessors: ["VEC3", "VEC2"].map((type) => ({
          bufferView: 0,
          componentType: 5126,
          count: 3,
          type,
        })),
        bufferViews: [
          { buffer: 0, byteLength: 36 },
          { buffer: 0, byteOffset: 36, byteLength: webp.length },
        ],
        buffers: [{ byteLength: data.length, ...buffer }],
      });
    const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
    const text = Buffer.from(gltf({ bufferView: 1 }, {}).padEnd(1024));
    const glb = Buffer.concat([
      words(0x46546c67, 2, 28 + text.length + data.length, text.length, 0x4e4f534a),
      text,
      words(data.length, 0x004e4942),
      data,
    ]);
    const plain = { uri: uri(Buffer.concat([corners, Buffer.alloc(webp.length)])) };
    for (const files of [
      { "a.glb": glb },
      { "b.gltf": Buffer.from(gltf({ uri: uri(webp) }, plain)) },
      { "c.gltf": Buffer.from(gltf({ uri: "c.webp" }, plain)), "c.webp": webp },
    ]) {
      await page.reload();
      await page.waitForFunction(() => window.player);
      const merged = await page.evaluate(
        async (list) => {
          await window.player.drop(
            list.map(([name, bytes]) => new File([new Uint8Array(bytes)], name)),
          );
          return [...new Uint8Array(await window.player.toGlb().arrayBuffer())];
        },
        Object.entries(files).map(([name, bytes]) => [name, [...bytes]]),
      );
      const bytes = Buffer.from(merged);
      write("texture.png", bytes.subarray(bytes.indexOf("PNG") - 1, bytes.indexOf("IEND") + 8));
      run(
        "ffmpeg",
        "-v",
        "error",
        "-y",
        "-i",
        "texture.png",
        "-pix_fmt",
        "rgba",
        "-f",
        "rawvideo",
        "texture.raw",
      );
      assert.deepEqual([...read("texture.raw")], [255, 0, 0, 255, 0, 0, 255, 128]);
    }
  }));

test("a scene runs as it is edited, and a slip shows at its line", () =>
  visit("some/where/#starter", async (page) => {
    const text = page.getByLabel("The scene's text");
    await text.fill('values.n = 7\n\nnodes.a.shape = { type = "bocks" }');
    await page.getByText('Line 3: unknown type "bocks"').waitFor();
    assert.equal(await page.locator("mark").textContent(), "3");
    await text.fill('values.n = 7\n\nnodes.a.shape = { type = "box" }');
    await page.waitForFunction(() => window.player.values.n === 7);
    assert.equal(await page.locator("mark").count(), 0);
  }));

test("it recovers from a lost context and a hidden tab", () =>
  visit("some/where/#fishing", async (page) => {
    await seek(page, 1);
    const before = await picture(page);
    await page.evaluate(() => {
      window.loser = document
        .querySelector("canvas")
        .getContext("webgl2")
        .getExtension("WEBGL_lose_context");
      window.loser.loseContext();
    });
    await page.waitForFunction(() => !window.player.drawing);
    await page.evaluate(() => window.loser.restoreContext());
    await page.waitForFunction(() => window.player.drawing);
    assert.equal(apart(before, await picture(page)), 0);

    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.keyboard.down("ArrowDown");
    await page.waitForFunction(() => window.player.values.letting_out === 1);
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await page.waitForFunction(() => window.player.values.letting_out === 0);
  }));

test("with no WebGL 2 it says so, and still opens files", () =>
  visit(
    "some/where/#starter",
    async (page) => {
      await page.getByText("WebGL 2 is not available").waitFor();
      await drop(page, { "hero.glb": read("hero.glb") });
      await page.getByRole("button", { name: "Download as one GLB" }).waitFor();
    },
    { before: () => (HTMLCanvasElement.prototype.getContext = () => null) },
  ));

test("a site of a character, or of a scene with files of its own, plays them", async () => {
  sinew("new", "own", "--from", "arena");
  write(
    "own/scene.toml",
    String(read("own/scene.toml")).replace(
      'file = "mannequin"',
      'file = "../hero.glb"\nclips = "mannequin"',
    ),
  );
  sinew("web", "own", "-o", "own site");
  await visit("own%20site/", async (page) => {
    await seek(page, 2);
    assert.equal(
      await page.evaluate(() => window.player.checksum),
      simulate("own", "--seconds", 2)[119].checksum,
    );
  });
  sinew("web", "hero.glb", "mannequin", "-o", "hero");
  await visit("hero/", async (page) => {
    await page.getByRole("button", { name: "jab" }).click();
    await page.getByRole("button", { name: "jab", pressed: true }).waitFor();
    assert.equal(await page.title(), "hero");
  });
  sinew("web", "hero.glb", "--play", "-o", "hero");
  await visit("hero/", async (page) => {
    await page.getByRole("button", { name: "Back to its clips" }).click();
    await page.waitForFunction(() => window.player.contents.clips.length === 1);
  });
});

test("the packed module plays a scene on someone else's page, as the manual has it", async () => {
  run("tar", "xf", run("npm", "pack", "--silent", join(source, "web")).trim());
  const [, page] = /```html\n(.*?)```/s.exec(readFileSync(join(source, "docs/web.md"), "utf8"));
  write(
    "other.html",
    '<link rel="icon" href="data:,">' +
      page
        .replace("node_modules/sinew", "package")
        .replace("</script>", "window.player = player;</script>"),
  );
  write(
    "scene.toml",
    read("own/scene.toml")
      .toString()
      .replace("../hero", "hero")
      .replace("paving.glsl", "own/paving.glsl"),
  );
  await visit("other.html", async (other) => {
    await other.waitForFunction(() => window.player.values.playing === 1);
    assert.equal(await other.evaluate(() => window.player.values.health), 9);
  });
});

test("a canvas that already has a context draws, or says why it cannot", async () => {
  for (const kind of ["webgl2", "2d"]) {
    write(
      "taken.html",
      `<link rel="icon" href="data:,"><canvas style="width: 320px; height: 180px"></canvas>
      <script type="module">
        import { Sinew } from "./some/where/sinew.js";
        const canvas = document.querySelector("canvas");
        canvas.getContext("${kind}", { antialias: true });
        const onWarning = (message) => (window.said = message);
        window.player = await Sinew.mount(canvas, "film", { onWarning });
      </script>`,
    );
    await visit("taken.html", async (page) => {
      if (kind === "2d")
        return assert.match(await page.evaluate(() => window.said), /already has a context/);
      await seek(page, 5);
      sinew("render", "film", "--time", 5, "--size", "320x180", "-o", "native.png");
      assert.ok(apart(await drawn(page), pixels("native.png")) < 3);
    });
  }
});

// Brings what is to be played into the engine, and opens it.

import { type Core, download, type Progress, SinewError } from "./core.js";

/** A file from the visitor's own machine. `path` may have folders in it. */
export interface OwnFile {
  path: string;
  file: Blob;
}

/** A model of a scene as a cooked file, with the key by which the scene knows it. */
export interface CookedModel {
  key: string;
  data: Blob;
}

/** What `sinew web` writes as site.json. */
export interface Site {
  title?: string;
  files: { path: string; url: string; bytes: number }[];
  models: { key: string; file: string }[];
  /** With none, the site is the gallery. */
  open?: { files: string[]; play?: boolean };
}

export async function fetchSite(url: URL): Promise<Site> {
  return JSON.parse(new TextDecoder().decode(await download(url))) as Site;
}

/** Opens what may be a built-in scene, once the engine has that one's pictures. */
export async function openWithPictures(core: Core, request: { files: string[] }): Promise<void> {
  const [scene = ""] = request.files;
  const { pictures } = core.ask("built_in") as { pictures: string[] };
  const folder = scene.replace(/\/scene\.toml$/, "") + "/";
  await Promise.all(
    pictures
      .filter((path) => path.startsWith(folder))
      .map(async (path) => {
        const name = path.replace("/built-in/", "").replaceAll("/", ".");
        core.write(path, await download(new URL(`./${name}`, import.meta.url)));
      }),
  );
  core.ask("open", request);
}

export async function openSite(core: Core, url: URL, progress?: Progress): Promise<void> {
  const site = await fetchSite(url);
  const whole = site.files.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;
  for (const { path, url: address, bytes } of site.files) {
    const report = (share: number): void => progress?.((done + share * bytes) / whole);
    await core.add(path, await download(new URL(address, url), report));
    done += bytes;
  }
  core.ask("models", { models: site.models });
  await openWithPictures(core, site.open ?? { files: ["/built-in/fishing"] });
}

/** A scene's own files are fetched as it turns out to need them. */
export async function openAddresses(
  core: Core,
  names: readonly string[],
  progress?: Progress,
): Promise<void> {
  const files: string[] = [];
  let origin = location.origin;
  for (const name of names) {
    const url = new URL(name, document.baseURI);
    const path = name === "mannequin" ? name : "/url" + decodeURIComponent(url.pathname);
    if (path !== name) await core.add(path, await download(url, progress));
    files.push(path);
    origin = url.origin;
  }
  for (const tried = new Set<string>(); ;) {
    try {
      core.ask("open", { files });
      return;
    } catch (error) {
      const missing = error instanceof SinewError ? error.missing : [];
      const wanted = missing.filter((path) => path.startsWith("/url/") && !tried.has(path));
      if (wanted.length === 0) throw error;
      for (const path of wanted) {
        tried.add(path);
        const address = path.slice("/url".length).split("/").map(encodeURIComponent).join("/");
        await core.add(path, await download(new URL(origin + address), progress));
      }
    }
  }
}

/** Returns the list that the engine takes. */
export async function writeModels(
  core: Core,
  models: readonly CookedModel[],
): Promise<Site["models"]> {
  return Promise.all(
    models.map(async ({ key, data }, index) => {
      const file = `/models/${String(index)}`;
      core.write(file, new Uint8Array(await data.arrayBuffer()));
      return { key, file };
    }),
  );
}

/** The paths of the files of each drop, by its folder. */
export type Drops = Map<string, string[]>;

let dropCount = 0;

/** Each drop has a folder of its own, so that no file replaces another. It lasts while it is in use. */
export async function openOwn(
  core: Core,
  drops: Drops,
  files: readonly OwnFile[],
  main?: string,
  cooked: readonly CookedModel[] = [],
): Promise<void> {
  const folder = `/dropped/${String(++dropCount)}/`;
  const paths = new Set<string>();
  try {
    for (const { path, file } of files) {
      const inside = path
        .split("/")
        .filter((part) => !["", ".", ".."].includes(part))
        .join("/");
      await core.add(folder + inside, new Uint8Array(await file.arrayBuffer()));
      paths.add(inside);
    }
    if (paths.size === 0) return;
    const tops = new Set([...paths].map((path) => folder + (path.split("/")[0] ?? "")));
    const models = await writeModels(core, cooked);
    const alone = main !== undefined;
    core.ask("drop", { files: alone ? [folder + main] : [...tops], models, alone });
  } finally {
    drops.set(folder, [...paths]);
    const { files: open = [] } = core.ask("describe") as { files?: string[] };
    for (const [old, inside] of drops) {
      if (open.some((path) => path.startsWith(old))) continue;
      for (const path of inside) core.module.FS.unlink(old + path);
      drops.delete(old);
    }
  }
}

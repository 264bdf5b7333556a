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
  open?: object;
}

export async function fetchSite(url: URL): Promise<Site> {
  return JSON.parse(new TextDecoder().decode(await download(url))) as Site;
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
  core.ask("open", site.open ?? { files: ["/built-in/fishing"] });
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

export async function openOwn(
  core: Core,
  files: readonly OwnFile[],
  main?: string,
  cooked: readonly CookedModel[] = [],
): Promise<void> {
  const tops = new Set<string>();
  for (const { path, file } of files) {
    const parts = path.split("/").filter((part) => !["", ".", ".."].includes(part));
    await core.add("/dropped/" + parts.join("/"), new Uint8Array(await file.arrayBuffer()));
    tops.add("/dropped/" + (parts[0] ?? ""));
  }
  if (tops.size === 0) return;
  const models = await writeModels(core, cooked);
  const alone = main !== undefined;
  core.ask("drop", { files: alone ? ["/dropped/" + main] : [...tops], models, alone });
}

// Gives the engine a file of clips, from wherever it is.

import { SinewError } from "../error.js";
import type * as C from "./c_api.js";
import { allocate, call, callback, type Handle, module } from "./engine.js";

/** An address, a path in Node, or a file's content. */
export type FileSource = string | URL | Blob | ArrayBuffer | ArrayBufferView;

interface Node {
  getBuiltinModule(name: "fs"): { readFileSync(file: URL): Uint8Array };
  getBuiltinModule(name: "url"): { pathToFileURL(path: string): URL };
}
// An import of Node's modules would break bundles for browsers.
const host = globalThis as { process?: Node; document?: Document; location?: Location };

function toUrl(address: string | URL): URL {
  const base = host.document?.baseURI ?? host.location?.href;
  const isPath = !base && typeof address === "string" && !/^\w\w+:/.test(address);
  return isPath && host.process
    ? host.process.getBuiltinModule("url").pathToFileURL(address)
    : new URL(address, base);
}

async function download(url: URL): Promise<Uint8Array> {
  try {
    if (url.protocol === "file:" && host.process)
      return host.process.getBuiltinModule("fs").readFileSync(url);
    const response = await fetch(url);
    if (!response.ok) throw new Error(String(response.status));
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new SinewError(
      `${url.pathname.slice(0, 200)}: cannot be fetched (${(error as Error).message})`,
    );
  }
}

async function open(source: unknown): Promise<{ bytes: ArrayBufferView; name: string; url?: URL }> {
  if (typeof source === "string" || source instanceof URL) {
    const url = toUrl(source);
    const name = url.pathname.startsWith("/")
      ? decodeURIComponent(url.pathname.split("/").pop() ?? "")
      : "";
    return { bytes: await download(url), name, url };
  }
  if (ArrayBuffer.isView(source)) return { bytes: source, name: "" };
  if (source instanceof ArrayBuffer) return { bytes: new Uint8Array(source), name: "" };
  if (!(source instanceof Blob))
    throw new TypeError("The source must be an address, a Blob, bytes or an AnimationClip.");
  return {
    bytes: new Uint8Array(await source.arrayBuffer()),
    name: (source as Partial<File>).name ?? "",
  };
}

/** What the file that is being read refers to. Each is undefined until it has been fetched. */
let others = new Map<string, { memory: Handle; size: number } | undefined>();
let readFile: number | undefined;

function answerRead(_user: number, path: number, bytes: number, size: number): number {
  const name = module.UTF8ToString(path);
  const file = others.get(name);
  others.set(name, file);
  module.HEAPU32[bytes >>> 2] = file?.memory.address ?? 0;
  module.HEAPU32[size >>> 2] = file?.size ?? 0;
  return file ? 1 : 0;
}

/**
 * Retargets a file's clips onto a library, and returns the range of their indices. The engine cannot
 * wait, so a file that refers to others, such as a .gltf, is read again once they have been fetched.
 */
export async function addFile(
  library: Handle,
  source: FileSource,
  name: string | undefined,
  options: C.LoadOptions,
): Promise<[first: number, end: number]> {
  const { bytes, name: ownName, url } = await open(source);
  const fetched: typeof others = new Map();
  try {
    for (;;) {
      const [first, known] = [call("library_clip_count", library), fetched.size];
      try {
        others = fetched;
        readFile ??= callback(4, answerRead);
        call(
          "library_add_file",
          library,
          { name: name ?? (ownName || "clip"), bytes },
          { ...options, readFile },
        );
        return [first, call("library_clip_count", library)];
      } catch (error) {
        if (!url || fetched.size === known) throw error;
      }
      for (const path of [...fetched.keys()].slice(known)) {
        const relative = path.split("/").map(encodeURIComponent).join("/");
        const content = await download(new URL(relative, url)).catch(() => undefined);
        if (!content) continue;
        const memory = allocate(content.length);
        module.HEAPU8.set(content, memory.address);
        fetched.set(path, { memory, size: content.length });
      }
    }
  } finally {
    for (const file of fetched.values()) file?.memory.dispose();
  }
}

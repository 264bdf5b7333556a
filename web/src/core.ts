// Talks to the engine, whose side of this is src/apps/web/engine.cpp.

import { Draco } from "./draco.js";
import type { Module, Start } from "./emscripten.js";
import { SinewError } from "./error.js";
import { startMeshopt } from "./meshopt.js";
import { WebpImages } from "./webp.js";

export { SinewError };

/** Gets a share from 0 to 1, or NaN while the whole is not known. */
export type Progress = (share: number) => void;

export async function download(url: URL, progress?: Progress): Promise<Uint8Array> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok || !response.body) {
    throw new SinewError(
      `${url.pathname}: cannot be fetched (${String(response?.status ?? "no answer")})`,
    );
  }
  // A compressed answer states its compressed length.
  const length = response.headers.has("content-encoding")
    ? NaN
    : Number(response.headers.get("content-length") ?? NaN);
  const reader = response.body.getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let received = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    received += part.value.length;
    progress?.(Math.min(received / length, 1));
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** Messages show a file by the name that its owner knows. */
export const tidy = (message: string): string =>
  message.replace(/(^|[\s"(])\/(built-in|dropped\/\d+|site|url|yours)\//g, "$1");

/** Tries a tiny module that has a function with a vector for its result, and an exception's tag. */
const hasFeatures = (): boolean =>
  WebAssembly.validate(
    Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 8, 2, 96, 0, 1, 123, 96, 0, 0, 13, 3, 1, 0, 1),
  );

export class Core {
  private constructor(
    readonly module: Module,
    private readonly webp: WebpImages,
    private readonly draco: Draco,
  ) {}

  /**
   * Starts the engine, from its script and the address of its WebAssembly. `progress`
   * is that of the download, and `work` that of each long request.
   */
  static async start(
    start: Start,
    address: URL,
    warn: (message: string) => void,
    progress?: Progress,
    work?: Progress,
  ): Promise<Core> {
    const wasmBinary = await download(address, progress);
    if (!WebAssembly.validate(wasmBinary as Uint8Array<ArrayBuffer>)) {
      throw new SinewError(
        hasFeatures()
          ? `${address.pathname}: is damaged, or was cut short. Load the page again.`
          : "This browser lacks WebAssembly's SIMD or exceptions, which Sinew needs.",
      );
    }
    const printErr = (line: string): void => {
      warn(tidy(line.replace(/^sinew: warning: /, "")));
    };
    const print = (line: string): void => work?.(Number(line));
    const meshopt = await startMeshopt();
    const [webp, draco] = [new WebpImages(), new Draco(download)];
    return new Core(
      await start({
        wasmBinary,
        locateFile: (name) => name,
        print,
        printErr,
        meshopt,
        webp,
        draco,
      }),
      webp,
      draco,
    );
  }

  ask(what: string, fields: object = {}): unknown {
    const json = JSON.stringify({ ...fields, do: what });
    const size = this.module.lengthBytesUTF8(json) + 1;
    const request = this.module._malloc(size);
    this.module.stringToUTF8(json, request, size);
    const text = this.module.UTF8ToString(this.module._sinew_request(request));
    this.module._free(request);
    const answer = JSON.parse(text) as { error?: string; missing?: string[] };
    if (answer.error !== undefined) throw new SinewError(tidy(answer.error), answer.missing);
    return answer;
  }

  /** The engine's files are in memory, and go nowhere else. */
  write(path: string, data: Uint8Array | string): void {
    this.module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.module.FS.writeFile(path, data);
  }

  /** Writes a file that may have images or Draco data in it. */
  async add(path: string, data: Uint8Array): Promise<void> {
    await this.webp.prepare(data);
    await this.draco.prepare(data);
    this.write(path, data);
  }

  read(path: string): Uint8Array<ArrayBuffer> {
    return this.module.FS.readFile(path);
  }

  drawWith(context: WebGL2RenderingContext): void {
    const { GL } = this.module;
    GL.makeContextCurrent(
      GL.registerContext(context, { majorVersion: 2, enableExtensionsByDefault: false }),
    );
    this.ask("context", { live: true });
  }
}

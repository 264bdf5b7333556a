// Draco for the engine, whose side of this is src/formats/gltf/draco.cpp. Its decoder is fetched
// when the first file that needs it arrives. Arrays are given as addresses in the engine's memory.

import type { Decoder, DracoModule, Mesh } from "./draco_decoder.js";

/** A GLB has its JSON first, and says how long that is. */
function needsDraco(file: Uint8Array): boolean {
  const text = (bytes: Uint8Array): string => new TextDecoder("latin1").decode(bytes);
  const start = text(file.subarray(0, 20));
  const binary = start.startsWith("glTF") && file.length >= 20;
  if (!binary && !start.includes("{")) return false;
  const end = binary
    ? 20 + new DataView(file.buffer, file.byteOffset).getUint32(12, true)
    : undefined;
  return text(file.subarray(0, end)).includes("KHR_draco_mesh_compression");
}

export class Draco {
  private loaded?: { module: DracoModule; decoder: Decoder; mesh: Mesh };
  /** What the engine is to take next. */
  private array = new Uint8Array();

  constructor(private readonly download: (url: URL) => Promise<Uint8Array>) {}

  async prepare(file: Uint8Array): Promise<void> {
    if (this.loaded || !needsDraco(file)) return;
    const [script, wasmBinary] = await Promise.all([
      import("./draco_decoder.js"),
      this.download(new URL("draco_decoder.wasm", import.meta.url)),
    ]);
    const module = await script.default({ wasmBinary });
    this.loaded = { module, decoder: new module.Decoder(), mesh: new module.Mesh() };
  }

  /** Decodes a mesh. Writes the numbers of its indices and of its points. */
  open(memory: ArrayBuffer, bytes: number, size: number, about: number): boolean {
    const { loaded } = this;
    if (!loaded) return false;
    loaded.module.destroy(loaded.mesh);
    const mesh = (loaded.mesh = new loaded.module.Mesh());
    if (!loaded.decoder.DecodeArrayToMesh(new Int8Array(memory, bytes, size), size, mesh).ok())
      return false;
    this.read(3 * mesh.num_faces(), (length, out) => {
      loaded.decoder.GetTrianglesUInt32Array(mesh, length, out);
    });
    new Uint32Array(memory, about, 2).set([3 * mesh.num_faces(), mesh.num_points()]);
    return true;
  }

  /** Writes the number of an attribute's floats, its type, and whether it is normalized. */
  attribute(memory: ArrayBuffer, id: number, about: number): void {
    if (!this.loaded) return;
    const { module, decoder, mesh } = this.loaded;
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    const count = attribute.ptr ? mesh.num_points() * attribute.num_components() : 0;
    this.read(count, (length, out) => {
      if (count > 0)
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, module.DT_FLOAT32, length, out);
    });
    new Uint32Array(memory, about, 3).set(
      count > 0 ? [count, attribute.data_type(), Number(attribute.normalized())] : [0],
    );
  }

  take(memory: ArrayBuffer, out: number): void {
    new Uint8Array(memory).set(this.array, out);
  }

  /** Has the decoder fill so many numbers of four bytes. */
  private read(count: number, fill: (length: number, out: number) => void): void {
    if (!this.loaded) return;
    const { module } = this.loaded;
    const out = module._malloc(4 * count);
    fill(4 * count, out);
    this.array = module.HEAPU8.slice(out, out + 4 * count);
    module._free(out);
  }
}

// A file's bytes, by which it is known.

/** Files' bytes by their hashes. */
export type Contents = ReadonlyMap<string, Blob>;

/** 128 bits and the length. It is no use for secrets, and a page on plain HTTP has no SHA. */
export function hashOf(bytes: Uint8Array): string {
  const padded = new Uint8Array(16 * Math.ceil(bytes.length / 16) + 64);
  padded.set(bytes);
  const words = new Int32Array(padded.buffer);
  const lanes = Int32Array.of(1, 2, 3, 4);
  for (let at = 0; at < words.length; at++) {
    const mixed = Math.imul((lanes[at & 3] ?? 0) ^ (words[at] ?? 0), 0x9e3779b1);
    lanes[at & 3] = ((mixed << 15) | (mixed >>> 17)) + (lanes[(at + 3) & 3] ?? 0);
  }
  return [...new Uint32Array(lanes.buffer), bytes.length].map((n) => n.toString(36)).join("-");
}

export const bytesOf = async (blob: Blob): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await blob.arrayBuffer());

/** Adds a copy to `contents`, since a `File` only points at the disk, and returns its hash. */
export function keepCopy(bytes: Uint8Array<ArrayBuffer>, contents: Map<string, Blob>): string {
  const hash = hashOf(bytes);
  contents.set(hash, new Blob([bytes]));
  return hash;
}

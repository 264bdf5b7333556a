// Zip archives: packs of clips, and the download of a whole work. The library is fetched when the
// first one is met.

import { SinewError } from "./core.js";

export interface Entry {
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** The limits of docs/limits.md. */
const [maxEntries, maxBytes, maxDepth] = [20_000, 2000 * 2 ** 20, 4];

export const isZip = ({ path, bytes }: Entry): boolean =>
  /\.zip$/i.test(path) && bytes[0] === 0x50 && bytes[1] === 0x4b;

/** The library takes a name for Latin-1 unless it is flagged as UTF-8, which macOS does not do. */
function nameOf(given: string): string {
  const raw = Uint8Array.from(given, (letter) => letter.charCodeAt(0));
  const text = /^[\0-\xff]*$/.test(given) ? new TextDecoder().decode(raw) : given;
  const name = text.includes("\ufffd") ? given.replace(/(?<=[\x80-\xff])\\/g, "_") : text;
  return name.replaceAll("\\", "/");
}

/** Returns its files under its own path, with those of the archives in it. */
export async function unpack(
  archive: Entry,
  depth = 1,
  spent = { entries: 0, bytes: 0 },
): Promise<Entry[]> {
  const { unzipSync } = await import("./fflate.js");
  const fail = (cause: string): never => {
    throw new SinewError(`${archive.path}: ${cause}`);
  };
  if (depth > maxDepth) fail(`is over the limit of ${String(maxDepth)} archives in one another`);
  const entries: Entry[] = [];
  // The library gives one file for each name, so each pass takes the next of those that share one.
  for (let pass = 0, passes = 1; pass < passes; pass++) {
    const met = new Map<string, number>();
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      const index = met.get(name) ?? 0;
      met.set(name, index + 1);
      passes = Math.max(passes, index + 1);
      if (index !== pass || name.endsWith("/")) return false;
      if (++spent.entries > maxEntries || (spent.bytes += originalSize) > maxBytes)
        fail("is over the limit of 20,000 files or 2,000 MB");
      return true;
    };
    try {
      for (const [name, bytes] of Object.entries(unzipSync(archive.bytes, { filter })))
        entries.push({ path: `${archive.path}/${nameOf(name)}`, bytes: bytes });
    } catch (error) {
      if (error instanceof SinewError) throw error;
      fail("is a damaged zip archive, or was cut short");
    }
  }
  const files: Entry[] = [];
  for (const entry of entries)
    files.push(...(isZip(entry) ? await unpack(entry, depth + 1, spent) : [entry]));
  return files;
}

export async function pack(entries: readonly Entry[]): Promise<Blob> {
  const { zipSync } = await import("./fflate.js");
  const files = Object.fromEntries(entries.map(({ path, bytes }) => [path, bytes]));
  return new Blob([zipSync(files, { level: 1 })], { type: "application/zip" });
}

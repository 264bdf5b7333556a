// A whole work as one archive: its files, its document for the page, and a recipe for `sinew convert`.

import { type Entry, pack } from "./archive.js";
import { bytesOf, keepCopy } from "./bytes.js";
import { SinewError } from "./core.js";
import { layOut, pathOf, root } from "./layout.js";
import type { Ledger } from "./ledger.js";
import { labelOf, rows, type StoredFile, type Work } from "./work.js";

const documentName = "sinew-work.json";

export async function writeWorkZip(ledger: Ledger, work: Work, recipe?: Blob): Promise<Blob> {
  const text = (path: string, content: string): Entry => ({
    path,
    bytes: new TextEncoder().encode(content),
  });
  const entries = [text(documentName, JSON.stringify({ format: 2, work }))];
  if (recipe) entries.push({ path: "sinew-recipe.toml", bytes: await bytesOf(recipe) });
  for (const [path, { hash }] of layOut(work))
    entries.push({ path: path.replace(root, ""), bytes: await bytesOf(await ledger.bytes(hash)) });
  for (const [key, scene] of Object.entries(work.texts))
    entries.push(
      text(`edited scenes/${labelOf(work, key).replace(/\.toml$/, "")}.toml`, scene?.typed ?? ""),
    );
  return pack(entries);
}

/** Whether it has what the page relies on. The engine judges the rest. */
function isWork(work: Work): boolean {
  const all = (values: unknown[], type: string): boolean =>
    values.every((value) => typeof value === type);
  return (
    rows(work.files).every(
      ({ path, folder, order }) =>
        all([path], "string") && !/(^|\/)\.\.\//.test(path) && all([folder, order], "number"),
    ) &&
    rows(work.clips).every(
      ({ name, file, take, order }) => all([name, file, take], "string") && all([order], "number"),
    ) &&
    all(
      Object.values(work.texts).map((text) => text?.typed),
      "string",
    ) &&
    all([work.settings.character], "string")
  );
}

/** Returns nothing for an archive that is only a pack of files. */
export function readWorkZip(
  name: string,
  entries: readonly Entry[],
): { work: Work; contents: Map<string, Blob> } | undefined {
  const bytes = new Map(entries.map((entry) => [entry.path.slice(name.length + 1), entry.bytes]));
  const text = bytes.get(documentName);
  if (!text) return undefined;
  const { format, work } = JSON.parse(new TextDecoder().decode(text)) as {
    format: number;
    work: Work;
  };
  if (format !== 2 || !isWork(work))
    throw new SinewError(`${name}: its ${documentName} is damaged, or is from a later version`);
  const contents = new Map<string, Blob>();
  const files = rows(work.files).map(({ id, ...file }): [string, StoredFile] => {
    const found = bytes.get(pathOf(work, id).replace(root, ""));
    if (!found) throw new SinewError(`${name}: lacks ${file.path}`);
    return [id, { ...file, hash: keepCopy(found, contents) }];
  });
  return { work: { ...work, files: Object.fromEntries(files) }, contents };
}

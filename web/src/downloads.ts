// What the visitor takes away. Each download says what it leaves out.

import { bytesOf, hashOf } from "./bytes.js";
import { saveAs } from "./dom.js";
import type { Ledger } from "./ledger.js";
import type { Projector } from "./projector.js";
import { clipList, hasLibrary, type ListedClip, mannequin, type Work } from "./work.js";
import { writeWorkZip } from "./work_zip.js";
import type { Workshop } from "./workshop.js";

/** A recipe finds its files by their names, which cannot tell two of one name apart. */
const hasNamesakes = (work: Work, clips: readonly ListedClip[]): boolean =>
  [work.settings.character, ...clips.map(({ file }) => file)].some(
    (id) => (work.files[id]?.folder ?? 1) > 1,
  );

export class Downloads {
  constructor(
    private readonly ledger: Ledger,
    private readonly shop: Workshop,
    private readonly projector: Projector,
    private readonly warn: (message: string) => void,
  ) {}

  /** The extension is one that `sinew convert` writes, "toml" or "zip". A BVH file has the `chosen` clip alone. */
  async save(extension: string, chosen?: string): Promise<void> {
    const { ledger, shop } = this;
    const { work } = ledger;
    const stem = (work.files[work.settings.character]?.path ?? mannequin).replace(
      /^.*\/|\.[^.]*$/g,
      "",
    );
    if (extension === "zip" && !hasLibrary(work)) {
      saveAs("work.zip", await writeWorkZip(ledger, work));
      return;
    }
    const fitting = new Set((await this.projector.cook(work)).clips.map(({ id }) => id));
    let clips = clipList(work).filter(({ id }) => fitting.has(id));
    const misfits = clipList(work).flatMap(({ id, name }) =>
      fitting.has(id) ? [] : [`"${name}"`],
    );
    if (misfits.length > 0 && extension !== "bvh")
      this.warn(
        `The ${extension === "zip" ? "archive's recipe" : "download"} leaves out what does not fit: ${misfits.join(", ")}.`,
      );
    if (extension === "bvh")
      clips = [clips.find(({ id }) => id === chosen) ?? clips].flat().slice(0, 1);

    const { data, warnings } = await shop.write(
      work,
      clips,
      extension === "zip" ? "toml" : extension,
    );
    warnings.forEach(this.warn);
    const packed = extension === "zip" || (extension === "toml" && hasNamesakes(work, clips));
    if (packed && extension === "toml")
      this.warn("Two of your files have one name, so the recipe comes in an archive with them.");
    if (packed) saveAs(`${stem}.zip`, await writeWorkZip(ledger, work, data));
    else saveAs(`${extension === "bvh" ? (clips[0]?.name ?? stem) : stem}.${extension}`, data);
    if (!packed && extension !== "toml")
      ledger.act({ do: "note download", hash: hashOf(await bytesOf(data)) });
  }
}

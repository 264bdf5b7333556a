// Takes in what the visitor gives: it copies the bytes at once, and then finds out what they are.

import { type Entry, isZip, unpack } from "./archive.js";
import type { Description, RecipeClip } from "./arrivals.js";
import { bytesOf, hashOf, keepCopy } from "./bytes.js";
import { layOut, pathOf } from "./layout.js";
import type { Ledger } from "./ledger.js";
import type { OwnFile } from "./sources.js";
import { hasLibrary, labelOf, newId, rows, type Work } from "./work.js";
import { readWorkZip } from "./work_zip.js";
import type { Workshop } from "./workshop.js";

const tidyPath = (path: string): string =>
  path
    .normalize()
    .split("/")
    .filter((part) => !["", ".", ".."].includes(part))
    .join("/");

export class Intake {
  constructor(
    private readonly ledger: Ledger,
    private readonly shop: Workshop,
    /** Says why a file was passed over. With `anyway`, the visitor may overrule that. */
    private readonly passOver: (why: string, anyway?: OwnFile) => void,
  ) {}

  /** Adds the files to the work as one step. Returns it, with their ids, for `read`. */
  async copy(
    given: readonly OwnFile[],
    evenDownloads = false,
  ): Promise<{ run: string; ids: string[] }> {
    const { ledger } = this;
    const run = newId();
    const entries: Entry[] = [];
    for (const own of given) {
      try {
        const entry = { path: own.path, bytes: await bytesOf(own.file) };
        if (isZip(entry)) {
          const inside = await unpack(entry);
          const whole = readWorkZip(own.path, inside);
          if (whole)
            ledger.act({ do: "merge", work: whole.work }, { run, contents: whole.contents });
          else entries.push(...inside);
        } else if (
          !evenDownloads &&
          hasLibrary(ledger.work) &&
          ledger.downloads.includes(hashOf(entry.bytes))
        ) {
          this.passOver(`${own.path} was downloaded from here, so it adds nothing.`, own);
        } else entries.push(entry);
      } catch (error) {
        const { message } = error as Error;
        this.passOver(message.includes(own.path) ? message : `${own.path}: ${message}`);
      }
    }
    const contents = new Map<string, Blob>();
    const files = entries
      .map(({ path, bytes }) => ({ path: tidyPath(path), bytes }))
      .filter(({ path }) => !/(^|\/)\.[^/]*$/.test(path))
      .sort((a, b) => a.path.localeCompare(b.path, undefined, { numeric: true }))
      .map(({ path, bytes }) => ({ id: newId(), path, hash: keepCopy(bytes, contents) }));
    if (files.length > 0) ledger.act({ do: "add files", files }, { run, contents });
    // A file that was there already is read again too, which brings back any clips that it has lost.
    const places = new Set(files.map(({ hash, path }) => hash + path));
    return {
      run,
      ids: rows(ledger.work.files).flatMap(({ id, hash, path }) =>
        places.has(hash + path) ? [id] : [],
      ),
    };
  }

  /** Reads those files, and all that are unread or were refused. Returns what they were. */
  async read(ids: readonly string[], run?: string): Promise<Description[]> {
    const { work } = this.ledger;
    const files: Description[] = [];
    const wanted = rows(work.files).filter(
      ({ id, kind, fault }) => ids.includes(id) || (!kind && (!fault || ids.length > 0)),
    );
    for (const [index, { id }] of wanted.entries()) {
      files.push(await this.describe(work, id));
      this.shop.progress((index + 1) / wanted.length);
    }
    // The models that come with a scene or a recipe are its parts.
    const part = files.some(
      ({ id, kind, fault }) =>
        (kind === "scene" || kind === "recipe") && (!fault || !work.files[id]?.fault),
    );
    if (files.length > 0)
      this.ledger.act({ do: "describe", files: files.map((file) => ({ ...file, part })) }, { run });
    return files;
  }

  private async describe(work: Work, id: string): Promise<Description> {
    let kind: Description["kind"];
    try {
      const found = await this.shop.inspect(work, id);
      const { character, rootMotion, clips = [] } = found;
      kind = found.kind;
      if (kind === "scene") await this.shop.cookScene(work, id);
      if (kind !== "recipe")
        return { id, kind, mesh: character !== undefined, takes: clips.map(({ name }) => name) };
      const layout = layOut(work);
      const idAt = (path = ""): string => layout.get(path)?.id ?? path;
      const own = clips.map((clip): RecipeClip => ({ ...clip, file: idAt(clip.file) }));
      return { id, kind, recipe: { character: idAt(character), rootMotion, clips: own } };
    } catch (error) {
      const { message } = error as Error;
      const stem = pathOf(work, id).replace(/^.*\/|\.[^.]*$/g, "");
      return {
        id,
        kind,
        fault: message.includes(stem) ? message : `${labelOf(work, id)}: ${message}`,
      };
    }
  }
}

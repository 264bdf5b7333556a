// Keeps the work for one tab. An action shows at once, and is then applied to the latest stored
// revision in one transaction. Until that has succeeded it waits here, and in the tab's journal.

import type { Contents } from "./bytes.js";
import {
  type Action,
  advance,
  type Entry,
  firstRevision,
  hashesOf,
  type Revision,
  type Step,
} from "./history.js";
import { migrate, type WorkOfFormat1 } from "./migrate.js";
import type { Store, Transaction } from "./store.js";
import { newId, type Work } from "./work.js";

interface Stored {
  revision: Revision;
  /** Those around the revision's own. */
  steps: Map<number, Step>;
}

const stepKey = (index: number): string => `step ${String(index)}`;
const bytesKey = (hash: string): string => `bytes ${hash}`;

export class Ledger {
  /** Why the storage last failed, until it works again. */
  fault?: string;
  onChange = (): void => undefined;

  private readonly tab = newId();
  private count = 0;
  private stored: Stored = { revision: firstRevision, steps: new Map() };
  /** The stored revision with the waiting entries applied. */
  private present = this.stored;
  private waiting: (Entry & { contents?: Contents })[] = [];
  private readonly known = new Map<string, Blob>();
  /** Whether a sync has yet to begin. */
  private queued = false;
  private syncing: Promise<void> = Promise.resolve();

  /** It takes on what other tabs, or earlier visits, have left in their journals. */
  constructor(private readonly store: Store) {
    try {
      this.waiting = store.readJournals().flatMap((text) => JSON.parse(text) as Entry[]);
    } catch {
      // Where there are no journals, the transactions alone keep the work.
    }
    store.onOtherTab(() => void this.sync());
  }

  get work(): Work {
    return this.present.revision.work;
  }
  get downloads(): readonly string[] {
    return this.present.revision.downloads;
  }
  get nextUndo(): Step | undefined {
    return this.present.steps.get(this.present.revision.at - 1);
  }
  get nextRedo(): Step | undefined {
    const { at, end } = this.present.revision;
    return at < end ? this.present.steps.get(at) : undefined;
  }

  /** `contents` has the bytes of the files that it adds. */
  act(action: Action, about: Pick<Entry, "run" | "view"> & { contents?: Contents } = {}): void {
    about.contents?.forEach((blob, hash) => this.known.set(hash, blob));
    const entry = { ...about, tab: this.tab, number: ++this.count, action };
    // A scene's whole text makes that of the keystroke before it needless.
    const last = this.waiting.at(-1);
    const retypes =
      action.do === "type" && last?.action.do === "type" && last.action.key === action.key;
    if (retypes && about.run !== undefined && last.run === about.run) this.waiting.pop();
    this.waiting.push(entry);
    this.writeJournal(this.tab);
    const steps = new Map(this.present.steps);
    this.present = { revision: advance(this.present.revision, steps, entry), steps };
    void this.sync();
    this.onChange();
  }

  async bytes(hash: string): Promise<Blob> {
    const blob =
      this.known.get(hash) ?? (await this.store.transact((values) => values.get(bytesKey(hash))));
    if (!(blob instanceof Blob)) throw new Error("A file is missing from this browser's storage.");
    this.known.set(hash, blob);
    return blob;
  }

  /** Stores what is waiting, and takes in what other tabs have done. It never rejects. */
  sync(): Promise<void> {
    if (this.queued) return this.syncing;
    this.queued = true;
    return (this.syncing = this.syncing.then(async () => {
      this.queued = false;
      const entries = [...this.waiting];
      try {
        this.stored = await this.commit(entries);
        this.waiting = this.waiting.filter((entry) => !entries.includes(entry));
        this.fault = undefined;
        for (const tab of new Set(entries.map((entry) => entry.tab))) this.writeJournal(tab);
        if (entries.length > 0) this.store.tellOtherTabs();
      } catch (error) {
        this.fault = (error as Error).message || (error as Error).name;
      }
      const steps = new Map(this.stored.steps);
      const revision = this.waiting.reduce(
        (now, entry) => advance(now, steps, entry),
        this.stored.revision,
      );
      this.present = { revision, steps };
      for (const hash of this.known.keys()) if (!(hash in revision.bytes)) this.known.delete(hash);
      this.onChange();
    }));
  }

  /** A journal has no room for bytes, so it ends before the first entry that brings any. */
  private writeJournal(tab: string): void {
    const own = this.waiting.filter((entry) => entry.tab === tab);
    const cut = own.findIndex(({ contents }) => contents);
    const entries = cut < 0 ? own : own.slice(0, cut);
    try {
      // Another tab's journal may have grown since it was read.
      if (tab !== this.tab && this.hasUnapplied(tab)) return;
      this.store.writeJournal(tab, entries.length > 0 ? JSON.stringify(entries) : undefined);
    } catch {
      // The transaction follows in a moment, and says so if it fails too.
    }
  }

  private hasUnapplied(tab: string): boolean {
    const last = new Map(this.stored.revision.applied).get(tab) ?? 0;
    const entries = this.store.readJournals().flatMap((text) => JSON.parse(text) as Entry[]);
    return entries.some((entry) => entry.tab === tab && entry.number > last);
  }

  private async commit(entries: typeof this.waiting): Promise<Stored> {
    const result = await this.store.transact(async (values) => {
      const revision = (await values.get("revision")) as { format: number } | undefined;
      if (revision && revision.format !== firstRevision.format)
        throw new Error("it was stored by a later version of this page");
      const old = !revision && ((await values.get("work")) as WorkOfFormat1 | undefined);
      return old ? { old } : applyAll(values, (revision ?? firstRevision) as Revision, entries);
    });
    if (!("old" in result)) return result;
    const { work, contents } = await migrate(result.old);
    await this.store.transact(async (values) => {
      if (await values.get("revision")) return;
      const bytes = Object.fromEntries(hashesOf(work).map((hash) => [hash, -1]));
      for (const [hash, blob] of contents) values.put(bytesKey(hash), blob);
      values.put("revision", { ...firstRevision, work, bytes });
      values.remove("work");
    });
    return this.commit(entries);
  }
}

async function applyAll(
  values: Transaction,
  start: Revision,
  entries: readonly (Entry & { contents?: Contents })[],
): Promise<Stored> {
  // Enough for these entries, and for a few more undos and redos to show before they are stored.
  const reach = 8 + entries.filter(({ action }) => ["undo", "redo"].includes(action.do)).length;
  const read = new Map<number, Step>();
  for (
    let index = Math.max(start.at - reach, 0);
    index < Math.min(start.at + reach, start.end);
    index++
  )
    read.set(index, (await values.get(stepKey(index))) as Step);
  const steps = new Map(read);
  const revision = entries.reduce((now, entry) => advance(now, steps, entry), start);
  if (revision === start) return { revision, steps };

  for (const [index, step] of steps)
    if (index < revision.end && step !== read.get(index)) values.put(stepKey(index), step);
  for (let index = revision.end; index < start.end; index++) values.remove(stepKey(index));
  for (const hash of Object.keys(start.bytes))
    if (!(hash in revision.bytes)) values.remove(bytesKey(hash));
  for (const [hash, blob] of new Map(entries.flatMap(({ contents }) => [...(contents ?? [])])))
    if (hash in revision.bytes && !(hash in start.bytes)) values.put(bytesKey(hash), blob);
  values.put("revision", revision);
  return { revision, steps };
}

// The stored revision of a work, and the steps that lead back from it and on again.

import { apply, changed, type Command } from "./commands.js";
import { noWork, rows, type Work } from "./work.js";

/** What one command did: for each part of the work, the fields that it changed, before and after. */
export interface Step {
  before: Patch;
  after: Patch;
  /** Commands that follow each other with one such text make one step, as keystrokes do. */
  run?: string;
  /** The view in which it was made. */
  view?: string;
}
type Patch = Record<keyof Work, Record<string, unknown>>;

export interface Revision {
  format: 2;
  work: Work;
  /** The steps before `at` are done, and those from there up to `end` have been undone. */
  at: number;
  end: number;
  /** For each hash whose bytes are kept, the first step that needs them. */
  bytes: Record<string, number>;
  /** For each recent tab, the number of the last of its entries that has been applied. */
  applied: [string, number][];
  /** The hashes of the last downloads, by which they are known if they come back. */
  downloads: string[];
}

export const firstRevision: Revision = {
  format: 2,
  work: noWork,
  at: 0,
  end: 0,
  bytes: {},
  applied: [],
  downloads: [],
};

export type Action =
  Command | { do: "undo" | "redo" | "erase history" } | { do: "note download"; hash: string };

export interface Entry extends Pick<Step, "run" | "view"> {
  tab: string;
  /** Counts from 1 in each tab. */
  number: number;
  action: Action;
}

const parts = ["files", "clips", "texts", "settings"] as const;
const eachPart = <Value>(make: (part: keyof Work) => Value): Record<keyof Work, Value> =>
  Object.fromEntries(parts.map((part) => [part, make(part)])) as Record<keyof Work, Value>;

/** The patch that turns one work into another. */
function difference(from: Work, to: Work): Patch {
  return eachPart((part) => {
    const [old, now] = [from[part], to[part]] as Record<string, unknown>[];
    const differs = (key: string): boolean =>
      old?.[key] !== now?.[key] && JSON.stringify(old?.[key]) !== JSON.stringify(now?.[key]);
    const keys = Object.keys({ ...old, ...now }).filter(differs);
    return Object.fromEntries(keys.map((key) => [key, now?.[key] ?? null]));
  });
}

const patched = (work: Work, patch: Patch): Work =>
  eachPart((part) => changed<object>(work[part], patch[part])) as Work;

export const hashesOf = (work: Work): string[] => rows(work.files).map(({ hash }) => hash);

function record(
  revision: Revision,
  steps: Map<number, Step>,
  work: Work,
  { run, view }: Entry,
): Revision {
  if (parts.every((part) => Object.keys(difference(revision.work, work)[part]).length === 0))
    return revision;
  const last = steps.get(revision.at - 1);
  const goesOn = run !== undefined && last?.run === run && revision.at === revision.end;
  const index = goesOn ? revision.at - 1 : revision.at;
  const start = goesOn ? patched(revision.work, last.before) : revision.work;
  steps.set(index, { before: difference(work, start), after: difference(start, work), run, view });
  // The steps that were undone are gone now, with the bytes that only they needed.
  const needed = Object.entries(revision.bytes).filter(([, step]) => step < revision.at);
  const bytes = Object.fromEntries([
    ...hashesOf(work).map((hash) => [hash, index] as const),
    ...needed,
  ]);
  return { ...revision, work, at: index + 1, end: index + 1, bytes };
}

function act(revision: Revision, steps: Map<number, Step>, entry: Entry): Revision {
  const { work, at, end, downloads } = revision;
  const { action } = entry;
  switch (action.do) {
    case "undo": {
      const step = steps.get(at - 1);
      return step ? { ...revision, work: patched(work, step.before), at: at - 1 } : revision;
    }
    case "redo": {
      const step = at < end && steps.get(at);
      return step ? { ...revision, work: patched(work, step.after), at: at + 1 } : revision;
    }
    case "erase history": {
      const bytes = Object.fromEntries(hashesOf(work).map((hash) => [hash, -1]));
      return { ...revision, at: 0, end: 0, bytes, downloads: [] };
    }
    case "note download":
      return { ...revision, downloads: [...downloads.slice(-99), action.hash] };
    default:
      return record(revision, steps, apply(work, action), entry);
  }
}

/** Applies an entry, unless it has been already. `steps` has those near `at`, and gets any new one. */
export function advance(revision: Revision, steps: Map<number, Step>, entry: Entry): Revision {
  if (entry.number <= (new Map(revision.applied).get(entry.tab) ?? 0)) return revision;
  const others = revision.applied.filter(([tab]) => tab !== entry.tab).slice(-99);
  return { ...act(revision, steps, entry), applied: [...others, [entry.tab, entry.number]] };
}

// A visitor's work: a small document in which files and clips have ids that never change. A `Work`
// is never changed either. Each command makes another.

export interface StoredFile {
  /** Of its bytes, which are kept apart from the document. */
  readonly hash: string;
  /** Its name, with any folders that it came in. It is only a label. */
  readonly path: string;
  /** From 1. Files that have one path are in different folders. */
  readonly folder: number;
  readonly order: number;
  /** It has none until it has been read. */
  readonly kind?: "scene" | "recipe" | "model" | "companion";
  /** Whether it may be the character. */
  readonly mesh?: boolean;
  /** The names of its takes. */
  readonly takes?: readonly string[];
  /** Why it could not be read. It is tried again with each new file. */
  readonly fault?: string;
  /** An earlier file of its path, until the visitor has said whether this one replaces that. */
  readonly rival?: string;
}

/** A joint of a clip's rig, and the character's that it drives, or "" for none. */
export type Pair = readonly [string, string];

/** The fields of a recipe's table. The numbers are indices of the engine's enumerations. */
export interface Edits {
  /** As it was typed. `clipList` makes it fit for use. */
  readonly name: string;
  readonly trim?: readonly [number, number];
  readonly mirror?: boolean;
  readonly loop?: number;
  readonly reverse?: boolean;
  readonly speed?: number;
  readonly rootMotion?: number;
  readonly unit?: number;
  readonly fps?: number;
  readonly up?: number;
  readonly layout?: number;
  readonly clean?: boolean;
  /** For motion matching: two seconds, whether it is left out, its tag and its favour. */
  readonly ranges?: readonly (readonly [number, number, boolean, string, number])[];
}

export interface Clip extends Edits {
  /** The id of a file, or "mannequin". */
  readonly file: string;
  /** The index of a take of that file, in digits. */
  readonly take: string;
  readonly order: number;
  /** The corrected pairs for each character that has any. */
  readonly maps?: Readonly<Record<string, readonly Pair[]>>;
}

export interface SceneText {
  readonly typed: string;
  /** An earlier edit that ran, to run in its place if it does not. */
  readonly good?: string;
}

export interface Settings {
  /** The id of a file, or "mannequin". */
  readonly character: string;
  /** Whether another file with a mesh may have been meant, and the visitor has not yet said. */
  readonly unsure?: boolean;
  /** Without it, root motion stays where each clip has it. */
  readonly rootMotion?: number;
  /** The id of the visitor's own scene. */
  readonly scene?: string;
}

export type Table<Value> = Readonly<Partial<Record<string, Value>>>;

export interface Work {
  readonly files: Table<StoredFile>;
  readonly clips: Table<Clip>;
  /** By the name of a built-in scene, or the id of a file. */
  readonly texts: Table<SceneText>;
  readonly settings: Settings;
}

export const mannequin = "mannequin";
export const noWork: Work = { files: {}, clips: {}, texts: {}, settings: { character: mannequin } };

export const newId = (): string =>
  [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");

/** The rows of a table in their order, each with its id. */
export function rows<Row extends { order: number }>(table: Table<Row>): (Row & { id: string })[] {
  return Object.entries(table)
    .flatMap(([id, row]) => (row ? [{ ...row, id }] : []))
    .sort((a, b) => a.order - b.order);
}

export type ListedClip = Clip & { id: string };

/** The clips under the names that the list and every download have: none is empty, or twice there. */
export function clipList(work: Work): ListedClip[] {
  const taken = new Set<string>();
  return rows(work.clips).map((clip) => {
    const name = freeName(clip.name.trim() || "clip", taken);
    taken.add(name);
    return { ...clip, name };
  });
}

/** Returns `name`, or else the first of "name 2", "name 3" and so on that is not taken. */
export function freeName(name: string, taken: ReadonlySet<string>): string {
  let free = name;
  for (let n = 2; taken.has(free); n++) free = `${name} ${String(n)}`;
  return free;
}

export const hasLibrary = (work: Work): boolean =>
  work.settings.character !== mannequin || Object.keys(work.clips).length > 0;

/** A file's name as its owner knows it. */
export function labelOf(work: Work, id: string): string {
  const file = work.files[id];
  if (!file) return id;
  return file.folder > 1 ? `${file.path} (${String(file.folder)})` : file.path;
}

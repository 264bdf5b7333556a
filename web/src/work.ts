// A visitor's files and edits. A `Work` is never changed: each edit makes another.

/** One clip of the library, with the fields of a recipe's table. */
export interface Clip {
  name: string;
  file: string;
  take: string;
  trim?: [number, number];
  mirror?: boolean;
  /** The index of a `Looping`, where 0 is none. */
  loop?: number;
  /** A joint of the clip's rig, and the character's that it drives, or "" for none. */
  map?: [string, string][];
  /** Why it does not fit this character. It is then left out, until it does. */
  fault?: string;
}

export interface Work {
  /** By path, such as "/yours/clips/walk.fbx". */
  readonly files: ReadonlyMap<string, Blob>;
  /** The files that have a mesh, and the one of them that is the character. */
  readonly models: readonly string[];
  readonly character: string;
  /** Whether more than one of them may have been meant, and the visitor has not yet said which. */
  readonly unsure: boolean;
  readonly clips: readonly Clip[];
  /** The index of a `RootMotionMode`. Without it, root motion stays where each clip has it. */
  readonly rootMotion?: number;
  /** Files that could not be read, and why. They are tried again with each new file. */
  readonly refused: ReadonlyMap<string, string>;
  /** A scene of the visitor's own. */
  readonly scene?: string;
  /** The text of each scene that has been edited, by its name or path. */
  readonly texts: ReadonlyMap<string, string>;
}

export const noWork: Work = {
  files: new Map(),
  models: [],
  character: "mannequin",
  unsure: false,
  clips: [],
  refused: new Map(),
  texts: new Map(),
};

export const folder = "/yours/";

/** A file's name as its owner knows it. */
export const shown = (path: string): string => path.replace(folder, "");

export const fitting = (work: Work): Clip[] => work.clips.filter((clip) => !clip.fault);

export const hasLibrary = (work: Work): boolean => work.models.length + work.clips.length > 0;

/** Returns `name`, or else the first of "name 2", "name 3" and so on that no clip has. */
export function freeName(name: string, clips: readonly Clip[]): string {
  const taken = new Set(clips.map((clip) => clip.name));
  let free = name;
  for (let n = 2; taken.has(free); n++) free = `${name} ${String(n)}`;
  return free;
}

export function withClip(work: Work, old: Clip, changes: Partial<Clip>): Work {
  return {
    ...work,
    clips: work.clips.map((clip) => (clip === old ? { ...old, ...changes } : clip)),
  };
}

export function without<Value>(map: ReadonlyMap<string, Value>, key: string): Map<string, Value> {
  return new Map([...map].filter(([other]) => other !== key));
}

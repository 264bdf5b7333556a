// What new files mean for a work. Nothing that arrives takes the place of anything that is there.

import { isModel } from "./layout.js";
import {
  type Clip,
  clipList,
  freeName,
  mannequin,
  type Pair,
  rows,
  type Settings,
  type StoredFile,
  type Table,
  type Work,
} from "./work.js";

export interface NewFile {
  id: string;
  path: string;
  hash: string;
}

/** A recipe's clip, with the id of its file. */
export type RecipeClip = Omit<Clip, "order" | "maps"> & { map?: readonly Pair[] };

/** What reading a file has shown. */
export interface Description extends Pick<StoredFile, "kind" | "mesh" | "takes" | "fault"> {
  id: string;
  /** A model that came with a scene or a recipe gives no clips of its own accord. */
  part?: boolean;
  recipe?: { character: string; rootMotion?: number; clips: RecipeClip[] };
}

interface Draft {
  files: Partial<Record<string, StoredFile>>;
  clips: Partial<Record<string, Clip>>;
  texts: Work["texts"];
  settings: Settings;
}

const draftOf = (work: Work): Draft => ({
  ...work,
  files: { ...work.files },
  clips: { ...work.clips },
});

const nextOrder = (table: Table<{ order: number }>): number =>
  Object.values(table).reduce((next, row) => Math.max(next, (row?.order ?? 0) + 1), 0);

const freeFolder = (work: Work): number =>
  rows(work.files).reduce((next, { folder }) => Math.max(next, folder + 1), 2);

/**
 * A file that has the path of another goes into a new folder. If it is one that others refer to,
 * such as a texture, all that came with it go along.
 */
export function addFiles(work: Work, given: readonly NewFile[]): Work {
  const draft = draftOf(work);
  const known = new Set(rows(work.files).map(({ hash, path }) => hash + path));
  const usable = new Map(
    rows(work.files).flatMap((file) => (file.fault ? [] : [[file.path, file.id] as const])),
  );
  const fresh = given.filter(({ hash, path }) => !known.has(hash + path));
  const together = fresh.some((file) => usable.has(file.path) && !isModel(file));
  const refused = new Map(
    rows(work.files).flatMap((file) => (file.fault ? [[file.path, file.id] as const] : [])),
  );
  const repeats = new Map<string, number>();
  const [spare, first] = [freeFolder(work), nextOrder(work.files)];
  fresh.forEach(({ id, path, hash }, index) => {
    // A file that could not be read makes way for its mended version.
    Reflect.deleteProperty(draft.files, refused.get(path) ?? "");
    const rival = usable.get(path);
    const repeat = repeats.get(path) ?? 0;
    repeats.set(path, repeat + 1);
    const moves = together || rival !== undefined;
    const folder = moves ? spare + repeat : repeat > 0 ? spare + repeat - 1 : 1;
    draft.files[id] = { hash, path, folder, order: first + index, ...(rival && { rival }) };
  });
  return draft;
}

function addTakes(draft: Draft, { id, mesh, takes = [] }: Description): void {
  const names = new Set(clipList(draft).map(({ name }) => name));
  const used = new Set(
    Object.values(draft.clips).flatMap((clip) => (clip?.file === id ? [clip.take] : [])),
  );
  takes.forEach((wanted, index) => {
    const take = String(index);
    if (used.has(take)) return;
    const name = freeName(wanted, names);
    names.add(name);
    draft.clips[`${id}.${take}`] = { name, file: id, take, order: nextOrder(draft.clips) };
  });
  const { character } = draft.settings;
  if (!mesh || character === id) return;
  // A mesh with no clips can only be meant as the character. With some, it may be a clip with its skin.
  const replaces = character === mannequin || takes.length === 0;
  draft.settings = { ...draft.settings, character: replaces ? id : character, unsure: !replaces };
}

/** A table changes the clip that has its name and its take, or that take's if it is as it came. */
function addRecipe(draft: Draft, id: string, recipe: NonNullable<Description["recipe"]>): void {
  const { character, rootMotion, clips } = recipe;
  const has = (file: string): boolean => file === mannequin || file in draft.files;
  if (!has(character)) return;
  const unmatched = new Set(clipList(draft));
  const listed = new Set(clips.map(({ name }) => name));
  const isPlain = (clip: Clip): boolean =>
    !(clip.trim ?? clip.maps) &&
    !clip.mirror &&
    !clip.loop &&
    !clip.clean &&
    !listed.has(clip.name) &&
    clip.name === draft.files[clip.file]?.takes?.[Number(clip.take)];
  clips.forEach(({ map, ...clip }, index) => {
    if (!has(clip.file)) return;
    const same = [...unmatched].filter(
      ({ file, take }) => file === clip.file && take === clip.take,
    );
    const old = same.find(({ name }) => name === clip.name) ?? same.find(isPlain);
    if (old) unmatched.delete(old);
    const maps = (old?.maps ?? map) ? { maps: { ...old?.maps, [character]: map ?? [] } } : {};
    const order = old?.order ?? nextOrder(draft.clips);
    draft.clips[old?.id ?? `${id}.${String(index)}`] = { ...clip, ...maps, order };
  });
  const { scene } = draft.settings;
  draft.settings = {
    character,
    ...(scene && { scene }),
    ...(rootMotion !== undefined && { rootMotion }),
  };
  // All that it said is in the work now.
  Reflect.deleteProperty(draft.files, id);
}

export function describeFiles(work: Work, descriptions: readonly Description[]): Work {
  const draft = draftOf(work);
  // Characters come first, so that their own clips keep their names.
  const rank = ({ mesh, takes = [] }: Description): number =>
    mesh ? Math.min(takes.length, 1) : 2;
  const present = descriptions
    .filter(({ id }) => id in work.files)
    .sort((a, b) => rank(a) - rank(b));
  for (const description of present) {
    const { id, kind, mesh, takes, fault, part } = description;
    const { hash = "", path = "", folder = 1, order = 0, rival } = work.files[id] ?? {};
    const found = fault ? { fault } : { kind, ...(kind === "model" && { mesh, takes }) };
    draft.files[id] = { hash, path, folder, order, ...(rival && { rival }), ...found };
    if (kind === "model" && !part) addTakes(draft, description);
    if (kind === "scene" && !fault) draft.settings = { ...draft.settings, scene: id };
  }
  for (const { id, recipe } of present) if (recipe) addRecipe(draft, id, recipe);
  return draft;
}

/** Adds a work that was downloaded. Where both have a file or a clip, the downloaded one counts. */
export function mergeWork(work: Work, other: Work): Work {
  const draft = draftOf(work);
  const placeOf = ({ folder, path }: StoredFile): string => `${String(folder)}/${path}`;
  const taken = new Map(rows(work.files).map((file) => [placeOf(file), file.id]));
  const collides = rows(other.files).some(
    (file) => (taken.get(placeOf(file)) ?? file.id) !== file.id,
  );
  const shift = collides ? freeFolder(work) - 1 : 0;
  const [firstFile, firstClip] = [nextOrder(work.files), nextOrder(work.clips)];
  for (const { id, ...file } of rows(other.files)) {
    const { folder = file.folder + shift, order = firstFile + file.order } = work.files[id] ?? {};
    draft.files[id] = { ...file, folder, order };
  }
  for (const { id, ...clip } of rows(other.clips))
    draft.clips[id] = { ...clip, order: work.clips[id]?.order ?? firstClip + clip.order };
  const settings = { ...work.settings, ...other.settings };
  if (settings.character === mannequin) settings.character = work.settings.character;
  return { ...draft, texts: { ...work.texts, ...other.texts }, settings };
}

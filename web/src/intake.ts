// Decides what new files mean for the visitor's work, and which clips fit its character.

import type { OwnFile } from "./sources.js";
import { type Clip, folder, freeName, shown, without, type Work } from "./work.js";
import type { Found, Workshop } from "./workshop.js";

const stem = (path: string): string => path.replace(/^.*\/|\.[^.]*$/g, "");

/** Names the file in a message that does not already. */
function faultOf(path: string, error: unknown): string {
  const { message } = error as Error;
  return message.includes(stem(path)) ? message : `${shown(path)}: ${message}`;
}

const isUsed = (work: Work, path: string): boolean =>
  work.models.includes(path) || work.clips.some((clip) => clip.file === path);

/**
 * Returns where a file goes. It replaces one of its name as a newer version, unless only one of the
 * two has a mesh, or it cannot be read.
 */
async function place(work: Work, shop: Workshop, { path, file }: OwnFile): Promise<string> {
  const name = path
    .split("/")
    .filter((part) => !["", ".", ".."].includes(part))
    .join("/");
  for (let n = 1; ; n++) {
    const at = folder + (n === 1 ? "" : `${String(n)}/`) + name;
    if (!isUsed(work, at)) return at;
    const found = await shop.inspect(new Map(work.files).set(at, file), at).catch(() => undefined);
    if (found && (found.character !== undefined) === work.models.includes(at)) return at;
  }
}

function takeModel(work: Work, path: string, { character, clips: takes = [] }: Found): Work {
  const clips = [...work.clips];
  // A newer version keeps the edits of the takes that it still has.
  if (!isUsed(work, path))
    for (const take of takes) clips.push({ ...take, name: freeName(take.name, clips) });
  if (character === undefined || work.models.includes(path)) return { ...work, clips };
  const first = work.models.length === 0;
  // A mesh with no clips can only be meant as the character. With some, it may be a clip with its skin.
  const replaces = first || takes.length === 0;
  return {
    ...work,
    clips,
    models: [...work.models, path],
    character: replaces ? path : work.character,
    unsure: !replaces,
  };
}

function takeRecipe(
  work: Work,
  { character = work.character, clips = [], rootMotion }: Found,
): Work {
  const models = [...new Set([...work.models, character])];
  return { ...work, models, character, clips, rootMotion, unsure: false };
}

/** Returns the work with these files in it. If a scene is among them, `withScene` is to be tried first. */
export async function takeFiles(
  before: Work,
  shop: Workshop,
  given: readonly OwnFile[],
): Promise<{ work: Work; withScene?: Work & { scene: string } }> {
  let work = before;
  const paths = new Set(work.refused.keys());
  for (const own of [...given].sort((a, b) => a.path.localeCompare(b.path))) {
    if (/(^|\/)\.[^/]*$/.test(own.path)) continue;
    const path = await place(work, shop, own);
    work = { ...work, files: new Map(work.files).set(path, own.file) };
    paths.add(path);
  }
  const found = new Map<string, Found>();
  const refused = new Map<string, string>();
  for (const path of paths) {
    await shop.inspect(work.files, path).then(
      (what) => found.set(path, what),
      (error: unknown) => refused.set(path, faultOf(path, error)),
    );
  }
  work = { ...work, refused };
  const first = (kind: Found["kind"]) => [...found].find(([, what]) => what.kind === kind);
  const [scene, recipe] = [first("scene")?.[0], first("recipe")?.[1]];
  // The models that come with a scene or a recipe are its parts.
  const withScene =
    scene === undefined ? undefined : { ...work, scene, texts: without(work.texts, scene) };
  if (scene !== undefined && !before.refused.has(scene)) return { work, withScene };
  if (recipe) return { work: takeRecipe(work, recipe), withScene };
  // Characters come first, so that their own clips keep their names.
  const rank = ({ character, clips = [] }: Found): number =>
    character === undefined ? 2 : Math.min(clips.length, 1);
  for (const [path, what] of [...found].sort(([, a], [, b]) => rank(a) - rank(b))) {
    if (what.kind === "model") work = takeModel(work, path, what);
  }
  return { work, withScene };
}

/** Returns the work with a fault on each clip whose file cannot be put on the character. */
export async function markMisfits(work: Work, shop: Workshop): Promise<Work> {
  const faults = new Map<string, string>();
  for (const file of new Set(work.clips.map((clip) => clip.file))) {
    const clips = work.clips.filter((clip) => clip.file === file);
    await shop.check(work, clips).catch((error: unknown) => faults.set(file, faultOf(file, error)));
  }
  return {
    ...work,
    clips: work.clips.map((clip): Clip => ({ ...clip, fault: faults.get(clip.file) })),
  };
}

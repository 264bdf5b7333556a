// Turns the work that the page stored in its format 1 into a document.

import { bytesOf, keepCopy } from "./bytes.js";
import { changed } from "./commands.js";
import {
  type Clip,
  type Edits,
  mannequin,
  type Pair,
  type SceneText,
  type StoredFile,
  type Work,
} from "./work.js";

/** Everything goes by a path under "/yours/". */
export interface WorkOfFormat1 {
  files: Map<string, Blob>;
  models: string[];
  character: string;
  unsure: boolean;
  clips: (Edits & { file: string; take: string; map?: Pair[]; fault?: string })[];
  rootMotion?: number;
  refused: Map<string, string>;
  scene?: string;
  texts: Map<string, string>;
}

export async function migrate(
  old: WorkOfFormat1,
): Promise<{ work: Work; contents: Map<string, Blob> }> {
  const contents = new Map<string, Blob>();
  const ids = new Map([...old.files.keys()].map((path, index) => [path, `file${String(index)}`]));
  const idOf = (path: string): string => ids.get(path) ?? path;
  const files: Record<string, StoredFile> = {};
  for (const [path, blob] of old.files) {
    const name = path.replace("/yours/", "");
    // A second file of one name went into a folder that had a number.
    const [, number, rest = ""] = /^(\d+)\/(.*)$/s.exec(name) ?? [];
    const second = old.files.has("/yours/" + rest) && Number(number) > 1;
    const mesh = old.models.includes(path);
    const model = mesh || old.clips.some((clip) => clip.file === path);
    // Some browsers kept only a pointer to the visitor's disk.
    const bytes = await bytesOf(blob).catch(() => undefined);
    const fault = bytes
      ? old.refused.get(path)
      : `${name}: has changed on your disk. Give it again.`;
    files[idOf(path)] = {
      hash: keepCopy(bytes ?? new Uint8Array(), contents),
      path: second ? rest : name,
      folder: second ? Number(number) : 1,
      order: Object.keys(files).length,
      ...(old.refused.has(path) || (fault && !model)
        ? { fault }
        : { kind: path === old.scene ? "scene" : model ? "model" : "companion", mesh }),
    };
  }
  const character = ids.get(old.character) ?? mannequin;
  const clips = old.clips.map(({ map, ...clip }, order): [string, Clip] => [
    `clip${String(order)}`,
    {
      ...changed(clip, { fault: null }),
      file: idOf(clip.file),
      order,
      ...(map && { maps: { [character]: map } }),
    },
  ]);
  const texts = [...old.texts].map(([key, typed]): [string, SceneText] => [idOf(key), { typed }]);
  const { unsure, rootMotion, scene } = old;
  const settings = changed<Work["settings"]>(
    { character },
    { unsure, rootMotion, scene: scene && idOf(scene) },
  );
  return {
    work: { files, clips: Object.fromEntries(clips), texts: Object.fromEntries(texts), settings },
    contents,
  };
}

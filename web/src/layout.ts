// The work's files as a folder, which is how the engine and a download see them.

import { rows, type StoredFile, type Work } from "./work.js";

export const root = "/yours/";

const placeOf = (folder: number, path: string): string =>
  root + (folder > 1 ? `(${String(folder)})/` : "") + path;

/** An id that is no file's, such as "mannequin", stands for itself. */
export function pathOf(work: Work, id: string): string {
  const file = work.files[id];
  return file ? placeOf(file.folder, file.path) : id;
}

/** The file at each path. A later folder also gets what its files may refer to and it lacks. */
export function layOut(work: Work): Map<string, StoredFile & { id: string }> {
  const files = rows(work.files);
  const layout = new Map(files.map((file) => [pathOf(work, file.id), file]));
  for (const folder of new Set(files.map((file) => file.folder))) {
    const own = files.filter((file) => file.folder === folder);
    if (folder === 1 || own.every(({ kind }) => kind === "companion")) continue;
    const namesModels = own.some(({ path }) => /\.toml$/i.test(path));
    for (const file of files) {
      const place = placeOf(folder, file.path);
      if (!layout.has(place) && (namesModels || !isModel(file))) layout.set(place, file);
    }
  }
  return layout;
}

/** By its name, for a file that has not been read yet. */
export const isModel = ({ path }: { path: string }): boolean =>
  /\.(fbx|gl[bt]f?|vrma?|bvh|obj|sinew|np[yz]|json)$/i.test(path);

/** A text that changes whenever loading a file may give another result. */
export function versionOf(work: Work, id: string, withTextures = false): string {
  const file = work.files[id];
  if (!file) return id;
  const refers = withTextures || /\.(gltf|obj|txt)$/i.test(file.path);
  const counts = ({ path }: StoredFile): boolean =>
    withTextures ? !isModel({ path }) : /\.(bin|txt)$/i.test(path);
  const others = refers ? rows(work.files).filter(counts) : [];
  return [pathOf(work, id), file.hash, ...others.map(({ hash }) => hash)].join();
}

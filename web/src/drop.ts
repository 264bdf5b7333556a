// The files of a drop, with those in its folders.

import type { OwnFile } from "./sinew.js";

async function filesOf(entry: FileSystemEntry): Promise<OwnFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => {
      (entry as FileSystemFileEntry).file(done, fail);
    });
    return [{ path: entry.fullPath, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: OwnFile[] = [];
  for (;;) {
    // They come a hundred at a time.
    const some = await new Promise<FileSystemEntry[]>((done, fail) => {
      reader.readEntries(done, fail);
    });
    if (some.length === 0) return files;
    for (const child of some) files.push(...(await filesOf(child)));
  }
}

export async function droppedFiles(transfer: DataTransfer): Promise<(File | OwnFile)[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length === 0
    ? [...transfer.files]
    : (await Promise.all(entries.map(filesOf))).flat();
}

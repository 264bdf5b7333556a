// The files that a visitor chooses or drops, with those in dropped folders.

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

const loose = (files: FileList | null): OwnFile[] =>
  [...(files ?? [])].map((file) => ({ path: file.name, file }));

async function droppedFiles(transfer: DataTransfer): Promise<OwnFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length === 0
    ? loose(transfer.files)
    : (await Promise.all(entries.map(filesOf))).flat();
}

export function listenToFiles(
  chooser: HTMLInputElement,
  take: (files: Promise<OwnFile[]>) => void,
): void {
  chooser.addEventListener("change", () => {
    take(Promise.resolve(loose(chooser.files)));
    chooser.value = "";
    if (!chooser.matches(":focus-visible")) chooser.blur();
  });
  window.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  window.addEventListener("dragleave", () => {
    document.body.classList.remove("dropping");
  });
  window.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    take(droppedFiles(event.dataTransfer));
  });
}

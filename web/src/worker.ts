// A second engine in a Web Worker, which reads, retargets and writes the visitor's files.
// Its side in C++ is src/apps/web/workshop.cpp.

import { Core } from "./core.js";
import start from "./engine.js";

export interface Job {
  /** What has changed since the last job. A file with no contents is removed. */
  files: [string, Blob | undefined][];
  request: { job: string; file?: string } & Record<string, unknown>;
}

export type Report = { share: number } | { error: string } | { answer: object };

const report = (message: Report): void => {
  postMessage(message);
};

const starting = Core.start(
  start,
  new URL("engine.wasm", import.meta.url),
  () => undefined,
  undefined,
  (share) => {
    report({ share });
  },
);

async function carryOut({ files, request }: Job): Promise<object> {
  const core = await starting;
  for (const [path, file] of files) {
    if (file) await core.add(path, new Uint8Array(await file.arrayBuffer()));
    else core.module.FS.unlink(path);
  }
  const take = (path: string): Blob => {
    const data = new Blob([core.read(path)]);
    core.module.FS.unlink(path);
    return data;
  };
  const answer = core.ask("library", request) as { pieces?: { file?: string }[] };
  if (answer.pieces)
    return {
      pieces: answer.pieces.map(({ file, ...piece }) =>
        file ? { ...piece, data: take(file) } : piece,
      ),
    };
  if (request.job !== "write" || request.file === undefined) return answer;
  return { ...answer, data: take(request.file) };
}

addEventListener("message", (event: MessageEvent<Job>) => {
  carryOut(event.data).then(
    (answer) => {
      report({ answer });
    },
    (error: unknown) => {
      report({ error: (error as Error).message });
    },
  );
});

// The page's side of the Web Worker.

import { type Progress, SinewError, tidy } from "./core.js";
import type { CookedModel } from "./sources.js";
import { type Clip, fitting, folder, type Work } from "./work.js";
import type { Job, Report } from "./worker.js";

export interface Found {
  kind: "scene" | "recipe" | "model" | "companion";
  /** A recipe's character, or the model itself if it has a mesh. */
  character?: string;
  clips?: Clip[];
  rootMotion?: number;
}

/** A skeleton's bones, with the X, Y and Z of each at even moments of a clip. */
export interface Figure {
  names: string[];
  parents: number[];
  frames: number[][];
}

export interface Comparison {
  /** The seconds of the whole take. */
  length: number;
  /** There are none for a clip of the character's own file. */
  rigs?: { source: Figure; target: Figure; pairs: [string, string][] };
}

type Files = Work["files"];

export class Workshop {
  private worker?: Worker;
  private files: Files = new Map();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly progress: Progress) {}

  inspect(files: Files, file: string): Promise<Found> {
    return this.ask(files, { job: "inspect", file });
  }

  /** Rejects unless those clips can be put on the work's character. */
  check(work: Work, clips: readonly Clip[]): Promise<unknown> {
    return this.askAbout(work, clips, { job: "check" });
  }

  compare(work: Work, clip: Clip): Promise<Comparison> {
    return this.askAbout(work, [clip], { job: "compare" });
  }

  /** Loads a scene, and returns those of its models whose keys are not `known`. */
  cook(files: Files, scene: string, known: Iterable<string> = []): Promise<CookedModel[]> {
    return this.ask(files, { job: "cook", file: scene, known: [...known] });
  }

  /** Makes a file of the library. The extension is one that `sinew convert` writes, or "toml". */
  async write(
    work: Work,
    extension: string,
    clips = fitting(work),
  ): Promise<{ data: Blob; warnings: string[] }> {
    const { data, warnings } = await this.askAbout<{ data: Blob; warnings: string[] }>(
      work,
      clips,
      {
        job: "write",
        file: `${folder}(library).${extension}`,
      },
    );
    return { data, warnings: warnings.map(tidy) };
  }

  private askAbout<Answer>(
    { files, character, rootMotion }: Work,
    clips: readonly Clip[],
    request: Job["request"],
  ): Promise<Answer> {
    const whole = { ...request, character, rootMotion, clips };
    return this.ask(files, whole);
  }

  /** One at a time, in the order that they were asked for. */
  private ask<Answer>(files: Files, request: Job["request"]): Promise<Answer> {
    const answer = this.queue.then(() => this.send(files, request));
    this.queue = answer.catch(() => undefined);
    return answer as Promise<Answer>;
  }

  private send(files: Files, request: Job["request"]): Promise<object> {
    const worker = (this.worker ??= new Worker(new URL("worker.js", import.meta.url), {
      type: "module",
    }));
    const changed = [...new Set([...this.files.keys(), ...files.keys()])].filter(
      (path) => this.files.get(path) !== files.get(path),
    );
    this.files = files;
    return new Promise((done, fail) => {
      worker.onerror = () => {
        fail(new SinewError("worker.js: cannot be run. Load the page again."));
      };
      worker.onmessage = ({ data }: MessageEvent<Report>) => {
        if ("share" in data) this.progress(data.share);
        else if ("error" in data) fail(new SinewError(data.error));
        else done(data.answer);
      };
      const job: Job = { files: changed.map((path) => [path, files.get(path)]), request };
      worker.postMessage(job);
    });
  }
}

// The page's side of the Web Worker.

import type { RecipeClip } from "./arrivals.js";
import { type Progress, SinewError, tidy } from "./core.js";
import { layOut, pathOf, root, versionOf } from "./layout.js";
import type { CookedModel } from "./sources.js";
import type { Clip, StoredFile, Work } from "./work.js";
import type { Job, Report } from "./worker.js";

/** Its files go by their paths. */
export interface Found {
  kind: StoredFile["kind"];
  /** A recipe's character, or the model itself if it has a mesh. */
  character?: string;
  clips?: RecipeClip[];
  rootMotion?: number;
}

/** A skeleton's bones, with the X, Y and Z of each at even moments of a clip. */
export interface Figure {
  names: string[];
  parents: number[];
  frames: number[][];
}

export interface Rigs {
  source: Figure;
  target: Figure;
  pairs: [string, string][];
}

/** The character without its clips, or one clip without the character, as a cooked file. */
export interface Piece {
  data?: Blob;
  /** Why a clip has no data. */
  fault?: string;
  warnings: string[];
  /** The seconds of the whole take that a clip is cut from. */
  length?: number;
  moves?: boolean;
}

/** A clip as the engine takes it: with the path of its file, and its pairs for this character. */
export function rowOf(work: Work, clip: Clip): object {
  const { name, take, trim, mirror, loop, reverse, speed, rootMotion, unit, fps, up } = clip;
  const [file, version] = [pathOf(work, clip.file), versionOf(work, clip.file)];
  const map = clip.maps?.[work.settings.character];
  return {
    name,
    file,
    version,
    take,
    trim,
    mirror,
    loop,
    reverse,
    speed,
    rootMotion,
    unit,
    fps,
    up,
    map,
    ranges: clip.ranges,
    layout: clip.layout,
    clean: clip.clean,
  };
}

export class Workshop {
  private worker?: Worker;
  /** The hash of what the worker has at each path. */
  private files = new Map<string, string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly progress: Progress,
    private readonly bytes: (hash: string) => Promise<Blob>,
  ) {}

  inspect(work: Work, id: string): Promise<Found> {
    return this.ask(work, { job: "inspect", file: pathOf(work, id) });
  }

  /** There are none for a clip of the character's own file. */
  async compare(work: Work, clip: Clip): Promise<Rigs | undefined> {
    return (await this.askAbout<{ rigs?: Rigs }>(work, [clip], { job: "compare" })).rigs;
  }

  /** `wanted` has indices of the clips, and -1 for the character, whose `key` says when it has changed. */
  async cookPieces(
    work: Work,
    clips: readonly Clip[],
    key: string,
    wanted: number[],
  ): Promise<Piece[]> {
    const { pieces } = await this.askAbout<{ pieces: Piece[] }>(work, clips, {
      job: "pieces",
      key,
      wanted,
    });
    return pieces.map((piece) => ({
      ...piece,
      warnings: piece.warnings.map(tidy),
      fault: piece.fault && tidy(piece.fault),
    }));
  }

  /** Loads a scene, perhaps with another text, and returns those of its models whose keys are not `known`. */
  async cookScene(
    work: Work,
    id: string,
    text?: string,
    known: Iterable<string> = [],
  ): Promise<CookedModel[]> {
    const request = { job: "cook", file: pathOf(work, id), known: [...known] };
    return (await this.ask<{ pieces: CookedModel[] }>(work, request, text)).pieces;
  }

  /** Makes a file of those clips. The extension is one that `sinew convert` writes, or "toml". */
  async write(
    work: Work,
    clips: readonly Clip[],
    extension: string,
  ): Promise<{ data: Blob; warnings: string[] }> {
    const file = `${root}(library).${extension}`;
    const { data, warnings } = await this.askAbout<{ data: Blob; warnings: string[] }>(
      work,
      clips,
      { job: "write", file },
    );
    return { data, warnings: warnings.map((line) => tidy(line.replace(file, "The download"))) };
  }

  private askAbout<Answer>(
    work: Work,
    clips: readonly Clip[],
    request: Job["request"],
  ): Promise<Answer> {
    const { character, rootMotion } = work.settings;
    const table = clips.map((clip) => rowOf(work, clip));
    return this.ask(work, {
      ...request,
      character: pathOf(work, character),
      rootMotion,
      clips: table,
    });
  }

  /** One at a time, in the order that they were asked for. `text` stands in for the request's file. */
  private ask<Answer>(work: Work, request: Job["request"], text?: string): Promise<Answer> {
    const answer = this.queue.then(async () =>
      this.send({ files: await this.changes(work, request.file, text), request }),
    );
    this.queue = answer.catch(() => undefined);
    return answer as Promise<Answer>;
  }

  /** What makes the worker's folder hold the work's files, and nothing else. */
  private async changes(work: Work, file = "", text?: string): Promise<Job["files"]> {
    const wanted = new Map([...layOut(work)].map(([path, { hash }]) => [path, hash]));
    if (text !== undefined) wanted.set(file, text);
    const changes: Job["files"] = [];
    for (const path of new Set([...this.files.keys(), ...wanted.keys()])) {
      const hash = wanted.get(path);
      if (hash === this.files.get(path)) continue;
      if (hash === undefined) changes.push([path, undefined]);
      else changes.push([path, hash === text ? new Blob([text]) : await this.bytes(hash)]);
    }
    this.files = wanted;
    return changes;
  }

  private send(job: Job): Promise<object> {
    const worker = (this.worker ??= new Worker(new URL("worker.js", import.meta.url), {
      type: "module",
    }));
    return new Promise((done, fail) => {
      worker.onerror = () => {
        fail(new SinewError("worker.js: cannot be run. Load the page again."));
      };
      worker.onmessage = ({ data }: MessageEvent<Report>) => {
        if ("share" in data) this.progress(data.share);
        else if ("error" in data) fail(new SinewError(data.error));
        else done(data.answer);
      };
      worker.postMessage(job);
    });
  }
}

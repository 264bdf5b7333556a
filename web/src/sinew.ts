// Sinew on a web page: const player = await Sinew.mount(canvas, "scene.toml").

import { Core, type Progress, SinewError } from "./core.js";
import start from "./engine.js";
import { GamepadReader } from "./gamepad.js";
import { listenToKeys } from "./keyboard.js";
import { listenToPointers } from "./pointers.js";
import {
  type CookedModel,
  type Drops,
  openAddresses,
  openOwn,
  openSite,
  openWithPictures,
  type OwnFile,
  writeModels,
} from "./sources.js";

export { SinewError, type OwnFile };

/**
 * A built-in scene's name; the address of a scene file or of a `site.json`; or the addresses of a
 * character and then its clips.
 */
export type Source = string | readonly string[];

export interface MountOptions {
  /** Where to listen for keys: the canvas unless it says, or null for no keys and no gamepad. */
  keys?: EventTarget | null;
  paused?: boolean;
  onProgress?: Progress;
  /** What was wrong but did not stop it, such as a missing texture or no WebGL 2. */
  onWarning?: (message: string) => void;
}

export interface SceneEvent {
  name: string;
  time: number;
}

export interface Contents {
  /** A scene's keys. */
  keys: { key: string; label: string }[];
  /** The sticks, triggers and mouse movements that a scene reads. */
  axes: string[];
  /** Whether it is a character that was opened or dropped, which `walk` can then play. */
  character: boolean;
  /** A character's clips. */
  clips: string[];
}

interface Description extends Contents {
  scene: string | null;
}

interface State {
  time: number;
  length: number;
  step: number;
  paused: boolean;
  /** Whether an edited scene is still running up to the present, behind the old one. */
  behind?: boolean;
  clip: number | null;
  values: Record<string, number>;
  events?: SceneEvent[];
}

interface Listeners {
  /** Each of the scene's events. */
  event: (event: SceneEvent) => void;
  /** After each picture. */
  frame: () => void;
}

export class Player {
  /** The names of the built-in scenes. */
  readonly scenes: readonly string[];
  /** Whether there is a WebGL 2 context now. Without one, all else still works. */
  drawing = false;

  private state: State = { time: 0, length: 0, step: 0, paused: false, clip: null, values: {} };
  private description: Description = {
    scene: null,
    keys: [],
    axes: [],
    character: false,
    clips: [],
  };
  private readonly listeners = {
    event: new Set<Listeners["event"]>(),
    frame: new Set<Listeners["frame"]>(),
  };
  private readonly stop = new AbortController();
  private readonly gamepad = new GamepadReader();
  private lastFrame = NaN;
  private stale = true;
  private loading: Promise<unknown> = Promise.resolve();
  private loads = 0;
  private readonly drops: Drops = new Map();

  /** Use `Sinew.mount`. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly core: Core,
    private readonly options: MountOptions,
  ) {
    this.scenes = (core.ask("built_in") as { scenes: string[] }).scenes;
    const { signal } = this.stop;
    if (canvas.tabIndex < 0) canvas.tabIndex = 0;
    if (options.keys !== null) listenToKeys(options.keys ?? canvas, this, signal);
    listenToPointers(canvas, this, signal);
    document.addEventListener("visibilitychange", () => (this.lastFrame = NaN), { signal });
    canvas.addEventListener(
      "webglcontextlost",
      (event) => {
        // This asks for it back.
        event.preventDefault();
        this.drawing = false;
        core.ask("context", { live: false });
      },
      { signal },
    );
    canvas.addEventListener(
      "webglcontextrestored",
      () => {
        this.startDrawing();
      },
      { signal },
    );
    this.startDrawing();
    requestAnimationFrame(this.frame);
  }

  /** Seconds into the scene, or the clip. */
  get time(): number {
    return this.state.time;
  }
  /** Of the scene or the clip; for a scene with no end, how far it has got. */
  get length(): number {
    return this.state.length;
  }
  /** The seconds of a tick, or of a clip's frame. */
  get step(): number {
    return this.state.step;
  }
  get paused(): boolean {
    return this.state.paused;
  }
  get values(): Readonly<Record<string, number>> {
    return this.state.values;
  }
  get contents(): Readonly<Contents> {
    return this.description;
  }
  /** The index of the clip that plays; null for a scene. */
  get clip(): number | null {
    return this.state.clip;
  }
  /** Of the scene's whole state, as `sinew simulate` prints it. */
  get checksum(): string {
    return (this.core.ask("checksum") as { checksum: string }).checksum;
  }

  /** The scene's file; null for a character. */
  get text(): string | null {
    const { scene } = this.description;
    return scene === null ? null : new TextDecoder().decode(this.core.read(scene));
  }

  play(): void {
    this.tell("pause", { paused: false });
  }
  pause(): void {
    this.tell("pause", { paused: true });
  }
  /** Goes back or ahead. Playing on from there forgets the keys that had come later. */
  seek(time: number): void {
    this.tell("seek", { time });
  }
  setSpeed(speed: number): void {
    this.tell("speed", { speed: Math.min(Math.max(speed, 0), 16) });
  }
  playClip(index: number): void {
    this.tell("play", { index });
  }
  /** For a constant of the scene's `[values]`. */
  setValue(name: string, value: number): void {
    this.tell("set", { name, value });
  }
  key(name: string, down: boolean): void {
    this.tell("key", { key: name, down });
  }
  /** Puts a stick or a trigger at a position from -1 to 1, or moves the mouse by pixels. */
  axis(name: string, value: number): void {
    // While it is paused, a passing mouse must not erase what comes later.
    if (!this.paused || !name.startsWith("mouse_")) this.tell("axis", { axis: name, value });
  }
  /** Whether what plays has a use for that key or axis. */
  takes(name: string): boolean {
    const { scene, keys, axes } = this.description;
    if (scene === null) return /^([a-z0-9]|up|down|left|right|enter)$/.test(name);
    return axes.includes(name) || keys.some(({ key }) => key === name);
  }
  /** Radians around the subject and above it, and a factor of zoom. */
  orbit(x: number, y: number, zoom: number): void {
    this.tell("orbit", { x, y, zoom });
  }

  /** Gives a function that stops the listening. */
  on<Kind extends keyof Listeners>(kind: Kind, listener: Listeners[Kind]): () => void {
    const set = this.listeners[kind] as Set<Listeners[Kind]>;
    set.add(listener);
    return () => set.delete(listener);
  }

  /** If it fails, what was playing plays on. */
  open(source: Source): Promise<void> {
    const {
      core,
      options: { onProgress },
    } = this;
    return this.load(async () => {
      if (typeof source !== "string") return openAddresses(core, source, onProgress);
      if (this.scenes.includes(source))
        return openWithPictures(core, { files: ["/built-in/" + source] });
      core.ask("forget_models");
      const url = new URL(source, document.baseURI);
      return url.pathname.endsWith(".json")
        ? openSite(core, url, onProgress)
        : openAddresses(core, [source], onProgress);
    });
  }

  /**
   * A scene or a character takes the place of what plays; clips are added. With `main`, only the
   * file of that path is opened, and the others are there for it to find. Nothing is uploaded.
   * A scene uses the `models` in place of reading those of its own that have their keys.
   */
  drop(
    files: Iterable<File | OwnFile>,
    main?: string,
    models?: readonly CookedModel[],
  ): Promise<void> {
    const own = [...files].map((file) => (file instanceof File ? { path: file.name, file } : file));
    return this.load(() => openOwn(this.core, this.drops, own, main, models));
  }

  /** Gives the scene more such models, for its next `edit`. */
  async addModels(models: readonly CookedModel[]): Promise<void> {
    this.core.ask("models", { models: await writeModels(this.core, models) });
  }

  /**
   * Plays the character and the clips that have these keys. Those of the last call are still there,
   * and `pieces` has the rest.
   * @internal
   */
  assemble(
    pieces: readonly CookedModel[],
    character: string,
    clips: readonly { key: string; name: string }[],
    walk: boolean,
  ): Promise<void> {
    const { core } = this;
    return this.load(async () =>
      core.ask("assemble", { pieces: await writeModels(core, pieces), character, clips, walk }),
    );
  }

  /**
   * Takes back all edits of the built-in scenes' files, for when they are next opened.
   * @internal
   */
  restoreScenes(): void {
    this.core.ask("built_in");
  }

  /** Puts the character in the playground to be walked round it, or goes back to its clips. */
  walk(on = true): Promise<void> {
    return this.load(() => Promise.resolve(this.core.ask("walk", { on })));
  }

  /**
   * Runs this text as the scene, up to the present. If it throws, the last good one plays on, as it
   * also does for as long as a slow scene takes to catch up. While something is loading, it waits
   * its turn, and then rejects in place of throwing.
   */
  edit(text: string): Promise<void> {
    if (this.loads > 0) {
      return this.load(() => {
        this.runText(text);
        return Promise.resolve();
      });
    }
    this.runText(text);
    return Promise.resolve();
  }

  private runText(text: string): void {
    const { scene } = this.description;
    if (scene === null) throw new SinewError("There is no scene to edit.");
    const before = this.core.read(scene);
    this.core.write(scene, text);
    try {
      this.tell("reload");
    } catch (error) {
      this.core.write(scene, before);
      throw error;
    }
    this.description = this.core.ask("describe") as Description;
  }

  /** The character with all its clips, as playback has them. A warning says what that leaves out. */
  toGlb(): Blob {
    this.core.ask("glb", { file: "/merged.glb" });
    return new Blob([this.core.read("/merged.glb")], { type: "model/gltf-binary" });
  }

  /** Stops it for good. */
  destroy(): void {
    this.stop.abort();
    this.core.ask("context", { live: false });
  }

  /** One at a time, in the order that they were asked for. */
  private load(open: () => Promise<unknown>): Promise<void> {
    this.loads++;
    const done = this.loading
      .then(open)
      .finally(() => this.loads--)
      .then(() => {
        this.description = this.core.ask("describe") as Description;
        this.lastFrame = NaN;
        this.tell("state");
      });
    this.loading = done.catch(() => undefined);
    return done;
  }

  private tell(what: string, fields?: object): void {
    this.state = { ...this.state, ...(this.core.ask(what, fields) as Partial<State>) };
    this.stale = true;
  }

  private startDrawing(): void {
    // The engine draws into a multisampled picture of its own.
    const context = this.canvas.getContext("webgl2", {
      antialias: false,
      depth: false,
      alpha: false,
    });
    if (context) this.core.drawWith(context);
    else if (document.createElement("canvas").getContext("webgl2"))
      this.options.onWarning?.(
        "The canvas already has a context that is not WebGL 2, so nothing can be drawn on it.",
      );
    else this.options.onWarning?.("This browser has no WebGL 2, so nothing can be drawn.");
    this.drawing = context !== null;
    this.stale = true;
  }

  /** A pixel for each of the screen's, up to two for each CSS pixel. */
  private fit(): void {
    const { canvas } = this;
    const { clientWidth, clientHeight } = canvas;
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(clientWidth * density), Math.round(clientHeight * density)];
    if (width === 0 || height === 0 || (canvas.width === width && canvas.height === height)) return;
    Object.assign(canvas, { width, height });
    // One that the page gives no size would grow with its pixels, without end.
    if (canvas.clientWidth !== clientWidth) canvas.style.width = `${String(clientWidth)}px`;
    this.stale = true;
  }

  private readonly frame = (now: number): void => {
    if (this.stop.signal.aborted) return;
    requestAnimationFrame(this.frame);
    const seconds = (now - this.lastFrame) / 1000 || 0;
    this.lastFrame = now;
    this.fit();
    if (this.paused && !this.stale && !this.state.behind) return;
    if (!this.paused && this.options.keys !== null) this.gamepad.poll(this);
    try {
      this.tell("frame", { seconds, width: this.canvas.width, height: this.canvas.height });
    } catch (error) {
      if (!(error instanceof SinewError)) throw error;
      // A lost context fails calls a moment before it says so.
      if (this.canvas.getContext("webgl2")?.isContextLost()) return;
      this.pause();
      this.options.onWarning?.(error.message);
    }
    this.stale = false;
    for (const event of this.state.events?.splice(0) ?? [])
      this.listeners.event.forEach((listener) => {
        listener(event);
      });
    this.listeners.frame.forEach((listener) => {
      listener();
    });
  };
}

/** Plays `source` on a canvas. It rejects with a `SinewError` for bad input. */
export async function mount(
  canvas: HTMLCanvasElement,
  source?: Source,
  options: MountOptions = {},
): Promise<Player> {
  const core = await Core.start(
    start,
    new URL("engine.wasm", import.meta.url),
    (message) => options.onWarning?.(message),
    options.onProgress,
  );
  const player = new Player(canvas, core, options);
  try {
    if (source !== undefined) await player.open(source);
  } catch (error) {
    player.destroy();
    throw error;
  }
  if (options.paused) player.pause();
  return player;
}

export const Sinew = { mount };

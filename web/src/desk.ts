// Holds the visitor's work, which changes only when a change has loaded, and can be undone.

import { markMisfits, takeFiles } from "./intake.js";
import type { Player } from "./sinew.js";
import type { OwnFile } from "./sources.js";
import { keep } from "./store.js";
import { fitting, hasLibrary, shown, without, type Work } from "./work.js";
import type { Workshop } from "./workshop.js";

/** The two views of the visitor's own. Any other is the name of a built-in scene, or "site.json". */
export const [ownLibrary, ownScene] = ["yours", "your-scene"] as const;

export class Desk {
  view = "";
  /** The text of the scene that is shown, as it was before any edit. */
  original = "";
  private readonly originals = new Map<string, string>();
  /** The keys of the models that the player has, of the visitor's own scene. */
  private cooked = new Set<string>();
  private readonly earlier: [Work, string][] = [];

  constructor(
    public work: Work,
    private readonly player: Player,
    private readonly shop: Workshop,
    private readonly warn: (message: string) => void,
  ) {}

  get canUndo(): boolean {
    return this.earlier.length > 0;
  }

  /** Each of these rejects if what it is to show does not load, and the work is then as it was. */
  async show(view: string): Promise<void> {
    await this.load(this.work, view);
  }

  async change(work: Work, view = this.view): Promise<void> {
    const before = this.view;
    await this.load(work, view);
    await this.commit(work, before);
  }

  async undo(): Promise<void> {
    const [work, view] = this.earlier.at(-1) ?? [this.work, this.view];
    await this.load(work, view);
    this.earlier.pop();
    await this.store(work);
  }

  async chooseCharacter(character: string): Promise<void> {
    await this.changeLibrary({ ...this.work, character, unsure: false });
  }

  /** Files that cannot be used are noted in the work, and the others are used all the same. */
  async add(files: readonly OwnFile[]): Promise<void> {
    const before = this.work;
    const taken = await takeFiles(before, this.shop, files);
    let { work } = taken;
    if (taken.withScene) {
      const { scene } = taken.withScene;
      this.originals.delete(scene);
      try {
        await this.change(taken.withScene, ownScene);
        return;
      } catch (error) {
        work = { ...work, refused: new Map(work.refused).set(scene, (error as Error).message) };
      }
    }
    const sameLibrary = work.clips === before.clips && work.character === before.character;
    if (!sameLibrary || this.view === ownLibrary) await this.changeLibrary(work);
    else if (this.view === ownScene && !taken.withScene) await this.change(work);
    else await this.commit(work);
  }

  /** Forgets a file that was refused. */
  async forget(path: string): Promise<void> {
    const { files, refused } = this.work;
    await this.commit({
      ...this.work,
      files: without(files, path),
      refused: without(refused, path),
    });
  }

  /** Rejects a text that is no scene. */
  async edit(text: string): Promise<void> {
    await this.runText(this.work, text);
    const texts = without(this.work.texts, this.keyOf(this.work, this.view));
    if (text !== this.original) texts.set(this.keyOf(this.work, this.view), text);
    await this.commit({ ...this.work, texts });
  }

  private keyOf(work: Work, view: string): string {
    return view === ownScene ? (work.scene ?? "") : view;
  }

  /** Shows the library, with a fault on each clip that does not fit. */
  async changeLibrary(work: Work): Promise<void> {
    const hopeful = { ...work, clips: work.clips.map((clip) => ({ ...clip, fault: undefined })) };
    await this.change(hopeful, ownLibrary).catch(async () =>
      this.change(await markMisfits(hopeful, this.shop), ownLibrary),
    );
  }

  private async load(work: Work, view: string): Promise<void> {
    const { player } = this;
    if (view === ownLibrary && hasLibrary(work)) {
      const { data, warnings } = await this.shop.write(work, "sinew", fitting(work));
      const path = "your character.sinew";
      await player.drop([{ path, file: data }], path);
      warnings.forEach(this.warn);
    } else if (view === ownScene && work.scene !== undefined) {
      const files = [...work.files].map(([path, file]) => ({ path: shown(path), file }));
      const models = await this.shop.cook(work.files, work.scene);
      await player.drop(files, shown(work.scene), models);
      this.cooked = new Set(models.map(({ key }) => key));
    } else {
      await player.open(view === ownLibrary || view === ownScene ? "mannequin" : view);
    }
    this.view = view;
    if (view !== ownLibrary) await this.restoreText(work, this.keyOf(work, view));
  }

  /** The models that the text newly names are loaded by the worker. */
  private async runText({ files, scene }: Work, text: string): Promise<void> {
    if (this.view === ownScene && scene !== undefined) {
      const edited = new Map(files).set(scene, new Blob([text]));
      const models = await this.shop.cook(edited, scene, this.cooked);
      await this.player.addModels(models);
      for (const { key } of models) this.cooked.add(key);
    }
    this.player.edit(text);
  }

  private async restoreText(work: Work, key: string): Promise<void> {
    const { text } = this.player;
    if (text === null) return;
    if (!this.originals.has(key)) this.originals.set(key, text);
    this.original = this.originals.get(key) ?? text;
    const wanted = work.texts.get(key) ?? this.original;
    try {
      if (wanted !== text) await this.runText(work, wanted);
    } catch (error) {
      this.warn(`Your edit of this scene no longer loads: ${(error as Error).message}`);
    }
  }

  private async commit(work: Work, view = this.view): Promise<void> {
    this.earlier.push([this.work, view]);
    await this.store(work);
  }

  private async store(work: Work): Promise<void> {
    this.work = work;
    await keep("work", work).catch((error: unknown) => {
      this.warn(
        `This browser cannot keep your work for the next visit: ${(error as Error).message}`,
      );
    });
  }
}

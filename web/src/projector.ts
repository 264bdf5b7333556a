// Makes the player show a view of the work. It only reads the work, and redoes only what has changed.

import { layOut, pathOf, root, versionOf } from "./layout.js";
import type { Ledger } from "./ledger.js";
import type { Player } from "./sinew.js";
import { clipList, hasLibrary, type ListedClip, mannequin, type Work } from "./work.js";
import { type Piece, rowOf, type Workshop } from "./workshop.js";

/** The two views of the visitor's own. Any other is the name of a built-in scene, or "site.json". */
export const [ownLibrary, ownScene] = ["yours", "your-scene"] as const;

export interface View {
  name: string;
  /** Whether its character is in the playground. */
  walking?: boolean;
}

const rootBone = 1;

/** Texts that change whenever the character's piece would, and each clip's. */
function keysOf(work: Work, clips: readonly ListedClip[]): { character: string; clips: string[] } {
  const { character, rootMotion } = work.settings;
  const rooted = clips.some((clip) => clip.rootMotion === rootBone);
  const rig = [versionOf(work, character), rootMotion, rooted];
  return {
    character: JSON.stringify([rig, versionOf(work, character, true)]),
    clips: clips.map((clip) => JSON.stringify([rig, rowOf(work, { ...clip, name: "" })])),
  };
}

export class Projector {
  /** What is known of each clip of the library, by its id. */
  facts = new Map<string, Piece>();
  /** The ids of the clips that the player has, in its order. */
  playable: string[] = [];
  warnings: string[] = [];
  /** The scene that is shown: its key in the work's texts, its text before any edit, and why the edit does not run. */
  scene?: { key: string; original: string; tried: string; fault?: string };

  /** A text that changes with all that was opened. */
  private opened = "";
  private readonly pieces = new Map<string, Piece>();
  /** The keys of the pieces, and of the own scene's models, that the player has. */
  private held = new Set<string>();
  private models = new Set<string>();

  constructor(
    private readonly player: Player,
    private readonly shop: Workshop,
    private readonly ledger: Ledger,
  ) {}

  /** Returns whether the player was given something else. If it rejects, the player plays on. */
  async show(work: Work, view: View): Promise<boolean> {
    const before = this.opened;
    const { scene } = work.settings;
    if (view.name === ownLibrary && hasLibrary(work)) await this.openLibrary(work, view);
    else if (view.name === ownScene && scene !== undefined) await this.openScene(work, scene);
    else
      await this.openBuiltIn(
        [ownLibrary, ownScene].some((own) => own === view.name)
          ? { ...view, name: mannequin }
          : view,
      );
    await this.runText(work, view);
    return this.opened !== before;
  }

  private async open(what: unknown[], key: string, open: () => Promise<unknown>): Promise<void> {
    const opened = JSON.stringify(what);
    if (opened === this.opened) return;
    this.player.restoreScenes();
    this.warnings = [];
    await open();
    this.opened = opened;
    const { text } = this.player;
    this.scene = text === null ? undefined : { key, original: text, tried: text };
  }

  private openBuiltIn({ name, walking = false }: View): Promise<void> {
    return this.open([name, walking], walking ? "playground" : name, async () => {
      const { player } = this;
      await player.open(name);
      if (walking !== (player.text !== null) && player.contents.character)
        await player.walk(walking);
    });
  }

  private openScene(work: Work, id: string): Promise<void> {
    const layout = [...layOut(work)];
    return this.open([id, layout.map(([path, { hash }]) => path + hash)], id, async () => {
      const models = await this.shop.cookScene(work, id);
      const files = [];
      for (const [path, { hash }] of layout)
        files.push({ path: path.replace(root, ""), file: await this.ledger.bytes(hash) });
      await this.player.drop(files, pathOf(work, id).replace(root, ""), models);
      this.models = new Set(models.map(({ key }) => key));
    });
  }

  /** Makes sure of the pieces, and notes what each clip's says. */
  async cook(
    work: Work,
  ): Promise<{ character: string; clips: { key: string; name: string; id: string }[] }> {
    const clips = clipList(work);
    const keys = keysOf(work, clips);
    const all = [keys.character, ...keys.clips];
    const missing = new Map(
      all.flatMap((key, index) => (this.pieces.has(key) ? [] : [[key, index - 1] as const])),
    );
    const made =
      missing.size > 0
        ? await this.shop.cookPieces(work, clips, keys.character, [...missing.values()])
        : [];
    [...missing.keys()].forEach((key, index) =>
      this.pieces.set(key, made[index] ?? { warnings: [] }),
    );
    // A few that are no longer used stay, for an undo.
    const used = new Set(all);
    for (const key of [...this.pieces.keys()].filter((old) => !used.has(old)).slice(0, -8))
      this.pieces.delete(key);

    const listed = clips.map(({ id, name }, index) => ({ id, name, key: keys.clips[index] ?? "" }));
    this.facts = new Map(
      listed.map(({ id, key }) => [id, this.pieces.get(key) ?? { warnings: [] }]),
    );
    return {
      character: keys.character,
      clips: listed.filter(({ id }) => this.facts.get(id)?.data),
    };
  }

  private async openLibrary(work: Work, { walking = false }: View): Promise<void> {
    const { character, clips } = await this.cook(work);
    const keys = new Set([character, ...clips.map(({ key }) => key)]);
    await this.open([character, clips, walking], "playground", async () => {
      const fresh = [...keys].filter((key) => !this.held.has(key));
      const pieces = fresh.map((key) => ({ key, data: this.pieces.get(key)?.data ?? new Blob() }));
      this.held = new Set();
      await this.player.assemble(pieces, character, clips, walking);
      this.held = keys;
      this.playable = clips.map(({ id }) => id);
    });
    this.warnings = [...keys].flatMap((key) => this.pieces.get(key)?.warnings ?? []);
  }

  /** Runs the text that was typed or, if that is no scene, the last one that was. */
  private async runText(work: Work, view: View): Promise<void> {
    const { scene, player } = this;
    if (!scene) return;
    const { typed = scene.original, good = scene.original } = work.texts[scene.key] ?? {};
    if (typed === scene.tried) return;
    const run = async (text: string): Promise<void> => {
      if (text === player.text) return;
      if (view.name === ownScene) {
        // The worker loads the models that the text newly names.
        const models = await this.shop.cookScene(work, scene.key, text, this.models);
        await player.addModels(models);
        for (const { key } of models) this.models.add(key);
      }
      await player.edit(text);
    };
    scene.tried = typed;
    try {
      await run(typed);
      scene.fault = undefined;
    } catch (error) {
      const { message } = error as Error;
      const needsPlayer = view.walking && (message.includes("--set") || !/\bplayer\b/.test(typed));
      scene.fault = needsPlayer
        ? 'Your character walks as the node "player", which this text lacks.'
        : message;
      await run(good).catch(() => undefined);
    }
  }
}

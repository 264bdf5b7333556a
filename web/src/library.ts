// The list of the visitor's clips, and the controls that edit the chosen one. They show the work
// itself, and so never wait for it to load.

import type { Command } from "./commands.js";
import { button, find, make, part, setText, showKeyed } from "./dom.js";
import { Pairing } from "./pairing.js";
import type { Projector } from "./projector.js";
import type { Player } from "./sinew.js";
import { Trim } from "./trim.js";
import {
  clipList,
  type Edits,
  labelOf,
  type ListedClip,
  mannequin,
  rows,
  type Work,
} from "./work.js";
import { rowOf, type Workshop } from "./workshop.js";

const field = (id: string): HTMLInputElement => find(id, HTMLInputElement);
const choice = (id: string): HTMLSelectElement => find(id, HTMLSelectElement);
const joints = find("pairing", HTMLDetailsElement);
const automaticLoop = 3;

/** Scrolls a list, and not the page, until a line of it is in view. */
function reveal(line: Element, list: Element): void {
  const [inner, outer] = [line.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
}

export class LibraryPanel {
  readonly trim: Trim;
  /** The id of the clip that the controls edit. */
  chosen?: string;

  private readonly pairing: Pairing;
  private work?: Work;
  /** The index of the clip that the player was last seen to play. */
  private playing: number | null = null;
  /** Texts that change with the clip whose joints are shown, and with its edits too. */
  private compared = { subject: "", state: "" };

  constructor(
    private readonly player: Player,
    private readonly shop: Workshop,
    private readonly projector: Projector,
    /** Commands of one `field` that come in quick succession are undone together. */
    private readonly act: (command: Command, field?: string) => void,
  ) {
    this.pairing = new Pairing((from, to) => {
      const { chosen: id, work } = this;
      if (id && work) act({ do: "pair", id, character: work.settings.character, from, to });
    });
    this.trim = new Trim(player, (trim) => {
      this.edit({ trim: trim ?? null });
    });
    player.on("frame", () => {
      this.follow();
    });
    this.listen();
  }

  /** With no work, the panel is hidden. */
  show(work?: Work): void {
    this.work = work;
    part("library").hidden = !work;
    const clip = work?.clips[this.chosen ?? ""];
    part("editing").hidden = !clip;
    const facts = this.projector.facts.get(this.chosen ?? "");
    this.trim.show(clip && !facts?.fault ? { length: facts?.length, span: clip.trim } : undefined);
    if (!work) return;
    this.showSettings(work);
    this.showList(work);
    if (!clip) return;
    // Its value differs only for another clip, after an undo, or when another tab has typed.
    if (field("name").value !== clip.name) field("name").value = clip.name;
    field("mirror").checked = clip.mirror ?? false;
    field("clean").checked = clip.clean ?? false;
    field("loop").checked = Boolean(clip.loop);
    joints.hidden = clip.file === work.settings.character;
  }

  /** Plays the chosen clip after the player has been given the library anew. */
  resume(work: Work, fresh: ReadonlySet<string> = new Set()): void {
    const { playable, facts } = this.projector;
    const offered = playable.some((id) => fresh.has(id))
      ? playable.filter((id) => fresh.has(id))
      : undefined;
    if (offered ?? !work.clips[this.chosen ?? ""]) {
      const among = offered ?? playable;
      this.chosen = among.find((id) => facts.get(id)?.moves) ?? among[0];
    }
    this.play();
    this.player.seek(0);
  }

  /** Asks for the chosen clip's skeleton beside the character's, if that is in view and has changed. */
  async compare(): Promise<void> {
    const { work, chosen } = this;
    const clip = work?.clips[chosen ?? ""];
    if (!work || !clip || !joints.open || joints.hidden) return;
    const subject = JSON.stringify([chosen, work.settings.character]);
    const state = subject + JSON.stringify(rowOf(work, { ...clip, name: "" }));
    if (state === this.compared.state) return;
    if (subject !== this.compared.subject) this.pairing.clear();
    this.compared = { subject, state };
    const rigs = await this.shop.compare(work, clip).catch(() => undefined);
    if (rigs && this.compared.state === state)
      this.pairing.show(rigs, this.work?.clips[chosen ?? ""]?.maps?.[work.settings.character]);
    this.follow();
  }

  private play(): void {
    const index = this.projector.playable.indexOf(this.chosen ?? "");
    if (index >= 0) this.player.playClip(index);
    this.playing = this.player.clip;
  }

  /** Keeps up with a clip that the keyboard has picked. */
  private follow(): void {
    const { work, player } = this;
    if (!work) return;
    const id = this.projector.playable[player.clip ?? -1];
    const misfit = this.projector.facts.get(this.chosen ?? "")?.fault !== undefined;
    if (player.clip !== this.playing && id && !misfit && !part("editing").matches(":focus-within"))
      this.choose(id);
    this.playing = player.clip;
    if (joints.open) this.pairing.pose(player.time / player.length || 0);
  }

  private choose(id: string): void {
    this.chosen = id;
    if (this.projector.facts.get(id)?.fault) joints.open = true;
    this.show(this.work);
    void this.compare();
  }

  private showSettings(work: Work): void {
    const { character, unsure, rootMotion } = work.settings;
    const models = [...rows(work.files).flatMap(({ id, mesh }) => (mesh ? [id] : [])), mannequin];
    showKeyed(
      choice("character"),
      [...new Set([...models, character])],
      (id) => new Option(labelOf(work, id), id),
    );
    choice("character").value = character;
    part("question").hidden = !unsure;
    choice("root").value = String(rootMotion ?? "");
  }

  private showList(work: Work): void {
    const clips = clipList(work);
    const lines = showKeyed(
      part("list"),
      clips.map(({ id }) => id),
      (id) => {
        const pick = button("", () => {
          this.choose(id);
          this.play();
        });
        const remove = button("×", () => {
          this.act({ do: "remove clip", id });
        });
        return make("li", {}, pick, make("small"), remove);
      },
    );
    clips.forEach((clip, index) => {
      const [pick, notes, remove] = lines[index]?.children ?? [];
      if (!pick || !notes || !remove) return;
      setText(pick, clip.name);
      const chosen = String(clip.id === this.chosen);
      if (chosen === "true" && pick.ariaPressed !== chosen) reveal(pick, part("list"));
      pick.ariaPressed = chosen;
      setText(notes, this.notesOn(clip));
      remove.ariaLabel = "Remove " + clip.name;
    });
  }

  private notesOn({ id, trim, mirror, loop, clean }: ListedClip): string {
    if (this.projector.facts.get(id)?.fault) return "does not fit";
    return [trim && "trimmed", clean && "cleaned", mirror && "mirrored", loop && "looped"]
      .filter(Boolean)
      .join(", ");
  }

  private listen(): void {
    field("name").oninput = () => {
      this.edit({ name: field("name").value }, "name");
    };
    field("mirror").onchange = () => {
      this.edit({ mirror: field("mirror").checked || null });
    };
    field("clean").onchange = () => {
      this.edit({ clean: field("clean").checked || null });
    };
    field("loop").onchange = () => {
      this.edit({ loop: field("loop").checked ? automaticLoop : null });
    };
    choice("character").onchange = part("sure").onclick = () => {
      this.act({ do: "set", changes: { character: choice("character").value, unsure: null } });
    };
    choice("root").onchange = () => {
      const { value } = choice("root");
      this.act({ do: "set", changes: { rootMotion: value ? Number(value) : null } });
    };
    joints.ontoggle = () => void this.compare();
  }

  private edit(changes: { [Field in keyof Edits]?: Edits[Field] | null }, name?: string): void {
    const id = this.chosen;
    if (id) this.act({ do: "edit clip", id, changes }, name && name + id);
  }
}

// The list of the visitor's clips, and the controls that edit the one that plays.

import { button, find, make, part } from "./dom.js";
import { Pairing } from "./pairing.js";
import type { Player } from "./sinew.js";
import { Trim } from "./trim.js";
import { type Clip, fitting, freeName, shown, withClip, type Work } from "./work.js";
import type { Comparison, Workshop } from "./workshop.js";

const field = (id: string): HTMLInputElement => find(id, HTMLInputElement);
const automaticLoop = 3;

export interface LibraryActions {
  /** Loads an edit, and then plays the clip of that name. With `refit`, each clip is tried again. */
  change(edit: (work: Work) => Work, play?: string, refit?: boolean): void;
  chooseCharacter(file: string): void;
}

export class LibraryPanel {
  private readonly pairing: Pairing;
  private work?: Work;
  readonly trim: Trim;
  /** The name of a clip that does not fit, and was picked to have its joints paired. */
  private misfit?: string;
  /** That one, or else the one that plays. */
  clip?: Clip;

  constructor(
    private readonly player: Player,
    private readonly shop: Workshop,
    private readonly actions: LibraryActions,
  ) {
    this.pairing = new Pairing((from, to) => {
      const others = (this.clip?.map ?? []).filter(
        (pair) => pair[0] !== from && (!to || pair[1] !== to),
      );
      this.edit({ map: [...others, [from, to]] });
    });
    this.trim = new Trim(player, (trim) => {
      this.edit({ trim });
    });
    this.listenToClip();
    const [character, root] = [
      find("character", HTMLSelectElement),
      find("root", HTMLSelectElement),
    ];
    character.onchange = part("sure").onclick = () => {
      actions.chooseCharacter(character.value);
    };
    root.onchange = () => {
      const rootMotion = root.value ? Number(root.value) : undefined;
      actions.change((work) => ({ ...work, rootMotion }), this.clip?.name);
    };
  }

  /** With no work, the panel is hidden. */
  show(work?: Work): void {
    this.work = work;
    this.clip = undefined;
    this.trim.clear(false);
    part("library").hidden = !work;
    if (!work) return;
    const character = find("character", HTMLSelectElement);
    const models = new Set([...work.models, "mannequin"]);
    character.replaceChildren(...[...models].map((path) => new Option(shown(path), path)));
    character.value = work.character;
    part("question").hidden = !work.unsure;
    find("root", HTMLSelectElement).value = String(work.rootMotion ?? "");
    part("list").replaceChildren(...work.clips.map((clip) => this.row(work, clip)));
    this.follow();
  }

  /** Keeps up with the player. */
  follow(): void {
    const { work, player } = this;
    if (!work) return;
    const misfit = work.clips.find(({ name, fault }) => fault && name === this.misfit);
    const clip = misfit ?? fitting(work)[player.clip ?? -1];
    part("editing").hidden = !clip;
    if (!clip) {
      this.clip = undefined;
      this.trim.clear(false);
    }
    if (clip && clip !== this.clip) this.select(work, clip);
    if (find("pairing", HTMLDetailsElement).open)
      this.pairing.pose(player.time / player.length || 0);
  }

  private row(work: Work, clip: Clip): HTMLElement {
    const play = button(clip.name, () => {
      this.misfit = clip.fault && clip.name;
      if (clip.fault) find("pairing", HTMLDetailsElement).open = true;
      else this.player.playClip(fitting(work).indexOf(clip));
      this.follow();
    });
    const remove = button("×", () => {
      const edit = (now: Work): Work => ({
        ...now,
        clips: now.clips.filter(({ name }) => name !== clip.name),
      });
      this.actions.change(edit, this.clip?.name);
    });
    remove.ariaLabel = "Remove " + clip.name;
    const notes = clip.fault
      ? "does not fit"
      : [clip.trim && "trimmed", clip.mirror && "mirrored", clip.loop && "looped"]
          .filter(Boolean)
          .join(", ");
    return make("li", {}, play, make("small", {}, notes), remove);
  }

  private select(work: Work, clip: Clip): void {
    this.clip = clip;
    [...part("list").children].forEach((row, index) => {
      row.firstElementChild?.setAttribute("aria-pressed", String(work.clips[index] === clip));
    });
    field("name").value = clip.name;
    field("mirror").checked = clip.mirror ?? false;
    field("loop").checked = Boolean(clip.loop);
    this.trim.clear(!clip.fault);
    this.shop.compare(work, clip).then(
      (comparison) => {
        if (this.clip === clip) this.showComparison(clip, comparison);
      },
      () => (part("pairing").hidden = true),
    );
  }

  private showComparison(clip: Clip, comparison: Comparison): void {
    if (!clip.fault) this.trim.show(comparison.length, clip.trim);
    part("pairing").hidden = !comparison.rigs;
    if (comparison.rigs) this.pairing.show(comparison.rigs);
    this.follow();
  }

  private listenToClip(): void {
    field("name").onchange = () => {
      const others = this.work?.clips.filter((clip) => clip !== this.clip) ?? [];
      this.edit({ name: freeName(field("name").value.trim() || "clip", others) });
    };
    field("mirror").onchange = () => {
      this.edit({ mirror: field("mirror").checked });
    };
    field("loop").onchange = () => {
      this.edit({ loop: field("loop").checked ? automaticLoop : 0 });
    };
  }

  private edit(changes: Partial<Clip>): void {
    const name = this.clip?.name;
    if (this.clip?.fault) this.misfit = changes.name ?? name;
    this.actions.change(
      (work) => {
        const clip = work.clips.find((other) => other.name === name);
        return clip ? withClip(work, clip, changes) : work;
      },
      changes.name ?? name,
      this.clip?.fault !== undefined,
    );
  }
}

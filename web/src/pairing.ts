// A clip's own skeleton beside the character's, for seeing and correcting which joint drives which.

import { find, showKeyed } from "./dom.js";
import type { Pair } from "./work.js";
import type { Figure, Rigs } from "./workshop.js";

function shape<Tag extends keyof SVGElementTagNameMap>(tag: Tag): SVGElementTagNameMap[Tag] {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/** One skeleton from the front, with a list of its joints for those that are too small to click. */
class Side {
  private readonly bones = shape("path");
  private dots: SVGCircleElement[] = [];
  private figure: Figure = { names: [], parents: [], frames: [] };
  private extent = { low: 0, size: 1 };

  constructor(
    private readonly picture: SVGSVGElement,
    private readonly list: HTMLSelectElement,
    private readonly picked: (name: string) => void,
  ) {
    list.addEventListener("change", () => {
      picked(list.value);
    });
  }

  show(figure: Figure, paired: ReadonlySet<string>, none: string): void {
    this.figure = figure;
    const along = (axis: number): number[] =>
      figure.frames.flatMap((frame) => {
        const numbers = frame.filter((_, index) => index % 3 === axis);
        return [Math.min(...numbers), Math.max(...numbers)];
      });
    const [across, up] = [along(0), along(1)];
    const width = Math.max(...across.map((x, i) => (i % 2 ? x - (across[i - 1] ?? x) : 0)));
    const low = Math.min(...up);
    this.extent = { low, size: Math.max(Math.max(...up) - low, width) || 1 };
    this.dots = figure.names.map((name) => {
      const dot = shape("circle");
      dot.append(Object.assign(shape("title"), { textContent: name }));
      dot.classList.toggle("paired", paired.has(name));
      dot.addEventListener("click", () => {
        this.picked(name);
      });
      return dot;
    });
    this.picture.replaceChildren(this.bones, ...this.dots);
    showKeyed(this.list, ["", ...figure.names], (name) => new Option(name || none, name));
  }

  mark(name: string): void {
    this.list.value = name;
    this.dots.forEach((dot, index) =>
      dot.classList.toggle("chosen", this.figure.names[index] === name),
    );
  }

  /** `share` is how far the clip has got, from 0 to 1. */
  pose(share: number): void {
    const { frames, parents } = this.figure;
    const frame = frames[Math.round(share * (frames.length - 1))] ?? [];
    const across = frame.filter((_, index) => index % 3 === 0);
    const middle = (Math.min(...across) + Math.max(...across)) / 2;
    const { low, size } = this.extent;
    const at = (joint: number): [string, string] => [
      (50 + (92 * ((frame[3 * joint] ?? 0) - middle)) / size).toFixed(2),
      (96 - (92 * ((frame[3 * joint + 1] ?? 0) - low)) / size).toFixed(2),
    ];
    const lines = parents.map((parent, joint) =>
      parent < 0 ? "" : `M${at(parent).join()}L${at(joint).join()}`,
    );
    this.bones.setAttribute("d", lines.join(""));
    this.dots.forEach((dot, joint) => {
      const [x, y] = at(joint);
      dot.setAttribute("cx", x);
      dot.setAttribute("cy", y);
    });
  }
}

export class Pairing {
  private readonly source: Side;
  private readonly target: Side;
  private pairs = new Map<string, string>();
  private chosen = "";

  /** `pair` gets a joint of the clip, and the character's that it is to drive or "" for none. */
  constructor(pair: (from: string, to: string) => void) {
    const side = (id: string, picked: (name: string) => void): Side =>
      new Side(find(id + "-bones", SVGSVGElement), find(id + "-joint", HTMLSelectElement), picked);
    this.source = side("source", (name) => {
      this.choose(name);
    });
    this.target = side("target", (name) => {
      if (!this.chosen) return;
      this.pairs.set(this.chosen, name);
      pair(this.chosen, name);
    });
  }

  clear(): void {
    const none = { names: [], parents: [], frames: [] };
    this.show({ source: none, target: none, pairs: [] });
  }

  /** `corrections` may be newer than the rigs' own pairs. */
  show({ source, target, pairs }: Rigs, corrections: readonly Pair[] = []): void {
    this.pairs = new Map([...new Map([...pairs, ...corrections])].filter(([, to]) => to));
    this.source.show(source, new Set(this.pairs.keys()), "Pick a joint");
    this.target.show(target, new Set(this.pairs.values()), "nothing");
    this.choose(source.names.includes(this.chosen) ? this.chosen : "");
  }

  pose(share: number): void {
    for (const side of [this.source, this.target]) side.pose(share);
  }

  private choose(name: string): void {
    this.chosen = name;
    this.source.mark(name);
    this.target.mark(this.pairs.get(name) ?? "");
  }
}

// The two handles under the timeline, which trim the clip that plays.

import { find, part } from "./dom.js";
import type { Player } from "./sinew.js";

/** Seconds in a take. */
export type Span = readonly [number, number];

const handles = [find("from", HTMLInputElement), find("to", HTMLInputElement)] as const;
const strip = find("trimming", HTMLFieldSetElement);

/** Handles that come nearer to each other than this leave nothing of a clip. In seconds. */
const minLength = 0.03;

export class Trim {
  /** While the handles work, the timeline spans the whole take, and the clip starts within it. */
  take?: { start: number; length: number };
  /** Where the work has the handles. */
  private kept: Span = [0, 0];

  /** `trimmed` is given nothing for the whole take. */
  constructor(player: Player, trimmed: (span?: Span) => void) {
    for (const handle of handles) {
      // The picture shows the moment that the handle is at.
      handle.oninput = () => {
        this.showSpan();
        player.pause();
        player.seek(handle.valueAsNumber - (this.take?.start ?? 0));
      };
      handle.onchange = () => {
        const [from, to] = this.span();
        const whole = to - from > (this.take?.length ?? 0) - 1e-3;
        if (whole || to - from >= minLength) trimmed(whole ? undefined : [from, to]);
        else this.place();
      };
    }
  }

  /** With no clip the handles go away. With no length yet, their strip waits for it. */
  show(clip?: { length?: number; span?: Span }): void {
    const length = clip?.length;
    Object.assign(strip, { hidden: !clip, disabled: length === undefined });
    if (length === undefined) {
      this.take = undefined;
      part("trim").textContent = "";
      return;
    }
    const span = clip?.span ?? [0, length];
    // A handle that is being dragged stays under the pointer.
    if (this.take?.length === length && span.join() === this.kept.join()) return;
    this.take = { start: span[0], length };
    this.kept = span;
    this.place();
  }

  private place(): void {
    handles.forEach((handle, end) =>
      Object.assign(handle, { max: this.take?.length, value: this.kept[end] }),
    );
    this.showSpan();
  }

  private span(): Span {
    const [a, b] = [handles[0].valueAsNumber, handles[1].valueAsNumber];
    return [Math.min(a, b), Math.max(a, b)];
  }

  private showSpan(): void {
    const [from, to] = this.span();
    const length = this.take?.length ?? 1;
    strip.style.setProperty("--from", String(from / length));
    strip.style.setProperty("--to", String(to / length));
    part("trim").textContent =
      `${from.toFixed(2)} to ${to.toFixed(2)} s of the take. Drag the handles under the timeline to trim it.`;
  }
}

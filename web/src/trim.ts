// The two handles under the timeline, which trim the clip that plays.

import { find, part } from "./dom.js";
import type { Player } from "./sinew.js";

/** Seconds in a take. */
export type Span = [number, number];

const handles = [find("from", HTMLInputElement), find("to", HTMLInputElement)] as const;
const strip = find("trimming", HTMLFieldSetElement);

export class Trim {
  /** While the handles work, the timeline spans the whole take, and the clip starts within it. */
  take?: { start: number; length: number };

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
        if (from !== to) trimmed(whole ? undefined : [from, to]);
      };
    }
  }

  /** Takes the handles away. If `waiting`, their strip stays for the next clip. */
  clear(waiting: boolean): void {
    this.take = undefined;
    Object.assign(strip, { hidden: !waiting, disabled: true });
    part("trim").textContent = "";
  }

  show(length: number, span: Span = [0, length]): void {
    this.take = { start: span[0], length };
    handles.forEach((handle, end) => Object.assign(handle, { max: length, value: span[end] }));
    strip.disabled = false;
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

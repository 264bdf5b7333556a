// The buttons under the picture: play, the scrubber, a scene's keys and a character's clips.

import { button, find, make, part, press, showKeyed } from "./dom.js";
import type { Player } from "./sinew.js";
import { listenToThumb } from "./thumb_stick.js";
import type { Trim } from "./trim.js";

const scrub = find("scrub", HTMLInputElement);

/** The gamepad's buttons that a touch screen has too. */
const padButtons = ["pad_a", "pad_b"];

/** In milliseconds: how long a tap holds a key, and how long a finger may take to begin a scroll. */
const [tapTime, scrollTime] = [150, 350];

function keyButton(player: Player, key: string, label: string): HTMLButtonElement {
  const made = button(label);
  made.prepend(make("kbd", {}, key.replace(/^key_/, "")), " ");
  holdsKey(made, player, key);
  return made;
}

/** Makes an element hold a key down while it is pressed. */
function holdsKey(made: HTMLElement, player: Player, key: string): void {
  let waiting = 0;
  let start = { screenX: 0, screenY: 0 };
  const tap = (): void => {
    player.key(key, true);
    setTimeout(() => {
      player.key(key, false);
    }, tapTime);
  };
  // A click with no pointer comes from the keyboard or a screen reader.
  made.addEventListener("click", (event) => {
    if (event.detail === 0) tap();
  });
  made.addEventListener("pointerdown", (event) => {
    made.setPointerCapture(event.pointerId);
    start = event;
    const mayScroll =
      event.pointerType === "touch" && getComputedStyle(made).touchAction !== "none";
    if (!mayScroll) player.key(key, true);
    else
      waiting = setTimeout(() => {
        waiting = 0;
        player.key(key, true);
      }, scrollTime);
  });
  // A finger that turns out to scroll moves away, or the browser cancels it.
  for (const type of ["pointermove", "pointerup", "pointercancel"] as const) {
    made.addEventListener(type, ({ screenX, screenY }) => {
      const stays = Math.hypot(screenX - start.screenX, screenY - start.screenY) < 10;
      if (type === "pointermove" && (stays || waiting === 0)) return;
      clearTimeout(waiting);
      if (waiting !== 0 && stays && type === "pointerup") tap();
      else player.key(key, false);
      waiting = 0;
    });
  }
  made.addEventListener("contextmenu", (event) => {
    event.preventDefault();
  });
}

export class Transport {
  constructor(
    private readonly player: Player,
    private readonly trim: Trim,
  ) {
    player.on("frame", () => {
      this.showTime();
    });
    this.listenToTransport();
    listenToThumb(part("stick"), player);
    for (const key of padButtons) holdsKey(part(key), player, key);
    // After a click, the arrow keys and space are for the scene. A control that Tab reached keeps them.
    window.addEventListener("pointerup", () => {
      setTimeout(() => {
        const focused = document.activeElement;
        if (
          focused instanceof HTMLElement &&
          focused.matches("button, summary, input:not([type=text])")
        )
          focused.blur();
      });
    });
  }

  /** Shows the keys of what plays, and its clips if nothing else lists them. */
  show(withClips: boolean): void {
    const { player } = this;
    const { keys, clips } = player.contents;
    // A scene with labels leaves them off the keys that only repeat another.
    const listed = keys.some(({ label }) => label) ? keys.filter(({ label }) => label) : keys;
    const labels = new Map(listed.map((one) => [`${one.key} ${one.label}`, one]));
    showKeyed(part("keys"), [...labels.keys()], (text) =>
      keyButton(player, labels.get(text)?.key ?? "", labels.get(text)?.label ?? ""),
    );
    const numbered = (withClips ? clips : []).map((name, index) => `${String(index)} ${name}`);
    showKeyed(part("clips"), numbered, (text) =>
      button(text.slice(text.indexOf(" ") + 1), () => {
        player.playClip(parseInt(text));
      }),
    );
    part("stick").hidden = !player.takes("left_stick_x");
    for (const key of padButtons) part(key).hidden = !player.takes(key);
  }

  private showTime(): void {
    const { step, paused, clip, drawing } = this.player;
    const { start, length } = this.trim.take ?? { start: 0, length: this.player.length };
    const time = start + this.player.time;
    part("play").textContent = paused ? "Play" : "Pause";
    part("time").textContent = `${time.toFixed(2)} s`;
    Object.assign(scrub, {
      max: length,
      step,
      value: time,
      ariaValueText: part("time").textContent,
    });
    part("blind").hidden = drawing;
    press("clips", clip);
  }

  private listenToTransport(): void {
    const { player } = this;
    const toggle = (): void => {
      if (player.paused) player.play();
      else player.pause();
    };
    part("play").addEventListener("click", toggle);
    window.addEventListener("keydown", (event) => {
      if (
        event.key !== (player.takes("space") ? "p" : " ") ||
        event.defaultPrevented ||
        (event.target as Element).matches(
          event.key === " "
            ? "button, textarea, summary, select, input:not([type=range])"
            : "textarea, select, [type=text]",
        )
      )
        return;
      event.preventDefault();
      toggle();
    });
    scrub.addEventListener("pointerdown", () => {
      player.pause();
    });
    scrub.addEventListener("input", () => {
      player.pause();
      // This drops any keys that were pressed while paused, which would erase what came later.
      player.seek(player.time);
      player.seek(scrub.valueAsNumber - (this.trim.take?.start ?? 0));
    });
  }
}

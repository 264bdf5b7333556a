// A stick on the screen, which stands in for a gamepad's left one.

import type { Player } from "./sinew.js";

/** `pad` is a round element whose style puts the knob at `--x` and `--y`. */
export function listenToThumb(pad: HTMLElement, player: Player): void {
  const push = (x: number, y: number): void => {
    pad.style.setProperty("--x", String(x));
    pad.style.setProperty("--y", String(-y));
    player.axis("left_stick_x", x);
    player.axis("left_stick_y", y);
  };
  const follow = (event: PointerEvent): void => {
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { left, top, width } = pad.getBoundingClientRect();
    const x = (2 * (event.clientX - left)) / width - 1;
    const y = 1 - (2 * (event.clientY - top)) / width;
    const length = Math.max(Math.hypot(x, y), 1);
    push(x / length, y / length);
  };
  pad.addEventListener("pointerdown", (event) => {
    pad.setPointerCapture(event.pointerId);
    follow(event);
  });
  pad.addEventListener("pointermove", follow);
  pad.addEventListener("lostpointercapture", () => {
    push(0, 0);
  });
}

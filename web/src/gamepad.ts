// Turns the first gamepad that is plugged in into a player's keys and axes.

import type { Controls } from "./controls.js";

/** In the order of the standard mapping, where the two gaps are the triggers. */
const buttons =
  "a b x y left_bumper right_bumper - - back start left_stick right_stick up down left right".split(
    " ",
  );

/** A stick does not come back to its exact centre. Rounding keeps its tremor out of the history. */
function withoutDeadZone(x = 0, y = 0): [number, number] {
  const dead = 0.15;
  const length = Math.max(Math.hypot(x, y), dead);
  const scale = (64 * Math.min((length - dead) / (1 - dead), 1)) / length;
  return [Math.round(x * scale) / 64, Math.round(-y * scale) / 64];
}

export class GamepadReader {
  private readonly last = new Map<string, number>();

  /** Tells the controls what has changed since the last call. */
  poll(controls: Controls): void {
    // A page that is not secure has no gamepads.
    const pads = "getGamepads" in navigator ? navigator.getGamepads() : [];
    const pad = pads.find((found) => found?.mapping === "standard");
    const changed = (name: string, value: number): boolean => {
      const before = this.last.get(name) ?? 0;
      this.last.set(name, value);
      return before !== value && controls.takes(name);
    };
    buttons.forEach((button, index) => {
      const down = pad?.buttons[index]?.pressed ?? false;
      if (changed("pad_" + button, Number(down))) controls.key("pad_" + button, down);
    });
    ["left", "right"].forEach((side, index) => {
      const [x, y] = withoutDeadZone(pad?.axes[2 * index], pad?.axes[2 * index + 1]);
      const [trigger] = withoutDeadZone(pad?.buttons[6 + index]?.value);
      for (const [axis, value] of Object.entries({ stick_x: x, stick_y: y, trigger }))
        if (changed(`${side}_${axis}`, value)) controls.axis(`${side}_${axis}`, value);
    });
  }
}

// Turns the keyboard into a player's keys.

import type { Controls } from "./controls.js";

const signs: Record<string, string> = {
  ",": "comma",
  ".": "period",
  "-": "minus",
  "=": "equal",
  "/": "slash",
  "\\": "backslash",
  ";": "semicolon",
  "'": "quote",
  "`": "backquote",
  "[": "bracket_left",
  "]": "bracket_right",
};

/** Such as "w", "up", "shift" and "page_down", from "KeyW", "ArrowUp", "ShiftLeft" and "PageDown". */
function positionOf(code: string): string {
  return code
    .replace(/^(Key|Digit|Numpad|Arrow)/, "")
    .replace(/^(Shift|Alt|Control)(Left|Right)$/, "$1")
    .replace("Control", "Ctrl")
    .replace(/(?<=.)[A-Z]/g, "_$&")
    .toLowerCase();
}

/** What the keyboard's layout makes a key, and for a letter or a digit also its position. */
function namesOf(event: KeyboardEvent): string[] {
  const position = positionOf(event.code);
  const typed = event.key.toLowerCase();
  // Other alphabets go by the key's position, as digits do.
  const name = /^\d$/.test(position)
    ? position
    : /^[a-z0-9]$/.test(typed)
      ? typed
      : (signs[typed] ?? position);
  return position.length === 1 ? [name, "key_" + position] : [name];
}

/** Fields keep all their keys, sliders their arrows, and buttons Enter and Space. Tab always moves the focus. */
function isForThePage(event: KeyboardEvent, name: string): boolean {
  const others =
    name === "enter" || name === "space"
      ? ", button, a, input:not([type=range]), summary"
      : /^(up|down|left|right)$/.test(name)
        ? ", input"
        : "";
  return (
    event.target instanceof Element &&
    event.target.matches("textarea, select, input:not([type=range], [type=file])" + others)
  );
}

export function listenToKeys(target: EventTarget, controls: Controls, signal: AbortSignal): void {
  // By position, since shift may change what a key types before it is let go.
  const held = new Map<string, string[]>();
  const release = (code: string): void => {
    for (const name of held.get(code) ?? []) controls.key(name, false);
    held.delete(code);
  };
  const press = (event: KeyboardEvent): void => {
    const names = namesOf(event).filter(
      (name) => controls.takes(name) && !isForThePage(event, name),
    );
    const shortcut =
      event.metaKey ||
      (event.ctrlKey && !controls.takes("ctrl")) ||
      (event.altKey && !controls.takes("alt"));
    if (names.length === 0 || shortcut) return;
    if (event.key !== "Tab") event.preventDefault();
    if (held.has(event.code)) return;
    held.set(event.code, names);
    for (const name of names) controls.key(name, true);
  };
  const releaseAll = (): void => {
    [...held.keys()].forEach(release);
  };
  target.addEventListener(
    "keydown",
    (event) => {
      press(event as KeyboardEvent);
    },
    { signal },
  );
  window.addEventListener(
    "keyup",
    (event) => {
      release(event.code);
    },
    { signal },
  );
  // A key that is let go in another tab sends nothing.
  window.addEventListener("blur", releaseAll, { signal });
  document.addEventListener("visibilitychange", releaseAll, { signal });
}

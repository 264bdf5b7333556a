// Turns the keyboard, the mouse and touches into a player's keys and camera.

export interface Controls {
  key(name: string, down: boolean): void;
  orbit(x: number, y: number, zoom: number): void;
}

function keyName(event: KeyboardEvent): string | undefined {
  const name = event.key.toLowerCase().replace("arrow", "");
  if (/^([a-z0-9]|up|down|left|right|enter)$/.test(name)) return name;
  // Other alphabets go by the key's place.
  return /^(?:Key|Digit)(.)$/.exec(event.code)?.[1]?.toLowerCase();
}

export function listenToKeys(target: EventTarget, controls: Controls, signal: AbortSignal): void {
  const held = new Set<string>();
  const release = (name: string | undefined): void => {
    if (name !== undefined && held.delete(name)) controls.key(name, false);
  };
  const press = (event: KeyboardEvent): void => {
    const name = keyName(event);
    if (name === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    // Fields keep their keys; sliders their arrows, and buttons Enter.
    const others =
      name === "enter" ? ", button, a, input, summary" : name.length > 1 ? ", input" : "";
    if (
      event.target instanceof Element &&
      event.target.matches("textarea, select, input:not([type=range], [type=file])" + others)
    )
      return;
    event.preventDefault();
    if (!held.has(name)) controls.key(name, true);
    held.add(name);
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
      release(keyName(event));
    },
    { signal },
  );
  // A key that is let go in another tab sends nothing.
  window.addEventListener(
    "blur",
    () => {
      held.forEach(release);
    },
    { signal },
  );
  document.addEventListener(
    "visibilitychange",
    () => {
      held.forEach(release);
    },
    { signal },
  );
}

/** One pointer orbits; two pinch. */
export function listenToPointers(
  canvas: HTMLCanvasElement,
  controls: Controls,
  signal: AbortSignal,
): void {
  const pointers = new Map<number, PointerEvent>();
  const apart = (a: PointerEvent, b: PointerEvent): number =>
    Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);
  const radiansAPixel = 0.006;
  canvas.style.touchAction = "none";
  canvas.addEventListener(
    "pointerdown",
    (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    },
    { signal },
  );
  canvas.addEventListener(
    "pointermove",
    (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const other = [...pointers.values()].find((pointer) => pointer !== last);
      if (other) controls.orbit(0, 0, apart(event, other) / apart(last, other));
      else
        controls.orbit(
          (last.clientX - event.clientX) * radiansAPixel,
          (event.clientY - last.clientY) * radiansAPixel,
          1,
        );
      pointers.set(event.pointerId, event);
    },
    { signal },
  );
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId), {
    signal,
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      controls.orbit(
        0,
        0,
        Math.exp((-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100)) / 900),
      );
    },
    { signal, passive: false },
  );
}

// Turns the mouse and touches into a scene's mouse or, where it has no use for one, into the camera.

import type { Controls } from "./controls.js";

const radiansAPixel = 0.006;
/** How much a notch of the wheel zooms. */
const notch = Math.exp(1 / 9);

const apart = (a: PointerEvent, b: PointerEvent): number =>
  Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);

/** One pointer orbits; two pinch. A finger counts as the left button. */
export function listenToPointers(
  canvas: HTMLCanvasElement,
  controls: Controls,
  signal: AbortSignal,
): void {
  const pointers = new Map<number, PointerEvent>();
  let hovering: PointerEvent | undefined;
  let held = 0;
  const hold = (buttons: number): void => {
    ["mouse_left", "mouse_right", "mouse_middle"].forEach((name, bit) => {
      if ((held ^ buttons) & (1 << bit) && controls.takes(name))
        controls.key(name, (buttons & (1 << bit)) > 0);
    });
    held = buttons;
  };
  const zoom = (notches: number): void => {
    if (controls.takes("mouse_wheel")) controls.axis("mouse_wheel", notches);
    else controls.orbit(0, 0, notch ** notches);
  };
  const move = (event: PointerEvent): void => {
    const pressed = pointers.get(event.pointerId);
    const last = pressed ?? hovering ?? event;
    hovering = event;
    if (pressed) {
      pointers.set(event.pointerId, event);
      hold(event.buttons);
    }
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (pressed && other) {
      zoom(Math.log(apart(event, other) / apart(last, other)) / Math.log(notch));
    } else if (controls.takes("mouse_x") || controls.takes("mouse_y")) {
      if (x !== 0) controls.axis("mouse_x", x);
      if (y !== 0) controls.axis("mouse_y", y);
    } else if (pressed) {
      controls.orbit(-x * radiansAPixel, y * radiansAPixel, 1);
    }
  };
  const listen = <Kind extends keyof HTMLElementEventMap>(
    kind: Kind,
    listener: (event: HTMLElementEventMap[Kind]) => void,
  ): void => {
    canvas.addEventListener(kind, listener, { signal, passive: false });
  };
  canvas.style.touchAction = "none";
  listen("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    hold(event.buttons);
  });
  listen("pointermove", move);
  listen("pointerleave", () => (hovering = undefined));
  listen("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    if (pointers.size === 0) hold(0);
  });
  listen("contextmenu", (event) => {
    if (controls.takes("mouse_right")) event.preventDefault();
  });
  listen("wheel", (event) => {
    event.preventDefault();
    zoom(Math.max(Math.min(-event.deltaY / 100, 1), -1));
  });
}

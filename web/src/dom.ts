// Small helpers for the page. Whatever comes from a file goes into it as text.

export function find<Kind extends Element>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

export const part = (id: string): HTMLElement => find(id, HTMLElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(text: string, click?: () => void): HTMLButtonElement {
  return make("button", { onclick: click ?? null }, text);
}

/** Marks one of a group's buttons as the chosen one. */
export function press(group: string, chosen: number | null): void {
  [...part(group).querySelectorAll("button")].forEach(
    (child, index) => (child.ariaPressed = String(index === chosen)),
  );
}

export function saveAs(name: string, data: Blob): void {
  const href = URL.createObjectURL(data);
  make("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

/** Shows a message over the picture until it is closed, or `clearMessages` is called. */
export function say(message: string, kind: "error" | "warning", closed?: () => void): void {
  const close = button("×", () => {
    line.remove();
    closed?.();
  });
  close.ariaLabel = "Dismiss";
  const line = make("p", { className: kind }, make("span", {}, message), close);
  if (kind === "error") part("messages").prepend(line);
  else part("messages").append(line);
}

export function clearMessages(): void {
  part("messages").replaceChildren();
}

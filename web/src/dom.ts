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

/** Leaves an element alone that has the text already. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const keyed = new WeakMap<Element, Map<string, HTMLElement>>();

/**
 * Gives a parent one child for each key, and returns those. A child that stays is not made again, so
 * it keeps the focus, and a click that has begun on it still counts.
 */
export function showKeyed(
  parent: Element,
  keys: readonly string[],
  create: (key: string) => HTMLElement,
): HTMLElement[] {
  const old = keyed.get(parent) ?? new Map<string, HTMLElement>();
  const children = new Map(keys.map((key) => [key, old.get(key) ?? create(key)]));
  for (const [key, child] of old) if (!children.has(key)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children.values()) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  keyed.set(parent, children);
  return [...children.values()];
}

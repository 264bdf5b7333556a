import type * as C from "./c_api.js";
import { ask, type Handle } from "./engine.js";
import type { Pointer } from "./marshal.js";

/** A kind of actor, and the indices of what it has by their names. */
export class Description {
  private readonly found = new Map<string, number>();

  constructor(
    readonly handle: Handle,
    private readonly character: Handle,
    /** The constraints that `lookAt` aims. */
    readonly looks: readonly string[],
  ) {}

  /** Each user calls this, and later `dispose`. */
  retain(): this {
    this.handle.retain();
    this.character.retain();
    return this;
  }

  dispose(): void {
    this.handle.dispose();
    this.character.dispose();
  }

  find(list: C.List | "joints", name: string): number {
    const key = `${list} ${name}`;
    if (typeof name !== "string")
      throw new TypeError(`Each of the ${list} goes by its name, as a string.`);
    const index =
      this.found.get(key) ??
      (list === "joints"
        ? ask("character_find_joint", this.character, name)
        : ask("description_find", this.handle, list, name));
    this.found.set(key, index);
    return index;
  }
}

/** Returns something that the handle owns, which is refused once that has been disposed of. */
export const partOf = (owner: Handle, address: number): Exclude<Pointer, number> => ({
  get address() {
    return owner.address && address;
  },
});

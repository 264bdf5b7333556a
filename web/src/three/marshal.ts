// Turns JavaScript's values into the C API's structs, and back.

import { enums, scalars, structs } from "./c_api.js";
import type { Module } from "./module.js";

/** A `Vector3`, anything else with its fields, or three numbers. */
export type Vector =
  { readonly x: number; readonly y: number; readonly z: number } | readonly number[];
/** A `Quaternion`, or its x, y, z and w. */
export type Rotation =
  | { readonly x: number; readonly y: number; readonly z: number; readonly w: number }
  | readonly number[];
/** An address in the module's memory, or something that has one. */
export type Pointer = number | { readonly address: number };

/** A field or a parameter. */
export interface Declared {
  name: string;
  kind: string;
  stars: number;
  length: number;
}
export interface Layout {
  size: number;
  align: number;
  /** One that is `counted` is a list, whose length is the next field. */
  fields: (Declared & { offset: number; counted: boolean })[];
}

/** SINEW_ZERO, since a plain 0 in options asks for the default. */
const statedZero = 1e-30;
type Accessor = "Float32" | "Float64" | "Uint8" | "Uint16" | "Int32" | "Uint32";
const accessors: Partial<Record<string, [`get${Accessor}`, `set${Accessor}`]>> = {
  float: ["getFloat32", "setFloat32"],
  double: ["getFloat64", "setFloat64"],
  uint8_t: ["getUint8", "setUint8"],
  uint16_t: ["getUint16", "setUint16"],
  int: ["getInt32", "setInt32"],
};
const accessorOf = (kind: string): [`get${Accessor}`, `set${Accessor}`] =>
  accessors[kind] ?? ["getUint32", "setUint32"];

export const sizeOf = ({ kind, stars }: Pick<Declared, "kind" | "stars">): number =>
  stars > 0 ? 4 : (structs[kind]?.size ?? scalars[kind] ?? 4);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

function refuse({ name }: Declared, wanted: string, value: unknown): never {
  const shown = Array.isArray(value)
    ? `a list of ${String(value.length)}`
    : isObject(value)
      ? "an object"
      : typeof value === "string"
        ? `"${value}"`
        : String(value);
  throw new TypeError(`${name} must be ${wanted}, not ${shown}.`);
}

function toNumber(value: unknown, to: Declared): number {
  const names = enums[to.kind];
  if (to.kind === "Switch" && typeof value === "boolean") return value ? 1 : 2;
  if (to.kind === "Switch") refuse(to, "true or false", value);
  if (names?.includes(value as string)) return names.indexOf(value as string);
  if (names) refuse(to, `one of "${names.join('", "')}"`, value);
  const whole = to.kind !== "float" && to.kind !== "double";
  const number = whole && typeof value === "boolean" ? Number(value) : value;
  if (typeof number !== "number") refuse(to, "a number", value);
  if (!Number.isFinite(number)) throw new RangeError(`${to.name} is not finite.`);
  if (whole && !Number.isInteger(number)) refuse(to, "a whole number", value);
  if (whole && (Math.abs(number) >= 2 ** 31 || (number < 0 && !to.kind.startsWith("int"))))
    throw new RangeError(`${to.name} is out of range.`);
  return number;
}

let lastView = new DataView(new ArrayBuffer(0));
const viewOf = ({ HEAPU8: { buffer } }: Module): DataView =>
  lastView.buffer === buffer ? lastView : (lastView = new DataView(buffer));

/** Reads what is at an address. */
export function read(module: Module, address: number, from: Declared): unknown {
  const view = viewOf(module);
  const one = (at: number, { kind, stars, length }: Declared): unknown => {
    const layout = structs[kind];
    if (stars > 0) {
      const pointer = view.getUint32(at, true);
      return kind !== "char" ? pointer : pointer ? module.UTF8ToString(pointer) : null;
    }
    const item = { name: "", kind, stars, length: 1 };
    if (length > 1) return Array.from({ length }, (_, i) => one(at + i * sizeOf(item), item));
    if (layout)
      return Object.fromEntries(layout.fields.map((f) => [f.name, one(at + f.offset, f)]));
    if (kind.endsWith("64_t")) return Number(view.getBigInt64(at, true));
    const number = view[accessorOf(kind)[0]](at, true);
    return enums[kind]?.[number] ?? number;
  };
  return one(address, from);
}

/** Converts the arguments of one call, and owns all that they point to. */
export class Arguments {
  private readonly blocks: number[] = [];

  constructor(private readonly module: Module) {}

  free(): void {
    for (const block of this.blocks) this.module._free(block);
  }

  /** Returns zeroed memory. */
  allocate(size: number): number {
    const block = this.module._malloc(size + 1) >>> 0;
    if (!block) throw new RangeError("Sinew has run out of memory.");
    this.blocks.push(block);
    this.module.HEAPU8.fill(0, block, block + size + 1);
    return block;
  }

  /** WebAssembly passes a struct by its address, even where C passes it by value. */
  convert(value: unknown, to: Declared): number {
    if (to.stars > 0) return this.pointTo(value, to);
    return to.kind in structs ? this.list([value], to) : toNumber(value, to);
  }

  private pointTo(value: unknown, to: Declared): number {
    if (value === null || value === undefined) return 0;
    const item = { ...to, stars: to.stars - 1 };
    if (to.kind === "char" && to.stars === 1) {
      if (typeof value !== "string") refuse(to, "a string", value);
      return this.copy(new TextEncoder().encode(value));
    }
    if (ArrayBuffer.isView(value)) return this.copy(value);
    if (typeof value === "number") return value;
    if (isObject(value) && "address" in value) return value.address as number;
    const isVector = Array.isArray(value) && to.kind in structs && typeof value[0] === "number";
    return this.list(Array.isArray(value) && !isVector ? value : [value], item);
  }

  private copy({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const block = this.allocate(byteLength);
    this.module.HEAPU8.set(new Uint8Array(buffer, byteOffset, byteLength), block);
    return block;
  }

  private list(values: readonly unknown[], item: Declared): number {
    const size = sizeOf(item);
    const block = this.allocate(size * values.length);
    values.forEach((value, index) => {
      this.write(block + size * index, value, item);
    });
    return block;
  }

  write(address: number, value: unknown, to: Declared): void {
    const layout = structs[to.kind];
    if (to.length > 1) {
      const numbers =
        isObject(value) && "w" in value ? [value.x, value.y, value.z, value.w] : value;
      if (!isObject(numbers) || (numbers as { length?: number }).length !== to.length)
        refuse(to, `${String(to.length)} numbers`, value);
      const item = { ...to, length: 1 };
      for (let i = 0; i < to.length; i++) this.write(address + i * sizeOf(to), numbers[i], item);
    } else if (layout && to.stars === 0) {
      this.writeStruct(address, value, to, layout);
    } else {
      const number = this.convert(value, to);
      const view = viewOf(this.module);
      if (to.stars === 0 && to.kind.endsWith("64_t"))
        view.setBigInt64(address, BigInt(number), true);
      else view[accessorOf(to.stars > 0 ? "" : to.kind)[1]](address, number, true);
    }
  }

  /** It takes an object, or a list of all the fields. What is left out keeps its default. */
  private writeStruct(
    address: number,
    value: unknown,
    to: Declared,
    { size, fields }: Layout,
  ): void {
    const hasDefaults = fields[0]?.name === "size";
    const isVector = fields[0]?.name === "x";
    if (
      !isObject(value) ||
      (Array.isArray(value) && (hasDefaults || value.length !== fields.length))
    )
      refuse(to, isVector ? "a vector or three numbers" : "an object", value);
    if (!Array.isArray(value) && (!isVector || !("x" in value || "y" in value || "z" in value))) {
      const unknown = Object.keys(value).find((key) => !fields.some(({ name }) => name === key));
      if (unknown !== undefined) throw new TypeError(`${to.name} has no field "${unknown}".`);
    }
    if (hasDefaults) this.module.HEAPU32[address >>> 2] = size;
    fields.forEach((field, index) => {
      let item: unknown = Array.isArray(value) ? value[index] : value[field.name];
      if (item === undefined || item === null) return;
      if (field.counted) {
        if (!isObject(item)) refuse(field, "a list", item);
        const list = Array.isArray(item) || ArrayBuffer.isView(item) ? item : Object.entries(item);
        this.module.HEAPU32[((address + field.offset) >>> 2) + 1] = ArrayBuffer.isView(list)
          ? list.byteLength / sizeOf({ kind: field.kind, stars: field.stars - 1 })
          : list.length;
        item = list;
      }
      const isZero = hasDefaults && field.kind === "float" && item === 0;
      const named = isVector ? { ...field, name: `${to.name}.${field.name}` } : field;
      this.write(address + field.offset, isZero ? statedZero : item, named);
    });
  }
}

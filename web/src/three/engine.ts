// Starts the module, and calls the C API: statuses become exceptions, and its objects get owners.

import { SinewError } from "../error.js";
import { startMeshopt } from "../meshopt.js";
import { type Calls, functions } from "./c_api.js";
import { Arguments, type Declared, read, sizeOf } from "./marshal.js";
import startModule, { type Module } from "./module.js";

type Name = keyof Calls;
type AllButLast<List> = List extends [...infer Start, unknown] ? Start : never;
type Asked<N extends Name> = AllButLast<Calls[N]["takes"]>;

/** It is set once `start` has finished, which `Rig.from` waits for. */
export let module: Module;
/** The address of some memory for an answer that is read at once. */
export let scratch: number;
let starting: Promise<void> | undefined;
/** What a callback threw, until the C code has given up. */
let raised: { error: unknown } | undefined;

/** The WebAssembly is inside a script, since that is all that every bundler and Node can find. */
async function load(): Promise<void> {
  const text = atob((await import("./module_bytes.js")).default);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const wasmBinary = new Uint8Array(await new Response(stream).arrayBuffer());
  if (!WebAssembly.validate(wasmBinary))
    throw new SinewError("This browser lacks WebAssembly's SIMD or exceptions, which Sinew needs.");
  // Clips need neither textures nor Draco's meshes.
  const [webp, draco] = [{ find: () => undefined }, { open: () => false }];
  module = await startModule({ wasmBinary, meshopt: await startMeshopt(), webp, draco });
  scratch = module._malloc(256);
}

export function start(): Promise<void> {
  return (starting ??= load().catch((error: unknown) => {
    starting = undefined;
    throw error;
  }));
}

/** Throws what a status stands for. */
export function check(status: number): void {
  if (status === 0) return;
  const thrown = raised;
  raised = undefined;
  if (thrown) throw thrown.error;
  throw new SinewError(module.UTF8ToString(module._sinew_last_error()));
}

function withArguments<Result>(
  name: Name,
  values: readonly unknown[],
  use: (numbers: number[], declared: Declared[], memory: Arguments) => Result,
): Result {
  const declared = functions[name] ?? [];
  const memory = new Arguments(module);
  try {
    const numbers = values.map((value, i) => memory.convert(value, declared[i + 1] as Declared));
    return use(numbers, declared, memory);
  } finally {
    memory.free();
  }
}

/** Calls sinew_NAME. */
export function call<N extends Name>(name: N, ...values: Calls[N]["takes"]): Calls[N]["gives"] {
  return withArguments(name, values, (numbers, [result]) => {
    const answer = module[`_sinew_${name}`](...numbers);
    if (result?.kind === "Status") check(answer);
    return result?.kind !== "char" ? answer : answer ? module.UTF8ToString(answer) : null;
  });
}

/** Calls a function whose last `count` parameters each get a value, and returns those. */
export function askAll(name: Name, count: number, ...values: unknown[]): unknown[] {
  return withArguments(name, values, (numbers, declared, memory) => {
    const wanted = declared.slice(-count).map((one) => ({ ...one, stars: one.stars - 1 }));
    const addresses = wanted.map((one) => {
      const address = memory.allocate(sizeOf(one));
      // For a struct that starts with its size. Any other value is overwritten.
      module.HEAPU32[address >>> 2] = sizeOf(one);
      return address;
    });
    check(module[`_sinew_${name}`](...numbers, ...addresses));
    return wanted.map((one, i) => read(module, addresses[i] ?? 0, one));
  });
}

export function ask<N extends Name>(name: N, ...values: Asked<N>): Calls[N]["answer"] {
  return askAll(name, 1, ...(values as unknown[]))[0] as Calls[N]["answer"];
}

/** Goes through a list of texts that ends with null. */
export function listed(text: (index: number) => string | null, first = 0): string[] {
  const all: string[] = [];
  for (let next; (next = text(first + all.length)) !== null;) all.push(next);
  return all;
}

export function snapshot(
  name: "actor_save" | "walker_save" | "crowd_save",
  of: unknown,
): Uint8Array {
  const [bytes = 0, size = 0] = askAll(name, 2, of) as number[];
  return module.HEAPU8.slice(bytes, bytes + size);
}

/** Makes a C function of one that takes so many pointers. Call it once for each. */
export function callback(count: number, answer: (...addresses: number[]) => number): number {
  const guarded = (...addresses: number[]): number => {
    try {
      return answer(...addresses.map((address) => address >>> 0));
    } catch (error) {
      raised ??= { error };
      return -1;
    }
  };
  return module.addFunction(guarded, "i".repeat(count + 1));
}

const collector = new FinalizationRegistry<() => void>((free) => {
  free();
});

/** Owns something in the module's memory, until it is disposed of or collected. */
export class Handle {
  private owners = 1;
  private readonly free: () => void;

  constructor(
    private readonly kind: string,
    private readonly own: number,
    free: (address: number) => unknown,
  ) {
    this.free = free.bind(null, own);
    collector.register(this, this.free, this);
  }

  get address(): number {
    if (this.owners === 0) throw new SinewError(`The ${this.kind} has been disposed of.`);
    return this.own;
  }

  /** It then lasts until one more `dispose`. */
  retain(): void {
    this.owners++;
  }

  dispose(): void {
    if (this.owners === 0 || --this.owners > 0) return;
    collector.unregister(this);
    this.free();
  }
}

type Kind = "library" | "character" | "description" | "actors" | "walker" | "colliders" | "crowd";

/** Calls a function whose last parameter gets a new object. */
export function make<N extends Name>(kind: Kind, name: N, ...values: Asked<N>): Handle {
  const word = { library: "rig", actors: "actor" }[kind as string] ?? kind;
  return new Handle(word, ask(name, ...values) as number, module[`_sinew_${kind}_free`]);
}

/** Returns so many zeroed bytes of the module's memory. */
export function allocate(size: number, kind = "memory"): Handle {
  const address = size < 2 ** 31 ? module._malloc(size + 1) >>> 0 : 0;
  if (!address) throw new RangeError("Sinew has run out of memory.");
  module.HEAPU8.fill(0, address, address + size);
  return new Handle(kind, address, (block) => {
    module._free(block);
  });
}

// What Emscripten writes of the C API.

import type { Calls } from "./c_api.js";

export type Module = Record<`_sinew_${keyof Calls}`, (...numbers: number[]) => number> & {
  /** Each is replaced whenever the memory grows. */
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAPU32: Uint32Array<ArrayBuffer>;
  HEAPF32: Float32Array<ArrayBuffer>;
  HEAPF64: Float64Array<ArrayBuffer>;
  UTF8ToString(address: number): string;
  addFunction(callback: (...numbers: number[]) => number, signature: string): number;
  _malloc(size: number): number;
  _free(address: number): void;
};

declare const start: (options: object) => Promise<Module>;
export default start;

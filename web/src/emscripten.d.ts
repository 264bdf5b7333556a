// What Emscripten writes as engine.js.

export interface Module {
  FS: {
    unlink(path: string): void;
    mkdirTree(path: string): void;
    writeFile(path: string, data: Uint8Array | string): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
  };
  GL: {
    registerContext(context: WebGL2RenderingContext, attributes: object): number;
    makeContextCurrent(handle: number): void;
  };
  UTF8ToString(address: number): string;
  lengthBytesUTF8(text: string): number;
  stringToUTF8(text: string, address: number, capacity: number): void;
  _malloc(size: number): number;
  _free(address: number): void;
  _sinew_request(address: number): number;
}

export type Start = (options: {
  wasmBinary: Uint8Array;
  locateFile: (name: string) => string;
  print: (line: string) => void;
  printErr: (line: string) => void;
  meshopt: object;
  webp: object;
  draco: object;
}) => Promise<Module>;

/** The module's WebAssembly, gzipped and in base 64. */
declare const bytes: string;
export default bytes;

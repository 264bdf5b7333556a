import type { Start } from "./emscripten.js";

declare const start: Start;
export default start;

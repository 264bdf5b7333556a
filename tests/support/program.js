// Runs the built program, which the variable SINEW names, in a temporary folder.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const source = fileURLToPath(new URL("../..", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "sinew "));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const program = resolve(process.env.SINEW ?? join(source, "build/sinew"));

export function run(command, ...words) {
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" };
  return execFileSync(command, words.map(String), options);
}

export const sinew = (...words) => run(program, ...words);
export const json = (...words) => JSON.parse(sinew(...words, "--json"));

/** One object for each tick. */
export const simulate = (...words) =>
  sinew("simulate", ...words, "--json")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

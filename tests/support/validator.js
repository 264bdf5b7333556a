// Khronos's validator, on files of the temporary folder.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

import validator from "gltf-validator";

import { folder } from "./program.js";

export const read = (file) => readFileSync(resolve(folder, file));
/** The file that a URI in a document names. */
export const beside = (file, uri) => resolve(folder, dirname(file), decodeURIComponent(uri));

export async function errorsOf(file) {
  const { issues } = await validator.validateBytes(new Uint8Array(read(file)), {
    externalResourceFunction: async (uri) => new Uint8Array(read(beside(file, uri))),
    maxIssues: 0,
  });
  return new Set(issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code));
}

export async function assertNoNewErrors(input, output) {
  const known = await errorsOf(input);
  const fresh = [...(await errorsOf(output))].filter((code) => !known.has(code));
  assert.deepEqual(fresh, [], input);
}

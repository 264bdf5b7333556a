// Writes src/three/c_api.ts from the C headers, so that the two cannot differ: the layout of each
// struct in WebAssembly, the parameters of each function, and TypeScript's types for both.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const folder = new URL("../include/sinew/c/", import.meta.url);
// Each size is also that type's alignment.
const scalars = {
  ...{ void: 1, char: 1, uint8_t: 1, uint16_t: 2, int: 4, float: 4, size_t: 4, uint32_t: 4 },
  ...{ double: 8, int64_t: 8, uint64_t: 8 },
};
const [structs, enums, functions, docs] = [{}, {}, {}, {}];
const comment = /\/\*[^]*?\*\//g;

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const short = (kind) => kind.replace(/^Sinew/, "");

/** Reads such as "const char* name" or "float x, y". */
function declare(text) {
  const [, kind, names] = /(\w+)\s+([^]+)/.exec(text.replace(/\bconst\b|\*/g, " "));
  return names.split(",").map((name) => ({
    name: camel(/\w+/.exec(name)[0]),
    kind: short(kind),
    stars: text.split("*").length - 1,
    length: [...name.matchAll(/\[(\d+)]/g)].reduce((product, [, n]) => product * n, 1),
  }));
}

function readEnum(body) {
  const names = [...body.matchAll(/SINEW_(\w+) = \d+/g)].map(([, name]) => name.toLowerCase());
  let start = "";
  for (const word of names[0].split("_").slice(0, -1))
    if (names.every((name) => name.startsWith(`${start}${word}_`))) start += `${word}_`;
  return names.map((name) => camel(name.slice(start.length)));
}

function readStruct(body) {
  const struct = { size: 0, align: 1, fields: [] };
  const pad = (to) => (struct.size = Math.ceil(struct.size / to) * to);
  for (const [, doc, line] of body.matchAll(/\s*(\/\*[^]*?\*\/)?\s*([^;]+);/g)) {
    for (const field of declare(line)) {
      const size = field.stars ? 4 : (structs[field.kind]?.size ?? scalars[field.kind] ?? 4);
      const align = field.stars ? 4 : (structs[field.kind]?.align ?? size);
      struct.fields.push({ ...field, offset: pad(align) });
      struct.size += size * field.length;
      struct.align = Math.max(struct.align, align);
      Object.defineProperty(struct.fields.at(-1), "doc", { value: doc ?? "" });
    }
  }
  pad(struct.align);
  return struct;
}

const done = new Set(["picture.h", "world.h"]);
function readHeader(file) {
  if (done.has(file)) return;
  done.add(file);
  const text = readFileSync(new URL(file, folder), "utf8");
  for (const [, included] of text.matchAll(/#include "sinew\/c\/(.*)"/g)) readHeader(included);
  const typedef = /(\/\*\*(?:(?!\*\/)[^])*\*\/\s*)?typedef (enum|struct) (\w+) {([^}]*)}/g;
  for (const [, doc = "", kind, name, body] of text.matchAll(typedef)) {
    docs[short(name)] = doc;
    if (kind === "enum") enums[short(name)] = readEnum(body);
    else structs[short(name)] = readStruct(body);
  }
  const declaration = /^SINEW_API ([^(]*?)\ssinew_(\w+)\(([^)]*)/gm;
  for (const [, result, name, list] of text.replace(comment, "").matchAll(declaration)) {
    functions[name] = [`${result} result`, ...list.split(",")]
      .filter((one) => one !== "void")
      .map((one) => declare(one)[0]);
  }
}

const isVector = (kind) => kind === "Vec3" || kind === "Point";
/** A struct's own size, and the length of the list before it, are filled in. */
const isImplied = ({ name }, index, fields) =>
  (name === "size" && index === 0) || (name.endsWith("Count") && isList(fields, index - 1));
const isList = (fields, index) =>
  fields[index]?.stars > (fields[index]?.kind === "char" ? 1 : 0) &&
  Boolean(fields[index + 1]?.name.endsWith("Count"));

/** The type of what may be given for a field or a parameter. */
function given({ kind, stars, length }, list = false) {
  if (kind === "char") return stars > 1 ? "readonly (string | null)[]" : "string";
  if (length > 1) return length === 4 && kind === "float" ? "Rotation" : "ArrayLike<number>";
  const known = kind in structs || kind in enums;
  const one = isVector(kind) ? "Vector" : kind === "Switch" ? "boolean" : known ? kind : "number";
  if (stars === 0) return kind === "int" ? "number | boolean" : one;
  if (!known && !(kind in scalars)) return stars > 1 ? "readonly Pointer[] | Pointer" : "Pointer";
  const pairs = { Named: "number", JointPair: "string" }[kind];
  const many = `readonly ${one}[] | ArrayBufferView${pairs ? ` | Record<string, ${pairs}>` : ""}`;
  return list ? many : `${known ? `${one} | ` : ""}${many} | Pointer`;
}

/** The type of what is read back. */
function read({ kind, stars, length }) {
  if (stars > 0) return kind === "char" ? "string | null" : "number";
  if (length > 1) return "number[]";
  return kind in structs ? `Read["${kind}"]` : kind in enums ? kind : "number";
}

function describeStruct([name, { fields }]) {
  const lines = fields.flatMap((field, index) =>
    isImplied(field, index, fields)
      ? []
      : [`${field.doc}\n${field.name}?: ${given(field, isList(fields, index))} | undefined;`],
  );
  return `${docs[name]}export interface ${name} {\n${lines.join("\n")}\n}`;
}

function describeFunction([name, [result, ...parameters]]) {
  const takes = parameters.map((one) => `${one.name}: ${given(one)}${one.stars ? " | null" : ""}`);
  const last = parameters.at(-1);
  const gives = result.kind === "uint64_t" ? "bigint" : read(result);
  const answer = last?.stars ? read({ ...last, stars: last.stars - 1 }) : "never";
  return `${name}: { takes: [${takes.join(", ")}]; gives: ${gives}; answer: ${answer} };`;
}

for (const file of readdirSync(folder).sort()) readHeader(file);
for (const { fields } of Object.values(structs))
  fields.forEach((field, index) => (field.counted = isList(fields, index)));
const each = (table, describe) => Object.entries(table).map(describe).join("\n");
writeFileSync(
  new URL("src/three/c_api.ts", import.meta.url),
  `// Written by web/declare_c_api.js.
import type { Declared, Layout, Pointer, Rotation, Vector } from "./marshal.js";
export const scalars: Record<string, number | undefined> = ${JSON.stringify(scalars)};
export const enums: Record<string, string[] | undefined> = ${JSON.stringify(enums)};
export const structs: Record<string, Layout | undefined> = ${JSON.stringify(structs)};
/** For each, its result and then its parameters. */
export const functions: Record<string, Declared[] | undefined> = ${JSON.stringify(functions)};
${each(enums, ([name, all]) => `${docs[name]}export type ${name} = "${all.join('" | "')}";`)}
${each(structs, describeStruct)}
export interface Read {
${each(structs, ([name, { fields }]) => `${name}: { ${fields.map((f) => `${f.name}: ${read(f)}`).join("; ")} };`)}
}
export interface Calls {
${each(functions, describeFunction)}
}
`,
);

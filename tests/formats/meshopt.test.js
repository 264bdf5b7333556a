// Sinew reads what today's meshoptimizer writes for KHR_meshopt_compression.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { NodeIO } from "@gltf-transform/core";
import { MeshoptEncoder } from "meshopt-encoder/encoder";

import { folder, sinew } from "../support/program.js";

await MeshoptEncoder.ready;
const name = "KHR_meshopt_compression";

/** Writes triangles whose attributes are each [accessor, bytes, stride, filter], and returns them as Sinew reads them. */
async function throughSinew(count, attributes, damage = (bytes) => bytes) {
  const root = { asset: { version: "2.0" }, extensionsUsed: [name], extensionsRequired: [name] };
  Object.assign(root, { accessors: [], bufferViews: [], nodes: [{ mesh: 0 }] });
  root.buffers = [];
  root.meshes = [{ primitives: [{ attributes: {} }] }];
  for (const [key, [accessor, values, byteStride, filter]] of Object.entries(attributes)) {
    const plain = new Uint8Array(values.buffer);
    const bytes = damage(MeshoptEncoder.encodeVertexBufferLevel(plain, count, byteStride, 3, 1));
    assert.equal(bytes[0], 0xa1);
    const uri = "data:application/octet-stream;base64," + Buffer.from(bytes).toString("base64");
    const buffer = root.buffers.push({ uri, byteLength: bytes.length }) - 1;
    root.buffers.push({ byteLength: plain.length });
    const packed = {
      buffer,
      byteLength: bytes.length,
      byteStride,
      count,
      mode: "ATTRIBUTES",
      filter,
    };
    const view = { buffer: buffer + 1, byteLength: plain.length, extensions: { [name]: packed } };
    root.meshes[0].primitives[0].attributes[key] =
      root.accessors.push({ ...accessor, count, bufferView: root.bufferViews.push(view) - 1 }) - 1;
  }
  writeFileSync(join(folder, "in.gltf"), JSON.stringify(root));
  // The cooked file has no document to copy, so the numbers come from what was decoded.
  sinew("convert", "in.gltf", "-o", "plain.sinew");
  sinew("convert", "plain.sinew", "-o", "out.glb");
  const document = await new NodeIO().readBinary(readFileSync(join(folder, "out.glb")));
  const [primitive] = document.getRoot().listMeshes()[0].listPrimitives();
  return (key) => primitive.getAttribute(key).getArray();
}

let seed = 1;
const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
const vec3 = { componentType: 5126, type: "VEC3" };
const assertNear = (found, wanted, tolerance) =>
  wanted.forEach((value, i) => assert.ok(Math.abs(found[i] - value) <= tolerance, `number ${i}`));

test("attributes of version 1 come out exactly", async () => {
  const kinds = [
    random,
    (i) => Math.sin(i / 300),
    (i) => (i % 3) + Math.floor(i / 90),
    (i) => 1 + i * 2 ** -15,
  ];
  for (const [index, kind] of kinds.entries()) {
    const count = [3, 999, 300, 771][index];
    const positions = Float32Array.from({ length: 3 * count }, (_, i) => kind(i));
    const found = await throughSinew(count, { POSITION: [vec3, positions, 12] });
    assert.deepEqual(found("POSITION"), positions);
    await assert.rejects(
      throughSinew(count, { POSITION: [vec3, positions, 12] }, (bytes) => bytes.slice(0, -1)),
      /compressed data is damaged/,
    );
  }
});

test("filters work on version 1, and on colours", async () => {
  const positions = Float32Array.from({ length: 3 * 600 }, (_, i) => Math.sin(i / 50));
  const colors = Float32Array.from(
    { length: 4 * 600 },
    (_, i) => 0.5 + 0.5 * Math.sin(i / 400 + (i % 4)),
  );
  for (const [stride, bits, componentType] of [
    [4, 7, 5121],
    [8, 12, 5123],
  ]) {
    const found = await throughSinew(600, {
      POSITION: [vec3, MeshoptEncoder.encodeFilterExp(positions, 600, 12, 16), 12, "EXPONENTIAL"],
      COLOR_0: [
        { componentType, type: "VEC4", normalized: true },
        MeshoptEncoder.encodeFilterColor(colors, 600, stride, bits),
        stride,
        "COLOR",
      ],
    });
    assertNear(found("POSITION"), positions, 1e-4);
    assertNear(found("COLOR_0"), colors, 3 / 2 ** bits);
  }
});

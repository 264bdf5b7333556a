// meshoptimizer for the engine, whose side of this is src/asset/meshopt.cpp. Arrays are given as
// addresses in the engine's memory.

import { MeshoptDecoder } from "./meshopt_decoder.module.js";
import { MeshoptSimplifier } from "./meshopt_simplifier.module.js";

/** Overwrites the indices, and gives how many are left. */
function simplify(
  memory: ArrayBuffer,
  indices: number,
  count: number,
  positions: number,
  vertices: number,
  wanted: number,
  error: number,
  keepsRims: number,
): number {
  const all = new Uint32Array(memory, indices, count);
  const [left] = MeshoptSimplifier.simplify(
    all,
    new Float32Array(memory, positions, 3 * vertices),
    3,
    wanted,
    error,
    keepsRims ? ["LockBorder"] : [],
  );
  all.set(left);
  return left.length;
}

function decode(
  memory: ArrayBuffer,
  out: number,
  count: number,
  stride: number,
  bytes: number,
  length: number,
  mode: string,
  filter: string,
): boolean {
  try {
    MeshoptDecoder.decodeGltfBuffer(
      new Uint8Array(memory, out, count * stride),
      count,
      stride,
      new Uint8Array(memory, bytes, length),
      mode,
      filter,
    );
    return true;
  } catch {
    return false;
  }
}

export async function startMeshopt(): Promise<object> {
  await Promise.all([MeshoptDecoder.ready, MeshoptSimplifier.ready]);
  return { simplify, decode };
}

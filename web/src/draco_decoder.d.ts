// What the engine uses of Draco's own decoder, which the build copies here.

export interface Attribute {
  ptr: number;
  num_components(): number;
  data_type(): number;
  normalized(): boolean;
}

export interface Mesh {
  num_points(): number;
  num_faces(): number;
}

export interface Decoder {
  DecodeArrayToMesh(bytes: Int8Array, size: number, mesh: Mesh): { ok(): boolean };
  GetTrianglesUInt32Array(mesh: Mesh, size: number, out: number): void;
  GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
  GetAttributeDataArrayForAllPoints(
    mesh: Mesh,
    attribute: Attribute,
    type: number,
    size: number,
    out: number,
  ): void;
}

export interface DracoModule {
  Decoder: new () => Decoder;
  Mesh: new () => Mesh;
  DT_FLOAT32: number;
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  destroy(object: object): void;
}

export default function start(options: { wasmBinary: Uint8Array }): Promise<DracoModule>;

// WebP for the engine, whose side of this is src/cooked/webp.cpp. The browser's decoder is
// asynchronous and the engine is not, so a file's images are decoded before the engine reads it.

interface Decoded {
  width: number;
  height: number;
  pixels: Uint8Array;
}

const ascii = (bytes: Uint8Array): string => new TextDecoder("latin1").decode(bytes);

/** The length of the WebP image that starts at `start`, or 0 if none does. */
function lengthAt(file: Uint8Array, start: number): number {
  const header = file.subarray(start, start + 12);
  if (header[1] !== 0x49 || !/^RIFF.{4}WEBP$/s.test(ascii(header))) return 0;
  return 8 + new DataView(header.buffer, header.byteOffset).getUint32(4, true);
}

/** The file itself, those that are embedded in it, and those in a glTF's data URIs. */
function* imagesIn(file: Uint8Array): Generator<Uint8Array> {
  for (let at = file.indexOf(0x52); at >= 0; at = file.indexOf(0x52, at + 1)) {
    const length = lengthAt(file, at);
    if (length > 0) yield file.subarray(at, at + length);
  }
  if (!ascii(file.subarray(0, 64)).includes("{")) return;
  for (const [, text = ""] of ascii(file).matchAll(/;base64,([\w+/]{16,})/g)) {
    if (text.length % 4 !== 1) yield* imagesIn(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)));
  }
}

/** A hash of the image, without any padding after it. */
function keyOf(bytes: Uint8Array): string {
  const image = bytes.subarray(0, lengthAt(bytes, 0));
  const hash = image.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0);
  return [image.length, hash].join();
}

/** Through WebGL, because a 2D canvas loses the colour of what is transparent. */
function readPixels(gl: WebGL2RenderingContext, bitmap: ImageBitmap): Decoded | undefined {
  const { width, height } = bitmap;
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.deleteTexture(texture);
  return gl.getError() === gl.NO_ERROR ? { width, height, pixels } : undefined;
}

export class WebpImages {
  private readonly decoded = new Map<string, Decoded | undefined>();

  /** One that cannot be decoded is left out, and the engine then warns of it. */
  async prepare(file: Uint8Array): Promise<void> {
    let gl: WebGL2RenderingContext | null = null;
    for (const image of imagesIn(file)) {
      const key = keyOf(image);
      if (this.decoded.has(key)) continue;
      const bitmap = await createImageBitmap(new Blob([image.slice()]), {
        premultiplyAlpha: "none",
        colorSpaceConversion: "none",
      }).catch(() => undefined);
      gl ??= new OffscreenCanvas(1, 1).getContext("webgl2");
      if (bitmap && gl) this.decoded.set(key, readPixels(gl, bitmap));
      bitmap?.close();
    }
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  find(bytes: Uint8Array): Decoded | undefined {
    return this.decoded.get(keyOf(bytes));
  }
}

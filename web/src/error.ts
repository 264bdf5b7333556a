/** Bad input. The message names the file, the place and the cause. */
export class SinewError extends Error {
  constructor(
    message: string,
    /** Files that a scene names and the engine has not been given. */
    readonly missing: readonly string[] = [],
  ) {
    super(message);
    this.name = "SinewError";
  }
}

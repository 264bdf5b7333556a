/** What the keyboard, the pointers and a gamepad act on. Names are those of scene files. */
export interface Controls {
  /** Whether there is a use for a key or an axis now. */
  takes(name: string): boolean;
  key(name: string, down: boolean): void;
  axis(name: string, value: number): void;
  orbit(x: number, y: number, zoom: number): void;
}

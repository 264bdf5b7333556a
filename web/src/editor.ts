// A scene's text beside the picture, with line numbers, and an error shown at its line.

export class Editor {
  private timer = 0;

  constructor(
    private readonly field: HTMLTextAreaElement,
    private readonly numbers: HTMLElement,
    private readonly fault: HTMLElement,
    /** Rejects a text that is no scene. */
    apply: (text: string) => Promise<void>,
  ) {
    field.addEventListener("scroll", () => (numbers.scrollTop = field.scrollTop));
    field.addEventListener("input", () => {
      this.number(0);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        apply(field.value).then(
          () => {
            this.complain("");
          },
          (error: unknown) => {
            this.complain((error as Error).message);
          },
        );
      }, 400);
    });
  }

  show(text: string): void {
    clearTimeout(this.timer);
    this.field.value = text;
    this.field.scrollTop = 0;
    this.complain("");
  }

  private complain(message: string): void {
    const [, line, cause] = /^.*?\.toml:(\d+):(?:\d+:)? (.*)$/i.exec(message) ?? [];
    this.fault.textContent = line === undefined ? message : `Line ${line}: ${cause ?? ""}`;
    this.field.ariaInvalid = String(message !== "");
    this.number(Number(line));
  }

  private number(faulty: number): void {
    const rows = this.field.value.split("\n").map((_, index) => {
      const row = document.createElement(index + 1 === faulty ? "mark" : "div");
      row.textContent = String(index + 1);
      return row;
    });
    this.numbers.replaceChildren(...rows);
    this.numbers.scrollTop = this.field.scrollTop;
  }
}

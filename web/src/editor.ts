// A scene's text beside the picture, with line numbers, and an error shown at its line.

export class Editor {
  /** The key of the scene whose text is in the field. */
  private key = "";
  private complaint?: string;
  private numbered = "";

  constructor(
    private readonly field: HTMLTextAreaElement,
    private readonly numbers: HTMLElement,
    private readonly fault: HTMLElement,
    typed: (key: string, text: string) => void,
  ) {
    field.addEventListener("scroll", () => (numbers.scrollTop = field.scrollTop));
    field.addEventListener("input", () => {
      this.complaint = undefined;
      typed(this.key, field.value);
    });
  }

  /** The field differs from the work only for another scene, after an undo, or when another tab has typed. */
  show(key: string, text: string, complaint: string): void {
    const differs = this.field.value !== text.replace(/\r\n?/g, "\n");
    if (differs) this.field.value = text;
    if (key !== this.key) this.field.scrollTop = 0;
    if (differs || complaint !== this.complaint) this.complain(complaint);
    this.key = key;
    this.complaint = complaint;
  }

  private complain(message: string): void {
    const [, line, cause] = /^.*?\.toml:(\d+):(?:\d+:)? (.*)$/i.exec(message) ?? [];
    this.fault.textContent = line === undefined ? message : `Line ${line}: ${cause ?? ""}`;
    this.field.ariaInvalid = String(message !== "");
    this.number(Number(line));
  }

  private number(faulty: number): void {
    const lines = this.field.value.split("\n");
    const numbered = [lines.length, faulty].join();
    if (numbered === this.numbered) return;
    this.numbered = numbered;
    const rows = lines.map((_, index) => {
      const row = document.createElement(index + 1 === faulty ? "mark" : "div");
      row.textContent = String(index + 1);
      return row;
    });
    this.numbers.replaceChildren(...rows);
    this.numbers.scrollTop = this.field.scrollTop;
  }
}

// The messages over the picture.

import { button, make, part, showKeyed } from "./dom.js";

export interface Message {
  text: string;
  kind: "error" | "warning";
  /** Buttons, by their labels. */
  choices?: Record<string, () => void>;
  /** What its × does, other than hide it. With null it has none, and stays for as long as it is true. */
  close?: (() => void) | null;
}

export class Messages {
  private standing: Message[] = [];
  private passing: Message[] = [];
  private readonly dismissed = new Set<string>();

  /** Replaces those that follow from the work and from what is shown. */
  show(messages: Message[]): void {
    this.standing = messages;
    this.render();
  }

  /** Adds one about something that has just happened, until `clear`. */
  say(message: Message): void {
    if (message.kind === "error") this.dismissed.delete(message.text);
    this.passing.push(message);
    this.render();
  }

  clear(): void {
    this.passing = [];
    this.render();
  }

  private render(): void {
    const urgency = ({ kind, choices }: Message): number =>
      kind === "error" ? 0 : choices ? 1 : 2;
    const all = [...this.standing, ...this.passing].filter(({ text }) => !this.dismissed.has(text));
    const byText = new Map(
      all.sort((a, b) => urgency(a) - urgency(b)).map((one) => [one.text, one]),
    );
    showKeyed(part("messages"), [...byText.keys()], (text) =>
      this.line(byText.get(text) ?? { text, kind: "error" }),
    );
  }

  private line(message: Message): HTMLElement {
    const { text, kind, choices = {}, close } = message;
    const buttons = Object.entries(choices).map(([label, choose]) => button(label, choose));
    const hide = (): void => {
      this.dismissed.add(text);
      this.render();
    };
    if (close !== null)
      buttons.push(Object.assign(button("×", close ?? hide), { ariaLabel: "Dismiss" }));
    return make("p", { className: kind }, make("span", {}, text), ...buttons);
  }
}

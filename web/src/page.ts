// The page that `sinew web` writes. Whatever comes from a file goes into it as text.

import { droppedFiles } from "./drop.js";
import { Editor } from "./editor.js";
import { mount, type Player } from "./sinew.js";
import { fetchSite } from "./sources.js";
import { listenToThumb } from "./thumb_stick.js";

function find<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

const part = (id: string): HTMLElement => find(id, HTMLElement);
const progress = find("progress", HTMLProgressElement);
const scrub = find("scrub", HTMLInputElement);

function say(message: string, kind: "error" | "warning"): void {
  const line = document.createElement("p");
  line.className = kind;
  line.textContent = message;
  part("messages").append(line);
}

function button(text: string, click?: () => void): HTMLButtonElement {
  const made = document.createElement("button");
  made.textContent = text;
  if (click) made.addEventListener("click", click);
  return made;
}

function press(group: string, chosen: number | null): void {
  [...part(group).children].forEach(
    (child, index) => (child.ariaPressed = String(index === chosen)),
  );
}

function keyButton(player: Player, key: string, label: string): HTMLButtonElement {
  const made = button(label);
  made.prepend(
    Object.assign(document.createElement("kbd"), { textContent: key.replace(/^key_/, "") }),
    " ",
  );
  holdsKey(made, player, key);
  return made;
}

/** Makes an element hold a key down while it is pressed. */
function holdsKey(made: HTMLElement, player: Player, key: string): void {
  // A click with no pointer comes from the keyboard or a screen reader.
  made.addEventListener("click", (event) => {
    if (event.detail > 0) return;
    player.key(key, true);
    setTimeout(() => {
      player.key(key, false);
    }, 150);
  });
  made.addEventListener("pointerdown", (event) => {
    made.setPointerCapture(event.pointerId);
    player.key(key, true);
  });
  made.addEventListener("lostpointercapture", () => {
    player.key(key, false);
  });
  made.addEventListener("contextmenu", (event) => {
    event.preventDefault();
  });
}

class Page {
  private readonly editor: Editor;
  private busy = 0;

  constructor(private readonly player: Player) {
    this.editor = new Editor(
      find("text", HTMLTextAreaElement),
      part("numbers"),
      part("fault"),
      (text) => {
        player.edit(text);
        this.showControls();
      },
    );
    player.on("frame", () => {
      this.showTime();
    });
    this.listenToTransport();
    this.listenToFiles();
    listenToThumb(part("stick"), player);
    holdsKey(part("leap"), player, "pad_a");
    part("walk").addEventListener("click", () => {
      part("walk").blur();
      void this.load(() => player.walk(player.text === null));
    });
  }

  /** The gallery's scene is in the address, so that it can be linked to. */
  showGallery(): Promise<void> {
    const names = [...this.player.scenes, "mannequin"];
    const open = (): Promise<void> => {
      const name = names.find((known) => "#" + known === location.hash) ?? "fishing";
      return this.load(() => this.player.open(name), names.indexOf(name));
    };
    const choose = (name: string): void => {
      history.pushState(null, "", "#" + name);
      void open();
    };
    part("scenes").replaceChildren(
      ...names.map((name) =>
        button(name, () => {
          choose(name);
        }),
      ),
    );
    window.addEventListener("popstate", () => void open());
    return open();
  }

  async load(open: () => Promise<void>, scene: number | null = null): Promise<void> {
    part("messages").replaceChildren();
    progress.removeAttribute("value");
    progress.hidden = ++this.busy === 0;
    try {
      // Lets the bar be painted before the engine takes the thread.
      await new Promise((done) => setTimeout(done, 30));
      await open();
      this.player.play();
      press("scenes", scene);
      this.editor.show(this.player.text ?? "");
      this.showControls();
    } catch (error) {
      say((error as Error).message, "error");
    }
    progress.hidden = --this.busy === 0;
  }

  private showControls(): void {
    const { player } = this;
    const { keys, clips, character } = player.contents;
    const scene = player.text !== null;
    // A scene with labels leaves them off the keys that only repeat another.
    const listed = keys.some(({ label }) => label) ? keys.filter(({ label }) => label) : keys;
    part("keys").replaceChildren(...listed.map(({ key, label }) => keyButton(player, key, label)));
    part("clips").replaceChildren(
      ...clips.map((name, index) =>
        button(name, () => {
          player.playClip(index);
        }),
      ),
    );
    part("source").hidden = !scene;
    part("save").hidden = part("walk").hidden = !character;
    part("walk").textContent = scene ? "Back to its clips" : "Walk it round the playground";
    part("stick").hidden = !player.takes("left_stick_x");
    part("leap").hidden = !player.takes("pad_a");
  }

  private showTime(): void {
    const { time, length, step, paused, clip, drawing } = this.player;
    part("play").textContent = paused ? "Play" : "Pause";
    part("time").textContent = `${time.toFixed(2)} s`;
    Object.assign(scrub, {
      max: length,
      step,
      value: time,
      ariaValueText: part("time").textContent,
    });
    part("blind").hidden = drawing;
    press("clips", clip);
  }

  private listenToTransport(): void {
    const { player } = this;
    const toggle = (): void => {
      if (player.paused) player.play();
      else player.pause();
    };
    part("play").addEventListener("click", toggle);
    window.addEventListener("keydown", (event) => {
      if (
        event.key !== (player.takes("space") ? "p" : " ") ||
        event.defaultPrevented ||
        (event.target as Element).matches(
          event.key === " " ? "button, textarea, summary, [type=file]" : "textarea",
        )
      )
        return;
      event.preventDefault();
      toggle();
    });
    scrub.addEventListener("pointerdown", () => {
      player.pause();
    });
    scrub.addEventListener("input", () => {
      player.pause();
      player.seek(scrub.valueAsNumber);
    });
  }

  private listenToFiles(): void {
    const { player } = this;
    const chooser = find("files", HTMLInputElement);
    chooser.addEventListener("change", () => {
      const files = [...(chooser.files ?? [])];
      chooser.value = "";
      void this.load(() => player.drop(files));
    });
    window.addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.add("dropping");
    });
    window.addEventListener("dragleave", () => {
      document.body.classList.remove("dropping");
    });
    window.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.remove("dropping");
      const files = droppedFiles(event.dataTransfer);
      void this.load(async () => player.drop(await files));
    });
    part("save").addEventListener("click", () => {
      try {
        const href = URL.createObjectURL(player.toGlb());
        Object.assign(document.createElement("a"), { href, download: "character.glb" }).click();
        setTimeout(() => {
          URL.revokeObjectURL(href);
        }, 60_000);
      } catch (error) {
        say((error as Error).message, "error");
      }
    });
  }
}

part("unserved").remove();
try {
  const [site, player] = await Promise.all([
    fetchSite(new URL("site.json", document.baseURI)),
    mount(find("picture", HTMLCanvasElement), undefined, {
      keys: window,
      onProgress: (share) => {
        if (Number.isFinite(share)) progress.value = share;
      },
      onWarning: (message) => {
        say(message, "warning");
      },
    }),
  ]);
  if (site.title !== undefined) part("title").textContent = document.title = site.title;
  const page = new Page(player);
  await (site.open ? page.load(() => player.open("site.json")) : page.showGallery());
  // For the browser's console.
  Object.assign(window, { player });
} catch (error) {
  progress.hidden = true;
  say((error as Error).message, "error");
}

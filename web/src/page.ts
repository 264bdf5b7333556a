// The page that `sinew web` writes. Whatever comes from a file goes into it as text.

import { download } from "./core.js";
import { button, find, part, saveAs, showKeyed } from "./dom.js";
import { Downloads } from "./downloads.js";
import { listenToFiles } from "./drop.js";
import { Editor } from "./editor.js";
import { showFiles } from "./file_list.js";
import type { Action } from "./history.js";
import { Intake } from "./intake.js";
import { Ledger } from "./ledger.js";
import { LibraryPanel } from "./library.js";
import { type Message, Messages } from "./messages.js";
import { ownLibrary, ownScene, Projector, type View } from "./projector.js";
import { mount, type OwnFile, type Player } from "./sinew.js";
import { fetchSite, type Site } from "./sources.js";
import { BrowserStore } from "./store.js";
import { Transport } from "./transport.js";
import { hasLibrary, labelOf, newId, rows, type Work } from "./work.js";
import { Workshop } from "./workshop.js";

const progress = find("progress", HTMLProgressElement);
const messages = new Messages();

function showProgress(share: number): void {
  if (Number.isFinite(share)) progress.value = share;
}

function warn(text: string): void {
  messages.say({ text, kind: "warning" });
}

const addressOf = ({ name, walking }: View): string => "#" + name + (walking ? "/walk" : "");

/** In milliseconds: the pause in typing after which a scene runs, and one that ends a step of Undo. */
const [runDelay, stepDelay] = [300, 1500];

class Page {
  private readonly shop: Workshop;
  private readonly projector: Projector;
  private readonly intake: Intake;
  private readonly transport: Transport;
  private readonly editor: Editor;
  private readonly library: LibraryPanel;
  /** What was last given to the projector, and why that failed. */
  private shown?: { work: string; view: string; fault?: string };
  private queue = Promise.resolve();
  private busy = 0;
  private refreshing = false;
  /** The clips that the last files have added, of which one is to play. */
  private fresh?: Set<string>;
  private typing = { field: "", run: "", time: -Infinity };

  constructor(
    private readonly player: Player,
    private readonly site: Site,
    private readonly ledger: Ledger,
  ) {
    this.shop = new Workshop(showProgress, (hash) => ledger.bytes(hash));
    this.projector = new Projector(player, this.shop, ledger);
    this.intake = new Intake(ledger, this.shop, (text, file) => {
      const choices = file && {
        "Add it anyway": () => {
          this.give(Promise.resolve([file]), true);
        },
      };
      messages.say({ text, kind: file ? "warning" : "error", choices });
    });
    this.editor = new Editor(
      find("text", HTMLTextAreaElement),
      part("numbers"),
      part("fault"),
      (key, typed) => {
        this.type(key, typed);
      },
    );
    this.library = new LibraryPanel(player, this.shop, this.projector, this.act);
    this.transport = new Transport(player, this.library.trim);
    listenToFiles(find("files", HTMLInputElement), (files) => {
      this.give(files);
    });
    this.listenToButtons();
    ledger.onChange = this.update;
    window.addEventListener("popstate", this.update);
  }

  /** Shows what the address names, and goes on with any files that a reload has interrupted. */
  start(): Promise<void> {
    this.run(async () => {
      await this.intake.read([]);
    });
    this.update();
    return this.queue;
  }

  private views(): string[] {
    const { work } = this.ledger;
    return [
      ...(hasLibrary(work) ? [ownLibrary] : []),
      ...(work.settings.scene === undefined ? [] : [ownScene]),
      ...(this.site.open ? ["site.json"] : [...this.player.scenes, "mannequin"]),
    ];
  }

  /** What is shown is in the address, so that it can be linked to and come back to. */
  private get view(): View {
    const [name = "", walking] = location.hash.slice(1).split("/");
    const { open } = this.site;
    const isCharacter = [ownLibrary, "mannequin", "site.json"].includes(name);
    if (this.views().includes(name)) return { name, walking: isCharacter && walking === "walk" };
    if (open) return { name: "site.json", walking: open.play };
    return { name: name === ownLibrary ? "mannequin" : "fishing" };
  }

  private go(address: string): void {
    if (address !== addressOf(this.view)) history.pushState(null, "", address);
    this.update();
  }

  /** Actions on one `field` that come in quick succession are one step of Undo. */
  private readonly act = (action: Action, field?: string): void => {
    const time = performance.now();
    const goesOn = field === this.typing.field && time - this.typing.time < stepDelay;
    this.typing = { field: field ?? "", run: goesOn ? this.typing.run : newId(), time };
    messages.clear();
    this.ledger.act(action, { run: this.typing.run, view: addressOf(this.view) });
  };

  private type(key: string, typed: string): void {
    const { scene } = this.projector;
    const running = scene?.key === key ? this.player.text : null;
    const good = running === null || running === scene?.original ? {} : { good: running };
    const unchanged = scene?.key === key && typed === scene.original;
    this.act({ do: "type", key, text: unchanged ? null : { typed, ...good } }, "text");
  }

  private give(files: Promise<OwnFile[]>, evenDownloads = false): void {
    const { ledger, intake } = this;
    messages.clear();
    // The bytes are copied now, and not when the engine has time for them.
    const copying = files.then(async (own) => {
      const before = ledger.work;
      return {
        before,
        ...(await intake.copy([...(await this.siteFiles()), ...own], evenDownloads)),
      };
    });
    this.run(async () => {
      const { before, run, ids } = await copying;
      const found = await intake.read(ids, run);
      const { clips, settings } = ledger.work;
      this.fresh = new Set(Object.keys(clips).filter((id) => !(id in before.clips)));
      const walking = this.view.walking === true || this.view.name === "playground";
      const changed =
        this.fresh.size > 0 ||
        settings.character !== before.settings.character ||
        found.some(({ recipe }) => recipe);
      if (found.some(({ kind, fault }) => kind === "scene" && !fault)) this.go("#" + ownScene);
      else if (changed) this.go(addressOf({ name: ownLibrary, walking }));
      else if (settings.scene !== before.settings.scene) this.go("#" + ownScene);
    });
  }

  /** Clips that are given to the site of a character are for that character. */
  private async siteFiles(): Promise<OwnFile[]> {
    const files = [];
    const wanted =
      this.view.name === "site.json" &&
      this.player.contents.character &&
      !hasLibrary(this.ledger.work);
    for (const { path, url } of wanted ? this.site.files : []) {
      const bytes = (await download(new URL(url, document.baseURI))) as Uint8Array<ArrayBuffer>;
      files.push({ path: path.replace("/site/", ""), file: new Blob([bytes]) });
    }
    return files;
  }

  /** Runs one task at a time behind the progress bar, and says why if it fails. */
  private run(task: () => Promise<void>): void {
    progress.hidden = ++this.busy === 0;
    this.queue = this.queue.then(async () => {
      progress.removeAttribute("value");
      await task().catch((error: unknown) => {
        messages.say({ text: (error as Error).message, kind: "error" });
      });
      progress.hidden = --this.busy === 0;
    });
  }

  /** Shows the work at once, and has the player catch up with it. */
  private readonly update = (): void => {
    this.render();
    const { shown } = this;
    if (
      this.refreshing ||
      (shown?.view === addressOf(this.view) && shown.work === JSON.stringify(this.ledger.work))
    )
      return;
    this.refreshing = true;
    this.run(async () => {
      // This also lets the bar be painted before the engine takes the thread.
      do await new Promise((done) => setTimeout(done, 20));
      while (this.typing.field === "text" && performance.now() - this.typing.time < runDelay);
      this.refreshing = false;
      await this.project(this.ledger.work, this.view);
      this.render();
    });
  };

  private async project(work: Work, view: View): Promise<void> {
    const { player, library } = this;
    const shown: Page["shown"] = (this.shown = {
      work: JSON.stringify(work),
      view: addressOf(view),
    });
    try {
      const reopened = await this.projector.show(work, view);
      if (view.name === ownLibrary && player.text === null && (reopened || this.fresh))
        library.resume(this.ledger.work, this.fresh);
      if (reopened) player.play();
      this.fresh = undefined;
    } catch (error) {
      shown.fault = (error as Error).message;
    }
    this.render();
    await library.compare();
  }

  private render(): void {
    const { player, ledger, view } = this;
    const { scene } = this.projector;
    const own = view.name === ownLibrary;
    const labels: Partial<Record<string, string>> = {
      [ownLibrary]: "your character",
      [ownScene]: "your scene",
      "site.json": this.site.title,
    };
    const views = this.views().length > 1 ? this.views() : [];
    const loaded = this.shown?.view === addressOf(view);
    showKeyed(part("scenes"), views, (name) =>
      button(labels[name] ?? name, () => {
        messages.clear();
        this.go("#" + name);
      }),
    ).forEach((one, index) => (one.ariaPressed = String(loaded && views[index] === view.name)));
    this.transport.show(!own);
    this.library.show(own && !view.walking ? ledger.work : undefined);
    if (scene)
      this.editor.show(
        scene.key,
        ledger.work.texts[scene.key]?.typed ?? scene.original,
        scene.fault ?? "",
      );
    showFiles(ledger, this.act);
    part("source").hidden = !scene || (own && !view.walking);
    part("save").hidden = part("walk").hidden = !own && !player.contents.character;
    part("formats").hidden = !own;
    part("walk").textContent = view.walking ? "Back to its clips" : "Walk it round the playground";
    // A button that is hidden or disabled would lose the focus.
    part("history").hidden = !(ledger.nextUndo ?? ledger.nextRedo);
    part("undo").ariaDisabled = String(!ledger.nextUndo);
    part("redo").ariaDisabled = String(!ledger.nextRedo);
    messages.show(this.standingMessages(own));
  }

  private standingMessages(own: boolean): Message[] {
    const { ledger, projector } = this;
    const { work } = ledger;
    const list: Message[] = [];
    const error = (text: string, more?: Partial<Message>): number =>
      list.push({ text, kind: "error", ...more });
    const on = (action: Action) => (): void => {
      this.act(action);
    };
    if (ledger.fault !== undefined)
      error(
        `This browser's storage cannot be used: ${ledger.fault}. What it holds is untouched. Download what you change here.`,
        { close: null, choices: { "Try again": () => void ledger.sync() } },
      );
    if (this.shown?.fault !== undefined) error(this.shown.fault, { close: null });
    for (const { id, path, fault, rival, kind } of rows(work.files)) {
      if (fault) error(fault, { close: on({ do: "remove file", id }) });
      if (!kind || !work.files[rival ?? ""]) continue;
      const text = `There was a ${path} already. Both are kept, and the new one is ${labelOf(work, id)}.`;
      list.push({
        text,
        kind: "warning",
        close: on({ do: "keep both", id }),
        choices: { "Replace the old one": on({ do: "replace", id }) },
      });
    }
    for (const [id, { fault }] of own ? projector.facts : []) {
      if (fault && work.clips[id])
        error(
          `A clip does not fit ${labelOf(work, work.settings.character)}. Pick it in the list to pair its joints. ${fault}`,
        );
    }
    return [
      ...list,
      ...(own ? projector.warnings : []).map((text): Message => ({ text, kind: "warning" })),
    ];
  }

  private listenToButtons(): void {
    const { ledger, player } = this;
    part("walk").onclick = () => {
      this.go(addressOf({ ...this.view, walking: !this.view.walking }));
    };
    for (const way of ["undo", "redo"] as const) {
      part(way).onclick = () => {
        const step = way === "undo" ? ledger.nextUndo : ledger.nextRedo;
        this.act({ do: way });
        if (step?.view) this.go(step.view);
      };
    }
    part("reset").onclick = () => {
      if (this.projector.scene) this.act({ do: "type", key: this.projector.scene.key, text: null });
    };
    part("save-text").onclick = () => {
      saveAs("scene.toml", new Blob([find("text", HTMLTextAreaElement).value]));
    };
    const downloads = new Downloads(ledger, this.shop, this.projector, warn);
    for (const choice of document.querySelectorAll<HTMLElement>("[data-format]")) {
      const { format = "" } = choice.dataset;
      choice.onclick = () => {
        this.run(async () => {
          if (this.view.name === ownLibrary || format === "zip")
            await downloads.save(format, this.library.chosen);
          else saveAs("character.glb", player.toGlb());
        });
      };
    }
  }
}

part("unserved").remove();
try {
  const ledger = new Ledger(new BrowserStore());
  const [site, player] = await Promise.all([
    fetchSite(new URL("site.json", document.baseURI)),
    mount(find("picture", HTMLCanvasElement), undefined, {
      keys: window,
      onProgress: showProgress,
      onWarning: warn,
    }),
    ledger.sync(),
  ]);
  if (site.title !== undefined) part("title").textContent = document.title = site.title;
  await new Page(player, site, ledger).start();
  // For the browser's console.
  Object.assign(window, { player });
} catch (error) {
  progress.hidden = true;
  messages.say({ text: (error as Error).message, kind: "error" });
}

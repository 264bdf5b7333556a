// The page that `sinew web` writes. Whatever comes from a file goes into it as text.

import { download } from "./core.js";
import { Desk, ownLibrary, ownScene } from "./desk.js";
import { button, clearMessages, find, part, press, saveAs, say } from "./dom.js";
import { listenToFiles } from "./drop.js";
import { Editor } from "./editor.js";
import { LibraryPanel } from "./library.js";
import { mount, type OwnFile, type Player } from "./sinew.js";
import { fetchSite, type Site } from "./sources.js";
import { recall } from "./store.js";
import { Transport } from "./transport.js";
import { fitting, hasLibrary, noWork, shown, type Work } from "./work.js";
import { Workshop } from "./workshop.js";

const progress = find("progress", HTMLProgressElement);

function showProgress(share: number): void {
  if (Number.isFinite(share)) progress.value = share;
}

/** Each edit loads the library again, with the same warnings. */
const dismissed = new Set<string>();

function warn(message: string): void {
  if (!dismissed.has(message)) say(message, "warning", () => dismissed.add(message));
}

class Page {
  private readonly shop = new Workshop(showProgress);
  private readonly desk: Desk;
  private readonly transport: Transport;
  private readonly editor: Editor;
  private readonly library: LibraryPanel;
  private queue = Promise.resolve();
  private busy = 0;

  constructor(
    private readonly player: Player,
    private readonly site: Site,
    work: Work,
  ) {
    const desk = (this.desk = new Desk(work, player, this.shop, warn));
    this.editor = new Editor(
      find("text", HTMLTextAreaElement),
      part("numbers"),
      part("fault"),
      (text) => this.edit(text),
    );
    this.library = new LibraryPanel(player, this.shop, {
      change: (edit, play, refit) => {
        this.load(
          () => (refit ? desk.changeLibrary(edit(desk.work)) : desk.change(edit(desk.work))),
          play,
        );
      },
      chooseCharacter: (file) => {
        this.load(() => desk.chooseCharacter(file), this.library.clip?.name);
      },
    });
    this.transport = new Transport(player, this.library.trim);
    player.on("frame", () => {
      this.library.follow();
    });
    listenToFiles(find("files", HTMLInputElement), (files) => {
      this.load(async () => this.add(await files));
    });
    this.listenToButtons();
    window.addEventListener("popstate", () => void this.followAddress());
  }

  /** What is shown is in the address, so that it can be linked to and come back to. */
  followAddress(): Promise<void> {
    this.load(() => {
      const named = this.views().find((view) => "#" + view === location.hash);
      return this.desk.show(named ?? (this.site.open ? "site.json" : "fishing"));
    });
    return this.queue;
  }

  private views(): string[] {
    const { work } = this.desk;
    return [
      ...(hasLibrary(work) ? [ownLibrary] : []),
      ...(work.scene === undefined ? [] : [ownScene]),
      ...(this.site.open ? ["site.json"] : [...this.player.scenes, "mannequin"]),
    ];
  }

  /** Returns the name of the first clip that the files have added. */
  private async add(files: OwnFile[]): Promise<string | undefined> {
    const { desk, site } = this;
    // Clips that are given to the site of a character are for that character.
    if (desk.view === "site.json" && this.player.contents.character && !hasLibrary(desk.work)) {
      for (const { path, url } of site.files) {
        const bytes = (await download(new URL(url, document.baseURI))) as Uint8Array<ArrayBuffer>;
        await desk.add([{ path: path.replace("/site/", ""), file: new Blob([bytes]) }]);
      }
    }
    const known = new Set(desk.work.clips.map((clip) => clip.name));
    await desk.add(files);
    return fitting(desk.work).find((clip) => !known.has(clip.name))?.name;
  }

  /** Runs a text as the scene, unless another has come to be shown before its turn. */
  private edit(text: string): Promise<void> {
    const { desk, player } = this;
    const { view } = desk;
    return new Promise((done, fail) => {
      const apply = async (): Promise<void> => {
        if (desk.view !== view || player.text === null) return;
        // In the playground the text is the level's, and the work has no place for an edit of that.
        if (view === ownLibrary) player.edit(text);
        else await desk.edit(text);
        this.showControls();
      };
      this.run(() => apply().then(done, fail));
    });
  }

  /** Runs one task at a time behind the progress bar, and says why if it fails. */
  private run(task: () => Promise<void>): void {
    progress.hidden = ++this.busy === 0;
    this.queue = this.queue.then(async () => {
      progress.removeAttribute("value");
      // Lets the bar be painted before the engine takes the thread.
      await new Promise((done) => setTimeout(done, 30));
      await task().catch((error: unknown) => {
        say((error as Error).message, "error");
      });
      progress.hidden = --this.busy === 0;
    });
  }

  /** Changes what is shown. The clip of that name plays, or else the one that `open` names. */
  private load(open: () => Promise<unknown>, play?: string): void {
    const { desk, player } = this;
    this.run(async () => {
      clearMessages();
      try {
        const named = await open();
        const { clips } = player.contents;
        const index = clips.findIndex((name) => name === (play ?? named));
        player.pause();
        if (desk.view === ownLibrary && clips.length > 0) {
          player.playClip(Math.max(index, 0));
          player.seek(0);
        }
        player.play();
        this.editor.show(player.text ?? "");
      } finally {
        this.showWork();
      }
    });
  }

  private showWork(): void {
    const { desk } = this;
    const { work, view } = desk;
    const views = this.views();
    const atHome = location.hash === "" && ["site.json", "fishing"].includes(view);
    if (!atHome && views.includes(view) && location.hash !== "#" + view)
      history.pushState(null, "", "#" + view);
    const labels: Record<string, string | undefined> = {
      [ownLibrary]: "your character",
      [ownScene]: "your scene",
      "site.json": this.site.title,
    };
    part("scenes").replaceChildren(
      ...(views.length > 1 ? views : []).map((name) =>
        button(labels[name] ?? name, () => {
          this.load(() => desk.show(name));
        }),
      ),
    );
    press("scenes", views.indexOf(view));
    for (const [path, fault] of work.refused) say(fault, "error", () => void desk.forget(path));
    const misfits = new Set(
      view === ownLibrary ? work.clips.flatMap((clip) => clip.fault ?? []) : [],
    );
    for (const fault of misfits)
      say(
        `A clip does not fit ${shown(work.character)}. Pick it in the list to pair its joints. ${fault}`,
        "error",
      );
    this.showControls();
  }

  private showControls(): void {
    const { desk, player } = this;
    const scene = player.text !== null;
    const own = desk.view === ownLibrary && hasLibrary(desk.work);
    this.transport.show(!own);
    this.library.show(own && !scene ? desk.work : undefined);
    part("source").hidden = !scene;
    part("save").hidden = part("walk").hidden = !player.contents.character;
    part("formats").hidden = !own;
    part("undo").hidden = !desk.canUndo;
    part("reset").hidden = player.contents.character;
    part("walk").textContent = scene ? "Back to its clips" : "Walk it round the playground";
  }

  private async download(extension: string): Promise<void> {
    const { work, view } = this.desk;
    if (view !== ownLibrary) {
      saveAs("character.glb", this.player.toGlb());
      return;
    }
    // A BVH file holds one clip.
    const one = extension === "bvh" ? (this.library.clip ?? fitting(work)[0]) : undefined;
    const { data, warnings } = await this.shop.write(work, extension, one && [one]);
    warnings.forEach(warn);
    saveAs(`${one?.name ?? work.character.replace(/^.*\/|\.[^.]*$/g, "")}.${extension}`, data);
  }

  private listenToButtons(): void {
    const { desk, player } = this;
    part("walk").onclick = () => {
      this.load(() => player.walk(player.text === null));
    };
    part("undo").onclick = () => {
      this.load(() => desk.undo(), this.library.clip?.name);
    };
    part("reset").onclick = () => {
      this.load(() => desk.edit(desk.original));
    };
    part("save-text").onclick = () => {
      saveAs("scene.toml", new Blob([find("text", HTMLTextAreaElement).value]));
    };
    for (const choice of document.querySelectorAll<HTMLElement>("[data-format]")) {
      choice.onclick = () => {
        this.run(() => this.download(choice.dataset.format ?? ""));
      };
    }
  }
}

part("unserved").remove();
try {
  const [site, work, player] = await Promise.all([
    fetchSite(new URL("site.json", document.baseURI)),
    // Where there is no storage, that is said at the first change.
    recall<Work>("work").catch(() => undefined),
    mount(find("picture", HTMLCanvasElement), undefined, {
      keys: window,
      onProgress: showProgress,
      onWarning: warn,
    }),
  ]);
  if (site.title !== undefined) part("title").textContent = document.title = site.title;
  await new Page(player, site, work ?? noWork).followAddress();
  // For the browser's console.
  Object.assign(window, { player });
} catch (error) {
  progress.hidden = true;
  say((error as Error).message, "error");
}

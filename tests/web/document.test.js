// The page's document under random commands from two tabs, with reloads and a storage that fails.

import assert from "node:assert/strict";
import { test } from "node:test";

import { apply } from "../../web/dist/commands.js";
import { Ledger } from "../../web/dist/ledger.js";
import { noWork } from "../../web/dist/work.js";

/** A browser's storage in memory. A transaction takes some turns, and fails while `broken`. */
class Browser {
  values = new Map();
  journals = new Map();
  listeners = new Set();
  broken = false;
  queue = Promise.resolve();
  /** The entries that have been stored, in their order. */
  log = [];

  open() {
    const tab = { closed: false };
    const transact = async (use) => {
      const draft = new Map(this.values);
      const result = await use({
        get: async (key) => {
          if (this.broken === "reads") throw new Error("no reading");
          return structuredClone(draft.get(key));
        },
        put: (key, value) => draft.set(key, structuredClone(value)),
        remove: (key) => draft.delete(key),
      });
      if (tab.closed) throw new Error("the tab has gone");
      if (this.broken) throw new Error("the disk is full");
      const before = new Map(this.values.get("revision")?.applied);
      for (const [name, last] of draft.get("revision")?.applied ?? [])
        for (let n = (before.get(name) ?? 0) + 1; n <= last; n++) this.log.push(`${name} ${n}`);
      this.values = draft;
      return result;
    };
    tab.ledger = new Ledger({
      transact: (use) => (this.queue = this.queue.catch(() => {}).then(() => transact(use))),
      writeJournal: (name, text) => {
        if (tab.closed) return;
        if (text) this.journals.set(name, text);
        else this.journals.delete(name);
      },
      readJournals: () => [...this.journals.values()],
      tellOtherTabs: () => this.listeners.forEach((other) => other !== tab && other.hear()),
      onOtherTab: (listener) => this.listeners.add(Object.assign(tab, { hear: listener })),
    });
    tab.close = () => this.listeners.delete(Object.assign(tab, { closed: true }));
    tab.ledger.sync();
    return tab;
  }
}

const settle = () => new Promise((done) => setImmediate(done));
const plain = (value) => JSON.parse(JSON.stringify(value));

function randomAction(pick, work, serial) {
  const [file, clip] = [work.files, work.clips].map((table) => pick(Object.keys(table)) ?? "none");
  const hash = pick(["a", "b", "c", "d"]);
  const files = [{ id: `f${serial}`, hash, path: pick(["clip.fbx", "hero.glb", "skin.png"]) }];
  const takes = pick([[], ["walk"], ["walk", "run"]]);
  return pick([
    [{ do: "add files", files }, { contents: new Map([[hash, new Blob([hash])]]) }],
    [{ do: "describe", files: [{ id: file, kind: "model", mesh: pick([true, false]), takes }] }],
    [{ do: "describe", files: [{ id: file, fault: "is cut short" }] }],
    [{ do: "edit clip", id: clip, changes: { name: `n${serial}`, mirror: pick([true, null]) } }],
    [{ do: "pair", id: clip, character: file, from: pick(["A", "B"]), to: `j${serial}` }],
    [{ do: pick(["remove file", "replace", "keep both"]), id: file }],
    [{ do: "remove clip", id: clip }],
    [{ do: "set", changes: { character: file, rootMotion: pick([1, null]) } }],
    [{ do: "type", key: pick(["film", "arena"]), text: { typed: `x = = ${serial}` } }],
    [{ do: pick(["undo", "undo", "redo", "redo", "undo", "start over"]) }],
  ]);
}

/** The model keeps each whole work, where the ledger keeps patches. */
function replay(actions) {
  let [works, at] = [[noWork], 0];
  for (const action of actions) {
    if (action.do === "undo") at = Math.max(at - 1, 0);
    else if (action.do === "redo") at = Math.min(at + 1, works.length - 1);
    else {
      const work = apply(works[at], action);
      try {
        assert.deepEqual(plain(work), plain(works[at]));
      } catch {
        works = [...works.slice(0, ++at), work];
      }
    }
  }
  return works.slice(0, at + 1);
}

for (let seed = 1; seed <= 60; seed++) {
  test(`no command is lost, and undoing them all gives the start: seed ${seed}`, async () => {
    let state = 7919 * seed;
    const pick = (list) => list[(state = (state * 16807) % 2147483647) % list.length];
    const browser = new Browser();
    const tabs = [browser.open(), browser.open()];
    const given = new Map();
    for (let serial = 0; serial < 120; serial++) {
      const index = pick([0, 1]);
      const { ledger } = tabs[index];
      const event = pick([..."aaaaaaaaaasssfrm"]);
      if (event === "s") await settle();
      if (event === "f") browser.broken = pick(["reads", "writes"]);
      if (event === "m") browser.broken = false;
      // A file's bytes are safe only once they have been stored.
      if (event === "r" && !ledger.waiting.some(({ contents }) => contents)) {
        tabs[index].close();
        tabs[index] = browser.open();
      }
      if (event !== "a") continue;
      const [action, about] = randomAction(pick, ledger.work, serial);
      ledger.act(action, about);
      given.set(`${ledger.tab} ${ledger.count}`, action);
      if (action.do === "type") assert.deepEqual(ledger.work.texts[action.key], action.text);
      if (!browser.broken) continue;
      await ledger.sync();
      assert.ok(ledger.fault, "a failure is in view");
    }
    browser.broken = false;
    for (const { ledger } of [...tabs, ...tabs]) await ledger.sync();

    assert.deepEqual([...browser.log].sort(), [...given.keys()].sort());
    assert.equal(browser.journals.size, 0);
    const works = replay(browser.log.map((entry) => given.get(entry)));
    for (const { ledger } of tabs) assert.deepEqual(plain(ledger.work), plain(works.at(-1)));
    for (const work of works.reverse()) {
      const { ledger, close } = browser.open();
      await ledger.sync();
      assert.deepEqual(plain(ledger.work), plain(work));
      for (const { hash } of Object.values(work.files))
        assert.equal(await (await ledger.bytes(hash)).text(), hash);
      ledger.act({ do: "undo" });
      await ledger.sync();
      close();
    }
    assert.deepEqual(works.at(-1), noWork);
  });
}

test("keystrokes are one step, and erasing the history frees the bytes that only it had", async () => {
  const browser = new Browser();
  const { ledger } = browser.open();
  for (const typed of ["a", "ab"])
    ledger.act({ do: "type", key: "film", text: { typed } }, { run: "1" });
  ledger.act({ do: "undo" });
  assert.deepEqual(ledger.work, noWork);
  const contents = new Map([["a", new Blob(["a"])]]);
  ledger.act({ do: "add files", files: [{ id: "f", hash: "a", path: "a.fbx" }] }, { contents });
  ledger.act({ do: "start over" });
  await ledger.sync();
  assert.ok(browser.values.has("bytes a"));
  ledger.act({ do: "erase history" });
  await ledger.sync();
  assert.deepEqual([...browser.values.keys()], ["revision"]);
});

// The list of the visitor's files, and the buttons that act on the whole work.

import { button, make, part, showKeyed } from "./dom.js";
import type { Action } from "./history.js";
import type { Ledger } from "./ledger.js";
import { labelOf, rows } from "./work.js";

export function showFiles(
  { work, nextUndo, nextRedo }: Ledger,
  act: (action: Action) => void,
): void {
  const empty = [work.files, work.clips, work.texts].every(
    (table) => Object.keys(table).length === 0,
  );
  const remembers = Boolean(nextUndo ?? nextRedo);
  part("kept").hidden = empty && !remembers;
  part("everything").hidden = part("restart").hidden = empty;
  part("erase").hidden = !remembers;
  part("restart").onclick = () => {
    act({ do: "start over" });
  };
  part("erase").onclick = () => {
    act({ do: "erase history" });
  };
  showKeyed(
    part("file-list"),
    rows(work.files).map(({ id }) => id),
    (id) => {
      const remove = button("×", () => {
        act({ do: "remove file", id });
      });
      remove.ariaLabel = "Remove the file " + labelOf(work, id);
      return make("li", {}, make("span", {}, labelOf(work, id)), remove);
    },
  );
}

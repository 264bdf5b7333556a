// The edits of a work. Each names what it changes by its id, so it means the same on any revision.
// One whose subject has gone does nothing.

import { addFiles, describeFiles, type Description, mergeWork, type NewFile } from "./arrivals.js";
import {
  type Clip,
  type Edits,
  mannequin,
  noWork,
  rows,
  type SceneText,
  type Settings,
  type Table,
  type Work,
} from "./work.js";

/** Null takes a field away. */
type Changes<Row> = { [Field in keyof Row]?: Row[Field] | null };

export type Command =
  | { do: "edit clip"; id: string; changes: Changes<Edits> }
  | { do: "pair"; id: string; character: string; from: string; to: string }
  | { do: "remove clip" | "remove file" | "replace" | "keep both"; id: string }
  | { do: "set"; changes: Changes<Settings> }
  | { do: "type"; key: string; text: SceneText | null }
  | { do: "add files"; files: NewFile[] }
  | { do: "describe"; files: Description[] }
  | { do: "merge"; work: Work }
  | { do: "start over" };

export function changed<Row extends object>(row: Row, changes: Changes<Row>): Row {
  const fields = Object.entries({ ...row, ...changes });
  return Object.fromEntries(
    fields.filter(([, value]) => value !== null && value !== undefined),
  ) as Row;
}

function changeRow<Row extends object>(
  table: Table<Row>,
  id: string,
  changes: Changes<Row>,
): Table<Row> {
  const row = table[id];
  return row ? { ...table, [id]: changed(row, changes) } : table;
}

/** Its clips and its text go with it. Another file with a mesh becomes the character. */
function removeFile(work: Work, id: string): Work {
  const files = changed(work.files, { [id]: null });
  const clips = Object.entries(work.clips).filter(([, clip]) => clip?.file !== id);
  const { character, scene } = work.settings;
  const next = rows(files).find(({ mesh }) => mesh)?.id ?? mannequin;
  return {
    files,
    clips: Object.fromEntries(clips),
    texts: changed(work.texts, { [id]: null }),
    settings: changed(work.settings, {
      ...(character === id && { character: next, unsure: null }),
      ...(scene === id && { scene: null }),
    }),
  };
}

/** The earlier file gets the later one's bytes, so its clips keep their edits. */
function replaceRival(work: Work, id: string): Work {
  const file = work.files[id];
  const rival = file?.rival ?? "";
  const earlier = work.files[rival];
  if (!file || !earlier) return work;
  const { hash, kind, mesh = null, takes, fault = null } = file;
  let { clips, texts } = work;
  for (const clip of rows(clips)) {
    if (clip.file === id && Number(clip.take) >= (earlier.takes?.length ?? 0))
      clips = changeRow(clips, clip.id, { file: rival });
  }
  texts = changed(texts, { [rival]: texts[id] ?? null });
  const { character, scene } = work.settings;
  const settings = changed(work.settings, {
    ...(character === id && { character: rival }),
    ...([id, rival].includes(character) && { unsure: null }),
    ...(scene === id && { scene: rival }),
  });
  const files = changeRow(work.files, rival, { hash, kind, mesh, takes, fault });
  return removeFile({ files, clips, texts, settings }, id);
}

function pair(work: Work, { id, character, from, to }: Command & { do: "pair" }): Work {
  const maps = work.clips[id]?.maps;
  const others = (maps?.[character] ?? []).filter(
    (old) => old[0] !== from && (!to || old[1] !== to),
  );
  const changes = { maps: { ...maps, [character]: [...others, [from, to] as const] } };
  return { ...work, clips: changeRow(work.clips, id, changes) };
}

export function apply(work: Work, command: Command): Work {
  switch (command.do) {
    case "edit clip":
      return { ...work, clips: changeRow<Clip>(work.clips, command.id, command.changes) };
    case "pair":
      return pair(work, command);
    case "remove clip":
      return { ...work, clips: changed(work.clips, { [command.id]: null }) };
    case "remove file":
      return removeFile(work, command.id);
    case "replace":
      return replaceRival(work, command.id);
    case "keep both":
      return { ...work, files: changeRow(work.files, command.id, { rival: null }) };
    case "set": {
      const settings = changed(work.settings, command.changes);
      const { character } = settings;
      return character === mannequin || work.files[character] ? { ...work, settings } : work;
    }
    case "type":
      return { ...work, texts: changed(work.texts, { [command.key]: command.text }) };
    case "add files":
      return addFiles(work, command.files);
    case "describe":
      return describeFiles(work, command.files);
    case "merge":
      return mergeWork(work, command.work);
    case "start over":
      return noWork;
  }
}

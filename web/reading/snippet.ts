import { type Signal, signal } from "@preact/signals";
import { findMatches } from "../../src/query/highlight.js";
import type { EntrySummary, FullEntry } from "../../src/server/api/types.js";
import { api, reachable } from "../data/api.js";
import { database } from "../data/device.js";
import { query, textOf } from "./highlight.js";

const BEFORE = 30;
const LENGTH = 240;

/** The text from a little before the search's first find, if there is one. */
function around(text: string) {
  const start = findMatches(query.value, text, "text")[0]?.[0];
  if (start === undefined) return;
  if (start <= BEFORE) return text.slice(0, LENGTH);
  const lead = text.slice(start - BEFORE, start).replace(/^\S*\s+|^[\udc00-\udfff]/, "");
  return `…${lead}${text.slice(start, start + LENGTH)}`;
}

let snippets = new Map<number, Signal<string | undefined>>();
let queue: number[] = [];

query.subscribe(() => {
  snippets = new Map();
});

async function load() {
  const [ids, target] = [queue.splice(-40), snippets];
  // Rows that were scrolled past are asked for again when they come back.
  for (const id of queue) snippets.delete(id);
  queue = [];
  const db = await database;
  const kept = await Promise.all(ids.map((id) => db.get("bodies", id)));
  const missing = ids.filter((_, index) => !kept[index]);
  const fetched = missing.length && reachable.value ? await api("GET /entries/full", { query: { ids: missing } }) : [];
  for (const entry of [...kept, ...fetched] as (FullEntry | undefined)[]) {
    const snippet = entry && target.get(entry.id);
    if (snippet) snippet.value = around(textOf(entry).replace(/\s+/g, " ").trim());
  }
}

/** What a row shows of an entry's text. In a search it is the part that was found, fetched if need be. */
export function excerptOf({ id, title, excerpt }: EntrySummary) {
  if (!query.value.flat().some((term) => term.kind === "text" && !term.negated && !term.field)) return excerpt;
  const near = around(excerpt);
  if (near || findMatches(query.value, title, "title").length) return near ?? excerpt;
  if (!snippets.has(id)) {
    snippets.set(id, signal(undefined));
    if (queue.push(id) === 1) setTimeout(() => load().catch(() => {}), 50);
  }
  return snippets.get(id)?.value ?? excerpt;
}

// Entries that have changed on the server. A tab follows them for what it shows, and the device for what it keeps.
import type { EntrySummary } from "../../src/server/api/types.js";
import { api } from "./api.js";
import { recall, remember } from "./device.js";
import { learnEntries } from "./marks.js";
import { oneAtATime } from "./one-at-a-time.js";
import { flush } from "./outbox.js";

type Changed = Map<number, EntrySummary>;

/** By id, the entries that have changed since a cursor, and the cursor to go on from. */
export async function changesSince(after: number) {
  const changed: Changed = new Map();
  for (let cursor = after; ; ) {
    const asked = Date.now();
    const page = await api("GET /entries/changes", { query: { after: cursor } });
    learnEntries(page.items, asked);
    for (const entry of page.items) changed.set(entry.id, entry);
    cursor = page.cursor;
    if (!page.more) return { changed, cursor };
  }
}

/** A device that holds nothing has no use for earlier changes. */
export const skipEarlierChanges = async () => remember("changes", (await api("GET /entries/changes")).cursor);

let shownUpTo = 0;
let latest = 0;

/** At the start. Nothing that the tab will show is older than what the device keeps. */
export async function recallChanges() {
  shownUpTo = (await recall("changes")) ?? 0;
  latest = shownUpTo;
}

const listeners = new Set<(changed: Changed) => void>();

/** Gives the function that stops listening. */
export function onChanged(listener: (changed: Changed) => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

const fetchChanges = oneAtATime(async () => {
  if (shownUpTo === latest) return;
  // This device's own changes go first, or the server's answer about them would be set aside.
  await flush();
  const told = latest;
  const { changed, cursor } = await changesSince(shownUpTo);
  shownUpTo = cursor;
  if (latest === told) latest = cursor;
  if (changed.size) for (const listener of listeners) listener(changed);
});

/** Brings the tab up to the cursor that the server has told of. Without one, it tries again after a failure. */
export function catchUp(cursor = latest) {
  latest = cursor;
  fetchChanges().catch(() => {});
}

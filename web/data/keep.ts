import { signal } from "@preact/signals";
import type { EntrySummary, FullEntry, Routes } from "../../src/server/api/types.js";
import { api } from "./api.js";
import { BASE, ownName } from "./base.js";
import { changesSince } from "./changes.js";
import { changeKept, database, type KeptEntry, recall, remember } from "./device.js";
import { feeds, feedsById } from "./feeds.js";
import { inert } from "./html.js";
import { keepImages } from "./keep-images.js";
import { is, isWorthKeeping, knownIds, learn, learnEntries, markedHere, placeIn, tagsOn } from "./marks.js";
import { oneAtATime } from "./one-at-a-time.js";
import { flush } from "./outbox.js";
import { budgets, preferences } from "./preferences.js";

const ENTRIES_PER_REQUEST = 100;
/** A hundred long entries take minutes on a slow line. */
const PATIENCE = 300_000;

/** What the device held when it was last brought up to date. */
export const usage = signal<{ entries: number; images: number; bytes: number } | undefined>(undefined);

const rechecked = new Set<number>();

/** An entry whose feed is no longer listed may belong to another now. Stars of removed feeds look alike, so once is enough. */
const mayBeMerged = ({ id, feedId }: KeptEntry) =>
  !feedsById.value.has(feedId) && !rechecked.has(id) && Boolean(rechecked.add(id));

function imagesOf(entry: FullEntry) {
  const { content } = inert(entry.html + (entry.articleHtml ?? ""));
  const sources = [...content.querySelectorAll("img")].map((image) => image.getAttribute("src"));
  return [...new Set(sources)].filter((path): path is string => !!path?.startsWith(`${BASE}/images/`));
}

const marksOf = (entry: EntrySummary) => ({
  read: is("read", entry),
  starred: is("starred", entry),
  tags: tagsOn(entry),
  position: placeIn(entry),
});

function summarise(entry: FullEntry, chosen?: boolean): KeptEntry {
  const { id, feedId, feedTitle, title, url, author, excerpt, thumbnail, published, arrived, duplicate, alsoIn } =
    entry;
  const row = { id, feedId, feedTitle, title, url, author, excerpt, thumbnail, published, arrived, duplicate, alsoIn };
  const kept = { bytes: new Blob([JSON.stringify(entry)]).size, images: imagesOf(entry), chosen };
  return { ...row, ...marksOf(entry), ...kept };
}

async function store(entries: FullEntry[], summaries: KeptEntry[]) {
  const transaction = (await database).transaction(["entries", "bodies"], "readwrite");
  await Promise.all([
    ...entries.map((entry) => transaction.objectStore("bodies").put(entry)),
    ...summaries.map((summary) => transaction.objectStore("entries").put(summary)),
    transaction.done,
  ]);
}

/** Replaces the device's copy of an entry, or keeps one if the user has just starred it, tagged it or marked it unread. */
export async function renew(entry: FullEntry) {
  const had = await (await database).get("entries", entry.id);
  const marked = (["read", "starred", "tags"] as const).some((flag) => markedHere(flag, entry.id));
  const chosen = had?.chosen || (marked && isWorthKeeping(entry) && preferences.value.budget !== "none");
  if (had || chosen) await store([entry], [{ ...summarise(entry, chosen), stale: had?.stale }]);
}

/** Notes which of the kept entries have changed on the server. */
async function findStale() {
  const { changed, cursor } = await changesSince((await recall("changes")) ?? 0);
  await changeKept(changed.keys(), (kept) => ({ ...kept, stale: true }));
  await remember("changes", cursor);
}

/** Learns what other devices have marked. Gives the ids worth keeping, best first. */
async function compareMarks(kept: KeptEntry[]) {
  const asked = Date.now();
  const limit = 100_000;
  const { entries: most } = budgets[preferences.value.budget];
  const { order } = preferences.value;
  const idsOf = (query: Routes["GET /entries/ids"]["query"]) => api("GET /entries/ids", { query });
  const [unread, starred, starredOrTagged, inUnreadList] = await Promise.all([
    idsOf({ unread: true, withQuiet: true, order, limit }),
    idsOf({ starred: true, limit }),
    idsOf({ kept: true, limit: most || 1 }),
    feeds.value.some(({ quiet }) => quiet) ? idsOf({ unread: true, order, limit: most || 1 }) : undefined,
  ]);
  const ids = [...new Set([...knownIds(), ...kept.map((entry) => entry.id)])];
  for (const [flag, page, listed] of [
    ["read", unread, false],
    ["starred", starred, true],
  ] as const) {
    const members = new Set(page.items);
    // Absence proves nothing where the list was cut short, or the entry is newer than it.
    const certain = ids.filter((id) => members.has(id) || (!page.cursor && id <= page.latestId));
    const values = certain.map((id) => [id, members.has(id) === listed] as const);
    learn(flag, values, asked);
  }
  const chosen = kept.filter((entry) => entry.chosen && isWorthKeeping(entry)).map((entry) => entry.id);
  // These get half of the room at most, the latest arrivals first, or years of stars would leave none for new entries.
  const wanted = new Set(chosen.reverse().slice(0, most / 2));
  // Quiet feeds get the room that is left.
  const toRead = [...new Set([...(inUnreadList?.items ?? []), ...unread.items])];
  // In turn, so that neither kind crowds the other out.
  for (let index = 0; index < most; index++) {
    for (const id of [toRead[index], starredOrTagged.items[index]]) if (id && wanted.size < most) wanted.add(id);
  }
  return [...wanted];
}

async function keepEntries(room: number) {
  const db = await database;
  const had = new Map((await db.getAll("entries")).map((entry) => [entry.id, entry]));
  const wanted = await compareMarks([...had.values()]);
  const kept: KeptEntry[] = [];
  let bytes = 0;
  try {
    for (let start = 0; start < wanted.length && bytes < room; start += ENTRIES_PER_REQUEST) {
      const ids = wanted.slice(start, start + ENTRIES_PER_REQUEST);
      const missing = ids.filter((id) => {
        const entry = had.get(id);
        return !entry || entry.stale || mayBeMerged(entry);
      });
      const asked = Date.now();
      const fetched = missing.length
        ? await api("GET /entries/full", { query: { ids: missing }, timeout: PATIENCE })
        : [];
      learnEntries(fetched, asked);
      const fresh = new Map(fetched.map((entry) => [entry.id, summarise(entry, had.get(entry.id)?.chosen)]));
      const fitting = ids
        .flatMap((id) => fresh.get(id) ?? had.get(id) ?? [])
        .filter((entry) => {
          bytes += entry.bytes;
          return bytes <= room;
        });
      const added = fitting.filter((entry) => fresh.has(entry.id));
      await store(
        fetched.filter((entry) => added.some(({ id }) => id === entry.id)),
        added,
      );
      for (const entry of added) had.set(entry.id, entry);
      kept.push(...fitting);
    }
  } catch (error) {
    // On a full disk, what is no longer wanted must still make way.
    await tidy(had.values(), new Set(wanted));
    throw error;
  }
  await tidy(had.values(), new Set(kept.map((entry) => entry.id)));
  return kept;
}

/** Drops the entries that do not stay, and writes down the others' marks. */
async function tidy(entries: Iterable<KeptEntry>, staying: Set<number>) {
  const transaction = (await database).transaction(["entries", "bodies"], "readwrite");
  const [summaries, bodies] = [transaction.objectStore("entries"), transaction.objectStore("bodies")];
  const work: Promise<unknown>[] = [transaction.done];
  for (const entry of entries) {
    const marks = marksOf(entry);
    if (!staying.has(entry.id)) work.push(summaries.delete(entry.id), bodies.delete(entry.id));
    else if (marks.read !== entry.read || marks.starred !== entry.starred)
      work.push(summaries.put({ ...entry, ...marks }));
  }
  await Promise.all(work);
}

let requests = 0;

async function update() {
  const request = requests;
  await flush();
  // On a full disk this fails, and what is no longer wanted must still make way.
  await findStale().catch(() => {});
  const room = budgets[preferences.value.budget].bytes;
  const kept = await keepEntries(room);
  const text = kept.reduce((sum, entry) => sum + entry.bytes, 0);
  usage.value = { images: 0, bytes: text, ...usage.value, entries: kept.length };
  let bytes = text;
  async function keepAll(kind: "thumbnails" | "images", pathsOf: (entry: KeptEntry) => string | string[]) {
    const sizes = await keepImages(kind, [...new Set(kept.flatMap(pathsOf))], room - bytes, () => request !== requests);
    for (const size of sizes.values()) bytes += size;
    return sizes.size;
  }
  await keepAll("thumbnails", (entry) => entry.thumbnail ?? []);
  const images = await keepAll("images", (entry) => entry.images);
  usage.value = { entries: kept.length, images, bytes };
}

const updateInTurn = oneAtATime(() => navigator.locks?.request(ownName("keep"), update) ?? update());

/** Brings the device's unread, starred and tagged entries up to date, within the budget. One tab does so at a time. */
export async function keep() {
  requests++;
  // After a failure the device holds what it held, and the next occasion tries again.
  await updateInTurn().catch(() => {});
}

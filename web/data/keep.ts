import { signal } from "@preact/signals";
import type { FullEntry } from "../../src/server/api/types.js";
import { api } from "./api.js";
import { database, type KeptEntry } from "./device.js";
import { feedsById } from "./feeds.js";
import { keepImages } from "./keep-images.js";
import { is, knownIds, learn, learnEntries } from "./marks.js";
import { flush } from "./outbox.js";
import { budgets, preferences } from "./preferences.js";

const ENTRIES_PER_REQUEST = 100;
/** A hundred long entries take minutes on a slow line. */
const PATIENCE = 300_000;
const ARTICLES_OF_LAST = 7 * 86_400_000;
const ARTICLE_TRIES = 4;
const ARTICLE_WAIT = 30_000;

/** What the device held when it was last brought up to date. */
export const usage = signal<{ entries: number; images: number; bytes: number } | undefined>(undefined);

let retry: ReturnType<typeof setTimeout> | undefined;
const articleTries = new Map<number, number>();

/** The server fetches whole articles a little after their entries, so those are asked for a few more times. */
function awaitsArticle({ id, feedId, whole, arrived }: KeptEntry) {
  const recent = Date.now() - Date.parse(arrived) < ARTICLES_OF_LAST;
  return !whole && recent && feedsById.value.get(feedId)?.fullText && (articleTries.get(id) ?? 0) < ARTICLE_TRIES;
}

const rechecked = new Set<number>();

/** An entry whose feed is no longer listed may belong to another now. Stars of removed feeds look alike, so once is enough. */
const mayBeMerged = ({ id, feedId }: KeptEntry) =>
  !feedsById.value.has(feedId) && !rechecked.has(id) && Boolean(rechecked.add(id));

function imagesOf(entry: FullEntry) {
  const template = document.createElement("template");
  template.innerHTML = entry.html + (entry.articleHtml ?? "");
  const sources = [...template.content.querySelectorAll("img")].map((image) => image.getAttribute("src"));
  return [...new Set([...sources, entry.image])].filter((path): path is string => !!path?.startsWith("/images/"));
}

function summarise(entry: FullEntry): KeptEntry {
  const { id, feedId, feedTitle, title, url, author, excerpt, published, arrived } = entry;
  const marks = { read: is("read", entry), starred: is("starred", entry) };
  const cost = {
    bytes: new Blob([JSON.stringify(entry)]).size,
    images: imagesOf(entry),
    whole: entry.articleHtml !== null,
  };
  return { id, feedId, feedTitle, title, url, author, excerpt, published, arrived, ...marks, ...cost };
}

async function store(entries: FullEntry[], summaries = entries.map(summarise)) {
  const transaction = (await database).transaction(["entries", "bodies"], "readwrite");
  await Promise.all([
    ...entries.map((entry) => transaction.objectStore("bodies").put(entry)),
    ...summaries.map((summary) => transaction.objectStore("entries").put(summary)),
    transaction.done,
  ]);
}

/** Replaces the device's copy of an entry, if it has one. */
export async function renew(entry: FullEntry) {
  if (await (await database).getKey("entries", entry.id)) await store([entry]).catch(() => {});
}

/** Learns what other devices have marked. Gives the ids worth keeping, best first. */
async function compareMarks(kept: KeptEntry[]) {
  const asked = Date.now();
  const limit = 100_000;
  const [unread, starred] = await Promise.all([
    api("GET /entries/ids", { query: { unread: true, order: preferences.value.order, limit } }),
    api("GET /entries/ids", { query: { starred: true, limit } }),
  ]);
  const ids = [...new Set([...knownIds(), ...kept.map((entry) => entry.id)])];
  for (const [flag, page, listed] of [
    ["read", unread, false],
    ["starred", starred, true],
  ] as const) {
    const members = new Set(page.items);
    // Absence proves nothing where the list was cut short, or the entry is newer than it.
    const certain = ids.filter((id) => members.has(id) || (!page.cursor && id <= page.latestId));
    learn(
      flag,
      certain.map((id) => [id, members.has(id) === listed]),
      asked,
    );
  }
  // In turn, so that neither kind crowds the other out.
  const wanted = new Set<number>();
  const { entries: most } = budgets[preferences.value.budget];
  for (let index = 0; index < most; index++) {
    for (const id of [unread.items[index], starred.items[index]]) if (id && wanted.size < most) wanted.add(id);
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
        return (
          !entry ||
          mayBeMerged(entry) ||
          (awaitsArticle(entry) && articleTries.set(id, (articleTries.get(id) ?? 0) + 1))
        );
      });
      const asked = Date.now();
      const fetched = missing.length
        ? await api("GET /entries/full", { query: { ids: missing }, timeout: PATIENCE })
        : [];
      learnEntries(fetched, asked);
      const fresh = new Map(fetched.map((entry) => [entry.id, summarise(entry)]));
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
  clearTimeout(retry);
  if (kept.some(awaitsArticle)) retry = setTimeout(keep, ARTICLE_WAIT);
  return kept;
}

/** Drops the entries that do not stay, and writes down the others' marks. */
async function tidy(entries: Iterable<KeptEntry>, staying: Set<number>) {
  const transaction = (await database).transaction(["entries", "bodies"], "readwrite");
  const [summaries, bodies] = [transaction.objectStore("entries"), transaction.objectStore("bodies")];
  const work: Promise<unknown>[] = [transaction.done];
  for (const entry of entries) {
    const [read, starred] = [is("read", entry), is("starred", entry)];
    if (!staying.has(entry.id)) work.push(summaries.delete(entry.id), bodies.delete(entry.id));
    else if (read !== entry.read || starred !== entry.starred) work.push(summaries.put({ ...entry, read, starred }));
  }
  await Promise.all(work);
}

let running = false;
let again = false;

async function update() {
  await flush();
  const room = budgets[preferences.value.budget].bytes;
  const kept = await keepEntries(room);
  const text = kept.reduce((sum, entry) => sum + entry.bytes, 0);
  usage.value = { images: 0, bytes: text, ...usage.value, entries: kept.length };
  const images = await keepImages([...new Set(kept.flatMap((entry) => entry.images))], room - text, () => again);
  const bytes = [...images.values()].reduce((sum, size) => sum + size, text);
  usage.value = { entries: kept.length, images: images.size, bytes };
}

/** Brings the device's unread and starred entries up to date, within the budget. One tab does so at a time. */
export async function keep() {
  again = true;
  if (running) return;
  running = true;
  while (again) {
    again = false;
    // After a failure the device holds what it held, and the next occasion tries again.
    await (navigator.locks?.request("keep", update) ?? update()).catch(() => {});
  }
  running = false;
}

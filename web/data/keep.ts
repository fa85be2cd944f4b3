import { signal } from "@preact/signals";
import type { FullEntry } from "../../src/server/api/types.js";
import { api } from "./api.js";
import { IMAGE_CACHE } from "./cache-names.js";
import { database, type KeptEntry, recall, remember } from "./device.js";
import { is, knownIds, learn, learnEntries } from "./marks.js";
import { flush } from "./outbox.js";
import { budgets, preferences } from "./preferences.js";

const ENTRIES_PER_REQUEST = 100;
const IMAGES_AT_ONCE = 2;

/** What the device held when it was last brought up to date. */
export const usage = signal<{ entries: number; images: number; bytes: number } | undefined>(undefined);

const failedImages = new Set<string>();

function imagesOf(entry: FullEntry) {
  const template = document.createElement("template");
  template.innerHTML = entry.html + (entry.articleHtml ?? "");
  const sources = [...template.content.querySelectorAll("img")].map((image) => image.getAttribute("src"));
  return [...new Set([...sources, entry.image])].filter((path): path is string => !!path?.startsWith("/images/"));
}

function summarise(entry: FullEntry): KeptEntry {
  const { id, feedId, feedTitle, title, url, author, excerpt, published, arrived } = entry;
  const marks = { read: is("read", entry), starred: is("starred", entry) };
  const cost = { bytes: new Blob([JSON.stringify(entry)]).size, images: imagesOf(entry) };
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
      const missing = ids.filter((id) => !had.has(id));
      const asked = Date.now();
      const fetched = missing.length ? await api("GET /entries/full", { query: { ids: missing.join() } }) : [];
      learnEntries(fetched, asked);
      const fresh = new Map(fetched.map((entry) => [entry.id, summarise(entry)]));
      const fitting = ids
        .flatMap((id) => had.get(id) ?? fresh.get(id) ?? [])
        .filter((entry) => {
          bytes += entry.bytes;
          return bytes <= room;
        });
      const added = fitting.filter((entry) => fresh.has(entry.id));
      await store(
        fetched.filter((entry) => added.some(({ id }) => id === entry.id)),
        added,
      );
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
    const [read, starred] = [is("read", entry), is("starred", entry)];
    if (!staying.has(entry.id)) work.push(summaries.delete(entry.id), bodies.delete(entry.id));
    else if (read !== entry.read || starred !== entry.starred) work.push(summaries.put({ ...entry, read, starred }));
  }
  await Promise.all(work);
}

async function download(path: string) {
  const response = await fetch(path, { priority: "low", signal: AbortSignal.timeout(60_000) });
  if (response.status === 200) return response;
  failedImages.add(path);
}

/** Keeps the pictures in the order given until `room` is used up, or `interrupted` says that entries come first. */
async function keepImages(paths: string[], room: number, interrupted: () => boolean) {
  const sizes = new Map<string, number>();
  if (!globalThis.caches) return sizes;
  const cache = await caches.open(IMAGE_CACHE);
  const had = (await recall("images")) ?? new Map<string, number>();
  const cached = new Set((await cache.keys()).map((request) => request.url.slice(location.origin.length)));
  let used = 0;
  // What the device has counts first, so that it is never above the budget while new ones arrive.
  for (const path of paths) {
    const size = cached.has(path) ? (had.get(path) ?? (await (await cache.match(path))?.blob())?.size) : undefined;
    if (size === undefined || used + size > room) continue;
    sizes.set(path, size);
    used += size;
  }
  await Promise.all([...cached].filter((path) => !sizes.has(path)).map((path) => cache.delete(path)));
  const queue = paths.filter((path) => !sizes.has(path) && !failedImages.has(path)).reverse();
  const work = async () => {
    for (let path = queue.pop(); path && !interrupted(); path = queue.pop()) {
      const response = await download(path);
      if (!response) continue;
      const { size } = await response.clone().blob();
      // Older pictures make way for those of entries nearer the top.
      for (const last of used + size > room ? paths.slice(paths.indexOf(path) + 1).reverse() : []) {
        if (used + size <= room) break;
        if (!sizes.has(last)) continue;
        used -= sizes.get(last) ?? 0;
        sizes.delete(last);
        await cache.delete(last);
      }
      if (used + size > room) return;
      used += size;
      sizes.set(path, size);
      await cache.put(path, response);
    }
  };
  const savingData = (navigator as { connection?: { saveData: boolean } }).connection?.saveData;
  if (!savingData) await Promise.allSettled(Array.from({ length: IMAGES_AT_ONCE }, work));
  await remember("images", sizes);
  return sizes;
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

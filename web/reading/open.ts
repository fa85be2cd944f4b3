import { computed, effect, signal, untracked } from "@preact/signals";
import type { EntrySummary, FullEntry } from "../../src/server/api/types.js";
import { api, reachable } from "../data/api.js";
import { ownName } from "../data/base.js";
import { onChanged } from "../data/changes.js";
import { database } from "../data/device.js";
import { is, isWorthKeeping, learnEntries, mark, placeIn } from "../data/marks.js";
import { go, withParameter } from "../shell/router.js";
import { attempt } from "../ui/toast.js";
import { edition, list, loadMore } from "./list.js";
import { openId } from "./view.js";

interface Opened {
  /** The list's row stands in until the whole entry is there. */
  summary?: EntrySummary;
  entry?: FullEntry;
  error?: unknown;
}

export const opened = signal<Opened>({});

/** The open entry's row, or -1. */
export const place = computed(() =>
  openId.value ? list.value.items.findIndex((entry) => entry.id === openId.value) : -1,
);
export const isLoading = computed(() => Boolean(openId.value && !opened.value.entry && !opened.value.error));
export const hasPrevious = computed(() => place.value > 0);
export const hasNext = computed(() => place.value + 1 < list.value.items.length || Boolean(list.value.cursor));

/** The entry after the open one, fetched ahead so that `j` shows it at once. */
let ahead: FullEntry | undefined;

/** The row that was last open, from which the keys go on. */
let last = { edition: -1, place: -1 };

/** Gets an entry from the server, and learns its marks and its place. */
export async function fetchEntry(id: number, timeout?: number) {
  const asked = Date.now();
  const entry = await api("GET /entries/{id}", { path: [id], timeout });
  learnEntries([entry], asked);
  return entry;
}

const keepCopy = (entry: FullEntry) => void import("../data/keep.js").then(({ renew }) => renew(entry)).catch(() => {});

/** Shows a newer copy of the open entry, and keeps it for reading offline. */
export function update(entry: FullEntry) {
  if (opened.value.entry?.id === entry.id) opened.value = { summary: entry, entry };
  keepCopy(entry);
}

async function keptCopy(id: number): Promise<FullEntry | undefined> {
  const db = await database;
  const [body, kept] = await Promise.all([db.get("bodies", id), db.get("entries", id)]);
  return body && kept && { ...body, read: kept.read, starred: kept.starred, tags: kept.tags, position: kept.position };
}

/** Names the entry that this tab has marked by opening it. A reload is no new opening, and leaves its mark alone. */
const MARKED = ownName("opened");

/** Gives whether that changed anything. An episode that has been begun is read only once it has been played through. */
function markOpened(entry: EntrySummary) {
  if (sessionStorage.getItem(MARKED) === String(entry.id)) return false;
  sessionStorage.setItem(MARKED, String(entry.id));
  if (is("read", entry) || placeIn(entry)) return false;
  void attempt(() => mark([entry], "read", true));
  return true;
}

async function open(id: number) {
  const summary = list.value.items[place.value];
  opened.value = { summary };
  last = { edition: edition.value, place: place.value };
  // At once, so that a key pressed next finds it read. Offline, only once it proves to be on the device.
  const wasUnread = summary && reachable.value && markOpened(summary);
  try {
    const early = ahead?.id === id ? ahead : undefined;
    ahead = undefined;
    const kept = early ? undefined : await keptCopy(id);
    const entry = early ?? kept ?? (await fetchEntry(id));
    if (openId.value !== id) return;
    opened.value = { summary: entry, entry };
    markOpened(entry);
    if (!reachable.value) return;
    // The publisher may have edited it since it was kept.
    if (kept) await fetchEntry(id).then(update, () => {});
    const next = list.value.items[place.value + 1];
    if (next && openId.value === id) ahead = await fetchEntry(next.id).catch(() => undefined);
  } catch (error) {
    if (openId.value !== id) return;
    opened.value = { summary, error };
    if (!wasUnread) return;
    sessionStorage.removeItem(MARKED);
    void attempt(() => mark([summary], "read", false));
  }
}

/** Keeps `opened` on the entry that the address names. Gives the function that stops that. */
export function followEntry() {
  const stopOpening = effect(() => {
    const id = openId.value;
    untracked(() => {
      if (sessionStorage.getItem(MARKED) !== String(id)) sessionStorage.removeItem(MARKED);
      if (id) void open(id);
      else opened.value = {};
    });
  });
  const stopWaiting = effect(() => {
    const id = openId.peek();
    if (reachable.value && id && opened.peek().error) untracked(() => void open(id));
  });
  const stopChanging = onChanged((changed) => {
    const id = openId.value;
    if (ahead && changed.has(ahead.id)) ahead = undefined;
    if (id && changed.has(id)) fetchEntry(id).then(update, () => {});
  });
  // The copy in hand is kept at once, since the line may be gone before the device next asks the server.
  const worthKeeping = computed(() => {
    const { entry } = opened.value;
    return entry && isWorthKeeping(entry) ? entry : undefined;
  });
  const stopKeeping = worthKeeping.subscribe((entry) => entry && keepCopy(entry));
  return () => {
    for (const stop of [stopOpening, stopWaiting, stopChanging, stopKeeping]) stop();
  };
}

/** Opens the next or the previous entry that `wanted` accepts. Moving along adds nothing to the history. */
export async function step(by: 1 | -1, wanted: (entry: EntrySummary) => boolean = () => true) {
  const { filter } = list.value;
  const from = !openId.value && last.edition === edition.value ? last.place : place.value;
  for (let index = from + by; index >= 0; index += by) {
    if (index >= list.value.items.length) await loadMore();
    const entry = list.value.items[index];
    if (!entry || list.value.filter !== filter) return;
    if (wanted(entry)) return go(withParameter("entry", entry.id), { replace: Boolean(openId.value) });
  }
}

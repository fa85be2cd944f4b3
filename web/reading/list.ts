import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { hasTag } from "../../src/query/tags.js";
import type { EntryFilter, EntrySummary } from "../../src/server/api/types.js";
import { api, isOffline, messageOf, reachable } from "../data/api.js";
import { onChanged } from "../data/changes.js";
import { feedsById } from "../data/feeds.js";
import { latestId } from "../data/live.js";
import { is, learnEntries, tagsOn } from "../data/marks.js";
import { preferences } from "../data/preferences.js";
import { listKept } from "./kept.js";
import { type View, view } from "./view.js";

const FIRST_PAGE = 60;
const NEXT_PAGE = 500;
/** On a line that is there but dead, the device's copy is shown after this long. */
const PATIENCE = 5000;

/** Rows are only ever added at the end: nothing that the user sees moves until they ask. */
export interface List {
  /** A new object for each listing, by which late answers know whether they still apply. */
  filter: EntryFilter;
  order?: "newest" | "oldest";
  items: EntrySummary[];
  source: "loading" | "server" | "device";
  cursor?: string | null;
  /** Nothing that arrived after this id is listed, or marked with the rest. */
  upToId?: number;
  problem?: string;
}

export const list = signal<List>({ filter: {}, items: [], source: "loading" });
/** How many unread entries of this view have arrived since it was listed. */
const arrived = signal(0);
/** In Starred, the entries that another device has starred since. */
const starredSince = signal<EntrySummary[]>([]);
export const arrivals = computed(
  () => arrived.value + starredSince.value.filter((entry) => is("starred", entry)).length,
);
/** Counts the times that the list has started anew. */
export const edition = signal(0);

const order = computed(() => preferences.value.order);
const hideRead = computed(() => preferences.value.hideRead);

export const canHideRead = ({ kind }: View) => kind === "feed" || kind === "folder";

export function titleOf({ kind, filter }: View) {
  if (kind === "feed") return feedsById.value.get(filter.feed ?? 0)?.title ?? list.value.items[0]?.feedTitle ?? "Feed";
  if (kind === "folder") return filter.folder?.replaceAll("/", " / ") || "No folder";
  if (kind === "tag") return filter.tag || "Tag";
  return { home: "Unread", unread: "Unread", starred: "Starred", all: "All entries", search: "Search" }[kind];
}

async function firstPage(filter: EntryFilter, patient: boolean): Promise<List> {
  const base = { filter, order: filter.query === undefined ? order.value : undefined };
  if (filter.query === "") return { ...base, items: [], source: "server" };
  const asked = Date.now();
  try {
    if (reachable.value) {
      const query = { ...filter, order: base.order, limit: FIRST_PAGE };
      const page = await api("GET /entries", { query, timeout: patient || filter.query ? undefined : PATIENCE });
      learnEntries(page.items, asked);
      // The server may not have heard of the latest marks yet.
      const items = page.items.filter(
        (entry) =>
          !(filter.unread && is("read", entry)) &&
          (!filter.starred || is("starred", entry)) &&
          (!filter.tag || hasTag(tagsOn(entry), filter.tag)),
      );
      return { ...base, items, source: "server", cursor: page.cursor, upToId: page.latestId };
    }
  } catch (error) {
    if (!isOffline(error)) return { ...base, items: [], source: "server", problem: messageOf(error) };
  }
  return { ...base, items: await listKept(filter, base.order ?? "newest"), source: "device" };
}

/** Lists the view from its top. With `quietly`, the old rows stay until the new ones are there. */
export async function reload({ quietly = false } = {}) {
  const current = view.value;
  if (!current) return;
  const { filter } = current;
  // A line that was too slow once gets more time, or it would never do.
  const patient = list.value.source === "device";
  const loading: List = { filter, items: quietly ? list.value.items : [], source: "loading" };
  batch(() => {
    list.value = loading;
    arrived.value = 0;
    starredSince.value = [];
  });
  const hiding = canHideRead(current) && hideRead.value;
  let next = await firstPage({ ...filter, ...(hiding && { unread: true }) }, patient);
  // A feed with nothing unread shows what it has, not an empty list.
  if (hiding && !next.items.length && !next.cursor) next = await firstPage({ ...filter }, patient);
  if (list.value !== loading) return;
  batch(() => {
    list.value = next;
    edition.value++;
  });
}

let extending: { filter: EntryFilter; cursor: string; done: Promise<void> } | undefined;

async function nextPage({ filter, order, cursor, upToId }: List) {
  const asked = Date.now();
  if (!reachable.value)
    return { cursor, items: (await listKept(filter, order ?? "newest")).filter(({ id }) => id <= (upToId ?? id)) };
  const page = await api("GET /entries", {
    query: { ...filter, order, cursor: cursor ?? undefined, upToId, limit: NEXT_PAGE },
  });
  learnEntries(page.items, asked);
  return page;
}

/** Adds the next page or, offline, what else the device has. After a failure the cursor stays, for another try. */
export function loadMore() {
  const from = list.value;
  const isAtFrom = (other?: Pick<List, "filter" | "cursor">) =>
    other?.filter === from.filter && other.cursor === from.cursor;
  if (!from.cursor || isAtFrom(extending)) return extending?.done;
  const done: Promise<void> = nextPage(from)
    .then(
      ({ items, cursor }) => {
        const now = list.value;
        if (!isAtFrom(now)) return;
        const listed = new Set(now.items.map(({ id }) => id));
        list.value = { ...now, items: now.items.concat(items.filter(({ id }) => !listed.has(id))), cursor };
      },
      () => {},
    )
    .finally(() => {
      if (extending?.done === done) extending = undefined;
    });
  extending = { filter: from.filter, cursor: from.cursor, done };
  return done;
}

/** Changed rows are replaced where they stand. */
function showChanges(changed: Map<number, EntrySummary>) {
  const from = list.value;
  const listed = new Set(from.items.map(({ id }) => id));
  if (from.source !== "loading" && [...changed.keys()].some((id) => listed.has(id))) {
    list.value = { ...from, items: from.items.map((entry) => changed.get(entry.id) ?? entry) };
  }
  if (!from.filter.starred || from.upToId === undefined) return;
  const { upToId } = from;
  const stars = [...changed.values()].filter(({ id, starred }) => starred && !listed.has(id) && id <= upToId);
  starredSince.value = [...starredSince.value.filter(({ id }) => !changed.has(id)), ...stars];
  if (!listed.size && [...changed.values()].some(({ starred }) => starred)) void reload();
}

/** Keeps `list` on the view that the address names. Gives the function that stops that. */
export function followView() {
  const stopListing = effect(() => {
    void [view.value, order.value, hideRead.value];
    untracked(() => void reload());
  });
  const listed = computed(() => list.value.upToId);
  const stopCounting = effect(() => {
    const afterId = listed.value;
    if (afterId === undefined || latestId.value <= afterId) return;
    const { filter } = list.peek();
    api("GET /entries/count", { query: { ...filter, afterId, unread: true, withQuiet: !filter.unread } }).then(
      ({ count }) => {
        if (list.value.filter !== filter || !count) return;
        if (list.value.items.length) arrived.value = count;
        else void reload();
      },
      () => {},
    );
  });
  const stopWaiting = effect(() => {
    const { source, items } = list.peek();
    if (reachable.value && source === "device" && !items.length) untracked(() => void reload());
  });
  const stopChanging = onChanged(showChanges);
  return () => {
    for (const stop of [stopListing, stopCounting, stopWaiting, stopChanging]) stop();
  };
}

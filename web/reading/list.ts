import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { EntryFilter, EntrySummary } from "../../src/server/api/types.js";
import { api, isOffline, messageOf, reachable } from "../data/api.js";
import { loadFeeds } from "../data/feeds.js";
import { keepNow, latestId } from "../data/live.js";
import { is, learn, learnEntries, mark } from "../data/marks.js";
import { flush } from "../data/outbox.js";
import { preferences } from "../data/preferences.js";
import { countEntries } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { listKept } from "./kept.js";
import { type View, view } from "./view.js";

const FIRST_PAGE = 60;
const NEXT_PAGE = 500;
/** On a line that is there but dead, the device's copy is shown after this long. */
const PATIENCE = 5000;
const SWEEP_PATIENCE = 20_000;

/** Rows are only ever added at the end: nothing that the user sees moves until they ask. */
export interface List {
  filter: EntryFilter;
  order?: "newest" | "oldest";
  items: EntrySummary[];
  source: "loading" | "server" | "device";
  cursor?: string | null;
  /** Nothing that arrived after this id is listed, or swept. */
  upToId?: number;
  problem?: string;
}

export const list = signal<List>({ filter: {}, items: [], source: "loading" });
/** How many unread entries of this view have arrived since it was listed. */
export const arrivals = signal(0);
/** Counts the times that the list has started anew. */
export const edition = signal(0);

const order = computed(() => preferences.value.order);
const hideRead = computed(() => preferences.value.hideRead);

export const canHideRead = ({ kind }: View) => kind === "feed" || kind === "folder";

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
        (entry) => !(filter.unread && is("read", entry)) && (!filter.starred || is("starred", entry)),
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
    arrivals.value = 0;
  });
  const hiding = canHideRead(current) && hideRead.value;
  let next = await firstPage(hiding ? { ...filter, unread: true } : filter, patient);
  // A feed with nothing unread shows what it has, not an empty list.
  if (hiding && !next.items.length && !next.cursor) next = await firstPage(filter, patient);
  if (list.value !== loading) return;
  batch(() => {
    list.value = next;
    edition.value++;
  });
}

let extending: { from: List; done: Promise<void> } | undefined;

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
  if (!from.cursor || extending?.from === from) return extending?.done;
  const done = nextPage(from).then(
    ({ items, cursor }) => {
      if (list.value !== from) return;
      const listed = new Set(from.items.map(({ id }) => id));
      list.value = { ...from, items: from.items.concat(items.filter(({ id }) => !listed.has(id))), cursor };
    },
    () => {
      extending = undefined;
    },
  );
  extending = { from, done };
  return done;
}

/** Marks the whole view read, but for what has arrived since it was listed, and offers to undo that. */
export async function markAllRead() {
  const { filter, items, source, upToId, cursor } = list.value;
  if (source === "loading" || !items.length) return;
  const unread = items.filter((entry) => !is("read", entry));
  const report = (count: number, undo: () => unknown) =>
    count ? toast(`${countEntries(count)} marked read`, undo) : toast("Nothing here is unread");
  const markListed = (read: boolean) => mark(unread, "read", read);
  if (source !== "server" || !reachable.value) {
    await markListed(true);
    return report(unread.length, () => markListed(false));
  }

  const show = (read: boolean) => {
    learn(
      "read",
      unread.map((entry) => [entry.id, read]),
      Date.now(),
    );
    loadFeeds().then(keepNow, () => {});
  };
  // Chosen here, so that it can be undone even if the answer is lost.
  const undo = 1 + Math.floor(Math.random() * 2 ** 47);
  async function takeBack() {
    await api("POST /entries/undo-mark-all-read", { body: { undo }, timeout: SWEEP_PATIENCE });
    show(false);
    // Where the swept rows have left the screen meanwhile, or were paged past, they come back.
    if (list.value.filter !== filter || list.value.cursor !== cursor) await reload({ quietly: true });
  }
  try {
    await flush();
    const body = { ...filter, upToId, undo };
    const { count } = await api("POST /entries/mark-all-read", { body, timeout: SWEEP_PATIENCE });
    show(true);
    report(count, takeBack);
  } catch (error) {
    if (!isOffline(error)) throw error;
    await markListed(true);
    const rest = cursor ? ", and perhaps the rest: the server did not answer" : "";
    toast(`${countEntries(unread.length)} marked read${rest}`, () =>
      markListed(false).then(() => (cursor ? takeBack() : undefined)),
    );
  }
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
    api("GET /entries/count", { query: { ...filter, afterId, unread: true } }).then(
      ({ count }) => {
        if (list.value.filter !== filter || !count) return;
        if (list.value.items.length) arrivals.value = count;
        else void reload();
      },
      () => {},
    );
  });
  const stopWaiting = effect(() => {
    const { source, items } = list.peek();
    if (reachable.value && source === "device" && !items.length) untracked(() => void reload());
  });
  return () => {
    for (const stop of [stopListing, stopCounting, stopWaiting]) stop();
  };
}

import { batch, computed, signal } from "@preact/signals";
import type { Notice, SavedQuery, Subscription } from "../../src/server/api/types.js";
import { api } from "./api.js";
import { recall, remember } from "./device.js";
import { oneAtATime } from "./one-at-a-time.js";
import { settledBefore } from "./outbox.js";
import { recallTags } from "./tags.js";

export const feeds = signal<Subscription[]>([]);
export const notices = signal<Notice[]>([]);
/** Saved searches and rules. */
export const queries = signal<SavedQuery[]>([]);
/** By feed. Apart from `feeds`, since every mark changes it. */
export const unread = signal(new Map<number, number>());

export const feedsById = computed(() => new Map(feeds.value.map((feed) => [feed.id, feed])));

/** A feed's status or, for an active one, how its polls go. */
export function stateOf({ status, lastError, lastHttpStatus }: Subscription) {
  if (status !== "active") return status;
  if (lastError) return "failing";
  return lastHttpStatus ? "healthy" : "waiting";
}

/** A folder and those around it, outermost first. */
export const lineage = (folder: string | null) =>
  folder
    ?.split("/")
    .map((_, index, names) => names.slice(0, index + 1).join("/"))
    .filter(Boolean) ?? [];

export const folders = computed(() => [...new Set(feeds.value.flatMap((feed) => lineage(feed.folder)))]);

/** By folder, with its subfolders. The empty name is the list Unread, which leaves out quiet feeds. */
export const unreadByFolder = computed(() => {
  const counts = new Map<string, number>();
  for (const feed of feeds.value) {
    const count = unread.value.get(feed.id);
    if (!count) continue;
    for (const folder of [...(feed.quiet ? [] : [""]), ...lineage(feed.folder)])
      counts.set(folder, (counts.get(folder) ?? 0) + count);
  }
  return counts;
});

/** Whether the device had a copy to start from. */
export async function recallFeeds() {
  const [list, counts, open, saved] = await Promise.all([
    recall("feeds"),
    recall("unread"),
    recall("notices"),
    recall("queries"),
    recallTags(),
  ]);
  batch(() => {
    feeds.value = list ?? [];
    unread.value = counts ?? new Map();
    notices.value = open ?? [];
    queries.value = saved ?? [];
  });
  return list !== undefined;
}

let latestRequest = 0;

/** Whether the server's unread counts differ from those shown until now. */
export async function loadFeeds() {
  const asked = Date.now();
  const request = ++latestRequest;
  const list = await api("GET /feeds");
  if (request !== latestRequest && feeds.value.length) return false;
  // Counts taken while a mark was on its way would jump back.
  const settled = settledBefore(asked);
  const shown = unread.value;
  const counts = new Map(list.map((feed) => [feed.id, settled ? feed.unread : (shown.get(feed.id) ?? feed.unread)]));
  batch(() => {
    feeds.value = list;
    unread.value = counts;
  });
  await Promise.all([remember("feeds", list), remember("unread", counts)]);
  return list.some((feed) => counts.get(feed.id) !== shown.get(feed.id));
}

export function setNotices(open: Notice[]) {
  notices.value = open;
  void remember("notices", open);
}

export function setQueries(saved: SavedQuery[]) {
  queries.value = saved;
  void remember("queries", saved);
}

export const loadQueries = () => api("GET /queries").then(setQueries);

/** After the user has changed a subscription. */
export async function reloadFeeds() {
  await Promise.all([loadFeeds(), api("GET /notices").then(setNotices)]);
}

const rememberUnread = oneAtATime(() => remember("unread", unread.value));

export function countUnread(feedIds: number[], step: number) {
  const counts = new Map(unread.value);
  for (const id of feedIds) counts.set(id, Math.max(0, (counts.get(id) ?? 0) + step));
  unread.value = counts;
  void rememberUnread();
}

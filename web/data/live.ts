import { effect, signal } from "@preact/signals";
import type { ServerEvents } from "../../src/server/api/types.js";
import { API, api, reachable, refused } from "./api.js";
import { catchUp, onChanged } from "./changes.js";
import { loadFeeds, setNotices, setQueries } from "./feeds.js";
import { flush, settledBefore, unsent } from "./outbox.js";
import { checkSession } from "./session.js";
import { loadTags } from "./tags.js";

const RETRY = 5000;
const FEEDS_EVERY = 1500;
/** Each mark comes back as an event, and the whole list of feeds is too much to fetch for each. */
const FEEDS_WHILE_READING = 15_000;
const ECHO = 3000;
const KEEP_EVERY = 10_000;
const KEEP_CHANGES_EVERY = 2000;

/** The highest entry id that the server has told of. */
export const latestId = signal(0);
/** How far a refresh or an import that this user started has come. */
export const progress = signal<{ done: number; total: number } | undefined>(undefined);

let source: EventSource | undefined;
const listeners: [name: string, hear: (event: MessageEvent) => void][] = [];

/** Hears one of the server's events, across reconnections. */
export function listen<Name extends keyof ServerEvents>(name: Name, listener: (data: ServerEvents[Name]) => void) {
  const hear = ({ data }: MessageEvent) => listener(JSON.parse(data));
  listeners.push([name, hear]);
  source?.addEventListener(name, hear);
}

/** Runs `work` soon, but not more often than every `interval`. */
function throttled(work: () => unknown, interval: number) {
  let last = 0;
  let planned = false;
  const run = () => {
    planned = false;
    last = Date.now();
    work();
  };
  return () => {
    if (!planned) setTimeout(run, Math.max(100, last + interval - Date.now()));
    planned = true;
  };
}

export const keepNow = () => import("./keep.js").then(({ keep }) => keep()).catch(() => {});
const keepSoon = throttled(keepNow, KEEP_EVERY);
const updateFeeds = () =>
  loadFeeds().then(
    (differ) => differ && keepSoon(),
    () => {},
  );
const tagsSoon = throttled(() => loadTags().catch(() => {}), FEEDS_EVERY);
const feedsSoon = throttled(updateFeeds, FEEDS_EVERY);
const feedsLater = throttled(updateFeeds, FEEDS_WHILE_READING);

function disconnect() {
  source?.close();
  source = undefined;
  progress.value = undefined;
}

let connecting = false;

async function connect() {
  if (source || connecting || refused.value || document.hidden) return;
  connecting = true;
  const allowed = await checkSession().catch(() => false);
  connecting = false;
  if (!allowed) return;
  source = new EventSource(`${API}/events`);
  source.onerror = () => {
    disconnect();
    // Tells a server that is gone from a stream that a proxy has merely cut.
    checkSession().catch(() => {});
  };
  for (const [name, hear] of listeners) source.addEventListener(name, hear);
  await flush();
  feedsSoon();
  tagsSoon();
  void keepNow();
}

/** Keeps this tab in step with the server, and finds the server again when it has been away. */
export function goLive() {
  listen("entries", (event) => {
    if (latestId.value && latestId.value !== event.latestId) keepSoon();
    latestId.value = event.latestId;
    feedsSoon();
  });
  listen("changes", ({ cursor }) => catchUp(cursor));
  onChanged(throttled(keepNow, KEEP_CHANGES_EVERY));
  onChanged(tagsSoon);
  listen("queries", setQueries);
  listen("notices", setNotices);
  listen("feeds", () => (settledBefore(Date.now() - ECHO) ? feedsSoon() : feedsLater()));
  listen("progress", (event) => {
    progress.value = event;
    feedsSoon();
  });
  for (const name of ["refreshed", "refresh-failed"] as const) {
    listen(name, () => {
      progress.value = undefined;
      feedsSoon();
    });
  }
  listen("signed-out", () => api("GET /session").catch(() => {}));
  // Counts that were set aside while marks were on their way are asked for again.
  effect(() => void (unsent.value.length || feedsLater()));
  effect(() => (reachable.value ? void setTimeout(connect) : disconnect()));

  addEventListener("online", connect);
  addEventListener("offline", disconnect);
  // A browser opens only six connections to a host, so hidden tabs give theirs up.
  document.addEventListener("visibilitychange", () => (document.hidden ? disconnect() : connect()));
  setInterval(() => {
    if (unsent.value.length && !refused.value) void flush();
    if (source) catchUp();
    void connect();
  }, RETRY);
}

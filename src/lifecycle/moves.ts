// A subscription's address, and how redirects change it.
import type { Feed } from "../formats/model.js";
import type { Change, FeedState, FetchResult, Hop } from "./types.js";

export const MAX_HOPS = 10;
/** Longer than any real feed's address, and short enough for PostgreSQL's index. */
export const MAX_FEED_URL = 2048;
const FORMER_URLS = 10;

const latest = (urls: string[]) => [...new Set(urls)].slice(0, FORMER_URLS);

/** The hop that ends the leading run of permanent ones, if that is a new address and no refused one is on the way. */
export function permanentHop({ url, pollState }: FeedState, hops: Hop[]): Hop | undefined {
  const end = hops.findIndex((hop) => !hop.permanent);
  const run = end < 0 ? hops : hops.slice(0, end);
  const hop = run.some(({ to }) => pollState.identity.refusedUrls?.includes(to)) ? undefined : run.at(-1);
  return hop && hop.to !== url && hop.to.length <= MAX_FEED_URL ? hop : undefined;
}

export function moveTo(change: Change, to: string, why: string): void {
  const { next } = change;
  if (to === next.url) return;
  change.history.push({ kind: "moved", message: `Moved to ${to} (${why}).`, from: next.url, to });
  const former = [next.url, ...(next.pollState.identity.formerUrls ?? [])].filter((url) => url !== to);
  next.pollState.identity.formerUrls = latest(former);
  // What was learnt about one server says nothing of the next.
  next.pollState.http.distrust = undefined;
  next.pollState.health.sunset = undefined;
  next.pollState.push.lease = undefined;
  next.pollState.identity.detour = undefined;
  next.url = to;
}

/** To be called once the chain has ended in the same feed. */
export function followMove(change: Change, result: FetchResult): void {
  const hop = permanentHop(change.next, result.hops);
  if (!hop) return;
  moveTo(change, hop.to, hop.by);
  if (hop.to === result.url && !result.private) change.next.private = false;
}

export function noteOtherUrls({ next }: Change, urls: (string | undefined)[]): void {
  const { identity } = next.pollState;
  const seen = urls.flatMap((url) => storable(url) ?? []).filter((url) => url !== next.url);
  if (seen.length > 0) identity.otherUrls = latest([...seen, ...(identity.otherUrls ?? [])]);
}

export function refuseUrl({ next }: Change, url: string): void {
  next.pollState.identity.refusedUrls = latest([url, ...(next.pollState.identity.refusedUrls ?? [])]);
}

/** A URL that a document names, unless it is too long to keep. */
export const storable = (url: string | undefined) => (url && url.length <= MAX_FEED_URL ? url : undefined);

/** The new address that a document names. Apple has publishers name it in the new feed too. */
export function announcedBy({ newUrl }: Feed, here: string[]): string | undefined {
  return newUrl && !here.includes(newUrl) ? storable(newUrl) : undefined;
}

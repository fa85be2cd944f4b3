import type { Answer, Change, Hop, Tracked } from "./types.js";

export const MAX_HOPS = 10;
/** Longer than any real feed's address, and short enough for PostgreSQL's index. */
export const MAX_FEED_URL = 2048;
const FORMER_URLS = 10;

/** The hop that ends the leading run of permanent ones, if that is a new address and no refused one is on the way. */
export function permanentHop({ url, memory }: Tracked, hops: Hop[]): Hop | undefined {
  const end = hops.findIndex((hop) => !hop.permanent);
  const run = end < 0 ? hops : hops.slice(0, end);
  const hop = run.some(({ to }) => memory.refusedUrls?.includes(to)) ? undefined : run.at(-1);
  return hop && hop.to !== url && hop.to.length <= MAX_FEED_URL ? hop : undefined;
}

export function moveTo(change: Change, to: string, why: string): void {
  const { next } = change;
  if (to === next.url) return;
  change.history.push({ kind: "moved", message: `Moved to ${to} (${why}).`, from: next.url, to });
  const former = [next.url, ...(next.memory.formerUrls ?? [])].filter((url) => url !== to);
  next.memory.formerUrls = [...new Set(former)].slice(0, FORMER_URLS);
  // What was learnt about one server says nothing of the next.
  next.memory.distrust = undefined;
  next.memory.sunset = undefined;
  next.memory.pushedUntil = undefined;
  next.url = to;
}

/** To be called once the chain has ended in the same feed. */
export function followMove(change: Change, answer: Answer): void {
  const hop = permanentHop(change.next, answer.hops);
  if (!hop) return;
  moveTo(change, hop.to, hop.by);
  if (hop.to === answer.url && !answer.private) change.next.private = false;
}

export function noteOtherUrls({ next }: Change, urls: (string | undefined)[]): void {
  const seen = urls.flatMap((url) => (url && url !== next.url && url.length <= MAX_FEED_URL ? url : []));
  if (seen.length > 0)
    next.memory.otherUrls = [...new Set([...seen, ...(next.memory.otherUrls ?? [])])].slice(0, FORMER_URLS);
}

export function refuseUrl({ next }: Change, url: string): void {
  next.memory.refusedUrls = [url, ...(next.memory.refusedUrls ?? [])].slice(0, FORMER_URLS);
}

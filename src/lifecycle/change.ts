import type { NoticeKind } from "../model/notice.js";
import type { Status } from "../model/subscription.js";
import type { Cache, Change, NewNotice, Tracked } from "./types.js";

const EVERY_NOTICE: NoticeKind[] = ["failing", "gone", "missing", "finished", "different-feed"];

/** A draft for the rules to fill in. They replace parts of its memory, and never alter one in place. */
export function beginChange(tracked: Tracked): Change {
  return { next: { ...tracked, memory: Object.assign({}, tracked.memory) }, clear: [], raise: [], history: [] };
}

/** What a message calls a feed. */
export function nameOf(feed: { url: string; title: string | null; customTitle?: string | null }): string {
  return feed.customTitle || feed.title || (URL.canParse(feed.url) && new URL(feed.url).host) || feed.url;
}

/** The one way out of `active`, so that no feed stops without a reason on record. */
export function stop(change: Change, status: Exclude<Status, "active">, reason: string, notice?: NewNotice): void {
  change.next.status = status;
  change.next.nextPollAt = null;
  change.next.memory.stoppedBecause = reason;
  change.next.memory.scheduleReason = undefined;
  change.history.push({ kind: "stopped", message: reason });
  change.clear.push(...EVERY_NOTICE);
  change.raise = notice ? [notice] : [];
}

/** So that the next poll reads a whole document, and still knows whether that is from the same address. */
export const withoutShortcuts = (cache: Cache | undefined): Cache | undefined =>
  cache && { url: cache.url, size: cache.size, wireSize: cache.wireSize };

/** Makes it active and due, with a clean slate but for a wait that its server has asked for. */
export function restart(change: Change, now: number): void {
  const { next } = change;
  const notBefore = next.memory.failure?.notBefore;
  next.status = "active";
  next.nextPollAt = now;
  next.lastError = null;
  next.memory = {
    ...next.memory,
    cache: withoutShortcuts(next.memory.cache),
    failure: notBefore && notBefore > now ? { since: now, count: 0, notBefore } : undefined,
    sunset: undefined,
    stoppedBecause: undefined,
    askedAbout: undefined,
    scheduleReason: undefined,
  };
  change.clear.push(...EVERY_NOTICE);
}

// The draft of a subscription's next state, which every rule fills in.
import type { NoticeKind } from "../model/notice.js";
import type { Status } from "../model/subscription.js";
import type { Cache, Change, FeedState, NewNotice, PollState } from "./types.js";

const EVERY_NOTICE: NoticeKind[] = ["failing", "gone", "missing", "finished", "different-feed", "feed-found"];

export const emptyPollState = (): PollState => ({ http: {}, schedule: {}, health: {}, identity: {}, push: {} });

/** A feed that has never been polled, and is due. */
export function newFeedState(url: string, isPrivate: boolean, now: number): FeedState {
  return {
    url,
    status: "active",
    title: null,
    description: null,
    siteUrl: null,
    permanentId: null,
    private: isPrivate,
    interval: null,
    polledAt: null,
    nextPollAt: now,
    lastHttpStatus: null,
    lastError: null,
    pollState: emptyPollState(),
  };
}

/** Rules may set the fields of each part of the draft's `pollState`, but never alter a field's value in place. */
export function beginChange(state: FeedState): Change {
  const { http, schedule, health, identity, push } = state.pollState;
  const parts = {
    http: { ...http },
    schedule: { ...schedule },
    health: { ...health },
    identity: { ...identity },
    push: { ...push },
  };
  return { next: { ...state, pollState: { ...state.pollState, ...parts } }, clear: [], raise: [], history: [] };
}

/** What a message calls a feed. */
export function nameOf(feed: { url: string; title: string | null; customTitle?: string | null }): string {
  return feed.customTitle || feed.title || URL.parse(feed.url)?.host || feed.url;
}

/** The one way out of `active`, so that no feed stops without a reason on record. */
export function stop(change: Change, status: Exclude<Status, "active">, reason: string, notice?: NewNotice): void {
  const { next } = change;
  next.status = status;
  next.nextPollAt = null;
  next.pollState.health.stoppedBecause = reason;
  next.pollState.schedule.reason = undefined;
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
  const { http, schedule, health, identity } = next.pollState;
  const notBefore = health.failure?.notBefore;
  next.status = "active";
  next.nextPollAt = now;
  next.lastError = null;
  http.cache = withoutShortcuts(http.cache);
  health.failure = notBefore && notBefore > now ? { since: now, count: 0, notBefore } : undefined;
  health.sunset = undefined;
  health.stoppedBecause = undefined;
  identity.askedAbout = undefined;
  schedule.reason = undefined;
  change.clear.push(...EVERY_NOTICE);
}

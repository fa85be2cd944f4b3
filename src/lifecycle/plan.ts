// What a poll's answer changes. Nothing here does I/O, or alters what it is given.

import { MINUTE } from "../duration.js";
import type { Feed } from "../formats/model.js";
import type { Traffic } from "../model/refresh.js";
import { type ArrivalKind, type Arrivals, NO_ARRIVALS, planArrivals } from "./arrivals.js";
import { beginChange, nameOf, withoutShortcuts } from "./change.js";
import { endByAnswer, endByMarker, type Moment, noteFailure, noteSuccess } from "./endings.js";
import { gapBefore, showGap, wayToOlderPages } from "./gaps.js";
import {
  adoptIdentity,
  askAbout,
  type Comparison,
  closeQuestion,
  compareIds,
  judgeFeed,
  noteSteadyId,
  noteTrial,
  type Occupant,
} from "./identity.js";
import { type Item, type KnownEntry, shorten } from "./items.js";
import { matchEntries } from "./matching.js";
import { announcedBy, followMove, noteOtherUrls, permanentHop, refuseUrl, storable } from "./moves.js";
import { notePage } from "./pages.js";
import { adoptOffer, checkHub } from "./push-trust.js";
import { hintsOf, notePosts, noteTurnover, schedule, windowOf } from "./schedule.js";
import { checkShortcut, noteBody, noteEmpty, noteUnsent } from "./shortcuts.js";
import { NO_TRAFFIC, trafficOf } from "./traffic.js";
import type { Change, FeedState, FetchedFeed, FetchResult, NewNotice, Period } from "./types.js";

export interface Plan extends Change {
  arrivals: Arrivals;
  traffic?: Traffic;
  /** Entries may have been missed, and `url` is the feed's page of older ones. */
  gap?: Period & { url: string; placedAt: number };
  /** It was made without knowing of another subscription at the new address, and does not hold if there is one. */
  needsFreeAddress?: boolean;
}

/** A document's entries, with what is stored that bears on them. */
export interface Listing {
  items: Item[];
  known: KnownEntry[];
  occupant?: Occupant;
}

/** One answer of a poll, and how it came about. A poll has several where the feed names a new address. */
export interface PollStep {
  result: FetchResult;
  /** The answer is from the address that the feed's own document, stored just before, names as its new one. */
  announced?: boolean;
  /** The address that this document names gave a feed, which is planned next. */
  movingOn?: boolean;
  /** The poll is the subscription's first, though a document earlier in it may have been stored already. */
  first?: boolean;
  /** The subscription's address fails, and the feed was found in this answer instead. */
  rescued?: boolean;
  /** For the notice, should this failure raise one. */
  offers?: NewNotice["offers"];
  /** The feeds that a followed page names were tried, and these have its posts. */
  newFeeds?: NewNotice["offers"];
}

export interface Poll extends PollStep, Moment, Listing {
  random: number;
  /** When the refresh began: what it brings arrives together. */
  startedAt: number;
}

const RETRY_WHEN_OFFLINE = 10 * MINUTE;
const CUT_OFF = "The feed was cut off before its end.";
const ENDED_ELSEWHERE = "A temporary redirect leads to a feed that has ended.";

export const isCutOff = ({ warnings }: Feed): boolean => warnings.some(({ code }) => code === "truncated");

/** Whether an answer says that the feed works. */
export const isSound = (result: FetchResult): boolean =>
  result.kind === "feed" ? !isCutOff(result.feed) : !["failure", "ended", "host-paused"].includes(result.kind);

export function plan(state: FeedState, poll: Poll): Plan {
  const { result, now } = poll;
  const change: Plan = { arrivals: NO_ARRIVALS, needsFreeAddress: !poll.occupant, ...beginChange(state) };
  const { next } = change;
  if (result.kind === "host-paused") return takePause(change, result);
  if (result.kind === "failure" && result.offline) return takeOffline(change, poll);

  next.polledAt = now;
  next.pollState.health.excusedAt = undefined;
  next.lastHttpStatus = result.response.status ?? null;
  if (result.kind === "feed") takeDocument(change, state, result, poll);
  else if (result.kind === "failure") takeFailure(change, result.message, poll);
  else if (result.kind === "ended") takeFailure(change, ENDED_ELSEWHERE, poll);
  else takeUnchanged(change, state, result, now);
  notePage(change, result, poll);
  if (next.status === "active") schedule(next, now, poll.random);
  change.traffic = trafficOf(state, result, change.arrivals.unchanged, now);
  return change;
}

/** Entries that a hub has pushed. */
export function planPush(state: FeedState, { items, known }: Listing, now: number): Plan {
  const change = beginChange(state);
  const { http, schedule, identity } = change.next.pollState;
  const matches = matchEntries(items, known, { whole: false, listed: identity.listed?.count });
  const arrivals = planArrivals(items, matches, { now, placedAt: now, kind: "new" });
  notePosts(schedule, arrivals.add, state.polledAt, now);
  // A late push may hold an old version, which the next poll must be able to put right.
  if (arrivals.update.length > 0) http.cache = withoutShortcuts(http.cache);
  return { ...change, arrivals };
}

/** Entries from a page of older ones: read and at their dates or, where they fill a gap, unread and at `placedAt`. */
export function planOlderPage(state: FeedState, { items, known }: Listing, now: number, placedAt?: number): Plan {
  const placing =
    placedAt === undefined
      ? ({ placedAt: now, kind: "backfill", readBefore: now } as const)
      : ({ placedAt, kind: "new" } as const);
  const arrivals = planArrivals(items, matchEntries(items, known, { whole: false }), { now, ...placing });
  // Such pages hold old versions.
  return { ...beginChange(state), arrivals: { ...arrivals, update: [] } };
}

function takePause(change: Plan, result: FetchResult & { until: number }): Plan {
  const { next } = change;
  if (result.cost.requests > 0) change.traffic = { ...NO_TRAFFIC, ...result.cost };
  if (next.nextPollAt !== null && next.nextPollAt < result.until) {
    next.nextPollAt = result.until;
    next.pollState.schedule.reason = "When the pause that its host has asked for is over.";
  }
  return change;
}

function takeOffline(change: Plan, { now, random }: Poll): Plan {
  const { next } = change;
  next.pollState.health.excusedAt = now;
  if (next.pollState.health.failure) schedule(next, now, random);
  else {
    next.nextPollAt = now + RETRY_WHEN_OFFLINE;
    next.pollState.schedule.reason = "Soon, as this machine's network seemed to be down.";
  }
  return change;
}

function takeFailure(change: Change, error: string, poll: Poll): void {
  const { result } = poll;
  const { announcedUrl } = change.next.pollState.identity;
  if (endByAnswer(change, result, poll.offers)) {
    change.next.lastError = result.kind === "failure" ? error : null;
    // So that resuming goes on with the document that is still served.
    if (poll.announced && announcedUrl) refuseUrl(change, announcedUrl);
  } else if (poll.announced) {
    change.next.lastError = `The new address that the feed names does not work, so it is still read at this one. ${error}`;
  } else {
    noteFailure(change, result, error, poll);
  }
}

function takeUnchanged(change: Change, state: FeedState, result: FetchResult, now: number): void {
  const { http, schedule, health, identity } = change.next.pollState;
  noteSuccess(change, now);
  noteSteadyId(identity);
  noteTurnover(schedule, 0, 0, now);
  if (result.hops.length === 0 && !identity.announcedUrl) closeQuestion(change);
  // The document is the one that was last read, so it is the same feed unless that one was in doubt.
  if (!identity.askedAbout && !identity.detour && !http.cache?.empty) followMove(change, result);
  checkShortcut(change, state, result, [], now);
  if (result.kind === "same-body") noteBody(change, result, result.body, now);
  else noteUnsent(change, result);
  // A 304 may leave out what has not changed.
  const keeps = result.kind === "not-modified";
  health.sunset = result.response.sunset ?? (keeps ? health.sunset : undefined);
  const fresh = result.response.freshFor ?? (keeps ? schedule.hints?.fresh : undefined);
  schedule.hints = { ...schedule.hints, fresh };
}

function takeDocument(change: Plan, state: FeedState, result: FetchedFeed, poll: Poll): void {
  const { feed, delta } = result;
  const { items, known, now } = poll;
  const { pollState } = change.next;
  const first = poll.first || pollState.http.fullAt === undefined;
  const hop = permanentHop(state, result.hops);
  const elsewhere =
    pollState.http.cache?.url !== result.url || hop !== undefined || compareIds(state, feed) === "different";
  const { imported } = pollState;
  const otherSource = imported?.otherSource;
  const evidence = { whole: !delta, elsewhere, otherSource, listed: pollState.identity.listed?.count };
  const matches = matchEntries(items, known, evidence);
  const comparison: Comparison = { ...poll, result, matches, hop, first };
  const verdict = judgeFeed(state, comparison);
  const cutOff = isCutOff(feed);

  if (verdict === "stranger") {
    const other = nameOf({ url: result.url, title: feed.title ? shorten(feed.title, 200) : null });
    takeFailure(change, `A temporary redirect leads to a different feed, “${other}”.`, poll);
    return;
  }
  if (cutOff) takeFailure(change, CUT_OFF, poll);
  else noteSuccess(change, now);
  if (!cutOff && (verdict === "different" || verdict === "occupied")) askAbout(change, comparison);
  if (verdict === "empty" || verdict === "occupied" || (verdict === "different" && matches.size === 0 && !delta))
    return;
  noteOtherUrls(change, [result.url, feed.selfUrl]);

  // Above what the last poll brought, even where the clock has stood still.
  const placedAt = first ? now : Math.max(poll.startedAt, Math.min((state.polledAt ?? 0) + 1, now + 1));
  const kind: ArrivalKind = first || otherSource ? "first" : "new";
  // What the new source lists from before the stored entries is no news.
  const readBefore = otherSource ? latestDate([...matches.keys()]) : imported?.readBefore;
  const editing = { now, polledAt: state.polledAt, imported: Boolean(imported), fromPage: Boolean(result.listed) };
  const placing = { placedAt, kind, readBefore, ...editing };
  if (verdict === "on-trial") noteTrial(change, comparison);
  if (cutOff) {
    // What is missing from it may only have been cut off, so a likeness to that waits for a whole document.
    const certain = matchEntries(items, known, { ...evidence, whole: false });
    const beyondDoubt = items.filter((item) => certain.has(item) || !matches.has(item));
    change.arrivals = planArrivals(beyondDoubt, certain, placing);
    return;
  }
  change.arrivals = planArrivals(items, matches, placing);
  const news = change.arrivals.add;
  if (first) notePosts(pollState.schedule, items, null, now);
  else notePosts(pollState.schedule, news, state.polledAt, now);
  if (!first && !delta) noteTurnover(pollState.schedule, items.length, news.length, now);
  if (!first && !delta && verdict === "same" && matches.size === 0)
    noteGap(change, gapBefore(items, state), feed, placedAt);
  if (verdict === "same") followMove(change, result);
  // Until the subscription has moved to an announced address, polls go on asking the old one.
  if (poll.announced && change.next.url === state.url) return;

  if (!hop) checkShortcut(change, state, result, news, now);
  if (!hop && !first) checkHub(change, state, news, now);
  if (delta) noteUnsent(change, result);
  else noteBody(change, result, result.body, now);
  if (items.length > 0) pollState.imported = undefined;
  else if (!delta) noteEmpty(change, state);
  if (verdict === "same") adoptDocument(change, comparison, poll);
}

/** Just before it, since a page gives a later post of that day the same date. */
const latestDate = (items: Item[]) => items.reduce((latest, { published }) => Math.max(latest, published ?? 0), 0) - 1;

function noteGap(change: Plan, gap: Period | undefined, feed: Feed, placedAt: number): void {
  const way = wayToOlderPages(feed);
  const url = way && storable(feed.paging?.[way]);
  if (gap && url) change.gap = { ...gap, url, placedAt };
  else if (gap) showGap(change, gap);
}

/** Takes over what a document says of its feed. */
function adoptDocument(change: Plan, comparison: Comparison, { announced, movingOn }: Poll): void {
  const { result, items, now } = comparison;
  const { feed, response } = result;
  const { next } = change;
  const { schedule, health, identity } = next.pollState;
  adoptIdentity(change, comparison, change.arrivals.add.length > 0);
  adoptOffer(change, result);
  const description = feed.description ? shorten(feed.description, 1000) : null;
  const siteUrl = storable(feed.siteUrl) ?? next.siteUrl;
  const { title, permanentId } = next;
  // Copies, since a parsed string is a slice of its document and would keep all of it in memory.
  Object.assign(next, structuredClone({ title, permanentId, description, siteUrl }));
  next.pollState.iconUrl = storable(feed.icon ?? feed.itunes?.image);
  schedule.hints = { fresh: response.freshFor, ...hintsOf(feed) };
  if (!result.delta && items.length > 0) schedule.window = windowOf(items, now);
  health.sunset = response.sunset;
  identity.announcedUrl = announcedBy(feed, [result.url, next.url]);
  if (!identity.announcedUrl || announced) closeQuestion(change);
  if (!movingOn) endByMarker(change, feed);
}

import { MINUTE } from "../duration.js";
import type { Feed } from "../formats/model.js";
import type { Traffic } from "../model/refresh.js";
import { type Arrivals, NO_ARRIVALS, planArrivals } from "./arrivals.js";
import { beginChange, withoutShortcuts } from "./change.js";
import { endByAnswer, endByMarker, type Moment, noteFailure, noteSuccess } from "./endings.js";
import { adoptId, askAbout, compareIds, isSameFeed, noteSteadyId, titleOf } from "./identity.js";
import { type Item, type Known, shorten } from "./items.js";
import { matchEntries } from "./matching.js";
import { followMove, noteOtherUrls, permanentHop, refuseUrl } from "./moves.js";
import { hintsOf, notePosts, noteTurnover, schedule } from "./schedule.js";
import { auditShortcut, noteBody, noteEmpty, noteUnsent } from "./shortcuts.js";
import { trafficOf } from "./traffic.js";
import type { Answer, Change, FeedAnswer, NewNotice, Tracked } from "./types.js";

export interface Plan extends Change {
  arrivals: Arrivals;
  traffic?: Traffic;
}

/** A document's entries, with the stored ones that they may be. */
export interface Listing {
  items: Item[];
  known: Known[];
}

export interface Poll extends Moment, Listing {
  answer: Answer;
  random: number;
  /** When the refresh began: what it brings arrives together. */
  startedAt: number;
  /** The answer is from the address that the feed's own document, stored just before, names as its new one. */
  announced?: boolean;
  /** The address that this document names gave a feed, which is planned next. */
  movingOn?: boolean;
  /** The poll is the subscription's first, though a document earlier in it may have been stored already. */
  first?: boolean;
  /** The feed was lost, and `isLostFeed` has recognised it in this answer. */
  found?: boolean;
  /** For the notice, should the feed turn `missing`. */
  offers?: NewNotice["offers"];
}

const RETRY_WHEN_OFFLINE = 10 * MINUTE;
const CUT_OFF = "The feed was cut off before its end.";
const ENDED_ELSEWHERE = "A temporary redirect leads to a feed that has ended.";

export const isCutOff = ({ warnings }: Feed): boolean => warnings.some(({ code }) => code === "truncated");

/** Whether an answer says that the feed works. */
export const isSound = (answer: Answer): boolean =>
  answer.kind === "feed" ? !isCutOff(answer.feed) : answer.kind !== "failure" && answer.kind !== "ended";

/** What a poll's answer changes. It does no I/O, and alters nothing that it is given. */
export function plan(tracked: Tracked, poll: Poll): Plan {
  const { answer, now } = poll;
  const change = beginChange(tracked);
  const { next } = change;
  if (answer.kind === "failure" && answer.offline) {
    next.memory.excusedAt = now;
    if (!next.memory.failure) {
      next.nextPollAt = now + RETRY_WHEN_OFFLINE;
      next.memory.scheduleReason = "Soon, as this machine's network seemed to be down.";
    } else schedule(next, now, poll.random);
    return { ...change, arrivals: NO_ARRIVALS };
  }

  next.polledAt = now;
  next.memory.excusedAt = undefined;
  next.lastHttpStatus = answer.said.status ?? null;
  let arrivals = NO_ARRIVALS;
  if (answer.kind === "feed") arrivals = takeDocument(change, tracked, answer, poll);
  else if (answer.kind === "failure") takeFailure(change, answer.message, poll);
  else if (answer.kind === "ended") takeFailure(change, ENDED_ELSEWHERE, poll);
  else takeUnchanged(change, answer, now);
  if (next.status === "active") schedule(next, now, poll.random);
  return { arrivals, traffic: trafficOf(tracked, answer, arrivals.unchanged, now), ...change };
}

/** Entries that came without a poll: pushed, or read from an archive page, whose entries arrive as read. */
export function planDelivery(tracked: Tracked, { items, known }: Listing, from: "push" | "archive", now: number): Plan {
  const change = beginChange(tracked);
  const matches = matchEntries(items, known, { whole: false });
  if (from === "archive") {
    // An archive holds old versions.
    const arrivals = planArrivals(items, matches, { now, byDate: true, readBefore: now });
    return { ...change, arrivals: { ...arrivals, update: [] } };
  }
  const arrivals = planArrivals(items, matches, { now, byDate: false });
  notePosts(change.next.memory, arrivals.add, tracked.polledAt, now);
  // A late push may hold an old version, which the next poll must be able to put right.
  if (arrivals.update.length > 0) change.next.memory.cache = withoutShortcuts(tracked.memory.cache);
  return { ...change, arrivals };
}

function takeFailure(change: Change, error: string, poll: Poll): void {
  const { answer } = poll;
  const { announcedUrl } = change.next.memory;
  if (endByAnswer(change, answer)) {
    change.next.lastError = answer.kind === "failure" ? error : null;
    // So that resuming goes on with the document that is still served.
    if (poll.announced && announcedUrl) refuseUrl(change, announcedUrl);
  } else if (poll.announced) {
    change.next.lastError = `The new address that the feed names does not work. ${error}`;
  } else {
    noteFailure(change, answer, error, poll);
  }
}

function takeUnchanged(change: Change, answer: Answer, now: number): void {
  const { next } = change;
  const { memory } = next;
  noteSuccess(change, now);
  noteSteadyId(next);
  noteTurnover(memory, 0, 0, now);
  if (!memory.askedAbout) followMove(change, answer);
  if (answer.kind === "same-body") noteBody(change, answer, answer.body, now);
  else noteUnsent(change, answer);
  // A 304 may leave out what has not changed.
  const before = answer.kind === "not-modified" ? memory : {};
  memory.sunset = answer.said.sunset ?? before.sunset;
  memory.hints = Object.assign({}, memory.hints, { fresh: answer.said.freshFor ?? before.hints?.fresh });
}

function takeDocument(change: Change, tracked: Tracked, answer: FeedAnswer, poll: Poll): Arrivals {
  const { feed, delta } = answer;
  const { items, known, now } = poll;
  const { memory } = change.next;
  const first = poll.first || memory.fullAt === undefined;
  const cutOff = isCutOff(feed);
  const hop = permanentHop(tracked, answer.hops);
  const elsewhere = memory.cache?.url !== answer.url || hop !== undefined || compareIds(tracked, feed) === "different";
  const matches = matchEntries(items, known, { whole: !delta, elsewhere });
  // A delta answers this feed's own validator, and so vouches for the entries that it leaves out.
  const shared = delta ? Math.max(matches.size, 1) : matches.size;
  const same = first || poll.found || isSameFeed(tracked, feed, shared, hop !== undefined);

  if (cutOff) takeFailure(change, CUT_OFF, poll);
  else noteSuccess(change, now);
  if (!same && !cutOff) askAbout(change, feed, hop?.to ?? tracked.url, shared);
  if (!same && shared === 0) return NO_ARRIVALS;
  noteOtherUrls(change, [answer.url, feed.selfUrl]);

  // Above what the last poll brought, even where the clock has stood still.
  const arrival = first ? now : Math.max(poll.startedAt, Math.min((tracked.polledAt ?? 0) + 1, now + 1));
  const placing = { now: arrival, byDate: first, readBefore: memory.imported?.readBefore };
  if (cutOff) {
    // What is missing from it may only have been cut off, so a likeness to that waits for a whole document.
    const certain = matchEntries(items, known, { whole: false, elsewhere });
    return planArrivals(
      items.filter((item) => certain.has(item) || !matches.has(item)),
      certain,
      placing,
    );
  }
  const arrivals = planArrivals(items, matches, placing);
  if (!first && !delta) noteTurnover(memory, items.length, arrivals.add.length, now);
  if (first) notePosts(memory, items, null, now);
  else notePosts(memory, arrivals.add, tracked.polledAt, now);
  if (same) followMove(change, answer);
  // Until the subscription has moved to an announced address, polls go on asking the old one.
  if (poll.announced && change.next.url === tracked.url) return arrivals;

  if (!hop) auditShortcut(change, tracked, answer.said, arrivals.add, now);
  if (delta) noteUnsent(change, answer);
  else noteBody(change, answer, answer.body, now);
  if (items.length > 0) memory.imported = undefined;
  else if (!delta) noteEmpty(change, tracked);
  if (same) adoptDocument(change, answer, poll);
  return arrivals;
}

function adoptDocument(change: Change, { feed, said, url }: FeedAnswer, poll: Poll): void {
  const { next } = change;
  const { memory } = next;
  adoptId(change, feed);
  next.title = titleOf(feed) ?? next.title;
  next.description = feed.description ? shorten(feed.description, 1000) : null;
  next.siteUrl = short(feed.siteUrl) ?? next.siteUrl;
  memory.iconUrl = short(feed.icon ?? feed.itunes?.image);
  memory.hints = { fresh: said.freshFor, ...hintsOf(feed) };
  memory.sunset = said.sunset;
  memory.announcedUrl = announcedBy(feed, [url, next.url]);
  const hub = short(said.hub ?? feed.hubs[0]);
  memory.push = hub || feed.cloud ? { hub, topic: short(said.topic ?? feed.selfUrl), cloud: feed.cloud } : undefined;
  if (memory.askedAbout && (!memory.announcedUrl || poll.announced)) {
    memory.askedAbout = undefined;
    change.clear.push("different-feed");
  }
  if (!poll.movingOn) endByMarker(change, feed);
}

const short = (url: string | undefined) => (url && url.length <= 2048 ? url : undefined);

/** The new address that a document names. Apple has publishers name it in the new feed too. */
export function announcedBy({ newUrl }: Feed, here: string[]): string | undefined {
  return newUrl && !here.includes(newUrl) ? short(newUrl) : undefined;
}

/** Puts off a poll whose host has asked for a pause. */
export function planWait(tracked: Tracked, until: number): Plan {
  const change = beginChange(tracked);
  if (tracked.nextPollAt !== null && tracked.nextPollAt < until) {
    change.next.nextPollAt = until;
    change.next.memory.scheduleReason = "When the pause that its host has asked for is over.";
  }
  return { ...change, arrivals: NO_ARRIVALS };
}

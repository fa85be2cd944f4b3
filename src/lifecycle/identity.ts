// Is the feed in an answer the one that the user subscribed to?

import { DAY } from "../duration.js";
import type { Feed } from "../formats/model.js";
import { bareLink } from "../links.js";
import type { FeedIdentity, Question } from "../model/notice.js";
import { nameOf, stop } from "./change.js";
import { type Item, type KnownEntry, shorten } from "./items.js";
import type { Change, FeedState, FetchedFeed, Hop, IdentityState } from "./types.js";

const UNRELIABLE = 2;
/** After so many polls that brought entries, a title counts as part of what a feed is. */
const STEADY_TITLE = 3;
/** How long a redirect to a feed that is only somewhat alike is followed on trial. */
const TRIAL = 7 * DAY;
const SAMPLE = { entries: 50, characters: 5 };

/** Another subscription of the user's, at the address that a permanent redirect leads to. */
export interface Occupant {
  /** Its own, and its former ones. */
  urls: string[];
  titles: (string | null)[];
}

/** A document beside the subscription's stored entries. */
export interface Comparison {
  result: FetchedFeed;
  items: Item[];
  matches: Map<Item, KnownEntry>;
  /** The permanent redirect to a new address, if there is one. */
  hop?: Hop;
  occupant?: Occupant;
  /** Nothing has been read from the subscription's address yet. */
  first?: boolean;
  /** Its own address fails, and this answer is from where it was looked for. */
  rescued?: boolean;
  now: number;
}

export type Verdict =
  | "same"
  /** Behind a redirect and only somewhat alike: its entries are stored, and nothing else is taken from it. */
  | "on-trial"
  /** Behind a redirect and without entries, which shows nothing. */
  | "empty"
  /** The user is asked. */
  | "different"
  /** Another of the user's subscriptions, and not shown to be the same feed. The user is asked. */
  | "occupied"
  /** Different, and behind a temporary redirect. */
  | "stranger";

type Named = FeedState & { customTitle?: string | null };

export function judgeFeed(state: Named, comparison: Comparison): Verdict {
  const { result, items, matches, hop, occupant, first, now } = comparison;
  const { identity, http } = state.pollState;
  const ids = compareIds(state, result.feed);
  // A delta answers this feed's own validator, and so vouches for the entries that it leaves out.
  const related = result.delta || matches.size > 0 || sharesTitle(state, result.feed);
  const mostly = () => (result.delta ? !identity.detour : sharesMostEntries(identity, comparison));
  const isEmpty = items.length === 0 && !result.delta;

  if (hop && occupant) {
    if (isEmpty) return "empty";
    return ids !== "different" && (mostly() || (first && isTwin(state, occupant))) ? "same" : "occupied";
  }
  if (first || (http.cache?.empty && !identity.listed && ids !== "different")) return "same";
  const usualUrl = identity.listed?.url ?? http.cache?.url ?? state.url;
  if (!hop && (result.hops.length === 0 || withoutQuery(result.url) === withoutQuery(usualUrl))) {
    const renamed = (identity.steadyTitle ?? 0) >= STEADY_TITLE && !isEmpty && titleOf(result.feed) !== null;
    return related || ids === "equal" || (ids === "lacking" && !renamed) ? "same" : "different";
  }
  if (isEmpty) return "empty";
  if (ids === "equal" || comparison.rescued || (mostly() && (ids === "lacking" || !hop))) return "same";
  if (ids === "different" || !related) return hop ? "different" : "stranger";
  return isOnTrial(identity, comparison) && trialIsOver(identity, now) ? "same" : "on-trial";
}

const withoutQuery = (url: string) => url.split("?", 1)[0];

const isOnTrial = ({ detour }: IdentityState, { result, hop }: Comparison) =>
  detour?.permanent === Boolean(hop) && withoutQuery(detour.url) === withoutQuery(hop?.to ?? result.url);

export const trialIsOver = ({ detour }: IdentityState, now: number): boolean => now - (detour?.since ?? now) >= TRIAL;

export function noteTrial({ next: { pollState } }: Change, comparison: Comparison): void {
  const { result, hop, now } = comparison;
  if (!isOnTrial(pollState.identity, comparison))
    pollState.identity.detour = { url: hop?.to ?? result.url, since: now, permanent: Boolean(hop) };
}

/** Both ways, and against what the subscription's own address last listed: never what a redirect has brought since. */
function sharesMostEntries({ listed, detour }: IdentityState, { items, matches }: Comparison): boolean {
  if (!listed) return !detour && matches.size * 2 >= items.length;
  const sample = listed.sample.split(" ");
  const matched = new Set([...matches.values()].map(shortHash));
  const shared = (listed.count * sample.filter((hash) => matched.has(hash)).length) / sample.length;
  return shared * 2 >= Math.max(listed.count, items.length);
}

const shortHash = ({ hash }: { hash: string }) => hash.slice(0, SAMPLE.characters);

/** Of a subscription that has read nothing yet, only its imported title and its address are known. */
function isTwin({ url, title, customTitle }: Named, { urls, titles }: Occupant): boolean {
  const name = customTitle ?? title;
  return urls.map(bareLink).includes(bareLink(url)) || (name !== null && titles.includes(name));
}

/** RSS 1.0's `rdf:about` is an address, not a permanent id. */
function permanentIdOf(feed: Feed): string | null {
  const isRdf = feed.format === "rss" && (feed.version === "1.0" || feed.version === "0.90");
  const id = feed.podcast?.guid ?? (isRdf ? undefined : feed.id);
  return id ? shorten(id, 2000) : null;
}

const titleOf = (feed: Feed): string | null => (feed.title ? shorten(feed.title, 500) : null);

export function compareIds({ permanentId, pollState }: FeedState, feed: Feed): "equal" | "different" | "lacking" {
  const id = permanentIdOf(feed);
  if (!id || !permanentId || (pollState.identity.idChanges ?? 0) >= UNRELIABLE) return "lacking";
  return id === permanentId ? "equal" : "different";
}

const sharesTitle = (state: FeedState, feed: Feed) => state.title !== null && state.title === titleOf(feed);

/** For a document that came without a poll. `shared` is the number of its entries that are stored already. */
export function isRelated(state: FeedState, feed: Feed, shared: number): boolean {
  const ids = compareIds(state, feed);
  return ids === "equal" || (ids === "lacking" && (shared > 0 || sharesTitle(state, feed)));
}

/** Nothing has pointed to a feed that is merely found on the site, so it takes more to be the lost one. */
export function isLostFeed(state: FeedState, feed: Feed, shared: number): boolean {
  return compareIds(state, feed) === "equal" || (shared > 0 && sharesTitle(state, feed));
}

/** Takes the id, the title and the list of entries of a document that is the same feed. */
export function adoptIdentity(
  { next, history }: Change,
  { result, items, first }: Comparison,
  broughtEntries: boolean,
): void {
  const { identity } = next.pollState;
  const [id, title] = [permanentIdOf(result.feed), titleOf(result.feed)];
  if (compareIds(next, result.feed) === "different") {
    identity.idChanges = (identity.idChanges ?? 0) + 1;
    const more = identity.idChanges >= UNRELIABLE ? " It keeps changing, so it no longer counts." : "";
    history.push({ kind: "id-changed", message: `The feed's id changed from ${next.permanentId} to ${id}.${more}` });
  } else noteSteadyId(identity);
  next.permanentId = id ?? next.permanentId;

  const { steadyTitle = 0 } = identity;
  // A parked domain's empty feed must not open the way for what follows it.
  if (items.length === 0 && steadyTitle >= STEADY_TITLE) return;
  if (!first && title && next.title && title !== next.title) identity.steadyTitle = -1;
  else if (broughtEntries && steadyTitle >= 0) identity.steadyTitle = Math.min(steadyTitle + 1, STEADY_TITLE);
  next.title = title ?? next.title;
  if (items.length === 0 || result.delta) return;
  const sample = items.slice(0, SAMPLE.entries).map(shortHash).join(" ");
  identity.listed = { url: result.url, count: items.length, sample };
}

export function noteSteadyId(identity: IdentityState): void {
  if ((identity.idChanges ?? 0) < UNRELIABLE) identity.idChanges = undefined;
}

const describe = (feed: FeedIdentity) => `“${nameOf(feed)}” (${feed.id ? `id ${feed.id}` : "no id"}, ${feed.url})`;

/** Asks the user, once, about a different feed. With no entry in common, polling waits for the answer. */
export function askAbout(change: Change, { result, hop, occupant, matches }: Comparison): void {
  const { next } = change;
  const url = hop?.to ?? next.url;
  const shared = result.delta ? Math.max(matches.size, 1) : matches.size;
  const question: Question = {
    current: { title: next.title ?? nameOf(next), id: next.permanentId, url: next.url },
    other: { title: titleOf(result.feed), id: permanentIdOf(result.feed), url },
    shared,
  };
  const [which, ask] = occupant
    ? ["another feed that you subscribe to", "Are they the same feed?"]
    : ["a different feed", "Start a new subscription?"];
  const message =
    `${describe(question.current)} now leads to ${which}, ${describe(question.other)}. ` +
    `They share ${shared} ${shared === 1 ? "entry" : "entries"}. ${ask}`;
  const notice = { kind: "different-feed", message, question } as const;
  // The other subscription collects the entries meanwhile, and this one may yet come back by itself.
  if (shared === 0 && !occupant) stop(change, "held", "Its address now leads to a different feed.", notice);
  else if (next.pollState.identity.askedAbout !== url) change.raise.push(notice);
  next.pollState.identity.askedAbout = url;
}

/** The feed is itself again, at its own address. */
export function closeQuestion({ next: { pollState }, clear }: Change): void {
  if (pollState.identity.askedAbout) clear.push("different-feed");
  pollState.identity.askedAbout = undefined;
  pollState.identity.detour = undefined;
}

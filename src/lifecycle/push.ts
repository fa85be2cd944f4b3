import { DAY, HOUR, MINUTE } from "../duration.js";
import type { Cloud, Feed } from "../formats/model.js";
import { isRelated } from "./identity.js";
import { matchEntries } from "./matching.js";
import { announcedBy } from "./moves.js";
import { isCutOff, type Listing } from "./plan.js";
import type { FeedState } from "./types.js";

/** Where a feed can be pushed from, and what it is called there. */
export interface Offer {
  kind: "websub" | "cloud";
  hub: string;
  topic: string;
}

/** One subscription at a hub or a cloud. */
export interface Channel extends Offer {
  token: string;
  subscriptionId: number;
  userId: number;
  /** When to ask again or, once it is ending, to forget it. */
  renewAt: number;
  publicUrl: string;
  secret: string;
  /** The subscription's address and rights when it began. */
  feedUrl: string;
  private: boolean;
  /** The request that awaits verification. After `unsubscribe` the channel is ending. */
  asked?: "subscribe" | "unsubscribe";
  /** Requests since the last one that was granted. */
  attempts: number;
  leaseUntil?: number;
  error?: string;
  pushedAt?: number;
  /** When it last made its feed due, and when it is to do so again. */
  nudgedAt?: number;
  nudgeAt?: number;
}

/** A subscription, as far as push cares. */
export type Pushable = FeedState & { role: string; credentials?: unknown; siteHeaders?: unknown };

const hasSecrets = ({ credentials, siteHeaders }: Pushable) => Boolean(credentials || siteHeaders);

/** The largest push that is taken. */
export const MOST_PUSH_BYTES = 5_000_000;
export const CLOUD_LEASE = 25 * HOUR;
export const WANTED_LEASE = 10 * DAY;
const LONGEST_LEASE = 30 * DAY;
const FIRST_RETRY = 15 * MINUTE;
const AFTER_DENIAL = 7 * DAY;
const BETWEEN_NUDGES = MINUTE;
const LOOK_AGAIN = 5 * MINUTE;

function cloudUrl({ domain, port = 80, path = "/", protocol = "" }: Cloud): URL | null {
  if (!domain || !/^https?-post$/i.test(protocol)) return null;
  const scheme = port === 443 || /^https/i.test(protocol) ? "https" : "http";
  return URL.parse(`${scheme}://${domain}:${port}${path.startsWith("/") ? "" : "/"}${path}`);
}

/** A feed's address can be a secret, so a third party is told only the one that the feed gives itself. */
export function offerOf(feed: Pushable): Offer | undefined {
  const { hub, topic, cloud } = feed.pollState.push.offer ?? {};
  if (feed.role !== "feed" || feed.status !== "active") return undefined;
  // A hub may push the whole feed, and a refused push would leave its entries to the daily poll.
  const fits = (feed.pollState.http.cache?.size ?? 0) <= MOST_PUSH_BYTES;
  if (hub && topic && fits && /^https?:\/\//i.test(hub)) return { kind: "websub", hub, topic };
  const url = cloud && cloudUrl(cloud);
  const own = new URL(feed.url);
  const name = topic ?? (url?.hostname === own.hostname && !own.search && !hasSecrets(feed) ? feed.url : undefined);
  return url && name ? { kind: "cloud", hub: url.href, topic: name } : undefined;
}

/** Whether a feed's channels have to be looked at again after this change. */
export function changesPush(before: Pushable, after: Pushable): boolean {
  if (!before.pollState.push.offer && !after.pollState.push.offer) return false;
  const terms = (feed: Pushable) => JSON.stringify([offerOf(feed), feed.url, feed.private]);
  return terms(before) !== terms(after);
}

/** When a channel next needs a step. */
export const dueAt = ({ renewAt, nudgeAt = Infinity }: Channel): number => Math.min(renewAt, nudgeAt);

/** Whether a channel is still the one that its feed offers. */
export function serves(channel: Channel, feed: Pushable): boolean {
  const offer = offerOf(feed);
  const same = offer?.kind === channel.kind && offer.hub === channel.hub && offer.topic === channel.topic;
  return same && channel.asked !== "unsubscribe" && channel.feedUrl === feed.url && channel.private === feed.private;
}

/** Counts as a failure until it is granted, so that a silent hub is backed off from too. */
export function asking(channel: Channel, now: number): Channel {
  const renewAt = now + Math.min(FIRST_RETRY * 2 ** channel.attempts, DAY);
  const error = channel.error ?? (channel.asked && "The hub took the request, but has not verified it.");
  return { ...channel, asked: "subscribe", attempts: channel.attempts + 1, renewAt, error };
}

export function granted(channel: Channel, lease: number, now: number): Channel {
  const length = Math.round(Math.min(lease, LONGEST_LEASE));
  const renewAt = now + Math.max(Math.round(length * 0.8), FIRST_RETRY);
  return { ...channel, asked: undefined, attempts: 0, error: undefined, leaseUntil: now + length, renewAt };
}

export function denied(channel: Channel, error: string, now: number): Channel {
  return { ...channel, asked: undefined, leaseUntil: undefined, error, renewAt: now + AFTER_DENIAL };
}

export function ending(channel: Channel, now: number): Channel {
  return { ...channel, asked: "unsubscribe", leaseUntil: undefined, nudgeAt: undefined, renewAt: now + HOUR };
}

/**
 * Takes word that a feed has changed. However often it comes, the feed is due once a minute at most.
 * One more poll follows, since the first may have been under way already, or be answered from a cache.
 */
export function notified(channel: Channel, now: number): { channel: Channel; due: boolean } {
  const { nudgedAt = -Infinity } = channel;
  if (Math.abs(now - nudgedAt) < BETWEEN_NUDGES)
    return { channel: { ...channel, nudgeAt: nudgedAt + BETWEEN_NUDGES }, due: false };
  return { channel: { ...channel, pushedAt: now, nudgedAt: now, nudgeAt: now + LOOK_AGAIN }, due: true };
}

/** A personal or filtered feed often names the public one as its topic, whose pushes tell only a part. */
export function isPersonal({ topic }: Channel, feed: Pushable): boolean {
  const [own, named] = [new URL(feed.url), URL.parse(topic)];
  if (hasSecrets(feed) || own.search !== named?.search) return true;
  // As /tag/birds/feed or /feed/SECRET is of /feed.
  const stepsOf = ({ pathname }: URL) => pathname.split("/").filter(Boolean);
  const [steps, fewer] = [stepsOf(own), stepsOf(named)];
  return (
    own.host === named.host &&
    fewer.length > 0 &&
    steps.length > fewer.length &&
    fewer.every((step) => steps.includes(step))
  );
}

/** Whether a signed push may be stored as it is. Anything else is only a reason to poll. */
export function isBelievable(channel: Channel, state: Pushable, pushed: Feed, { items, known }: Listing): boolean {
  // The secret has travelled in the clear, while the feed itself does not.
  if (state.url.startsWith("https:") && !/^https:/i.test(channel.hub)) return false;
  if (isPersonal(channel, state)) return false;
  if (pushed.ended || announcedBy(pushed, [state.url]) || state.pollState.identity.askedAbout) return false;
  if (items.length === 0 || isCutOff(pushed)) return false;
  const matches = matchEntries(items, known, { whole: false });
  // A topic at another address may be another version, such as teasers for whole texts.
  const edits = [...matches].some(([item, entry]) => !entry.pruned && item.hash !== entry.hash);
  if (edits && channel.topic !== state.url) return false;
  const shared = matches.size;
  // Only a whole document can tell new entries from old ones with new ids.
  return isRelated(state, pushed, shared) && matchEntries(items, known, { whole: true }).size === shared;
}

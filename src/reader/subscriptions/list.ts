// Finds subscriptions, and gives them as users see them.

import { GodwitError } from "../../errors.js";
import { parseAddress } from "../../http/url.js";
import { nameOf } from "../../lifecycle/change.js";
import { cleanFolder } from "../../query/folders.js";
import type { Session } from "../../store/store.js";
import { type StoredSubscription, subscriptionsById, subscriptionsOf } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import type { FeedRef, Subscription } from "../types.js";
import { secretsFor } from "./access.js";

export const dateOrNull = (time: number | null | undefined) => (time == null ? null : new Date(time));

/** A publisher's URL, if it is one that a page may link to. */
export const webUrl = (url: string | null | undefined) => (url && /^https?:\/\//i.test(url) ? url : null);

function toSubscription(stored: StoredSubscription): Subscription {
  const { id, url, folder, description, status, unread, lastHttpStatus, lastError, interval, pollState } = stored;
  const { credentials, siteHeaders } = secretsFor(url, stored);
  return {
    id,
    url,
    title: nameOf(stored),
    folder: cleanFolder(folder),
    status,
    unread,
    lastHttpStatus,
    lastError,
    nextPollAt: dateOrNull(stored.nextPollAt),
    nextPollReason:
      stored.nextPollAt === null ? null : (pollState.schedule.reason ?? "At once, as it is new or was just resumed."),
    lastPollAt: dateOrNull(stored.polledAt),
    stoppedBecause: pollState.health.stoppedBecause ?? null,
    siteUrl: webUrl(stored.siteUrl),
    description,
    interval,
    movedFrom: pollState.identity.formerUrls?.[0] ?? null,
    gaps: (pollState.schedule.gaps ?? []).map(({ from, to }) => ({ from: new Date(from), to: new Date(to) })),
    login: credentials?.username ?? null,
    headers: Object.keys(siteHeaders?.headers ?? {}),
    ...stored.settings,
    builtIn: stored.role === "notices",
  };
}

// Not by a collator, which takes longer to load than the command takes to run.
const sortKey = ({ folder, title }: Subscription) => `${folder ?? ""}\0${title}`.normalize("NFD").toLowerCase();

export async function feeds(
  { store, userId }: Context,
  { withNotices, ids }: { withNotices?: boolean; ids?: number[] } = {},
): Promise<Subscription[]> {
  const roles = withNotices ? ["feed" as const, "notices" as const] : ["feed" as const];
  const stored = await subscriptionsOf(store, userId, roles, ids?.filter(Number.isSafeInteger));
  const keyed = stored.map(toSubscription).map((subscription) => ({ subscription, key: sortKey(subscription) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ subscription }) => subscription);
}

async function byId(session: Session, userId: number, id: number): Promise<StoredSubscription | undefined> {
  const [found] = Number.isSafeInteger(id) ? await subscriptionsById(session, [id]) : [];
  if (found?.userId !== userId) return undefined;
  return found.mergedInto ? byId(session, userId, found.mergedInto) : found;
}

/** The user's subscription by id or address. `roles` also admits hidden ones, by id. */
export async function findSubscription(
  { store, userId }: Context,
  feed: FeedRef,
  session: Session = store,
  roles: StoredSubscription["role"][] = ["feed"],
): Promise<StoredSubscription> {
  if (typeof feed === "number" || /^\d+$/.test(feed)) {
    const found = await byId(session, userId, Number(feed));
    if (found && roles.includes(found.role)) return found;
    throw new GodwitError("not-found", `There is no feed ${feed}.`);
  }
  const { url, schemeGuessed } = parseAddress(feed);
  const spellings = schemeGuessed ? [url, url.replace("https:", "http:")] : [url];
  const all = await subscriptionsOf(session, userId);
  const found =
    all.findLast((subscription) => spellings.includes(subscription.url)) ??
    all.findLast(({ pollState }) => pollState.identity.formerUrls?.some((former) => spellings.includes(former)));
  if (!found) throw new GodwitError("not-found", `There is no subscription to ${url}.`);
  return found;
}

export async function feed(context: Context, ref: FeedRef): Promise<Subscription> {
  return toSubscription(await findSubscription(context, ref));
}

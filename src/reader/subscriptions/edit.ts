// What the user does to a subscription (edit, pause, resume, remove, undo a move), and the history of that.

import { DAY, MINUTE } from "../../duration.js";
import { GodwitError, invalid } from "../../errors.js";
import { parseAddress } from "../../http/url.js";
import { beginChange, nameOf, restart } from "../../lifecycle/change.js";
import * as decisions from "../../lifecycle/decisions.js";
import { schedule } from "../../lifecycle/schedule.js";
import type { Change } from "../../lifecycle/types.js";
import { pickSettings } from "../../model/feed-settings.js";
import { wantArticles } from "../../store/articles.js";
import { removeSubscription } from "../../store/entry-removal.js";
import { historyOf } from "../../store/history.js";
import { reviewPush } from "../../store/pushes.js";
import type { Session } from "../../store/store.js";
import {
  occupantsAt,
  type StoredSubscription,
  subscriptionsOf,
  updateSubscription,
} from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { expireEntries } from "../entries/expire.js";
import { settlePrivate } from "../outgoing.js";
import { sharingAfterEdit } from "../publications/addresses.js";
import { freezeEnded } from "../publications/shared.js";
import { writeChange } from "../refresh/write-plans.js";
import { followEdits } from "../rules/follow-renames.js";
import type { FeedRef, HistoryLine, Subscription, SubscriptionChanges } from "../types.js";
import { changeSecrets } from "./access.js";
import { checkedFolder, checkLength, checkPostSelector, cleanName } from "./create.js";
import { feed, feeds, findSubscription } from "./list.js";

const ENDED = ["gone", "missing", "finished"];
const LONGEST_INTERVAL = (7 * DAY) / MINUTE;

async function decide(
  context: Context,
  ref: FeedRef,
  decision: (subscription: StoredSubscription, now: number, session: Session) => Change | Promise<Change>,
): Promise<Subscription> {
  const id = await context.store.write([context.userId], async (session) => {
    const now = context.now();
    const subscription = await findSubscription(context, ref, session);
    await writeChange(session, subscription, await decision(subscription, now, session), now);
    return subscription.id;
  });
  return feed(context, id);
}

/** Where the name does not resolve just now, as off its network, the subscription keeps the rights that it has. */
async function privateAt(context: Context, ref: FeedRef, url: string, keepFor: "same-host" | "any-host") {
  const before = await findSubscription(context, ref);
  const keeps = keepFor === "any-host" || new URL(url).hostname === new URL(before.url).hostname;
  return settlePrivate(context, url, keeps && before.private);
}

export const pause = (context: Context, ref: FeedRef) => decide(context, ref, decisions.pause);
export const resume = (context: Context, ref: FeedRef) => decide(context, ref, decisions.resume);

export async function edit(context: Context, ref: FeedRef, changes: SubscriptionChanges): Promise<Subscription> {
  const { title, folder, interval } = changes;
  if (interval != null && !(Number.isInteger(interval) && interval >= 1 && interval <= LONGEST_INTERVAL))
    throw invalid("The interval must be a whole number of minutes, from one minute to a week.");
  const given = pickSettings(changes);
  for (const selector of [given.articleSelector, given.articleOmit])
    if (selector) await (await import("../articles/extract.js")).checkSelector(selector);
  if (given.pageSelector) await checkPostSelector(given.pageSelector);
  const address = changes.url === undefined ? undefined : parseAddress(changes.url);
  if (address) checkLength(address.url);
  const isPrivate = address !== undefined && (await privateAt(context, ref, address.url, "same-host"));
  const names = {
    customTitle: title === undefined ? undefined : cleanName(title),
    folder: folder === undefined ? undefined : checkedFolder(folder),
  };

  const edited = await decide(context, ref, async (subscription, now, session) => {
    const { url = subscription.url } = address ?? {};
    if (url !== subscription.url) await checkFree(session, subscription, url);
    const { credentials = address?.credentials, siteHeaders } = changeSecrets(url, changes, subscription);
    const newSecrets = credentials !== undefined || siteHeaders !== undefined;
    const settings = { ...subscription.settings, ...given };
    await freezeEnded(session, [context.userId], now);
    await followEdits(session, context.userId, [{ id: subscription.id, ...names, url: address?.url }]);
    await updateSubscription(session, subscription.id, { ...names, settings, credentials, siteHeaders });
    if (settings.fullText && !subscription.settings.fullText) await wantArticles(session, subscription, now);
    await sharingAfterEdit(session, subscription, { url, publicAddress: given.publicAddress }, now);
    if (newSecrets) await reviewPush(session, subscription, now);

    // A form that sends the address back as it was changes nothing.
    const readdressed =
      address && (url !== subscription.url || address.credentials || isPrivate !== subscription.private);
    const change = readdressed ? decisions.readdress(subscription, url, isPrivate, now) : beginChange(subscription);
    const { next } = change;
    const switches = decisions.switchSource(change, subscription.settings, settings, now);
    const retries = newSecrets && next.status === "active";
    if (retries && !readdressed && !switches) restart(change, now);
    const restarts = readdressed || switches || retries;
    // The hub's version of the feed may no longer be the user's.
    if (credentials || siteHeaders) next.pollState.push.lease = undefined;
    if (interval === undefined || interval === next.interval) return change;
    next.interval = interval;
    if (next.status === "active" && next.polledAt !== null && !restarts)
      schedule(next, next.polledAt, context.random());
    return change;
  });
  if (!given.expireAfter) return edited;
  await expireEntries(context);
  return feed(context, edited.id);
}

/** Two subscriptions become one only where their entries show that they are the same, or the user says so. */
async function checkFree(session: Session, subscription: StoredSubscription, url: string): Promise<void> {
  const [other] = await occupantsAt(session, subscription, url);
  if (!other) return;
  const message = `You already subscribe to that address, as “${nameOf(other)}” (feed ${other.id}).`;
  throw new GodwitError("already-subscribed", message);
}

export async function remove(context: Context, ref: FeedRef): Promise<void> {
  await context.store.write([context.userId], async (session) => {
    await removeSubscription(session, await findSubscription(context, ref, session), context.now());
  });
}

export async function history(context: Context, ref: FeedRef): Promise<HistoryLine[]> {
  const { id, url } = await findSubscription(context, ref);
  const rows = await historyOf(context.store, id);
  const lastMove = rows.findLast(({ kind, toUrl }) => kind === "moved" && toUrl === url);
  return rows.map(({ id: line, at, kind, message, fromUrl, toUrl }) => {
    return { id: line, at: new Date(at), kind, message, from: fromUrl, to: toUrl, undoable: line === lastMove?.id };
  });
}

export async function undoMove(context: Context, ref: FeedRef): Promise<Subscription> {
  const from = (await history(context, ref)).find(({ undoable }) => undoable)?.from;
  if (!from) throw new GodwitError("conflict", "That feed has no move to undo.");
  const isPrivate = await privateAt(context, ref, from, "any-host");
  return decide(context, ref, async (subscription, now, session) => {
    await checkFree(session, subscription, from);
    return decisions.undoMove(subscription, from, isPrivate, now);
  });
}

export async function resumeAll(context: Context, refs?: FeedRef[]): Promise<Subscription[]> {
  const ids = await context.store.write([context.userId], async (session) => {
    const named = refs && (await Promise.all(refs.map((ref) => findSubscription(context, ref, session))));
    const chosen =
      named ?? (await subscriptionsOf(session, context.userId)).filter(({ status }) => ENDED.includes(status));
    const now = context.now();
    for (const one of chosen) await writeChange(session, one, decisions.resume(one, now), now);
    return chosen.map(({ id }) => id);
  });
  return feeds(context, { ids });
}

import { DAY, MINUTE } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { parseAddress } from "../../http/url.js";
import { beginChange } from "../../lifecycle/change.js";
import * as decisions from "../../lifecycle/decisions.js";
import { schedule } from "../../lifecycle/schedule.js";
import type { Change } from "../../lifecycle/types.js";
import { pickSettings } from "../../model/feed-settings.js";
import { removeSubscription } from "../../store/entry-removal.js";
import { historyOf } from "../../store/history.js";
import type { Session } from "../../store/store.js";
import { type StoredSubscription, subscriptionsOf, updateSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { writeChange } from "../refresh/commit.js";
import type { FeedRef, HistoryLine, Subscription, SubscriptionChanges } from "../types.js";
import { checkLength, cleanName, settlePrivate } from "./create.js";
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
  const given = pickSettings(changes);
  if (interval != null && !(Number.isInteger(interval) && interval >= 1 && interval <= LONGEST_INTERVAL)) {
    throw new GodwitError(
      "invalid-argument",
      "The interval must be a whole number of minutes, from one minute to a week.",
    );
  }
  const address = changes.url === undefined ? undefined : parseAddress(changes.url);
  if (address) checkLength(address.url);
  const isPrivate = address !== undefined && (await privateAt(context, ref, address.url, "same-host"));
  const customTitle = title === undefined ? undefined : cleanName(title);
  const settings = { customTitle, folder: folder === undefined ? undefined : cleanName(folder) };

  return decide(context, ref, async (subscription, now, session) => {
    await updateSubscription(session, subscription.id, {
      ...settings,
      settings: { ...subscription.settings, ...given },
      credentials: address?.credentials,
    });
    // A form that sends the address back as it was changes nothing.
    const readdressed =
      address && (address.url !== subscription.url || address.credentials || isPrivate !== subscription.private);
    const change = readdressed
      ? decisions.readdress(subscription, address.url, isPrivate, now)
      : beginChange(subscription);
    const { next } = change;
    if (interval === undefined || interval === next.interval) return change;
    next.interval = interval;
    if (next.status === "active" && next.polledAt !== null && !readdressed)
      schedule(next, next.polledAt, context.random());
    return change;
  });
}

export async function remove(context: Context, ref: FeedRef): Promise<void> {
  await context.store.write([context.userId], async (session) => {
    await removeSubscription(session, await findSubscription(context, ref, session));
  });
}

async function linesOf(session: Session, { id, url }: StoredSubscription): Promise<HistoryLine[]> {
  const rows = await historyOf(session, id);
  const lastMove = rows.findLast(({ kind, toUrl }) => kind === "moved" && toUrl === url);
  return rows.map(({ id: line, at, kind, message, fromUrl, toUrl }) => {
    return { id: line, at: new Date(at), kind, message, from: fromUrl, to: toUrl, undoable: line === lastMove?.id };
  });
}

export async function history(context: Context, ref: FeedRef): Promise<HistoryLine[]> {
  return linesOf(context.store, await findSubscription(context, ref));
}

export async function undoMove(context: Context, ref: FeedRef): Promise<Subscription> {
  const from = (await history(context, ref)).find(({ undoable }) => undoable)?.from;
  if (!from) throw new GodwitError("conflict", "That feed has no move to undo.");
  const isPrivate = await privateAt(context, ref, from, "any-host");
  return decide(context, ref, (subscription, now) => decisions.undoMove(subscription, from, isPrivate, now));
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

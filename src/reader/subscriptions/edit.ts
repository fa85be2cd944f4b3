import { DAY, MINUTE } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { parseAddress } from "../../http/url.js";
import { beginChange } from "../../lifecycle/change.js";
import * as decisions from "../../lifecycle/decisions.js";
import { schedule } from "../../lifecycle/schedule.js";
import type { Change } from "../../lifecycle/types.js";
import { removeSubscription } from "../../store/entry-removal.js";
import { historyOf } from "../../store/history.js";
import type { Session } from "../../store/store.js";
import { type StoredSubscription, subscriptionNames, updateSettings } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { afterRename, isInFolder } from "../entries/filter.js";
import { renamePublishedFolder } from "../publications/folders.js";
import { writeChange } from "../refresh/commit.js";
import { followRename } from "../rules/follow-renames.js";
import type { FeedRef, HistoryLine, Subscription, SubscriptionChanges } from "../types.js";
import { checkLength, cleanName, settlePrivate } from "./create.js";
import { feed, findSubscription } from "./list.js";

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
  const { title, folder, interval, shareable, fullText } = changes;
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
  const settings = { customTitle, folder: folder === undefined ? undefined : cleanName(folder), shareable, fullText };

  return decide(context, ref, async (subscription, now, session) => {
    await updateSettings(session, [subscription.id], { ...settings, credentials: address?.credentials });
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
    await removeSubscription(session, (await findSubscription(context, ref, session)).id);
  });
}

export async function renameFolder({ store, userId }: Context, folder: string, name: string | null): Promise<void> {
  const renamed = cleanName(name);
  await store.write([userId], async (session) => {
    const all = await subscriptionNames(session, userId);
    const after = (own: string | null) =>
      own && isInFolder(own, folder) ? cleanName(afterRename(own, folder, renamed)) : own;
    const moving = all.filter((subscription) => isInFolder(subscription.folder, folder));
    if (moving.length === 0) throw new GodwitError("not-found", `There is no folder “${folder}”.`);
    await renamePublishedFolder(session, userId, folder, renamed);
    await followRename(session, userId, {
      folder,
      name: renamed,
      filed: all.map((one) => [one.folder, after(one.folder)]),
    });
    for (const { id, folder: own } of moving) await updateSettings(session, [id], { folder: after(own) });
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

// A channel is one feed's subscription at a hub or cloud. This changes one, and keeps the feed's polls in step.

import { beginChange } from "../../lifecycle/change.js";
import { type Channel, isPersonal, serves } from "../../lifecycle/push.js";
import { schedule } from "../../lifecycle/schedule.js";
import { channelsWhere, deleteChannel, saveChannel } from "../../store/pushes.js";
import type { Session } from "../../store/store.js";
import { type StoredSubscription, subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { writeChange } from "../refresh/write-plans.js";

/** A channel with its feed, while it still serves that. */
export interface Found {
  channel: Channel;
  feed?: StoredSubscription;
}

/** What becomes of a channel: without one, it is forgotten. `due` has its feed polled now, `send` its hub told. */
export interface Step {
  channel?: Channel;
  due?: boolean;
  send?: boolean;
}

export async function findChannel(session: Session, token: string): Promise<Found | undefined> {
  const [channel] = /^[\w-]+$/.test(token) ? await channelsWhere(session, { token }) : [];
  if (!channel) return undefined;
  const [feed] = await subscriptionsById(session, [channel.subscriptionId]);
  return { channel, feed: feed && serves(channel, feed) ? feed : undefined };
}

/** Keeps a feed's polls in step with its channels. */
async function settlePolls(context: Context, session: Session, subscriptionId: number, due = false): Promise<void> {
  const [feed] = await subscriptionsById(session, [subscriptionId]);
  if (!feed) return;
  const channels = await channelsWhere(session, { subscriptionId });
  const pushedUntil = channels.find((one) => serves(one, feed) && !isPersonal(one, feed))?.leaseUntil;
  if (!due && pushedUntil === feed.pollState.push.lease?.to) return;
  const now = context.now();
  const change = beginChange(feed);
  const { next } = change;
  const { push } = next.pollState;
  const from = push.lease && push.lease.to > now ? push.lease.from : now;
  push.lease = pushedUntil === undefined ? undefined : { from, to: pushedUntil };
  if (due) push.notifiedAt = now;
  // The poll that is planned is never put off: it brings what was posted before the lease began.
  if (feed.nextPollAt !== null && feed.nextPollAt > now) {
    if (due) {
      next.nextPollAt = now;
      next.pollState.schedule.reason = "At once, as its publisher says that it has changed.";
    } else if (pushedUntil === undefined) schedule(next, feed.polledAt ?? now, context.random());
  }
  await writeChange(session, feed, change, now);
}

/** Decides on a channel as it stands inside a transaction, so that two processes never take the same step. */
export function takeStep(context: Context, { token, userId }: Channel, decide: (found: Found) => Step | undefined) {
  return context.store.write([userId], async (session) => {
    const found = await findChannel(session, token);
    const step = found && decide(found);
    if (!step) return undefined;
    await (step.channel ? saveChannel(session, step.channel) : deleteChannel(session, token));
    await settlePolls(context, session, found.channel.subscriptionId, step.due);
    return step;
  });
}

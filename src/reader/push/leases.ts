// Opens, renews and ends a feed's subscription at its hub or cloud.

import { randomBytes } from "node:crypto";
import { isForeseen } from "../../errors.js";
import { pluck } from "../../groups.js";
import { asking, type Channel, CLOUD_LEASE, dueAt, ending, granted, offerOf, serves } from "../../lifecycle/push.js";
import { channelsWhere, reviewPush, saveChannel } from "../../store/pushes.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { type Found, findChannel, type Step, takeStep } from "./channels.js";
import { sendRequest } from "./requests.js";

const unguessable = () => randomBytes(24).toString("base64url");

/** What time, or a change to its feed, asks of a channel. */
function stepDue({ channel, feed }: Found, publicUrl: string | undefined, now: number): Step | undefined {
  if (channel.asked === "unsubscribe") return channel.renewAt <= now ? {} : undefined;
  // A cloud cannot be told: it drops a callback that fails.
  if (!feed || channel.publicUrl !== publicUrl)
    return channel.kind === "cloud" ? {} : { channel: ending(channel, now), send: true };
  if ((channel.nudgeAt ?? Infinity) <= now)
    return { channel: { ...channel, nudgedAt: now, nudgeAt: undefined }, due: true };
  return channel.renewAt <= now ? { channel: asking(channel, now), send: true } : undefined;
}

/** Takes the step that is due, if one is. Gives the time of the next. */
export async function advanceChannel(context: Context, token: string, signal?: AbortSignal) {
  const seen = (await findChannel(context.store, token))?.channel;
  if (!seen) return undefined;
  // Saved before it is sent, as the verification can come before the answer.
  const step = await takeStep(context, seen, (found) => stepDue(found, context.settings.publicUrl, context.now()));
  if (!step?.send || !step.channel) return step ? undefined : dueAt(seen);
  const note = (change: (channel: Channel) => Channel) =>
    takeStep(context, seen, ({ channel }) =>
      channel.asked === "subscribe" ? { channel: change(channel) } : undefined,
    );
  await sendRequest(context, step.channel, signal).catch(async (error) => {
    if (isForeseen(error)) await note((channel) => ({ ...channel, error: error.message }));
    throw error;
  });
  if (seen.kind === "cloud") await note((channel) => granted(channel, CLOUD_LEASE, context.now()));
  return undefined;
}

/** Gives a feed its channel and subscribes, unless it has one or offers none. */
export async function openChannel(context: Context, subscriptionId: number, signal?: AbortSignal): Promise<void> {
  const { store, userId } = context;
  const { publicUrl } = context.settings;
  const token = await store.write([userId], async (session) => {
    const [feed] = await subscriptionsById(session, [subscriptionId]);
    const offer = feed && offerOf(feed);
    const there = await channelsWhere(session, { subscriptionId });
    if (!offer || !publicUrl || there.some((other) => other.publicUrl === publicUrl && serves(other, feed))) return;
    const own = { token: unguessable(), secret: unguessable(), publicUrl, attempts: 0, renewAt: context.now() };
    await saveChannel(session, { ...offer, ...own, subscriptionId, userId, feedUrl: feed.url, private: feed.private });
    return own.token;
  });
  if (token) await advanceChannel(context, token, signal);
}

/** Has the channels replaced that were opened under another public URL. */
export async function reviewChannels({ store, settings: { publicUrl }, now }: Context): Promise<void> {
  if (!publicUrl) return;
  const stale = (await channelsWhere(store)).filter(
    (one) => one.publicUrl !== publicUrl && one.asked !== "unsubscribe",
  );
  for (const feed of await subscriptionsById(store, pluck(stale, "subscriptionId")))
    await store.write([], (session) => reviewPush(session, feed, now()));
}

import { randomBytes } from "node:crypto";
import { GodwitError, isDatabaseTrouble } from "../../errors.js";
import { asking, type Channel, CLOUD_LEASE, ending, granted, offerOf } from "../../lifecycle/push.js";
import { channelsWhere, offeringPush, saveChannel } from "../../store/pushes.js";
import { type StoredSubscription, subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { blocksHost, inRound } from "../errands.js";
import { type Found, type Step, servedFeed, takeStep } from "./channels.js";
import { sendRequest } from "./requests.js";
import { MOST_PUSH_BYTES } from "./types.js";

const unguessable = () => randomBytes(24).toString("base64url");

/** What time, or a change to its feed, asks of a channel. With `send`, its hub has to be told. */
function stepDue({ channel, feed }: Found, publicUrl: string, now: number): (Step & { send?: true }) | undefined {
  if (channel.asked === "unsubscribe") return channel.renewAt <= now ? {} : undefined;
  // A cloud cannot be told: it drops a callback that fails.
  if (!feed || channel.publicUrl !== publicUrl)
    return channel.kind === "cloud" ? {} : { channel: ending(channel, now), send: true };
  if ((channel.nudgeAt ?? Infinity) <= now)
    return { channel: { ...channel, nudgedAt: now, nudgeAt: undefined }, due: true };
  return channel.renewAt <= now ? { channel: asking(channel, now), send: true } : undefined;
}

/** Gives false where the hub's other requests should wait for a later round. */
async function advance(context: Context, seen: Channel, publicUrl: string, signal?: AbortSignal): Promise<boolean> {
  // Saved before it is sent, as the verification can come before the answer.
  const step = await takeStep(context, seen, (found) => stepDue(found, publicUrl, context.now()));
  if (!step?.send || !step.channel) return true;
  const note = (change: (channel: Channel) => Channel) =>
    takeStep(context, seen, ({ channel }) =>
      channel.asked === "subscribe" ? { channel: change(channel) } : undefined,
    );
  try {
    await sendRequest(context, step.channel, signal);
  } catch (error) {
    if (!(error instanceof GodwitError) || isDatabaseTrouble(error)) throw error;
    await note((channel) => ({ ...channel, error: error.message }));
    return !blocksHost(error);
  }
  if (seen.kind === "cloud") await note((channel) => granted(channel, CLOUD_LEASE, context.now()));
  return true;
}

/** Gives a feed its channel, due at once, unless another process has just done so. */
function open(context: Context, { id, userId }: StoredSubscription, publicUrl: string): Promise<Channel[]> {
  return context.store.write([userId], async (session) => {
    const [feed] = await subscriptionsById(session, [id]);
    const offer = feed && offerOf(feed, MOST_PUSH_BYTES);
    const there = await channelsWhere(session, { subscriptionId: id });
    if (!offer || there.some((other) => other.publicUrl === publicUrl && servedFeed(other, feed))) return [];
    const own = { token: unguessable(), secret: unguessable(), publicUrl, attempts: 0, renewAt: context.now() };
    const channel = { ...offer, ...own, subscriptionId: id, userId, feedUrl: feed.url, private: feed.private };
    await saveChannel(session, channel);
    return [channel];
  });
}

export async function sync(context: Context, { signal }: { signal?: AbortSignal } = {}): Promise<void> {
  const { store, settings } = context;
  const { publicUrl } = settings;
  // Not even unsubscribing: another process on this database may have the URL.
  if (!publicUrl) return;
  const feeds = new Map((await offeringPush(store)).map((feed) => [feed.id, feed]));
  const unserved = new Set([...feeds.values()].filter((feed) => offerOf(feed, MOST_PUSH_BYTES)));
  const due: Channel[] = [];
  for (const channel of await channelsWhere(store)) {
    const feed = servedFeed(channel, feeds.get(channel.subscriptionId));
    if (feed && channel.publicUrl === publicUrl) unserved.delete(feed);
    if (stepDue({ channel, feed }, publicUrl, context.now())) due.push(channel);
  }
  for (const feed of unserved) due.push(...(await open(context, feed, publicUrl)));
  const jobs = due.map((channel) => ({ url: channel.hub, channel }));
  await inRound(jobs, signal, ({ channel }) => advance(context, channel, publicUrl, signal));
}

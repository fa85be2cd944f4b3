// Answers hubs and clouds when they call: to verify a subscription, or with news.
import { createHmac } from "node:crypto";
import { DAY, SECOND } from "../../duration.js";
import { FeedError } from "../../formats/errors.js";
import { planPush } from "../../lifecycle/plan.js";
import { type Channel, denied, granted, isBelievable, notified, serves } from "../../lifecycle/push.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import { isSameSecret } from "../accounts/secrets.js";
import type { Context } from "../context.js";
import { commit } from "../refresh/commit.js";
import { itemsOf, listingOf } from "../refresh/known-entries.js";
import { parseDocument } from "../refresh/parse-document.js";
import { findChannel, takeStep } from "./channels.js";
import { quoted } from "./requests.js";
import { MOST_PUSH_BYTES, type PushOutcome, type PushRequest } from "./types.js";

type Query = Record<string, string | undefined>;

/** Takes a GET's query parameters. Gives the body to answer with, as plain text, or nothing for a 404. */
export async function verify(context: Context, token: string, given: Query): Promise<string | undefined> {
  const found = await findChannel(context.store, token);
  if (!found) return undefined;
  const { kind, topic, asked } = found.channel;
  if (kind === "cloud") return asked && found.feed && given.url === topic ? given.challenge || undefined : undefined;

  const { "hub.mode": mode, "hub.challenge": challenge } = given;
  if (given["hub.topic"] !== topic || (mode !== "denied" && !challenge)) return undefined;
  const seconds = Number(given["hub.lease_seconds"]);
  const reason = `The hub denied the subscription${quoted(given["hub.reason"])}`;
  const step = await takeStep(context, found.channel, ({ channel, feed }) => {
    if (channel.asked === "unsubscribe") return mode === "unsubscribe" || mode === "denied" ? {} : undefined;
    if (mode === "denied") return { channel: denied(channel, reason, context.now()) };
    if (mode !== "subscribe" || !channel.asked || !feed) return undefined;
    return { channel: granted(channel, seconds > 0 ? seconds * SECOND : DAY, context.now()) };
  });
  return step && (mode === "denied" ? "" : challenge);
}

function isSigned({ body, signature = "" }: PushRequest, secret: string): boolean {
  const [, method, hex = ""] = /^(sha(?:1|256|384|512))=((?:[\da-f]{2})+)$/.exec(signature.toLowerCase()) ?? [];
  return method !== undefined && isSameSecret(hex, createHmac(method, secret).update(body).digest("hex"));
}

/** Gives false, with nothing stored, where the push is not to be taken as it is. */
async function store(context: Context, channel: Channel, feed: StoredSubscription, request: PushRequest) {
  try {
    const url = feed.pollState.http.cache?.url ?? feed.url;
    const pushed = await parseDocument(request.body, { url, contentType: request.contentType });
    const items = await itemsOf(pushed);
    const committed = await commit(context, feed, async (stored) => {
      const listing = await listingOf(context.store, stored, items);
      if (!serves(channel, stored) || !isBelievable(channel, stored, pushed, listing)) return undefined;
      return planPush(stored, listing, context.now());
    });
    return committed !== undefined;
  } catch (error) {
    if (error instanceof FeedError) return false;
    throw error;
  }
}

/** Takes a POST. */
export async function receive(context: Context, token: string, request: PushRequest): Promise<PushOutcome> {
  if (request.body.length > MOST_PUSH_BYTES) return "too-large";
  const { channel: seen, feed } = (await findChannel(context.store, token)) ?? {};
  if (!seen || seen.asked === "unsubscribe") return "unknown";
  if (!feed || (seen.kind === "websub" && !isSigned(request, seen.secret))) return "ignored";

  if (seen.kind === "websub" && (await store(context, seen, feed, request))) {
    await takeStep(context, seen, ({ channel }) => ({ channel: { ...channel, pushedAt: context.now() } }));
    return "stored";
  }
  // A flood of notifications takes no write lock.
  const foreseen = notified(seen, context.now());
  if (!foreseen.due && foreseen.channel.nudgeAt === seen.nudgeAt) return "due";
  const step = await takeStep(context, seen, (found) => found.feed && notified(found.channel, context.now()));
  return step ? "due" : "ignored";
}

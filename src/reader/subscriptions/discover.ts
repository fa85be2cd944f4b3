import { GodwitError } from "../../errors.js";
import type { Feed } from "../../formats/model.js";
import { parseAddress } from "../../http/url.js";
import type { Answer, FeedAnswer } from "../../lifecycle/types.js";
import type { Context } from "../context.js";
import { watchPauses } from "../polling/pauses.js";
import { followTrail } from "../refresh/announced-moves.js";
import { type Asked, onwardUrl, type Question } from "../refresh/fetch-feed.js";
import { feedsNamedBy } from "../refresh/read-response.js";
import type { FoundFeed } from "../types.js";
import { checkLength, settlePrivate } from "./create.js";

const NO_HTTPS = ["unreachable", "tls", "bad-response", "cut-short"];
const NAMED_FEEDS = 5;

/** An address that has given a feed, with the answers from any new addresses that the feed names. */
export interface Reached {
  question: Question;
  trail: [FeedAnswer, ...Answer[]];
}

function notAFeed(url: string, answer: Answer): GodwitError {
  if (answer.kind === "failure") return new GodwitError(answer.code, `No feed at ${url}: ${answer.message}`);
  return new GodwitError(
    "ended",
    `The feed at ${url} has been marked as ended by its publisher (an empty <newLocation/>).`,
  );
}

/** Asks for an address as a user typed it. */
async function visit(context: Context, address: string): Promise<{ question: Question; trail: [Asked, ...Answer[]] }> {
  const { url, credentials, schemeGuessed } = parseAddress(address);
  checkLength(url);
  const question = { url, credentials, allowPrivate: await settlePrivate(context, url) };
  const trail = await followTrail(context, question, {});
  const [answer] = trail;
  if (answer.said.retryAfter) await watchPauses(context).pause(answer.url, answer.said.retryAfter);
  const noHttps =
    schemeGuessed && answer.kind === "failure" && answer.hops.length === 0 && NO_HTTPS.includes(answer.code);
  // A password crosses the internet in the clear only if the user has asked for http.
  if (!noHttps || (credentials && !question.allowPrivate)) return { question, trail };
  const plain = new URL(url.replace("https:", "http:"));
  const again = { ...question, url: plain.href, credentials: credentials && { ...credentials, origin: plain.origin } };
  return { question: again, trail: await followTrail(context, again, {}) };
}

function namedBy(url: string, answer: Asked): FoundFeed[] {
  const named = answer.page ? feedsNamedBy(answer.page) : [];
  const feeds = named.flatMap(({ url: address, title }) => {
    const feedUrl = onwardUrl(address);
    return feedUrl ? { url: feedUrl, title } : [];
  });
  if (feeds.length > 0) return feeds;
  if (answer.kind !== "failure" || answer.code !== "html-page") throw notAFeed(url, answer);
  throw new GodwitError("no-feed", `The page at ${url} names no feed.`);
}

export async function discover(context: Context, address: string, _access = {}): Promise<FoundFeed[]> {
  const {
    question,
    trail: [answer],
  } = await visit(context, address);
  return answer.kind === "feed" ? [{ url: question.url, title: answer.feed.title }] : namedBy(question.url, answer);
}

/** The feed at an address or, from a page, the first that it names and that works. */
export async function reachFeed(context: Context, address: string): Promise<Reached> {
  const {
    question,
    trail: [answer, ...onward],
  } = await visit(context, address);
  if (answer.kind === "feed") return { question, trail: [answer, ...onward] };
  let firstError: GodwitError | undefined;
  for (const { url } of namedBy(question.url, answer).slice(0, NAMED_FEEDS)) {
    const allowPrivate = answer.private && (await settlePrivate(context, url));
    const named = { url, allowPrivate, credentials: question.credentials };
    const [first, ...rest] = await followTrail(context, named, {});
    if (first.kind === "feed") return { question: named, trail: [first, ...rest] };
    firstError ??= notAFeed(url, first);
  }
  throw firstError;
}

export async function readFeed(context: Context, address: string): Promise<Feed> {
  return (await reachFeed(context, address)).trail[0].feed;
}

// Asks one address for its feed, through HTTP and XML-level redirects, and parses the answer.

import { hash } from "node:crypto";
import { FeedError } from "../../formats/errors.js";
import { rateLimit } from "../../http/headers.js";
import type { HttpResponse, HttpResult, Validators } from "../../http/types.js";
import { onwardUrl } from "../../http/url.js";
import { MAX_HOPS } from "../../lifecycle/moves.js";
import { addCosts, NO_COST } from "../../lifecycle/traffic.js";
import type { Body, FetchResult, Hop, Outcome, ResponseHints, Shortcut } from "../../lifecycle/types.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { ACCEPT_PAGE, type Access, pauseMessage, request } from "../outgoing.js";
import { readLists } from "../pages/read-lists.js";
import { forbiddenByRobots } from "../pages/robots.js";
import type { Reservation } from "./memory-budget.js";
import { parseDocument } from "./parse-document.js";
import { CHALLENGED, hintsIn, isChallenge, whyRefused } from "./read-response.js";

export interface FeedRequest extends Access {
  url: string;
  validators?: Validators;
  /** Of the last body, which is then not parsed again. */
  hash?: string;
  ignoreDigest?: boolean;
  /** Read a web page as a list of posts: the one that `selector` names, or else the likeliest. */
  asPage?: { selector?: string };
  /** The hops that have led here. */
  hops?: Hop[];
  signal?: AbortSignal;
  /** Taken for a body that is parsed, and then the caller's to release once that is stored. */
  memory?: Reservation;
}

/** `page` is set where the address gave a web page. */
export type Fetched = FetchResult & { page?: HttpResponse };

export const pageOf = ({ settings, pollState }: StoredSubscription): FeedRequest["asPage"] =>
  settings.page ? { selector: settings.pageSelector ?? pollState.page?.selector } : undefined;

export const failure = (code: string, message: string): Outcome => ({ kind: "failure", code, message });

/** What stands for an answer where no request was made. */
export function withoutRequest({ url, private: isPrivate }: StoredSubscription, outcome: Outcome): FetchResult {
  return { url, hops: [], response: {}, private: isPrivate, offered: [], cost: NO_COST, ...outcome };
}

/** A failure is a value. */
export async function fetchFeed(context: Context, given: FeedRequest): Promise<Fetched> {
  if (given.memory) return followRedirects(context, given, given.memory);
  const memory = context.scheduler.memory.reservation();
  return followRedirects(context, given, memory).finally(memory.release);
}

async function followRedirects(context: Context, given: FeedRequest, memory: Reservation): Promise<Fetched> {
  const { credentials, siteHeaders, validators, signal } = given;
  const hops = [...(given.hops ?? [])];
  let { url, allowPrivate } = given;
  let cost = NO_COST;
  let retried = false;
  let forbidden: string | undefined;
  async function refuse(hop: string) {
    forbidden = await forbiddenByRobots(context, hop, { allowPrivate, credentials, siteHeaders, signal });
    return forbidden;
  }
  for (;;) {
    memory.release();
    const admit = () => memory.take(Infinity);
    const maxHops = MAX_HOPS - hops.length;
    const answer = await request(context, url, {
      allowPrivate,
      credentials,
      siteHeaders,
      validators,
      signal,
      delta: true,
      admit,
      maxHops,
      ...(given.asPage && { refuse, headers: ACCEPT_PAGE }),
    });
    for (const { to, status } of answer.redirects)
      hops.push({ to, permanent: status === 301 || status === 308, by: `HTTP ${status}` });
    cost = addCosts(cost, answer);
    url = answer.url;
    const response: ResponseHints = answer.kind === "failure" ? {} : hintsIn(answer, context.now());
    const offered = offeredAt(url, validators);
    const chain = { url, hops, response, private: answer.allowPrivate, offered, cost };
    if (forbidden) return { ...chain, ...failure("robots", forbidden) };

    if (answer.kind === "response" && answer.digest?.verified === false && !given.ignoreDigest) {
      response.badDigest = retried;
      retried = true;
      if (!response.badDigest) continue;
    }
    const outcome = await outcomeOf(context, answer, { ...given, memory }, offered.includes("validators"));
    if (outcome.kind !== "feed") memory.release();
    if (outcome.kind !== "xml-redirect") return { ...chain, ...outcome };

    const to = onwardUrl(outcome.location);
    const badRedirect = (why: string) => ({ ...chain, ...failure("bad-redirect", why) });
    if (!to) return badRedirect("Its XML redirect does not lead to an http or https address.");
    if (to === given.url || hops.some((hop) => hop.to === to)) return badRedirect("Its redirects go round in a loop.");
    if (hops.length >= MAX_HOPS) return badRedirect(`It redirects more than ${MAX_HOPS} times.`);
    hops.push({ to, permanent: true, by: "an XML redirect" });
    [url, allowPrivate] = [to, answer.allowPrivate];
  }
}

async function outcomeOf(
  context: Context,
  answer: HttpResult,
  given: FeedRequest,
  conditional: boolean,
): Promise<(Outcome & Pick<Fetched, "page" | "listed">) | { kind: "xml-redirect"; location: string }> {
  const { url } = answer;
  // A host that rations its requests and says how, is busy and not failing.
  const paused =
    answer.kind === "failure"
      ? answer.code === "host-paused"
      : answer.status === 429 && rateLimit(answer.headers, context.now());
  if (paused) return pausedUntil(url, (await context.hosts.until(url)) ?? context.now());
  if (answer.kind === "failure") return failure(answer.code, answer.message.replace(/\.?$/, "."));
  if (answer.kind === "same-digest") return { kind: "same-digest", received: answer.wireSize };
  if (answer.status === 304 && conditional) return { kind: "not-modified" };
  if (![200, 203, 226].includes(answer.status)) return failure(`http-${answer.status}`, whyRefused(answer, given));

  const body = {
    hash: hash("sha256", answer.body, "base64").slice(0, 22),
    size: answer.body.length,
    wireSize: answer.wireSize,
  };
  if (body.hash === given.hash) return { kind: "same-body", body };
  try {
    await given.memory?.take(body.size);
    const feed = await parseDocument(answer.body, { url, contentType: answer.headers["content-type"] }, given.signal);
    return { kind: "feed", feed, body, delta: answer.status === 226 && conditional };
  } catch (error) {
    if (!(error instanceof FeedError)) return failure("unreadable", `The feed could not be read: ${error}`);
    if (error.code === "xml-redirect")
      return error.location === undefined ? { kind: "ended" } : { kind: "xml-redirect", location: error.location };
    const isPage = error.code === "html-page" || error.code === "not-a-feed";
    if (isPage && given.asPage) return postsOn(answer, body, given);
    const { pageStart, whyNoFeed } = await import("./read-page.js");
    return { ...failure(error.code, whyNoFeed(error, answer)), page: isPage ? pageStart(answer) : undefined };
  }
}

async function postsOn(page: HttpResponse, body: Body, { asPage, signal }: FeedRequest) {
  const listed = await readLists(page, { selector: asPage?.selector }, signal).catch((error: Error) => error);
  if (listed instanceof Error) return failure("unreadable", listed.message);
  const [list] = listed.lists;
  if (list) return { kind: "feed" as const, feed: list.feed, body, delta: false, listed };
  const why = asPage?.selector
    ? "The page does not have the list of posts that was chosen. It may have been redesigned."
    : "The page seems to list no posts. If it does, give a CSS selector for them.";
  return { ...failure("no-posts", isChallenge(page) ? CHALLENGED : why), listed };
}

export const pausedUntil = (url: string, until: number): Outcome => ({
  kind: "host-paused",
  until,
  message: pauseMessage(url, until),
});

function offeredAt(url: string, validators: Validators | undefined): Shortcut[] {
  const offered: Shortcut[] = [];
  if (validators?.url !== url) return offered;
  if (validators.etag || validators.lastModified) offered.push("validators");
  if (validators.digest) offered.push("digest");
  return offered;
}

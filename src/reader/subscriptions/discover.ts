// From an address as a user types it to a feed: the one that is there, or one that the page there names.

import { MINUTE } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import type { Feed } from "../../formats/model.js";
import { parseAddress } from "../../http/url.js";
import { addCosts, NO_COST, NO_TRAFFIC } from "../../lifecycle/traffic.js";
import type { Cost, FetchedFeed, FetchResult } from "../../lifecycle/types.js";
import type { Store } from "../../store/store.js";
import { addTraffic, dayOf, NO_FEED } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { settlePrivate } from "../outgoing.js";
import { type FetchResults, followAnnouncedMoves } from "../refresh/announced-moves.js";
import { type FeedRequest, type Fetched, onwardUrl } from "../refresh/fetch-feed.js";
import type { FeedAccess, FoundFeed, SubscribeOptions } from "../types.js";
import { changeSecrets } from "./access.js";
import { checkLength } from "./create.js";

const NO_HTTPS = ["unreachable", "tls", "bad-response", "cut-short"];
const NAMED_FEEDS = 5;
const FORWARDS = 3;
/** What `discover` has fetched serves the `subscribe` that follows: some servers allow one whole request a day. */
const REMEMBERED = { answers: 4, time: 5 * MINUTE };

/** An address and what it answered. */
export interface Visit<Results = FetchResults> {
  request: FeedRequest;
  results: Results;
}

/** One search for a feed, with what its requests have cost. */
export interface Search {
  context: Context;
  cost: Cost;
  remember?: boolean;
}

const remembered = new WeakMap<Store, Map<string, { results: FetchResults; at: number }>>();

async function fetchOnce(search: Search, request: FeedRequest): Promise<Visit> {
  const { context } = search;
  const recent = remembered.get(context.store) ?? new Map();
  remembered.set(context.store, recent);
  const key = JSON.stringify([
    context.userId,
    request.url,
    request.allowPrivate,
    request.credentials,
    request.siteHeaders,
  ]);
  const kept = recent.get(key);
  recent.delete(key);
  const isFresh = kept && !search.remember && Math.abs(context.now() - kept.at) < REMEMBERED.time;
  const results: FetchResults = isFresh ? kept.results : await followAnnouncedMoves(context, request, {});
  for (const result of results) [search.cost, result.cost] = [addCosts(search.cost, result.cost), NO_COST];
  if (search.remember && results[0].kind === "feed") {
    recent.set(key, { results, at: context.now() });
    if (recent.size > REMEMBERED.answers) recent.delete(recent.keys().next().value);
    setTimeout(() => recent.delete(key), REMEMBERED.time).unref();
  }
  return { request, results };
}

const failsWith = ({ results: [result] }: Visit, codes: string[]) =>
  result.kind === "failure" && codes.includes(result.code);

/** Asks for an address as it was typed, and for what that may also have meant. */
async function visit(search: Search, address: string, { page, ...access }: SubscribeOptions): Promise<Visit> {
  const { url, schemeGuessed, ...typed } = parseAddress(address);
  checkLength(url);
  const home = page === undefined ? { url, schemeGuessed, ...typed } : parseAddress(page);
  // A page that was typed without a scheme had the one at which its feed was found.
  const origin = home.schemeGuessed && new URL(home.url).host === new URL(url).host ? url : home.url;
  const inAddress = typed.credentials ?? (home.credentials && { ...home.credentials, origin: new URL(origin).origin });
  const given = changeSecrets(origin, access);
  const secrets = { credentials: given.credentials ?? inAddress, siteHeaders: given.siteHeaders ?? undefined };
  let found = await fetchOnce(search, { url, allowPrivate: await settlePrivate(search.context, url), ...secrets });

  const { credentials, siteHeaders, allowPrivate } = found.request;
  // A secret crosses the internet in the clear only if the user has asked for http.
  const mayFallBack = schemeGuessed && (allowPrivate || !(credentials || siteHeaders));
  if (mayFallBack && found.results[0].hops.length === 0 && failsWith(found, NO_HTTPS)) {
    const { href, origin } = new URL(url.replace("https:", "http:"));
    const plain = {
      credentials: credentials && { ...credentials, origin },
      siteHeaders: siteHeaders && { ...siteHeaders, origin },
    };
    found = await fetchOnce(search, { url: href, allowPrivate, ...plain });
  }
  // In "100%41x", the "%41" may be an escaped A or just those three characters.
  const password = given.credentials ? undefined : (typed.rawPassword ?? home.rawPassword);
  if (password && found.request.credentials && failsWith(found, ["http-401"]))
    found = await fetchOnce(search, { ...found.request, credentials: { ...found.request.credentials, password } });

  for (let forwards = 0; forwards < FORWARDS; forwards++) {
    const { page: shown } = found.results[0];
    const target = shown && (await import("../refresh/read-page.js")).forwardOf(shown);
    const onward = target && onwardUrl(target);
    if (!onward) break;
    found = await visitLink(search, found, onward);
  }
  return found;
}

/** A page at a public address cannot lead to a private one. */
async function visitLink(search: Search, { request, results: [page] }: Visit, url: string): Promise<Visit> {
  return fetchOnce(search, {
    ...request,
    url,
    allowPrivate: page.private && (await settlePrivate(search.context, url)),
  });
}

function notAFeed(url: string, result: FetchResult): GodwitError {
  if (result.kind === "failure") return new GodwitError(result.code, `No feed at ${url}: ${result.message}`);
  if (result.kind === "host-paused") return new GodwitError(result.kind, result.message);
  return new GodwitError(
    "ended",
    `The feed at ${url} has been marked as ended by its publisher (an empty <newLocation/>).`,
  );
}

async function namedBy(url: string, result: Fetched): Promise<FoundFeed[]> {
  const named = result.page ? (await import("../refresh/read-page.js")).feedsNamedBy(result.page) : [];
  const feeds = named.flatMap(({ url: address, title }) => {
    const feedUrl = onwardUrl(address);
    return feedUrl ? { url: feedUrl, title } : [];
  });
  if (feeds.length > 0) return feeds;
  if (result.kind !== "failure" || result.code !== "html-page") throw notAFeed(url, result);
  throw new GodwitError("no-feed", `The page at ${url} names no feed.`);
}

/** Counts what a search cost, for the feed that it led to or for none. */
export async function countCost({ context, cost }: Search, subscriptionId = NO_FEED): Promise<void> {
  const row = { userId: context.userId, subscriptionId, day: dayOf(context.now()), ...NO_TRAFFIC, ...cost };
  if (cost.requests > 0) await context.writeAside((session) => addTraffic(session, [row]));
}

export async function discover(context: Context, address: string, access: FeedAccess = {}): Promise<FoundFeed[]> {
  const search = { context, cost: NO_COST, remember: true };
  const { request, results } = await visit(search, address, access).finally(() => countCost(search));
  return results[0].kind === "feed"
    ? [{ url: request.url, title: results[0].feed.title }]
    : namedBy(request.url, results[0]);
}

/** The feed at an address or, from a page, the first that it names and that works. */
export async function reachFeed(search: Search, address: string, options: SubscribeOptions = {}) {
  const hasFeed = (found: Visit): found is Visit<[FetchedFeed, ...FetchResult[]]> => found.results[0].kind === "feed";
  const typed = await visit(search, address, options);
  if (hasFeed(typed)) return typed;
  let firstError: GodwitError | undefined;
  for (const { url } of (await namedBy(typed.request.url, typed.results[0])).slice(0, NAMED_FEEDS)) {
    const named = await visitLink(search, typed, url);
    if (hasFeed(named)) return named;
    firstError ??= notAFeed(url, named.results[0]);
  }
  throw firstError;
}

export async function readFeed(context: Context, address: string): Promise<Feed> {
  return (await reachFeed({ context, cost: NO_COST }, address)).results[0].feed;
}

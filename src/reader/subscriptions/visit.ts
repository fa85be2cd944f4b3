// Asks for an address as a user types it: with or without a scheme, with a login in it, or as a page that forwards.

import { MINUTE } from "../../duration.js";
import { onwardUrl, parseAddress } from "../../http/url.js";
import { addCosts, NO_COST, NO_TRAFFIC } from "../../lifecycle/traffic.js";
import type { Cost } from "../../lifecycle/types.js";
import { subscriptionsAt } from "../../store/subscriptions.js";
import { addTraffic, dayOf, NO_FEED } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { settlePrivate } from "../outgoing.js";
import { recentValues } from "../recent.js";
import { type FetchResults, followAnnouncedMoves } from "../refresh/announced-moves.js";
import type { FeedRequest } from "../refresh/fetch-feed.js";
import type { SubscribeOptions } from "../types.js";
import { changeSecrets, secretsFor } from "./access.js";
import { checkLength, checkPostSelector } from "./create.js";

const FORWARDS = 3;
const REMEMBERED_FOR = 5 * MINUTE;
/** What `discover` has fetched serves the `subscribe` that follows: some servers allow one whole request a day. */
const remembered = recentValues<FetchResults>({ most: 12, time: REMEMBERED_FOR });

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

async function fetchOnce(search: Search, request: FeedRequest): Promise<Visit> {
  const { context } = search;
  const { url, allowPrivate, credentials, siteHeaders, asPage } = request;
  const key = JSON.stringify([url, allowPrivate, credentials, siteHeaders, asPage]);
  const kept = search.remember ? undefined : remembered.get(context, key);
  remembered.forget(context, key);
  const results = kept ?? (await followAnnouncedMoves(context, request, {}));
  for (const result of results) [search.cost, result.cost] = [addCosts(search.cost, result.cost), NO_COST];
  if (search.remember && (results[0].kind === "feed" || results[0].page)) {
    remembered.set(context, key, results);
    setTimeout(remembered.forget, REMEMBERED_FOR, context, key).unref();
  }
  return { request, results };
}

const failureOf = ({ results: [result] }: Visit) => (result.kind === "failure" ? result.code : undefined);

/** Whether a failure of an address that was given without a scheme may mean that its server has no HTTPS. */
export const mayTryHttp = (code = ""): boolean => ["unreachable", "tls", "bad-response", "cut-short"].includes(code);

/** Asks for an address as it was typed, and for what that may also have meant. */
export async function visit(search: Search, address: string, options: SubscribeOptions): Promise<Visit> {
  const { foundOn, page, selector, ...access } = options;
  const { url, schemeGuessed, ...typed } = parseAddress(address);
  checkLength(url);
  const home = foundOn === undefined ? { url, schemeGuessed, ...typed } : parseAddress(foundOn);
  // A page that was typed without a scheme had the one at which its feed was found.
  const origin = home.schemeGuessed && new URL(home.url).host === new URL(url).host ? url : home.url;
  const inAddress = typed.credentials ?? (home.credentials && { ...home.credentials, origin: new URL(origin).origin });
  const given = changeSecrets(origin, access);
  // A feed that the user has already is asked as at its polls, unless other secrets are given.
  const own = secretsFor(url, (await subscriptionsAt(search.context.store, search.context.userId, url)).at(-1) ?? {});
  const credentials = given.credentials ?? inAddress ?? own.credentials;
  const siteHeaders = given.siteHeaders ?? own.siteHeaders;
  if (selector?.trim()) await checkPostSelector(selector);
  const asPage = page || selector?.trim() ? { selector: selector?.trim() || undefined } : undefined;
  const allowPrivate = await settlePrivate(search.context, url);
  let found = await fetchOnce(search, { url, allowPrivate, credentials, siteHeaders, asPage });

  // A secret crosses the internet in the clear only if the user has asked for http, and a stored one never does.
  const isStored = own.credentials || own.siteHeaders;
  const mayFallBack = schemeGuessed && !isStored && (allowPrivate || !(credentials || siteHeaders));
  if (mayFallBack && found.results[0].hops.length === 0 && mayTryHttp(failureOf(found))) {
    const { href, origin } = new URL(url.replace("https:", "http:"));
    const plain = {
      credentials: credentials && { ...credentials, origin },
      siteHeaders: siteHeaders && { ...siteHeaders, origin },
    };
    found = await fetchOnce(search, { url: href, allowPrivate, ...plain, asPage });
  }
  // In "100%41x", the "%41" may be an escaped A or just those three characters.
  const password = given.credentials ? undefined : (typed.rawPassword ?? home.rawPassword);
  if (password && found.request.credentials && failureOf(found) === "http-401")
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
export async function visitLink(search: Search, from: Visit, url: string, signal?: AbortSignal): Promise<Visit> {
  const allowPrivate = from.results[0].private && (await settlePrivate(search.context, url));
  return fetchOnce(search, { ...from.request, url, signal, allowPrivate });
}

/** Counts what a search cost, for the feed that it led to or for none. */
export async function countCost({ context, cost }: Search, subscriptionId = NO_FEED): Promise<void> {
  const row = { userId: context.userId, subscriptionId, day: dayOf(context.now()), ...NO_TRAFFIC, ...cost };
  if (cost.requests > 0) await context.writeAside((session) => addTraffic(session, [row]));
}

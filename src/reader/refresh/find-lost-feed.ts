// Looks for a feed whose address has stopped working, or for a page that lists its posts. It guesses no feed's URL.

import { pluck } from "../../groups.js";
import { onwardUrl } from "../../http/url.js";
import { raisesNotice, whyMissing } from "../../lifecycle/endings.js";
import { isLostFeed, isRelated } from "../../lifecycle/identity.js";
import { matchEntries } from "../../lifecycle/matching.js";
import type { PollStep } from "../../lifecycle/plan.js";
import type { FetchedFeed, FetchResult } from "../../lifecycle/types.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { accessOf, request } from "../outgoing.js";
import { findContinuingPage } from "../pages/offers.js";
import { toFound } from "../pages/read-lists.js";
import type { FoundFeed } from "../types.js";
import { fetchFeed } from "./fetch-feed.js";
import { knownEntries } from "./known-entries.js";

const NAMED_FEEDS = 5;

/** Gives the answer to plan with in place of `failed`, or other feeds to offer. Nothing while the feed is not lost. */
export async function findLostFeed(
  context: Context,
  subscription: StoredSubscription,
  failed: FetchResult,
  signal?: AbortSignal,
): Promise<Partial<PollStep> | undefined> {
  // A server that asks for a wait is still there.
  if (failed.kind !== "failure" || failed.offline || failed.response.retryAfter) return undefined;
  const { detour, announcedUrl, formerUrls = [], refusedUrls = [] } = subscription.pollState.identity;
  const access = { ...accessOf(subscription), signal };
  const fetchAt = (url: string, by: string, allowPrivate = access.allowPrivate) =>
    fetchFeed(context, { ...access, url, allowPrivate, hops: [{ to: url, permanent: true, by }] });
  async function countShared(result: FetchedFeed): Promise<number> {
    const { items, known } = await knownEntries(context.store, subscription, result);
    return matchEntries(items, known, { whole: true, elsewhere: true }).size;
  }

  // A move that is on trial is real if the old address now fails.
  if (detour?.permanent && !failed.hops.some(({ to }) => to === detour.url)) {
    const result = await fetchAt(detour.url, "it redirected there, and then failed");
    const hasEntries = result.kind === "feed" && result.feed.entries.length > 0;
    if (hasEntries && isRelated(subscription, result.feed, await countShared(result))) return { result, rescued: true };
  }
  const moment = { now: context.now(), missingAfter: context.settings.missingAfter };
  if (!raisesNotice(subscription, failed, moment)) return undefined;
  const offers: FoundFeed[] = [];
  async function withPage() {
    const page = await findContinuingPage(context, subscription, signal);
    return { offers: page ? [...offers, page] : offers };
  }
  if (subscription.settings.page || !whyMissing(subscription, failed, moment)) return withPage();

  const tried = new Set([subscription.url, ...refusedUrls]);
  async function search(addresses: string[], by: string, allowPrivate?: boolean): Promise<FetchedFeed | undefined> {
    for (const url of addresses.flatMap((address) => onwardUrl(address) ?? [])) {
      if (tried.has(url)) continue;
      tried.add(url);
      const result = await fetchAt(url, by, allowPrivate);
      if (result.kind !== "feed") continue;
      if (isLostFeed(subscription, result.feed, await countShared(result))) return result;
      offers.push(toFound(url, result.feed));
    }
    return undefined;
  }

  async function searchSite(siteUrl: string): Promise<FetchedFeed | undefined> {
    const page = await request(context, siteUrl, access);
    if (page.kind !== "response" || page.status !== 200) return undefined;
    const named = (await import("./read-page.js")).feedsNamedBy(page).slice(0, NAMED_FEEDS);
    return search(pluck(named, "url"), "found on its site", page.allowPrivate);
  }

  const result =
    (await search([announcedUrl ?? [], formerUrls].flat(), "found at an address that it had or named")) ??
    (subscription.siteUrl ? await searchSite(subscription.siteUrl) : undefined);
  return result ? { result, rescued: true } : withPage();
}

// Finds what to offer in a notice: a page that goes on from a dead feed, or a feed that a followed page has come to name.

import { DAY } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import { onwardUrl } from "../../http/url.js";
import { looseUrl } from "../../lifecycle/pairing.js";
import type { PollStep } from "../../lifecycle/plan.js";
import type { FetchResult } from "../../lifecycle/types.js";
import { latestLinks } from "../../store/known.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { ACCEPT_PAGE, accessOf, request } from "../outgoing.js";
import { fetchFeed } from "../refresh/fetch-feed.js";
import type { FoundFeed } from "../types.js";
import { readLists, toFound } from "./read-lists.js";
import { forbiddenByRobots } from "./robots.js";

const COMPARED = 200;
const NAMED_FEEDS = 3;

/** The deepest folder that holds all of these links, where a site usually lists them. */
function commonFolder(links: string[]): string | undefined {
  const [first = ""] = links;
  const folders = [...first.matchAll(/\/(?=.)/g)].slice(2).map(({ index }) => first.slice(0, index + 1));
  // A folder such as /2026/ lists no later year's posts.
  return folders.findLast((folder) => !/\/\d+\//.test(folder) && links.every((link) => link.startsWith(folder)));
}

/** The list on the feed's site that has its stored entries. */
export async function findContinuingPage(
  context: Context,
  subscription: StoredSubscription,
  signal?: AbortSignal,
): Promise<FoundFeed | undefined> {
  const known = await latestLinks(context.store, subscription.id, COMPARED);
  const folder = commonFolder(known.slice(0, 10).flatMap(({ url }) => url ?? []));
  const places = [subscription.settings.page && subscription.url, subscription.siteUrl, folder].flatMap(
    (place) => (place && onwardUrl(place)) || [],
  );
  const access = { ...accessOf(subscription), signal };
  const refuse = (url: string) => forbiddenByRobots(context, url, access);
  for (const url of known.length > 0 ? new Set(places) : []) {
    const page = await request(context, url, { ...access, headers: ACCEPT_PAGE, refuse });
    if (page.kind !== "response" || page.status !== 200) continue;
    const found = await readLists(page, { known }, signal).catch((error) => {
      if (!(error instanceof GodwitError) && !signal?.aborted) throw error;
    });
    const [list] = found?.lists ?? [];
    if (list) return toFound(page.url, list.feed, list.selector);
  }
  return undefined;
}

/** Once a day at most, tries the feeds that a followed page names. One that has any of the page's posts is offered. */
export async function findNewFeeds(
  context: Context,
  subscription: StoredSubscription,
  result: FetchResult,
  signal?: AbortSignal,
): Promise<Partial<PollStep> | undefined> {
  const { feedsSeen = [], lookedAt = -Infinity } = subscription.pollState.page ?? {};
  const named = (result.listed?.namedFeeds ?? []).slice(0, NAMED_FEEDS).flatMap((url) => onwardUrl(url) ?? []);
  const unseen = named.filter((url) => !feedsSeen.includes(url));
  if (unseen.length === 0 || Math.abs(context.now() - lookedAt) < DAY) return undefined;
  const onPage = result.kind === "feed" ? result.feed.entries : [];
  const stored = await latestLinks(context.store, subscription.id, COMPARED);
  const posts = new Set([...onPage, ...stored].map(({ url }) => looseUrl(url) || undefined));
  const offers: FoundFeed[] = [];
  for (const url of unseen) {
    const found = await fetchFeed(context, { ...accessOf(subscription), allowPrivate: result.private, url, signal });
    if (found.kind === "feed" && found.feed.entries.some((entry) => posts.has(looseUrl(entry.url))))
      offers.push(toFound(url, found.feed));
  }
  return { newFeeds: offers };
}

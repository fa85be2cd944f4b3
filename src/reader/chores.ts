import { DAY } from "../duration.js";
import { awaitingArticles } from "../store/articles.js";
import type { Context } from "./context.js";
import { publicationUpkeep } from "./publications/upkeep.js";

/** Older entries get their articles on request, so that turning the setting on does not crawl a whole site. */
const ARTICLES_OF_LAST = 7 * DAY;

async function catchUpOnArticles(context: Context, signal?: AbortSignal, feeds?: number[]): Promise<void> {
  const entries = await awaitingArticles(context.store, context.now() - ARTICLES_OF_LAST, feeds);
  if (entries.length > 0) await (await import("./articles/fetch-article.js")).fetchAwaited(context, entries, signal);
}

/** Follows up on new entries of feeds that want whole articles. */
export async function afterArrivals(context: Context, feeds: number[], signal?: AbortSignal): Promise<void> {
  if (feeds.length > 0) await catchUpOnArticles(context, signal, feeds);
}

async function renewPushes(context: Context, signal: AbortSignal): Promise<void> {
  if (context.settings.publicUrl) await (await import("./push/sync.js")).sync(context, { signal });
}

/** What the worker does after each refresh, and at least once a minute. */
export const UPKEEP = [renewPushes, publicationUpkeep, catchUpOnArticles];

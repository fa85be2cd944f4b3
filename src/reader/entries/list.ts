// Lists, searches and counts entries, as summaries without HTML.
import { pluck } from "../../groups.js";
import { nameOf } from "../../lifecycle/change.js";
import { changesAfter, latestChangeId } from "../../store/entry-changes.js";
import { latestEntryId, newestArrivalRows, summaryRows } from "../../store/entry-reads.js";
import { countMatching, pageOfIds, shownLink } from "../../store/entry-scan.js";
import type { Context } from "../context.js";
import { dateOrNull } from "../subscriptions/list.js";
import type { EntryFilter, EntryPaging, EntrySummary, Page, ThumbnailOptions } from "../types.js";
import { selectionOf, wholeNumber } from "./filter.js";

type Listing = EntryFilter & EntryPaging & ThumbnailOptions;

export function toSummary(
  row: Awaited<ReturnType<typeof summaryRows>>[number],
  { rewriteThumbnail }: ThumbnailOptions,
): EntrySummary {
  return {
    id: row.id,
    feedId: row.subscriptionId,
    feedTitle: nameOf({ url: row.feedUrl, title: row.feedTitle, customTitle: row.customTitle }),
    title: row.title,
    url: shownLink(row.url),
    author: row.author,
    excerpt: row.excerpt,
    thumbnail: row.picture && (rewriteThumbnail?.(row.picture, row.subscriptionId) ?? row.picture),
    published: dateOrNull(row.published),
    arrived: new Date(row.arrivedAt),
    read: row.read === 1,
    starred: row.starred === 1,
    tags: row.tags,
    duplicate: row.duplicate === 1,
    alsoIn: row.alsoIn.map((other) => ({ id: other.id, feedId: other.feedId, feedTitle: nameOf(other) })),
    position: row.position,
  };
}

export async function entryIds(context: Context, options: Listing = {}): Promise<Page<number>> {
  const { store, userId } = context;
  const { cursor, order = options.query === undefined ? "newest" : "latest-arrival" } = options;
  const limit = wholeNumber("The limit", options.limit, 1) ?? 50;
  // Before the page, so that it covers nothing that the page could not have shown.
  const latestId = await latestEntryId(store, userId);
  const selection = await selectionOf(context, options);
  const page = await pageOfIds(store, selection, { limit, cursor: cursor ?? undefined, order });
  return { items: page.ids, cursor: page.cursor, latestId };
}

export async function entries(context: Context, options: Listing = {}): Promise<Page<EntrySummary>> {
  const page = await entryIds(context, options);
  const rows = await summaryRows(context.store, context.userId, page.items);
  return { ...page, items: rows.map((row) => toSummary(row, options)) };
}

export const search = (context: Context, query: string, options: Listing = {}) =>
  entries(context, { ...options, query });

export async function countEntries(context: Context, filter: EntryFilter = {}): Promise<number> {
  return countMatching(context.store, await selectionOf(context, filter));
}

/** By feed, when the entry at the top of its list arrived. */
export async function newestArrivals({ store, userId }: Context): Promise<Map<number, Date>> {
  const rows = await newestArrivalRows(store, userId);
  return new Map(rows.flatMap(({ id, arrivedAt }) => (arrivedAt === null ? [] : [[id, new Date(arrivedAt)]])));
}

/** Lists the entries that have changed since the cursor `after`. Without one, it gives only today's cursor. */
export async function changedEntries(
  { store, userId }: Context,
  options: { after?: number; limit?: number } & ThumbnailOptions = {},
) {
  const limit = wholeNumber("The limit", options.limit, 1) ?? 1000;
  // Read first, so that the cursor never passes a change that is made meanwhile.
  const latest = await latestChangeId(store, userId);
  const changes = await changesAfter(store, userId, wholeNumber("The cursor", options.after) ?? latest, limit);
  const cursor = changes.at(-1)?.id ?? latest;
  const rows = await summaryRows(store, userId, pluck(changes, "entryId"));
  return { items: rows.map((row) => toSummary(row, options)), cursor, more: cursor < latest };
}

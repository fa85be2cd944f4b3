// Checks a caller's filter of entries, and turns it into the store's selection.

import { invalid } from "../../errors.js";
import { nameOf } from "../../lifecycle/change.js";
import { foldersIn } from "../../query/folders.js";
import { MAX_QUERY_LENGTH, namesFeed, namesFolder, parseQuery, type Query } from "../../query/parse.js";
import { patternProblem } from "../../query/patterns.js";
import { tagKey } from "../../query/tags.js";
import type { Selection } from "../../store/entry-filter.js";
import {
  feedsInFolders,
  type StoredSubscription,
  subscriptionNames,
  subscriptionsOf,
} from "../../store/subscriptions.js";
import { quietFeeds } from "../../store/volume.js";
import type { Context } from "../context.js";
import { findSubscription } from "../subscriptions/list.js";
import type { EntryFilter } from "../types.js";

export function wholeNumber(name: string, value: number | undefined, least = 0): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return value;
  throw invalid(`${name} must be a whole number, ${least} or more.`);
}

export function timeOf(name: string, date: Date | undefined): number | undefined {
  if (Number.isNaN(date?.getTime())) throw invalid(`${name} is not a valid time.`);
  return date?.getTime();
}

export function checkedQuery(text: string): Query {
  if (text.length <= MAX_QUERY_LENGTH) return parseQuery(text);
  throw invalid(`A search may have ${MAX_QUERY_LENGTH} characters at most.`);
}

/** `candidates` gives the feeds that the query may name, and is called only if it names any. */
export async function searchOf(
  query: Query,
  candidates: () => ReturnType<typeof subscriptionNames>,
): Promise<Selection["search"]> {
  const feeds = query.flat().some(({ kind }) => kind === "feed" || kind === "folder") ? await candidates() : [];
  return {
    query: (await patternProblem(query)) ? [] : query,
    named: ({ kind, value }) =>
      feeds
        .filter((feed) =>
          kind === "feed" ? namesFeed(value, { ...feed, title: nameOf(feed) }) : namesFolder(value, feed.folder),
        )
        .map(({ id }) => id),
  };
}

async function subscriptionsIn(
  context: Context,
  { feed, folder, withNotices, ofRemovedFeeds }: EntryFilter,
): Promise<number[] | undefined> {
  const { store, userId } = context;
  if (ofRemovedFeeds) return (await subscriptionsOf(store, userId, ["removed"])).map(({ id }) => id);
  const filed = folder === undefined ? undefined : await feedsInFolders(store, userId, (all) => foldersIn(all, folder));
  if (feed === undefined) return filed;
  const roles: StoredSubscription["role"][] = withNotices ? ["feed", "removed", "notices"] : ["feed", "removed"];
  const { id } = await findSubscription(context, feed, store, roles);
  return !filed || filed.includes(id) ? [id] : [];
}

/** The quiet feeds, where a filter asks for the list Unread. */
async function leftOutOfUnread({ store, userId }: Context, filter: EntryFilter): Promise<number[] | undefined> {
  const { unread, withQuiet, starred, ofRemovedFeeds, feed, folder, tag, query } = filter;
  if (!unread || withQuiet || starred || filter.kept || ofRemovedFeeds) return undefined;
  if ([feed, folder, tag, query].some((part) => part !== undefined)) return undefined;
  const ids = await quietFeeds(store, userId);
  return ids.length > 0 ? ids : undefined;
}

export async function selectionOf(context: Context, filter: EntryFilter): Promise<Selection> {
  const { store, userId } = context;
  const { unread, starred, tag, query, withNotices } = filter;
  return {
    userId,
    unread,
    starred,
    kept: filter.kept,
    tag: tag === undefined ? undefined : tagKey(tag),
    withNotices,
    exceptSubscriptionIds: await leftOutOfUnread(context, filter),
    subscriptionIds: await subscriptionsIn(context, filter),
    search:
      query === undefined ? undefined : await searchOf(checkedQuery(query), () => subscriptionNames(store, userId)),
    afterId: wholeNumber("afterId", filter.afterId),
    upToId: wholeNumber("upToId", filter.upToId),
    arrivedSince: timeOf("arrivedSince", filter.arrivedSince),
    arrivedUntil: timeOf("arrivedUntil", filter.arrivedUntil),
  };
}

import { GodwitError } from "../../errors.js";
import { nameOf } from "../../lifecycle/change.js";
import { inFolder } from "../../query/folders.js";
import { MAX_QUERY_LENGTH, namesFeed, namesFolder, parseQuery, type Query } from "../../query/parse.js";
import type { Selection } from "../../store/entry-filter.js";
import { foldersOf, subscriptionNames, subscriptionsOf } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { findSubscription } from "../subscriptions/list.js";
import type { EntryFilter } from "../types.js";

export function wholeNumber(name: string, value: number | undefined, least = 0): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return value;
  throw new GodwitError("invalid-argument", `${name} must be a whole number, ${least} or more.`);
}

export function timeOf(name: string, date: Date | undefined): number | undefined {
  if (Number.isNaN(date?.getTime())) throw new GodwitError("invalid-argument", `${name} is not a valid time.`);
  return date?.getTime();
}

export function checkedQuery(text: string): Query {
  if (text.length <= MAX_QUERY_LENGTH) return parseQuery(text);
  throw new GodwitError("invalid-argument", `A search may have ${MAX_QUERY_LENGTH} characters at most.`);
}

/** `candidates` gives the feeds that the query may name, and is called only if it names any. */
export async function searchOf(
  query: Query,
  candidates: () => ReturnType<typeof subscriptionNames>,
): Promise<Selection["search"]> {
  const feeds = query.flat().some(({ kind }) => kind === "feed" || kind === "folder") ? await candidates() : [];
  return {
    query,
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
  const filed = folder === undefined ? undefined : inFolder(await foldersOf(store, userId), folder).map(({ id }) => id);
  if (feed === undefined) return filed;
  const { id } = await findSubscription(
    context,
    feed,
    store,
    withNotices ? ["feed", "removed", "notices"] : ["feed", "removed"],
  );
  return !filed || filed.includes(id) ? [id] : [];
}

export async function selectionOf(context: Context, filter: EntryFilter): Promise<Selection> {
  const { store, userId } = context;
  const { unread, starred, query, withNotices } = filter;
  return {
    userId,
    unread,
    starred,
    withNotices,
    subscriptionIds: await subscriptionsIn(context, filter),
    search:
      query === undefined ? undefined : await searchOf(checkedQuery(query), () => subscriptionNames(store, userId)),
    afterId: wholeNumber("afterId", filter.afterId),
    upToId: wholeNumber("upToId", filter.upToId),
    arrivedSince: timeOf("arrivedSince", filter.arrivedSince),
    arrivedUntil: timeOf("arrivedUntil", filter.arrivedUntil),
  };
}

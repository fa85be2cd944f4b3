// Checks the addresses of a publication's feeds before it is given out, and reports which feeds are shared whole.
import { nameOf } from "../../lifecycle/change.js";
import { shareableOf } from "../../store/shared-entries.js";
import type { Context } from "../context.js";
import { findSubscription } from "../subscriptions/list.js";
import type { FeedRef } from "../types.js";
import { explain, judge } from "./addresses.js";
import type { Current } from "./copies.js";
import { checkUnchecked } from "./home-pages.js";
import { currentOf, feedsOf } from "./shared.js";
import { own, type Stored, statusOf } from "./stored.js";
import type { Sharing } from "./types.js";

/** `most` bounds the home pages that are asked first. */
export async function upToDate(context: Context, stored: Stored, most?: number): Promise<Current> {
  if (statusOf(stored, context.now()) !== "deleted")
    await checkUnchecked(context, await feedsOf(context.store, stored), most);
  return currentOf(context, stored);
}

export async function sharing(
  context: Context,
  { name, feed }: { name?: string; feed?: FeedRef } = {},
): Promise<Sharing[]> {
  const { store, userId } = context;
  const all = await (name === undefined ? shareableOf(store, userId) : feedsOf(store, await own(context, name)));
  const only = feed === undefined ? undefined : (await findSubscription(context, feed)).id;
  const feeds = all.filter(({ id }) => only === undefined || id === only);
  await checkUnchecked(context, feeds);
  return (await judge(store, feeds)).map((verdict) => ({
    feedId: verdict.feed.id,
    title: nameOf(verdict.feed),
    whole: verdict.whole,
    reason: explain(verdict),
  }));
}

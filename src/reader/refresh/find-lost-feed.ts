import { isLostFeed } from "../../lifecycle/identity.js";
import { matchEntries } from "../../lifecycle/matching.js";
import type { FeedAnswer } from "../../lifecycle/types.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import type { FoundFeed } from "../types.js";
import { ask, onwardUrl } from "./fetch-feed.js";
import { itemsOf, listingOf } from "./known-entries.js";
import { feedsNamedBy } from "./read-response.js";

const NAMED_FEEDS = 5;

/** Looks for a lost feed at its former addresses and among the feeds that its site names. It guesses no URL. */
export async function findLostFeed(
  context: Context,
  subscription: StoredSubscription,
  signal?: AbortSignal,
): Promise<{ found?: FeedAnswer; offers: FoundFeed[] }> {
  const { credentials, siteUrl, memory } = subscription;
  const offers: FoundFeed[] = [];
  const tried = new Set([subscription.url, ...(memory.refusedUrls ?? [])]);

  async function search(addresses: string[], allowPrivate: boolean, by: string): Promise<FeedAnswer | undefined> {
    for (const url of addresses.flatMap((address) => onwardUrl(address) ?? [])) {
      if (tried.has(url)) continue;
      tried.add(url);
      const answer = await ask(context, {
        url,
        allowPrivate,
        credentials,
        signal,
        hops: [{ to: url, permanent: true, by }],
      });
      if (answer.kind !== "feed") continue;
      const { items, known } = await listingOf(context, subscription, await itemsOf(answer.feed));
      if (isLostFeed(subscription, answer.feed, matchEntries(items, known, { whole: true, elsewhere: true }).size))
        return answer;
      offers.push({ url, title: answer.feed.title });
    }
    return undefined;
  }

  const known = [memory.announcedUrl ?? [], memory.formerUrls ?? []].flat();
  const former = await search(known, subscription.private, "found at an address that it had or named");
  if (former || !siteUrl) return { found: former, offers };
  const page = await (await context.http()).request(siteUrl, {
    allowPrivate: subscription.private,
    credentials,
    signal,
  });
  if (page.kind !== "response" || page.status !== 200) return { offers };
  const found = await search(
    feedsNamedBy(page)
      .slice(0, NAMED_FEEDS)
      .map(({ url }) => url),
    page.allowPrivate,
    "found on its site",
  );
  return { found, offers };
}

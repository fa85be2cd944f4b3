// Fetches a feed and then the new address that it names for itself (`itunes:new-feed-url`), if it names one.
import { onwardUrl } from "../../http/url.js";
import { announcedBy, MAX_HOPS } from "../../lifecycle/moves.js";
import { isSound } from "../../lifecycle/plan.js";
import { addCosts, NO_COST } from "../../lifecycle/traffic.js";
import type { FetchResult, IdentityState } from "../../lifecycle/types.js";
import type { Context } from "../context.js";
import { type FeedRequest, type Fetched, failure, fetchFeed } from "./fetch-feed.js";

/** The answer at a feed's own address, and those at the addresses that it names. */
export type FetchResults = [Fetched, ...FetchResult[]];

export async function followAnnouncedMoves(
  context: Context,
  request: FeedRequest,
  identity: IdentityState,
): Promise<FetchResults> {
  const first = await fetchFeed(context, request);
  const onward: FetchResult[] = [];
  let last: FetchResult = first;
  // The addresses that are known to lead to the last result.
  let leadHere = [request.url, ...first.hops.map(({ to }) => to)];
  for (;;) {
    const unchanged = last === first && isSound(last);
    const named = last.kind === "feed" ? announcedBy(last.feed, []) : unchanged ? identity.announcedUrl : undefined;
    const url = named && onwardUrl(named);
    if (!url || identity.refusedUrls?.includes(url)) break;
    if (leadHere.includes(url)) {
      forgetName(last);
      break;
    }
    if (url === request.url || last.hops.some(({ to }) => to === url) || last.hops.length >= MAX_HOPS) {
      const loop = failure("bad-redirect", "The addresses that it names go round in a loop.");
      return [first, { ...last, ...loop, cost: onward.map(({ cost }) => cost).reduce(addCosts, NO_COST) }];
    }
    if (await context.hosts.until(url)) break;

    const hops = [...last.hops, { to: url, permanent: true, by: "named by the feed" }];
    // Many feeds name an address that merely redirects back to them, which must not cost a second download.
    const { etag, lastModified } = last.response;
    const validators = last.kind === "feed" ? { url: last.url, etag, lastModified } : request.validators;
    const next = await fetchFeed(context, {
      ...request,
      url,
      allowPrivate: last.private,
      validators,
      hops,
      hash: undefined,
    });
    if (next.url === last.url) {
      forgetName(last);
      last.cost = addCosts(last.cost, next.cost);
      break;
    }
    leadHere = next.hops.slice(last.hops.length).map(({ to }) => to);
    onward.push(next);
    last = next;
  }
  return [first, ...onward];
}

/** The address that this document names is only another way to it. */
function forgetName(result: FetchResult): void {
  if (result.kind === "feed") result.feed.newUrl = undefined;
}

// From whatever a user pastes to a feed: the one that is there, one that its page names, or one that its site has.

import PQueue from "p-queue";
import { SECOND } from "../../duration.js";
import { GodwitError } from "../../errors.js";
import type { Feed } from "../../formats/model.js";
import { onwardUrl } from "../../http/url.js";
import { NO_COST } from "../../lifecycle/traffic.js";
import type { FetchedFeed, FetchResult } from "../../lifecycle/types.js";
import type { DiscoverOptions } from "../../model/subscription.js";
import type { Context } from "../context.js";
import { toFound } from "../pages/read-lists.js";
import { within } from "../time-limit.js";
import type { FoundFeed, SubscribeOptions } from "../types.js";
import { countCost, type Search, type Visit, visit, visitLink } from "./visit.js";

/** A name on a well-known site, which is no address: @ann@example.social, r/birds. */
const HANDLE = /^\s*(@|\/?(r|u|user)\/)/;
/** Of the feeds that a page names, so many are asked for. */
const TRIED = 6;
/** For all the addresses together that nothing names as a feed. */
const GUESSING = { time: 4 * SECOND, atOnce: 2 };
const ENDED = "has been marked as ended by its publisher (an empty <newLocation/>).";

type Reached = Visit<[FetchedFeed, ...FetchResult[]]>;
/** A feed to choose. It is not `reached` where it was not asked for, or wants a login. */
type Candidate = FoundFeed & { reached?: Reached };

const candidateOf = (reached: Reached): Candidate => ({ url: reached.request.url, reached });
const hasFeed = (found: Visit): found is Reached => found.results[0].kind === "feed";

function notAFeed({ request: { url }, results: [result] }: Visit): GodwitError {
  if (result.kind === "host-paused") return new GodwitError(result.kind, result.message);
  if (result.kind !== "failure") return new GodwitError("ended", `The feed at ${url} ${ENDED}`);
  return new GodwitError(result.code, `No ${result.listed ? "posts" : "feed"} at ${url}: ${result.message}`);
}

/** The feeds at an address, best first. Unless `all` are wanted, the search ends at the first that works. */
async function findFeeds(search: Search, address: string, options: SubscribeOptions, all: boolean) {
  const { knownSiteFeeds } = HANDLE.test(address) ? await import("../../formats/known-sites.js") : {};
  const typed = await visit(search, knownSiteFeeds?.(address)[0]?.url ?? address, options);
  if (hasFeed(typed)) return [candidateOf(typed)];
  if (typed.request.asPage) throw notAFeed(typed);

  const [result] = typed.results;
  const { named, guessed } = (await import("../refresh/read-page.js")).feedsToTry(typed.request.url, result.page);
  const found: Candidate[] = [];
  let firstError: GodwitError | undefined;
  for (const [place, candidate] of named.entries()) {
    const tried = place < TRIED ? await visitLink(search, typed, candidate.url) : undefined;
    const error = tried && !hasFeed(tried) ? notAFeed(tried) : undefined;
    firstError ??= error;
    if (tried && hasFeed(tried)) found.push({ ...candidate, reached: tried });
    else if (!error || ["http-401", "http-403"].includes(error.code)) found.push(candidate);
    if (!all && found.at(-1)?.reached) break;
  }
  if (found.some(({ reached }) => reached)) return found;
  const lucky = await guess(search, typed, guessed);
  if (lucky) return [candidateOf(lucky)];
  if (firstError || result.kind !== "failure" || result.code !== "html-page") throw firstError ?? notAFeed(typed);
  throw new GodwitError("no-feed", `The page at ${typed.request.url} names no feed.`);
}

/** The first of these addresses that has a feed with entries. */
function guess(search: Search, page: Visit, urls: string[]): Promise<Reached | undefined> {
  return within(GUESSING.time, [], async (signal) => {
    const found: Reached[] = [];
    const tryOne = (url: string, place: number) => async () => {
      if (found.length > 0 || signal.aborted) return;
      const tried = await visitLink(search, page, url, signal).catch(unlessRefused);
      if (tried && hasFeed(tried) && tried.results[0].feed.entries.length > 0) found[place] = tried;
    };
    await new PQueue({ concurrency: GUESSING.atOnce }).addAll(urls.flatMap((url) => onwardUrl(url) ?? []).map(tryOne));
    return found.find(Boolean);
  });
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof GodwitError)) throw error;
}

export async function discover(context: Context, address: string, options: DiscoverOptions = {}): Promise<FoundFeed[]> {
  const search = { context, cost: NO_COST, remember: true };
  const found = await findFeeds(search, address, options, true).finally(() => countCost(search));
  return found.flatMap(({ url, title, reached }): FoundFeed[] => {
    if (!reached) return [{ url, title }];
    const [{ feed, listed }] = reached.results;
    if (listed) return listed.lists.map((list) => toFound(url, list.feed, list.selector));
    const own = toFound(url, feed);
    return [{ ...own, title: title ?? own.title }];
  });
}

/** The feed at an address or, from a page, the first that works. */
export async function reachFeed(search: Search, address: string, options: SubscribeOptions = {}): Promise<Reached> {
  return (await findFeeds(search, address, options, false)).find(({ reached }) => reached)?.reached as Reached;
}

export async function readFeed(context: Context, address: string): Promise<Feed> {
  return (await reachFeed({ context, cost: NO_COST }, address)).results[0].feed;
}

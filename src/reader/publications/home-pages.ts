// Asks a host's home page, as a stranger would, whether it names a feed's address.
import { SECOND } from "../../duration.js";
import { isForeseen } from "../../errors.js";
import { saveAddressCheck } from "../../store/shared-entries.js";
import type { Store } from "../../store/store.js";
import { outdatePlans, type StoredSubscription, subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { send } from "../outgoing.js";
import { addressKey, judge, rootOf, wantCheck } from "./addresses.js";
import { freezeEnded } from "./shared.js";

/** Somebody waits for these. The worker gives a slow host longer. */
const WAITED_FOR = { feeds: 16, time: 5 * SECOND };

async function askHomePage(context: Context, url: string, signal?: AbortSignal, limit?: number) {
  const page = await send(context, rootOf(url), { allowPrivate: false, signal }, limit).catch((error) => {
    if (!isForeseen(error) || signal?.aborted) throw error;
  });
  if (!page || page.status >= 500) return "unreachable";
  if (page.status !== 200) return "not-named";
  const { discoverFeeds, feedLinksInBody } = await import("../../formats/discover.js");
  const where = { url: page.url, contentType: page.headers["content-type"] };
  const named = [...discoverFeeds(page.body, where), ...feedLinksInBody(page.body, where)];
  return named.some((feed) => feed.url === url) ? "named" : "not-named";
}

/** Stores what the home page says. One that cannot be asked just now leaves an earlier answer standing. */
export async function checkAddress(context: Context, feed: StoredSubscription, signal?: AbortSignal, limit?: number) {
  const result = await askHomePage(context, feed.url, signal, limit);
  await context.store.write([feed.userId], async (session) => {
    const [verdict] = await judge(session, await subscriptionsById(session, [feed.id]));
    if (verdict?.feed.url !== feed.url || verdict.why === result || verdict.why === "vouched") return;
    if (result === "unreachable" && verdict.why !== "unchecked") return;
    await freezeEnded(session, [feed.userId], context.now());
    await saveAddressCheck(session, feed.id, addressKey(feed.url), result);
    // An imported feed has no job yet that would try again.
    if (result === "unreachable") await wantCheck(session, verdict.feed, context.now());
    await outdatePlans(session, [feed.id]);
  });
  return result;
}

const underWay = new WeakMap<Store, Map<number, Promise<unknown>>>();

/** Checks feeds that the worker has not got to, so that readers are not given a bare title first and its text later. */
export async function checkUnchecked(context: Context, feeds: StoredSubscription[], most = WAITED_FOR.feeds) {
  if (feeds.length === 0) return;
  const unchecked = (await judge(context.store, feeds)).filter(({ why }) => why === "unchecked").slice(0, most);
  const running = underWay.get(context.store) ?? new Map<number, Promise<unknown>>();
  underWay.set(context.store, running);
  const check = (feed: StoredSubscription) => {
    const work =
      running.get(feed.id) ??
      checkAddress(context, feed, undefined, WAITED_FOR.time).finally(() => running.delete(feed.id));
    running.set(feed.id, work);
    return work;
  };
  while (unchecked.length > 0) await Promise.all(unchecked.splice(0, WAITED_FOR.feeds).map(({ feed }) => check(feed)));
}

// Subscribes to what the user typed, and stores the feed's first entries.

import { beginChange, newFeedState } from "../../lifecycle/change.js";
import { resume, switchSource } from "../../lifecycle/decisions.js";
import { permanentHop } from "../../lifecycle/moves.js";
import { NO_COST } from "../../lifecycle/traffic.js";
import { DEFAULT_SETTINGS } from "../../model/feed-settings.js";
import { subscriptionsAt, updateSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { pollFeed } from "../refresh/poll-feed.js";
import { writeChange } from "../refresh/write-plans.js";
import { followEdits } from "../rules/follow-renames.js";
import type { SubscribeOptions, Subscription } from "../types.js";
import { secretsFor } from "./access.js";
import { checkedFolder, checkLength, cleanName, startSubscription } from "./create.js";
import { reachFeed } from "./discover.js";
import { feed, findSubscription } from "./list.js";
import { countCost } from "./visit.js";

export async function subscribe(
  context: Context,
  address: string,
  options: SubscribeOptions = {},
): Promise<Subscription> {
  const { store, userId } = context;
  const names = {
    customTitle: cleanName(options.title) ?? undefined,
    folder: checkedFolder(options.folder) ?? undefined,
  };
  const search = { context, cost: NO_COST };
  const { request, results } = await reachFeed(search, address, options).catch(async (error) => {
    await countCost(search);
    throw error;
  });
  const { url, allowPrivate, credentials, siteHeaders } = request;
  checkLength(url);
  const startedAt = context.now();
  const last = results.findLast((result) => result.kind === "feed") ?? results[0];
  const movedTo = permanentHop(newFeedState(url, allowPrivate, startedAt), last.hops)?.to;
  const source = { page: Boolean(last.listed), pageSelector: last.listed?.lists[0]?.selector ?? null };
  const settings = { ...DEFAULT_SETTINGS, ...source };
  const fresh = { userId, url, credentials, siteHeaders, private: allowPrivate, settings, ...names };

  // First the row alone: should the entries not follow, it is simply due.
  const subscription = await store.write([userId], async (session) => {
    const there = [
      ...(await subscriptionsAt(session, userId, url)),
      ...(movedTo ? await subscriptionsAt(session, userId, movedTo) : []),
    ];
    const existing = there.findLast(({ role }) => role === "feed");
    if (!existing) return startSubscription(session, fresh, startedAt);
    await followEdits(session, userId, [{ id: existing.id, ...names }]);
    const changes = { ...names, ...secretsFor(existing.url, request), settings: { ...existing.settings, ...source } };
    await updateSubscription(session, existing.id, changes);
    const change = last.feed.ended ? beginChange(existing) : resume(existing, startedAt);
    switchSource(change, existing.settings, source, startedAt);
    await writeChange(session, existing, change, startedAt);
    return findSubscription(context, existing.id, session);
  });
  await pollFeed(context, [subscription], { startedAt }, subscription.url === url ? results : [{ ...last, hops: [] }]);
  await countCost(search, subscription.id);
  return feed(context, subscription.id);
}

import { resume } from "../../lifecycle/decisions.js";
import { permanentHop } from "../../lifecycle/moves.js";
import { subscriptionsAt, untracked, updateSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { commitPlan, type Planned, writeChange } from "../refresh/commit.js";
import { takeTrail } from "../refresh/poll-feed.js";
import type { Subscription } from "../types.js";
import { checkLength, cleanName, startSubscription } from "./create.js";
import { reachFeed } from "./discover.js";
import { feed, findSubscription } from "./list.js";

export async function subscribe(
  context: Context,
  address: string,
  options: { title?: string; folder?: string } = {},
): Promise<Subscription> {
  const { store, userId } = context;
  const names = { customTitle: cleanName(options.title) ?? undefined, folder: cleanName(options.folder) ?? undefined };
  const { question, trail } = await reachFeed(context, address);
  const { url, credentials, allowPrivate } = question;
  checkLength(url);
  const startedAt = context.now();
  const last = trail.findLast((answer) => answer.kind === "feed") ?? trail[0];
  const movedTo = permanentHop(untracked(url, allowPrivate, startedAt), last.hops)?.to;

  // First the row alone: should the entries not follow, it is simply due.
  const subscription = await store.write([userId], async (session) => {
    const there = [
      ...(await subscriptionsAt(session, userId, url)),
      ...(movedTo ? await subscriptionsAt(session, userId, movedTo) : []),
    ];
    const existing = there.findLast(({ role }) => role === "feed");
    if (!existing)
      return startSubscription(session, { userId, url, credentials, private: allowPrivate, ...names }, startedAt);
    await updateSubscription(session, existing.id, { ...names, credentials });
    if (!last.feed.ended) await writeChange(session, existing, resume(existing, startedAt), startedAt);
    return findSubscription(context, existing.id, session);
  });
  const run = { context, startedAt, commit: (planned: Planned) => commitPlan(context, planned) };
  await takeTrail(run, subscription, subscription.url === url ? trail : [last]);
  return feed(context, subscription.id);
}

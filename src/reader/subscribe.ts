import { permanentHop } from "../lifecycle/moves.js";
import { subscriptionsAt, untracked, updateSettings } from "../store/subscriptions.js";
import { commitPlan, type Planned } from "./commit.js";
import type { Context } from "./context.js";
import { reachFeed } from "./discover.js";
import { takeTrail } from "./polling/poll.js";
import { checkLength, cleanName, startSubscription } from "./start-subscription.js";
import { feed } from "./subscriptions.js";
import type { Subscription } from "./types.js";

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
  const movedTo = permanentHop(untracked(url, allowPrivate, startedAt), trail[0].hops)?.to;

  // First the row alone: should the entries not follow, it is simply due.
  const { subscription, isNew } = await store.write([userId], async (session) => {
    const there = [
      ...(await subscriptionsAt(session, userId, url)),
      ...(movedTo ? await subscriptionsAt(session, userId, movedTo) : []),
    ];
    const existing = there.findLast(({ role }) => role === "feed");
    if (existing) await updateSettings(session, [existing.id], { ...names, credentials });
    const given = { userId, url, credentials, private: allowPrivate, ...names };
    return { subscription: existing ?? (await startSubscription(session, given, startedAt)), isNew: !existing };
  });
  const run = { context, startedAt, commit: (planned: Planned) => commitPlan(context, planned) };
  if (isNew || subscription.url === url) await takeTrail(run, subscription, trail);
  return feed(context, subscription.id);
}

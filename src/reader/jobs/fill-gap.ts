// Brings in the entries that passed through a feed between two polls, from its pages of older entries. Where those do
// not reach back far enough, the gap is shown.
import { isForeseen } from "../../errors.js";
import { NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import { beginChange } from "../../lifecycle/change.js";
import { showGap } from "../../lifecycle/gaps.js";
import type { JobPayloads } from "../../model/job.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import { olderPages, storeOlder } from "../articles/older-pages.js";
import type { Context } from "../context.js";
import { accessOf, mayPass } from "../outgoing.js";
import { commit } from "../refresh/commit.js";

const MOST_PAGES = 10;

export async function fillGap(context: Context, gap: JobPayloads["fill-gap"], signal?: AbortSignal) {
  const { feedId, url, from, to, placedAt } = gap;
  const [subscription] = await subscriptionsById(context.store, [feedId]);
  if (!subscription) return;
  let [reached, pages] = [to, 0];
  try {
    for await (const { listed } of olderPages(context, { ...accessOf(subscription), url, signal })) {
      // What is older than the gap is stored already, or is from before the user subscribed.
      const missed = listed.filter(({ published }) => (published ?? Infinity) > from);
      await storeOlder(context, subscription, missed, placedAt);
      reached = listed.reduce((oldest, { published }) => Math.min(oldest, published ?? oldest), reached);
      if (reached <= from || ++pages === MOST_PAGES) break;
    }
  } catch (error) {
    if (!isForeseen(error) || mayPass(error)) throw error;
  }
  if (reached <= from) return;
  await commit(context, subscription, async (current) => {
    const change = beginChange(current);
    showGap(change, { from, to: reached });
    return { ...change, arrivals: NO_ARRIVALS };
  });
}

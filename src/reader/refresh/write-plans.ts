// Carries out plans inside a transaction: the subscription, its entries and notices, and the rules, merges and jobs
// that follow from them. So validators never stand without their entries, nor entries without their jobs.

import { pluck } from "../../groups.js";
import { type ArrivalKind, NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import type { Plan } from "../../lifecycle/plan.js";
import { changesPush } from "../../lifecycle/push.js";
import type { Change } from "../../lifecycle/types.js";
import { wantArticles } from "../../store/articles.js";
import { cancelDeliveries } from "../../store/destinations.js";
import { writeArrivals } from "../../store/entry-writes.js";
import { addHistory } from "../../store/history.js";
import { enqueue } from "../../store/jobs.js";
import { closeNotices } from "../../store/notices.js";
import { reviewPush } from "../../store/pushes.js";
import type { Session } from "../../store/store.js";
import { occupantsAt, recountUnread, type StoredSubscription, saveFeedState } from "../../store/subscriptions.js";
import { addTraffic, dayOf } from "../../store/traffic.js";
import { raiseNotice } from "../notices/raise.js";
import { sharingAfterMove } from "../publications/addresses.js";
import { freezeEnded } from "../publications/shared.js";
import { applyRules } from "../rules/apply.js";
import { mergeAtNewAddress } from "../subscriptions/merge.js";
import type { Notice } from "../types.js";

export interface Planned {
  /** As the plan saw it. */
  subscription: StoredSubscription;
  plan: Plan;
  /** More of this poll is to come, so the feed stays leased. */
  partial?: boolean;
}

export interface Committed {
  /** As the plan left it. */
  subscription: StoredSubscription;
  added: number[];
  kind: ArrivalKind;
  updated: number;
  notices: Notice[];
}

/** A plan that is out of date writes nothing, and gives nothing. */
export async function writePlans(session: Session, plans: Planned[], now: number): Promise<(Committed | undefined)[]> {
  await freezeEnded(session, [...new Set(plans.map(({ subscription }) => subscription.userId))], now);
  const results: (Committed | undefined)[] = [];
  for (const planned of plans) results.push(await writeSubscription(session, planned, now));
  const written = plans.flatMap(({ plan, subscription: before }, index) => {
    const committed = results[index];
    return committed ? { plan, before, committed } : [];
  });

  const traffic = written.flatMap(({ before: { userId, id }, plan }) =>
    plan.traffic ? { userId, subscriptionId: id, day: dayOf(now), ...plan.traffic } : [],
  );
  await addTraffic(session, traffic);
  const ids = await writeArrivals(
    session,
    written.map(({ before, plan }) => ({ subscription: before, arrivals: plan.arrivals })),
    now,
  );
  for (const [index, { committed }] of written.entries()) committed.added = ids[index] ?? [];
  const grown = pluck(written, "committed").filter(({ added }) => added.length > 0);
  await applyRules(session, grown, now);
  await recountUnread(session, pluck(pluck(grown, "subscription"), "id"));

  for (const { before, plan, committed } of written) {
    const { subscription, added } = committed;
    if (subscription.settings.fullText && added.length > 0)
      await wantArticles(session, subscription, now, added[0], committed.kind === "new");
    if (changesPush(before, subscription)) await reviewPush(session, subscription, now);
    if (plan.gap) {
      const { userId, id: feedId } = subscription;
      const { url, to } = plan.gap;
      const payload = { feedId, ...plan.gap };
      await enqueue(session, [{ kind: "fill-gap", key: `${feedId} ${to}`, userId, url, payload }], now);
    }
    if (subscription.url === before.url) continue;
    await sharingAfterMove(session, before, now);
    const doubles = await mergeAtNewAddress(session, before.id, now);
    const addedTwice = grown.flatMap(({ added }) => added.filter((id) => doubles.has(id)));
    await cancelDeliveries(session, addedTwice);
    for (const one of grown) one.added = one.added.filter((id) => !doubles.has(id));
  }
  return results;
}

async function writeSubscription(session: Session, { subscription: seen, plan, partial }: Planned, now: number) {
  const { next } = plan;
  // Two feeds of one refresh may have been sent to the same address.
  if (plan.needsFreeAddress && next.url !== seen.url && (await occupantsAt(session, seen, next.url)).length > 0)
    return undefined;
  if (!(await saveFeedState(session, seen, next, partial))) return undefined;
  const subscription = { ...seen, ...next, revision: seen.revision + 1 };
  const updated = plan.arrivals.update.filter(({ content, version }) => content || version).length;
  const committed: Committed = { subscription, added: [], kind: plan.arrivals.kind, updated, notices: [] };
  await addHistory(session, seen.id, plan.history, now);
  await closeNotices(session, seen.id, plan.clear);
  for (const notice of plan.raise) committed.notices.push(await raiseNotice(session, subscription, notice, now));
  return committed;
}

/** Carries out a change of the user's, to a subscription that was read in this transaction. */
export async function writeChange(
  session: Session,
  subscription: StoredSubscription,
  change: Change,
  now: number,
): Promise<void> {
  await writePlans(session, [{ subscription, plan: { ...change, arrivals: NO_ARRIVALS } }], now);
}

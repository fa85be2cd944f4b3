import { DAY } from "../../duration.js";
import { NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import type { Plan } from "../../lifecycle/plan.js";
import type { Change } from "../../lifecycle/types.js";
import { writeArrivals } from "../../store/entry-writes.js";
import { addHistory } from "../../store/history.js";
import { closeNotices } from "../../store/notices.js";
import type { Session } from "../../store/store.js";
import { recountUnread, type StoredSubscription, saveTracked } from "../../store/subscriptions.js";
import { addTraffic } from "../../store/traffic.js";
import type { Context } from "../context.js";
import { raiseNotice } from "../notices/raise.js";
import { applyRules } from "../rules/apply.js";
import { mergeAtNewAddress } from "../subscriptions/merge.js";
import type { Notice } from "../types.js";

export interface Planned {
  /** As the plan saw it. */
  subscription: StoredSubscription;
  plan: Plan;
}

export interface Committed {
  /** As the plan left it. */
  subscription: StoredSubscription;
  added: number[];
  updated: number;
  notices: Notice[];
}

/**
 * Carries out plans inside a transaction, so that validators never stand without their entries.
 * A plan whose subscription has changed meanwhile writes nothing, and gives nothing.
 */
export async function writePlans(session: Session, plans: Planned[], now: number): Promise<(Committed | undefined)[]> {
  const results: (Committed | undefined)[] = [];
  const written: (Planned & { committed: Committed })[] = [];
  for (const { subscription: seen, plan } of plans) {
    if (!(await saveTracked(session, seen, plan.next))) {
      results.push(undefined);
      continue;
    }
    const subscription = { ...seen, ...plan.next, revision: seen.revision + 1 };
    const committed: Committed = { subscription, added: [], updated: plan.arrivals.update.length, notices: [] };
    await addHistory(session, seen.id, plan.history, now);
    await closeNotices(session, seen.id, plan.clear);
    for (const notice of plan.raise) committed.notices.push(await raiseNotice(session, subscription, notice, now));
    results.push(committed);
    written.push({ subscription: seen, plan, committed });
  }

  const day = Math.floor(now / DAY);
  await addTraffic(
    session,
    written.flatMap(({ subscription, plan }) =>
      plan.traffic ? { userId: subscription.userId, subscriptionId: subscription.id, day, ...plan.traffic } : [],
    ),
  );
  const ids = await writeArrivals(
    session,
    written.map(({ subscription, plan }) => ({ subscription, arrivals: plan.arrivals })),
    now,
  );
  for (const [index, { committed }] of written.entries()) committed.added = ids[index] ?? [];
  const grown = written.map(({ committed }) => committed).filter(({ added }) => added.length > 0);
  await applyRules(session, grown);
  await recountUnread(
    session,
    grown.map(({ subscription }) => subscription.id),
  );

  for (const { subscription, plan } of written) {
    if (plan.next.url === subscription.url) continue;
    const doubles = await mergeAtNewAddress(session, subscription.id, now);
    for (const committed of grown) committed.added = committed.added.filter((id) => !doubles.has(id));
  }
  return results;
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

/** Tells listeners, once the transaction has been committed. */
export function announce({ events }: Context, { subscription: { id, userId }, added, notices }: Committed): void {
  if (added.length > 0) events.emit(userId, "entries", { feedId: id, entryIds: added });
  for (const notice of notices) events.emit(userId, "notice", notice);
}

export async function commitPlans(context: Context, plans: Planned[]): Promise<(Committed | undefined)[]> {
  const users = [...new Set(plans.map(({ subscription }) => subscription.userId))];
  const results = await context.store.write(users, (session) => writePlans(session, plans, context.now()));
  for (const committed of results) if (committed) announce(context, committed);
  return results;
}

export const commitPlan = async (context: Context, planned: Planned) => (await commitPlans(context, [planned]))[0];

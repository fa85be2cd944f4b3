import { setTimeout as sleep } from "node:timers/promises";
import { type Arrivals, NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import { beginChange } from "../../lifecycle/change.js";
import type { Content } from "../../lifecycle/items.js";
import { keepingLease } from "../../store/claims.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { announce, type Committed, writePlans } from "../refresh/commit.js";
import { slices } from "../refresh/known-entries.js";

const STEP = { entries: 500, characters: 1_000_000 };
/** Milliseconds between steps, in which another process can get SQLite's lock. */
const GAP = 5;

/** The parts of a long document's entries, each for a transaction of its own. Nothing where one is enough. */
export function stepsOf({ add, update, aliases }: Arrivals): Arrivals[] {
  if (add.length + update.length + aliases.length < 2) return [];
  const sizeOf = ({ html, details }: Content) => html.length + details.length;
  const steps = [
    slices(aliases, () => 0, STEP).map((aliases) => ({ ...NO_ARRIVALS, aliases })),
    slices(update, sizeOf, STEP).map((update) => ({ ...NO_ARRIVALS, update })),
    slices(add, sizeOf, STEP).map((add) => ({ ...NO_ARRIVALS, add })),
  ];
  return steps.some(({ length }) => length > 1) ? steps.flat() : [];
}

/** Stores entries alone. The feed stays due under its old validators, so after a crash the next poll brings the rest. */
export async function commitStep(
  context: Context,
  subscription: StoredSubscription,
  arrivals: Arrivals,
): Promise<Committed | undefined> {
  const planned = { subscription, plan: { ...beginChange(subscription), arrivals } };
  const [committed] = await context.store.write([subscription.userId], (session) =>
    keepingLease(session, subscription.id, () => writePlans(session, [planned], context.now())),
  );
  if (committed) announce(context, committed);
  await sleep(GAP);
  return committed;
}

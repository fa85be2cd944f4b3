// Gets plans into the database: several in one transaction where they are ready together, a long one in steps, and
// planned anew where the subscription has changed meanwhile.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { isDatabaseTrouble } from "../../errors.js";
import { slices } from "../../groups.js";
import { type Arrivals, NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import { beginChange } from "../../lifecycle/change.js";
import type { Content } from "../../lifecycle/items.js";
import type { Plan } from "../../lifecycle/plan.js";
import type { Store } from "../../store/store.js";
import { type StoredSubscription, subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { type Committed, type Planned, writePlans } from "./write-plans.js";

export type { Committed };

/** The most that one transaction writes. */
const BATCH = { entries: 1000, characters: 1_000_000 };
/** A plan waits for up to `time` milliseconds for `plans` in all, to share a flush to the disk and a part of the index. */
const GATHER = { plans: 32, time: 500, step: 10 };
/** Milliseconds between the steps of a long plan, in which another process can get SQLite's lock. */
const BETWEEN_STEPS = 5;

/** Commits what `makePlan` gives. Nothing if that gives no plan, or once the subscription has moved or been removed. */
export async function commit(
  context: Context,
  seen: StoredSubscription,
  makePlan: (subscription: StoredSubscription) => Promise<Plan | undefined>,
  signal?: AbortSignal,
): Promise<Committed | undefined> {
  const added: number[] = [];
  let updated = 0;

  async function carryOut(subscription: StoredSubscription, whole: Plan): Promise<Committed | undefined> {
    // Entries go first. The feed stays due under its old validators, so after a crash the next poll brings the rest.
    const steps = stepsOf(whole.arrivals).map((arrivals): Plan => ({ ...beginChange(subscription), arrivals }));
    let committed: Committed | undefined;
    for (const plan of [...steps, steps.length > 0 ? { ...whole, arrivals: NO_ARRIVALS } : whole]) {
      if (committed) await sleep(BETWEEN_STEPS);
      if (committed && signal?.aborted) return undefined;
      committed = await inBatch(context, {
        subscription: committed?.subscription ?? subscription,
        plan,
        partial: steps.includes(plan),
      });
      if (!committed) return undefined;
      added.push(...committed.added);
      updated += committed.updated;
    }
    return committed && { ...committed, added, updated };
  }

  let subscription: StoredSubscription | undefined = seen;
  while (subscription?.role === "feed" && subscription.url === seen.url) {
    const plan = await makePlan(subscription);
    const committed = plan && (await carryOut(subscription, plan));
    if (committed || !plan || signal?.aborted) return committed;
    [subscription] = await subscriptionsById(context.store, [seen.id]);
  }
  return undefined;
}

const sizeOf = (content?: Partial<Content>) => (content?.html?.length ?? 0) + (content?.details?.length ?? 0);

/** The parts of a long document's entries, each for a transaction of its own. Nothing where one is enough. */
function stepsOf({ kind, add, update, aliases }: Arrivals): Arrivals[] {
  const steps = [
    slices(aliases, () => 0, BATCH).map((aliases) => ({ ...NO_ARRIVALS, aliases })),
    slices(update, (edit) => sizeOf(edit.content ?? edit.version), BATCH).map((update) => ({ ...NO_ARRIVALS, update })),
    slices(add, sizeOf, BATCH).map((add) => ({ ...NO_ARRIVALS, kind, add })),
  ];
  return steps.some(({ length }) => length > 1) ? steps.flat() : [];
}

interface Waiting extends Planned {
  resolve(committed: Committed | undefined): void;
  reject(error: unknown): void;
}

/** One queue for each database, or transactions would take every connection and wait there for each other. */
const queues = new WeakMap<Store, Waiting[]>();

function inBatch(context: Context, planned: Planned): Promise<Committed | undefined> {
  return new Promise((resolve, reject) => {
    const queue = queues.get(context.store);
    if (queue) queue.push({ resolve, reject, ...planned });
    else void drain(context, [{ resolve, reject, ...planned }]);
  });
}

/** Waits only while more plans can come, and never between the steps of a long one. */
async function gather({ scheduler }: Context, queue: Waiting[]): Promise<void> {
  const hasRoom = () => queue.length < GATHER.plans && !scheduler.memory.isFull();
  const mayWait = () => scheduler.isBusy() && hasRoom() && !queue.some(({ partial }) => partial);
  const end = performance.now() + GATHER.time;
  await setImmediate();
  while (mayWait() && performance.now() < end) await sleep(GATHER.step);
}

async function drain(context: Context, queue: Waiting[]): Promise<void> {
  queues.set(context.store, queue);
  while (queue.length > 0) {
    await gather(context, queue);
    let entries = 0;
    const full = queue.findIndex(({ plan: { arrivals } }) => {
      entries += arrivals.add.length + arrivals.update.length;
      return entries >= BATCH.entries;
    });
    await writeBatch(context, queue.splice(0, full < 0 ? queue.length : full + 1));
  }
  queues.delete(context.store);
}

async function writeBatch(context: Context, batch: Waiting[]): Promise<void> {
  const { store, events } = context;
  try {
    const users = [...new Set(batch.map(({ subscription }) => subscription.userId))];
    const results = await store.write(users, (session) => writePlans(session, batch, context.now()));
    for (const [index, { resolve, subscription }] of batch.entries()) {
      const { added = [], notices = [], kind = "new" } = results[index] ?? {};
      if (added.length > 0)
        events.emit(subscription.userId, "entries", { feedId: subscription.id, entryIds: added, kind });
      for (const notice of notices) events.emit(subscription.userId, "notice", notice);
      resolve(results[index]);
    }
  } catch (error) {
    // One plan that cannot be stored must not fail the others.
    if (batch.length === 1 || isDatabaseTrouble(error)) for (const { reject } of batch) reject(error);
    else for (const one of batch) await writeBatch(context, [one]);
  }
}

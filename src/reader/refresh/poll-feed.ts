import { NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import { whyMissing } from "../../lifecycle/endings.js";
import { type Poll, plan } from "../../lifecycle/plan.js";
import { shortcutsOf } from "../../lifecycle/shortcuts.js";
import type { Answer } from "../../lifecycle/types.js";
import { type StoredSubscription, subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { commitStep, stepsOf } from "../polling/steps.js";
import type { Committed, Planned } from "./commit.js";
import type { Question } from "./fetch-feed.js";
import { findLostFeed } from "./find-lost-feed.js";
import { itemsOf, listingOf } from "./known-entries.js";

export { listingOf };

/** Subscriptions that one request serves. */
export type Group = [StoredSubscription, ...StoredSubscription[]];

/** What the polls of one refresh share. */
export interface Run {
  context: Context;
  startedAt: number;
  signal?: AbortSignal;
  /** Gives nothing where the subscription has changed since the plan was made. */
  commit(planned: Planned): Promise<Committed | undefined>;
}

/** A shortcut is used only if it holds for every subscription of the group. */
export function questionFor([first, ...others]: Group, now: number): Question {
  const agreed = <Value>(read: (subscription: StoredSubscription) => Value) =>
    others.every((other) => JSON.stringify(read(other)) === JSON.stringify(read(first))) ? read(first) : undefined;
  return {
    url: first.url,
    allowPrivate: first.private,
    credentials: first.credentials,
    validators: agreed(({ memory }) => shortcutsOf(memory, now)),
    hash: agreed(({ memory }) => memory.cache?.hash),
    ignoreDigest: agreed(({ memory }) => memory.distrust?.includes("digest")),
  };
}

/**
 * Plans and commits, and plans again for as long as others get in between. Nothing once it is stopped or removed.
 * Many entries are stored in steps, ahead of the validators and all else that the plan changes.
 */
export async function planAndCommit(
  { context, commit, signal }: Pick<Run, "context" | "commit" | "signal">,
  seen: StoredSubscription,
  makePlan: (subscription: StoredSubscription) => Promise<Planned["plan"] | undefined>,
): Promise<Committed | undefined> {
  const ahead: Committed[] = [];

  async function carryOut(from: StoredSubscription, made: Planned["plan"]): Promise<Committed | undefined> {
    const steps = stepsOf(made.arrivals);
    let subscription = from;
    for (const step of steps) {
      const committed = signal?.aborted ? undefined : await commitStep(context, subscription, step);
      if (!committed) return undefined;
      ahead.push(committed);
      subscription = committed.subscription;
    }
    return commit({ subscription, plan: steps.length > 0 ? { ...made, arrivals: NO_ARRIVALS } : made });
  }

  let subscription: StoredSubscription | undefined = seen;
  while (subscription?.role === "feed" && subscription.url === seen.url) {
    const made = await makePlan(subscription);
    if (!made) break;
    const last = await carryOut(subscription, made);
    if (last && ahead.length === 0) return last;
    if (last) {
      const all = [...ahead, last];
      const updated = all.reduce((sum, step) => sum + step.updated, 0);
      return { ...last, added: all.flatMap(({ added }) => added), updated };
    }
    if (signal?.aborted) break;
    [subscription] = await subscriptionsById(context.store, [seen.id]);
  }
  return undefined;
}

type Circumstances = Pick<Poll, "announced" | "first" | "movingOn" | "found" | "offers">;

async function takeAnswer(run: Run, seen: StoredSubscription, answer: Answer, circumstances: Circumstances) {
  const { context, startedAt } = run;
  const items = answer.kind === "feed" ? await itemsOf(answer.feed) : undefined;
  return planAndCommit(run, seen, async (subscription) => {
    if (subscription.status !== "active") return undefined;
    const listing = items ? await listingOf(context, subscription, items) : { items: [], known: [] };
    const { missingAfter } = context.settings;
    return plan(subscription, {
      answer,
      ...listing,
      ...circumstances,
      now: context.now(),
      random: context.random(),
      startedAt,
      missingAfter,
    });
  });
}

/** Stores a poll's answers, each in a transaction of its own, and gives what each changed. */
export async function takeTrail(run: Run, seen: StoredSubscription, trail: Answer[]): Promise<Committed[]> {
  const { context } = run;
  const commits: Committed[] = [];
  let subscription = seen;
  for (const [index, answer] of trail.entries()) {
    const announced = index > 0;
    const lost =
      !announced &&
      whyMissing(subscription, answer, { now: context.now(), missingAfter: context.settings.missingAfter });
    const { found, offers } = lost ? await findLostFeed(context, subscription, run.signal) : NOT_SOUGHT;
    if (lost && run.signal?.aborted) break;
    const circumstances = {
      announced,
      first: seen.memory.fullAt === undefined,
      movingOn: trail[index + 1]?.kind === "feed",
      found: found !== undefined,
      offers,
    };
    const committed = await takeAnswer(run, subscription, found ?? answer, circumstances);
    if (!committed) break;
    commits.push(committed);
    subscription = committed.subscription;
  }
  return commits;
}

const NOT_SOUGHT = { found: undefined, offers: undefined };

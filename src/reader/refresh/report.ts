import { nameOf } from "../../lifecycle/change.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { PollOutcome, RefreshResult } from "../types.js";
import type { Committed } from "./commit.js";

export function emptyTally(): RefreshResult {
  const feeds = { polled: 0, unchanged: 0, failed: 0, moved: 0, stopped: 0, waiting: 0 };
  return { ...feeds, added: 0, updated: 0, requests: 0, bytes: 0, offline: false, failures: [], notices: [] };
}

/** Adds one feed's poll to a refresh's result. `instead` is for what the subscription does not record. */
export function count(
  tally: RefreshResult,
  before: StoredSubscription,
  commits: Committed[],
  instead: { waiting?: boolean; error?: string },
): PollOutcome {
  const after = commits.at(-1)?.subscription ?? before;
  const added = commits.reduce((sum, commit) => sum + commit.added.length, 0);
  const updated = commits.reduce((sum, commit) => sum + commit.updated, 0);
  const error = instead.waiting ? null : (instead.error ?? after.lastError);
  const result = instead.waiting ? "waiting" : error ? "failed" : added + updated > 0 ? "changed" : "unchanged";
  const moved = after.url !== before.url;
  const outcome = {
    feedId: after.id,
    // A copy, as callers keep outcomes, and a slice of a document keeps all of it in memory.
    title: Buffer.from(nameOf(after)).toString(),
    url: after.url,
    result,
    status: after.status,
    moved,
    added,
    updated,
    error,
  } as const;

  if (result !== "changed") tally[result] += 1;
  if (result !== "waiting") tally.polled += 1;
  if (result === "failed") tally.failures.push(outcome);
  if (moved) tally.moved += 1;
  if (after.status !== "active") tally.stopped += 1;
  tally.added += added;
  tally.updated += updated;
  tally.notices.push(...commits.flatMap(({ notices }) => notices));
  return outcome;
}

// Adds up what a refresh did.
import { nameOf } from "../../lifecycle/change.js";
import type { PollOutcome, RefreshResult } from "../types.js";
import type { Polled } from "./poll-feed.js";

const OFFLINE = "This machine's network seems to be down.";

export function emptyResult(): RefreshResult {
  const feeds = { polled: 0, unchanged: 0, failed: 0, moved: 0, stopped: 0, waiting: 0 };
  return { ...feeds, added: 0, updated: 0, requests: 0, bytes: 0, offline: false, failures: [], notices: [] };
}

/** Adds one subscription's poll to `total`, and gives its outcome. */
export function countPoll(
  total: RefreshResult,
  { subscription: before, commits, results: [own] }: Polled,
): PollOutcome {
  const after = commits.at(-1)?.subscription ?? before;
  const added = commits.reduce((sum, commit) => sum + commit.added.length, 0);
  const updated = commits.reduce((sum, commit) => sum + commit.updated, 0);
  const waiting = own.kind === "host-paused";
  const error = waiting ? null : own.kind === "failure" && own.offline ? OFFLINE : after.lastError;
  const result = waiting ? "waiting" : error ? "failed" : added + updated > 0 ? "changed" : "unchanged";
  const { id: feedId, url, status } = after;
  // A copy, as callers keep outcomes, and a slice of a document keeps all of it in memory.
  const title = Buffer.from(nameOf(after)).toString();
  const outcome = { feedId, title, url, result, status, moved: url !== before.url, added, updated, error } as const;

  if (result !== "changed") total[result] += 1;
  if (!waiting) total.polled += 1;
  if (result === "failed") total.failures.push(outcome);
  if (outcome.moved) total.moved += 1;
  if (status !== "active") total.stopped += 1;
  total.added += added;
  total.updated += updated;
  total.notices.push(...commits.flatMap(({ notices }) => notices));
  return outcome;
}

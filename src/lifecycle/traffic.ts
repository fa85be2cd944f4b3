import type { Traffic } from "../model/refresh.js";
import { SHORTEST } from "./schedule.js";
import type { Cost, FeedState, FetchResult } from "./types.js";

export const NO_COST: Cost = { requests: 0, bytes: 0, handshakes: 0, resumedHandshakes: 0 };

export const NO_TRAFFIC: Traffic = {
  ...NO_COST,
  requestsAvoided: 0,
  savedBySchedule: 0,
  savedByValidators: 0,
  savedByCompression: 0,
  savedByDigest: 0,
  parsesAvoided: 0,
  writesAvoided: 0,
};

export const addCosts = (a: Cost, b: Cost): Cost => ({
  requests: a.requests + b.requests,
  bytes: a.bytes + b.bytes,
  handshakes: a.handshakes + b.handshakes,
  resumedHandshakes: a.resumedHandshakes + b.resumedHandshakes,
});

/** What a poll cost, and what each step saved against fetching the whole, plain body every 30 minutes. */
export function trafficOf(
  { polledAt, nextPollAt, pollState }: FeedState,
  result: FetchResult,
  unchanged: number,
  now: number,
): Traffic {
  const { size = 0, wireSize = 0 } = pollState.http.cache ?? {};
  // Time for which Godwit was not running is no saving of the schedule's.
  const waited = polledAt === null ? 0 : Math.min(now, nextPollAt ?? now) - polledAt;
  const requestsAvoided = Math.max(Math.round(waited / SHORTEST) - 1, 0);
  const sent = "body" in result ? result.body : result.kind === "same-digest" ? { size, wireSize } : undefined;
  const conditional = result.kind === "not-modified" || (result.kind === "feed" && result.delta);
  return {
    ...result.cost,
    requestsAvoided,
    savedBySchedule: requestsAvoided * size,
    savedByValidators: conditional ? Math.max(size - (sent?.size ?? 0), 0) : 0,
    savedByCompression: sent ? Math.max(sent.size - sent.wireSize, 0) : 0,
    savedByDigest: result.kind === "same-digest" ? Math.max(wireSize - result.received, 0) : 0,
    parsesAvoided: result.kind === "same-body" ? 1 : 0,
    writesAvoided: unchanged,
  };
}

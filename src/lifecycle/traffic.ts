import type { Traffic } from "../model/refresh.js";
import { SHORTEST } from "./schedule.js";
import type { Answer, Tracked } from "./types.js";

/** What a poll cost, and what each step saved against fetching the whole, plain body every 30 minutes. */
export function trafficOf(
  { polledAt, nextPollAt, memory }: Tracked,
  answer: Answer,
  unchanged: number,
  now: number,
): Traffic {
  const { size = 0, wireSize = 0 } = memory.cache ?? {};
  // Time for which Godwit was not running is no saving of the schedule's.
  const waited = polledAt === null ? 0 : Math.min(now, nextPollAt ?? now) - polledAt;
  const requestsAvoided = Math.max(Math.round(waited / SHORTEST) - 1, 0);
  const sent = "body" in answer ? answer.body : answer.kind === "same-digest" ? { size, wireSize } : undefined;
  const conditional = answer.kind === "not-modified" || (answer.kind === "feed" && answer.delta);
  return {
    requests: answer.requests,
    bytes: answer.bytes,
    handshakes: 0,
    resumedHandshakes: 0,
    requestsAvoided,
    savedBySchedule: requestsAvoided * size,
    savedByValidators: conditional ? Math.max(size - (sent?.size ?? 0), 0) : 0,
    savedByCompression: sent ? Math.max(sent.size - sent.wireSize, 0) : 0,
    savedByDigest: answer.kind === "same-digest" ? Math.max(wireSize - answer.received, 0) : 0,
    parsesAvoided: answer.kind === "same-body" ? 1 : 0,
    writesAvoided: unchanged,
  };
}

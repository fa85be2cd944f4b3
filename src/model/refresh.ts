import { z } from "zod";
import { count, id, maybeText, named } from "./fields.js";
import { notice } from "./notice.js";
import { status } from "./subscription.js";

export const pollOutcome = named("PollOutcome", {
  feedId: id,
  title: z.string(),
  url: z.string(),
  /** `waiting`: its host has asked for a pause. */
  result: z.enum(["changed", "unchanged", "failed", "waiting"]),
  status,
  moved: z.boolean(),
  added: count,
  updated: count,
  error: maybeText,
});
export type PollOutcome = z.infer<typeof pollOutcome>;

export const refreshResult = named("RefreshResult", {
  polled: count,
  unchanged: count,
  failed: count,
  moved: count,
  stopped: count,
  waiting: count,
  /** Entries. */
  added: count,
  updated: count,
  requests: count,
  bytes: count,
  /** This machine's network seems to be down, so no feed was blamed. */
  offline: z.boolean(),
  failures: z.array(pollOutcome),
  /** Those that this refresh raised. */
  notices: z.array(notice),
});
export type RefreshResult = z.infer<typeof refreshResult>;

/** What polls and subscribing cost, and what each step saved. Bytes never sent are estimated from the last whole body. */
export const traffic = z.object({
  requests: count,
  bytes: count,
  /** TLS handshakes. */
  handshakes: count,
  /** Those of them that resumed a session, at a third of the bytes. */
  resumedHandshakes: count,
  /** Estimate: requests not made, against one every 30 minutes. */
  requestsAvoided: count,
  /** Estimate: the bytes of those requests. */
  savedBySchedule: count,
  /** Estimate: by 304 and 226. */
  savedByValidators: count,
  savedByCompression: count,
  /** Estimate: by hanging up at a known checksum. */
  savedByDigest: count,
  /** Bodies not parsed, as their hash was known. */
  parsesAvoided: count,
  /** Entries not written, as they were unchanged. */
  writesAvoided: count,
});
export type Traffic = z.infer<typeof traffic>;

export const stats = named("Stats", {
  /** With what feeds cost that have been removed since. */
  total: traffic,
  /** UTC days, as YYYY-MM-DD, oldest first. */
  days: z.array(traffic.extend({ day: z.string() })),
  /** Most bytes first. */
  feeds: z.array(traffic.extend({ feedId: id, title: z.string() })),
});
export type Stats = z.infer<typeof stats>;

/** What fetching a feed's older entries came to. */
export const backfill = z.object({
  /** Pages of history that were read. */
  pages: count,
  /** Entries, all of them read. */
  added: count,
  /** Only `complete` vouches for the whole history: pages, unlike archives, can shift while they are read. */
  outcome: z.enum(["complete", "last-page", "no-history", "limit", "loop", "failed", "stopped"]),
  /** The outcome in a sentence or two. */
  message: z.string(),
});
export type Backfill = z.infer<typeof backfill>;

// Entries that came and went between two polls.
import { describeTime } from "../duration.js";
import type { Feed } from "../formats/model.js";
import type { Item } from "./items.js";
import type { Change, FeedState, Period } from "./types.js";

const GAPS_SHOWN = 3;

/** The period before a document's oldest entry, where all its entries are dated after the feed was last read. */
export function gapBefore(items: Item[], { polledAt, pollState: { http, health } }: FeedState): Period | undefined {
  const dates = new Set(items.map(({ published }) => published ?? -Infinity));
  // A feed whose entries all have one date is replaced as a whole, each time.
  if (items.length < 3 || dates.size < 2) return undefined;
  const to = [...dates].reduce((a, b) => Math.min(a, b));
  // A failed poll read nothing, and "unchanged" was untrue if the entries are older than it.
  const from = !health.failure && polledAt !== null && polledAt < to ? polledAt : http.fullAt;
  return from !== undefined && from < to ? { from, to } : undefined;
}

/** RFC 5005 gives pages no order in time, so the way that leads off the front is kept to. */
export const wayToOlderPages = ({ paging }: Feed) =>
  (["prevArchive", "next", "previous"] as const).find((name) => paging?.[name]);

export function showGap({ next: { pollState }, history }: Change, { from, to }: Period): void {
  pollState.schedule.gaps = [...(pollState.schedule.gaps ?? []), { from, to }].slice(-GAPS_SHOWN);
  const message = `Entries from between ${describeTime(from)} and ${describeTime(to)} may be missing: the feed no longer listed them.`;
  history.push({ kind: "gap", message });
}

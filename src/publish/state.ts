import { SECOND } from "../duration.js";
import { invalid } from "../errors.js";
import type { FeedInput } from "../formats/write/input.js";

/** Where a published feed is in its life. At its `sunset`, a live feed is finished and a finished one is deleted. */
export type FeedState =
  | { status: "live"; sunset?: Date }
  | { status: "moved"; location: string; since?: Date }
  | { status: "finished"; since?: Date; sunset?: Date }
  | { status: "deleted"; since?: Date };

/** The state once a sunset that has passed is taken into account. */
export function stateAt(state: FeedState, now: Date): FeedState {
  // A misspelt "deleted" must not leave a feed public.
  if (!["live", "moved", "finished", "deleted"].includes(state.status)) {
    throw invalid('state.status must be "live", "moved", "finished" or "deleted".');
  }
  if (state.status === "moved" || state.status === "deleted" || !state.sunset || state.sunset > now) return state;
  return state.status === "live" ? { status: "finished", since: state.sunset } : { status: "deleted" };
}

/** The feed with the end marker that its state calls for. */
export const inState = (feed: FeedInput, state: FeedState): FeedInput =>
  state.status === "finished" ? { ...feed, ended: feed.ended ?? "expired" } : feed;

/**
 * The `modified` to store with a change to a feed. It is a whole second, and a later one than the last change's,
 * so that `If-Modified-Since` tells any two versions apart.
 */
export function nextModified(previous: Date | undefined, now: Date = new Date()): Date {
  const second = (date: Date) => Math.floor(date.getTime() / SECOND);
  return new Date(Math.max(second(now), previous ? Math.ceil(previous.getTime() / SECOND) + 1 : 0) * SECOND);
}

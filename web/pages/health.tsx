import type { Subscription } from "../../src/server/api/types.js";

const stopped = { paused: "Paused", gone: "Gone", missing: "Missing", finished: "Finished", held: "Held" } as const;

export function healthOf({ status, lastError, lastHttpStatus }: Subscription) {
  if (status !== "active") return stopped[status];
  return lastError ? "Failing" : lastHttpStatus ? "Healthy" : "Waiting";
}

const tones = {
  Healthy: "good",
  Failing: "warn",
  Held: "warn",
  Gone: "bad",
  Missing: "bad",
  Paused: "soft",
  Finished: "soft",
  Waiting: "soft",
};

export const Health = ({ feed }: { feed: Subscription }) => (
  <span class={`badge ${tones[healthOf(feed)]}`}>{healthOf(feed)}</span>
);

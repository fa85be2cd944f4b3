// How a feed has fared at its first poll after an import, for the reports of the command and the app.
import type { Status } from "../../model/subscription.js";

export const HEALTH = ["healthy", "moved", "finished", "paused", "held", "dead", "failing", "waiting"] as const;
export type Health = (typeof HEALTH)[number];

export function healthOf(feed: { status: Status; failed: boolean; polled: boolean; moved: boolean }): Health {
  const { status, failed, polled, moved } = feed;
  if (status !== "active") return status === "gone" || status === "missing" ? "dead" : status;
  if (failed) return "failing";
  return !polled ? "waiting" : moved ? "moved" : "healthy";
}

export const OFFLINE = "The network seems to be down, so no feed is blamed. They are tried again in a few minutes.";

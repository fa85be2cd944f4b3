// The types of `reader.push`: a hub's calls, and the state of each lease.
export { MOST_PUSH_BYTES } from "../../lifecycle/push.js";

/** A feed's subscription at a WebSub hub or an RSS cloud. */
export interface PushSubscription {
  feedId: number;
  feedTitle: string;
  kind: "websub" | "cloud";
  /** The hub's or the cloud's address. */
  hub: string;
  /** The feed's address as they know it. */
  topic: string;
  state: "pending" | "active" | "failed";
  /** When the lease ends, unless it is renewed. */
  until: Date | null;
  lastPushAt: Date | null;
  /** Why the last request came to nothing. */
  error: string | null;
}

export interface PushStatus {
  /** Whether this process has the public URL that push needs. */
  enabled: boolean;
  subscriptions: PushSubscription[];
}

/** A POST to a callback. */
export interface PushRequest {
  body: Uint8Array;
  contentType?: string;
  /** The header `X-Hub-Signature`. */
  signature?: string;
}

/** `due`: the feed will be polled. `unknown`: no subscription has that callback. */
export type PushOutcome = "stored" | "due" | "ignored" | "too-large" | "unknown";

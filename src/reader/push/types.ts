// The types of `reader.push`: a hub's calls, and the state of each lease.
export { MOST_PUSH_BYTES } from "../../lifecycle/push.js";
export type { PushStatus, PushSubscription } from "../../model/push.js";

/** A POST to a callback. */
export interface PushRequest {
  body: Uint8Array;
  contentType?: string;
  /** The header `X-Hub-Signature`. */
  signature?: string;
}

/** `due`: the feed will be polled. `unknown`: no subscription has that callback. */
export type PushOutcome = "stored" | "due" | "ignored" | "too-large" | "unknown";

import { type Context, lazy } from "../context.js";
import type { PushOutcome, PushRequest, PushStatus } from "./types.js";

/**
 * WebSub and RSS clouds. Given a public URL, `reader.work` subscribes, and they call `PUBLIC_URL/push/TOKEN`.
 * A program with a server of its own hands those calls to `verify` and `receive`. Only `status` is about one user.
 */
export interface Push {
  status(): Promise<PushStatus>;
  /** Subscribes, renews and unsubscribes where that is due, as `reader.work` does by itself. */
  sync(options?: { signal?: AbortSignal }): Promise<void>;
  /** Takes a GET's query parameters. Gives the body to answer with, as plain text, or nothing for a 404. */
  verify(token: string, parameters: Record<string, string | undefined>): Promise<string | undefined>;
  /** Takes a POST. */
  receive(token: string, request: PushRequest): Promise<PushOutcome>;
}

const callbacks = () => import("./callbacks.js");

export function push(context: Context): Push {
  return {
    status: lazy(context, "status", () => import("./status.js")),
    sync: lazy(context, "sync", () => import("./sync.js")),
    verify: lazy(context, "verify", callbacks),
    receive: lazy(context, "receive", callbacks),
  };
}

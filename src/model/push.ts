// The state of push, by WebSub hubs and RSS clouds.
import { z } from "zod";
import { id, maybeDate, maybeText } from "./fields.js";

/** A feed's subscription at a WebSub hub or an RSS cloud. */
const pushSubscription = z.object({
  feedId: id,
  feedTitle: z.string(),
  kind: z.enum(["websub", "cloud"]),
  /** The hub's or the cloud's address. */
  hub: z.string(),
  /** The feed's address as they know it. */
  topic: z.string(),
  state: z.enum(["pending", "active", "failed"]),
  /** When the lease ends, unless it is renewed. */
  until: maybeDate,
  lastPushAt: maybeDate,
  /** Why the last request came to nothing. */
  error: maybeText,
});
export type PushSubscription = z.infer<typeof pushSubscription>;

export const pushStatus = z.object({
  /** Whether this process has the public URL that push needs. */
  enabled: z.boolean(),
  subscriptions: z.array(pushSubscription),
});
export type PushStatus = z.infer<typeof pushStatus>;

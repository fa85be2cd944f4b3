import { z } from "zod";
import { id, maybeDate } from "./fields.js";

export const user = z
  .object({
    id,
    name: z.string(),
    /** The first user, who manages the others. */
    owner: z.boolean(),
    /** Whether the user may subscribe to private addresses. */
    allowPrivate: z.boolean(),
    hasPassword: z.boolean(),
  })
  .meta({ id: "User" });
export type User = z.infer<typeof user>;

/** A session or an app password, without its secret. */
export const token = z.object({
  id,
  /** What the user called an app password; a session's browser. */
  name: z.string(),
  createdAt: z.date(),
  /** To the minute. */
  usedAt: maybeDate,
});
export type Token = z.infer<typeof token>;

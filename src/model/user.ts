import { z } from "zod";
import { id, maybeDate, named } from "./fields.js";

export const user = named("User", {
  id,
  name: z.string(),
  /** The first user, who manages the others. */
  owner: z.boolean(),
  /** Whether the user may subscribe to private addresses. */
  allowPrivate: z.boolean(),
  hasPassword: z.boolean(),
});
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

/** An account at an OpenID provider, with which a user can sign in. */
export const linkedIdentity = z.object({
  id,
  issuer: z.string(),
  /** The provider's permanent id for the account. */
  subject: z.string(),
  /** What the provider called it when it was linked. Only for display. */
  name: z.string().nullable(),
  createdAt: z.date(),
});
export type LinkedIdentity = z.infer<typeof linkedIdentity>;

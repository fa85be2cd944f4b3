// Where entries are sent, and what became of each.
import { z } from "zod";
import { count, id, maybeDate, maybeText, named, text } from "./fields.js";

export const destinationKind = z.enum(["webhook", "ntfy", "discord", "slack", "linkding", "readeck", "wallabag"]);
export type DestinationKind = z.infer<typeof destinationKind>;

/** It holds no secret, and so not its URL. */
export const destination = named("Destination", {
  id,
  name: z.string(),
  kind: destinationKind,
  /** Of its URL. */
  host: z.string(),
  /** Every entry that is starred is sent there. */
  onStar: z.boolean(),
  /** The names of its own request headers. */
  headers: z.array(z.string()),
  /** The name that it signs in with. */
  login: maybeText,
  hasToken: z.boolean(),
  /** Deliveries that are still to be made. */
  pending: count,
  /** Deliveries that were given up. */
  failed: count,
});
export type Destination = z.infer<typeof destination>;

/** `secret` signs a webhook's requests, and is given only this once. */
export const addedDestination = z.object({ ...destination.shape, secret: maybeText });
export type AddedDestination = z.infer<typeof addedDestination>;

/** `null` removes a header, the token, the login or the client. */
export const destinationChanges = z
  .strictObject({
    url: text,
    onStar: z.boolean(),
    headers: z.record(text, text.nullable()),
    /** An API token of ntfy, Linkding or Readeck. A webhook sends it as a bearer token. */
    token: text.nullable(),
    /** Wallabag's account. ntfy and webhooks send it by Basic authentication. */
    login: z.strictObject({ name: text, password: text }).nullable(),
    /** Wallabag's API client. */
    client: z.strictObject({ id: text, secret: text }).nullable(),
  })
  .partial();
export type DestinationChanges = z.infer<typeof destinationChanges>;

/** The kind is `webhook` unless given. */
export const newDestination = destinationChanges.extend({ name: text, url: text, kind: destinationKind.optional() });
export type NewDestination = z.infer<typeof newDestination>;

/** What a destination signs in and signs with, as the database and the full export hold it. */
export const destinationSecrets = z
  .object({
    /** Signs a webhook's requests. */
    signing: z.string().regex(/^whsec_[A-Za-z\d+/]{32,88}={0,2}$/),
    /** By their lower-case names. */
    headers: z.record(text, text),
    token: text,
    login: z.object({ username: text, password: text }),
    client: z.object({ id: text, secret: text }),
  })
  .partial();
export type Secrets = z.infer<typeof destinationSecrets>;

export const deliveryStatus = z.enum(["pending", "delivered", "failed"]);

export const delivery = named("Delivery", {
  id,
  /** Its name. */
  destination: z.string(),
  /** A webhook's `webhook-id`, the same at every attempt. */
  messageId: z.string(),
  cause: z.enum(["rule", "star", "user", "test"]),
  /** Null for a test. */
  entryId: id.nullable(),
  title: z.string(),
  status: deliveryStatus,
  attempts: count,
  /** Why it has not arrived. */
  error: maybeText,
  createdAt: z.date(),
  triedAt: maybeDate,
  nextTryAt: maybeDate,
});
export type Delivery = z.infer<typeof delivery>;

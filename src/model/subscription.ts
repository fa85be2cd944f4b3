import { z } from "zod";
import { eachSetting, type FeedSettings } from "./feed-settings.js";
import { count, id, maybeDate, maybeText, named, text } from "./fields.js";

export const status = z.enum(["active", "paused", "gone", "missing", "finished", "held"]);
export type Status = z.infer<typeof status>;

const KINDS = { flag: z.boolean(), text: maybeText, minutes: count.nullable() };

export const feedSettings = z.object(
  Object.fromEntries(eachSetting.map(([name, { kind, about }]) => [name, KINDS[kind].describe(about)])) as unknown as {
    [Name in keyof FeedSettings]: z.ZodType<FeedSettings[Name], FeedSettings[Name]>;
  },
);

export const subscription = named("Subscription", {
  id,
  /** Never holds credentials. */
  url: z.string(),
  /** The user's name for it, else the publisher's, else its host. */
  title: z.string(),
  folder: maybeText,
  siteUrl: maybeText,
  description: maybeText,
  status,
  /** Why it is not polled, in a sentence. */
  stoppedBecause: maybeText,
  unread: count,
  lastHttpStatus: count.nullable(),
  lastError: maybeText,
  lastPollAt: maybeDate,
  nextPollAt: maybeDate,
  /** Why the next poll is when it is, in a sentence. */
  nextPollReason: maybeText,
  /** Minutes between polls, where the user has fixed them. */
  interval: count.nullable(),
  /** Its address before its last move. */
  movedFrom: maybeText,
  /** The latest periods from which entries may be missing, as they left the feed between two polls. */
  gaps: z.array(z.object({ from: z.date(), to: z.date() })),
  /** The name in its login. The password is never given out. */
  login: maybeText,
  /** The names of its own request headers. Their values are never given out. */
  headers: z.array(z.string()),
  ...feedSettings.shape,
  /** The feed that shows notices to phone apps. Listed only on request. */
  builtIn: z.boolean(),
});
export type Subscription = z.infer<typeof subscription>;

/** What a feed's server needs to let Godwit in. It goes only to the origin that the feed has when it is given. */
export const feedAccess = z
  .strictObject({
    /** `null` removes the login. */
    login: z.strictObject({ name: z.string(), password: z.string() }).nullable(),
    /** Request headers by name, such as `User-Agent` or `Cookie`. `null` or "" removes one, and the others stay. */
    headers: z.record(z.string(), maybeText),
  })
  .partial();
export type FeedAccess = z.infer<typeof feedAccess>;

export const discoverOptions = feedAccess
  .extend({
    /** Read the page's list of posts in place of a feed. */
    page: z.boolean(),
    /** A CSS selector for each of those posts. It implies `page`. */
    selector: text,
  })
  .partial();
export type DiscoverOptions = z.infer<typeof discoverOptions>;

export const subscribeOptions = discoverOptions
  .extend({
    title: text,
    folder: text,
    /** The address, as typed, of the page that named this feed. Its login, and any given here, are for that origin. */
    foundOn: text,
  })
  .partial();
export type SubscribeOptions = z.infer<typeof subscribeOptions>;

export const subscriptionChanges = feedAccess
  .extend({
    /** `null` goes back to the publisher's title. */
    title: text.nullable(),
    folder: text.nullable(),
    /** A new address. Entries and marks stay. */
    url: text,
    /** Minutes, from 1 to a week's. `null` lets Godwit choose. */
    interval: z.int().nullable(),
    ...feedSettings.shape,
  })
  .partial();
export type SubscriptionChanges = z.infer<typeof subscriptionChanges>;

/** A feed at an address, or named by the page there. */
export const foundFeed = named("FoundFeed", {
  url: z.string(),
  title: z.string().optional(),
  /** The titles of its latest entries, where it has been read. */
  latest: z.array(z.string()).optional(),
  /** Set where it is no feed, but the list that this selector names on the page at `url`. */
  selector: z.string().optional(),
});
export type FoundFeed = z.infer<typeof foundFeed>;

export const historyKind = z.enum([
  ...(["subscribed", "moved", "move-undone", "merged", "id-changed", "stopped"] as const),
  ...(["resumed", "answered", "recovered", "distrusted", "gap", "login-removed"] as const),
]);
export type HistoryKind = z.infer<typeof historyKind>;

export const historyLine = named("HistoryLine", {
  id,
  at: z.date(),
  kind: historyKind,
  message: z.string(),
  from: maybeText,
  to: maybeText,
  /** Whether this is the move that `undoMove` would undo. */
  undoable: z.boolean(),
});
export type HistoryLine = z.infer<typeof historyLine>;

import { z } from "@hono/zod-openapi";
import type * as A from "../../reader/accounts/types.js";
import type * as T from "../../reader/types.js";

export const id = z.int().min(1);
export const idInText = z.coerce.number().int().min(1);
/** PostgreSQL cannot store NUL. */
export const text = (most: number) =>
  z
    .string()
    .max(most)
    .refine((value) => !value.includes("\0"), "must not contain NUL");

// The rest describe answers. Each is checked against the reader's own type.
const count = z.int();
const maybeText = z.string().nullable();
const maybeDate = z.date().nullable();
const status = z.enum(["active", "paused", "gone", "missing", "finished", "held"]);
const named = <Value>(name: string, schema: z.ZodType<Value>) => schema.openapi(name);

export const failure = z.object({ code: z.string(), message: z.string() }).openapi("Failure");

export const user = named<A.User>(
  "User",
  z.object({ id, name: z.string(), owner: z.boolean(), allowPrivate: z.boolean(), hasPassword: z.boolean() }),
);

export const token = z.object({
  id,
  name: z.string(),
  createdAt: z.date(),
  usedAt: maybeDate,
}) satisfies z.ZodType<A.Token>;

export const subscription = named<T.Subscription>(
  "Subscription",
  z.object({
    id,
    url: z.string(),
    title: z.string(),
    folder: maybeText,
    siteUrl: maybeText,
    description: maybeText,
    status,
    stoppedBecause: maybeText,
    unread: count,
    lastHttpStatus: count.nullable(),
    lastError: maybeText,
    lastPollAt: maybeDate,
    nextPollAt: maybeDate,
    nextPollReason: maybeText,
    interval: count.nullable(),
    shareable: z.boolean(),
    fullText: z.boolean(),
    builtIn: z.boolean(),
  }),
);

export const foundFeed = named<T.FoundFeed>("FoundFeed", z.object({ url: z.string(), title: z.string().optional() }));

const summary = z.object({
  id,
  feedId: id,
  feedTitle: z.string(),
  title: z.string(),
  url: maybeText,
  author: maybeText,
  excerpt: z.string(),
  published: maybeDate,
  arrived: z.date(),
  read: z.boolean(),
  starred: z.boolean(),
});

export const entrySummary = named<T.EntrySummary>("EntrySummary", summary);

const optionalText = z.string().optional();

export const fullEntry = named<T.FullEntry>(
  "FullEntry",
  summary.extend({
    html: z.string(),
    articleHtml: maybeText,
    updated: maybeDate,
    commentsUrl: maybeText,
    image: maybeText,
    authors: z.array(z.object({ name: optionalText, email: optionalText, url: optionalText })),
    categories: z.array(z.object({ term: z.string(), scheme: optionalText, label: optionalText })),
    enclosures: z.array(z.object({ url: z.string(), type: optionalText, length: z.number().optional() })),
    position: z.number(),
  }),
);

export const page = <Item>(item: z.ZodType<Item>): z.ZodType<T.Page<Item>> =>
  z.object({ items: z.array(item), cursor: maybeText, latestId: count });

const identity = z.object({ title: maybeText, id: maybeText, url: z.string() });

export const notice = named<T.Notice>(
  "Notice",
  z.object({
    id,
    feedId: id,
    kind: z.enum(["failing", "gone", "missing", "finished", "different-feed"]),
    message: z.string(),
    at: z.date(),
    question: z.object({ current: identity, other: identity, shared: count }).nullable(),
    offers: z.array(foundFeed),
  }),
);

export const historyLine = z
  .object({
    id,
    at: z.date(),
    kind: z.string(),
    message: z.string(),
    from: maybeText,
    to: maybeText,
    undoable: z.boolean(),
  })
  .openapi("HistoryLine");

const traffic = z.object({
  requests: count,
  bytes: count,
  requestsAvoided: count,
  savedBySchedule: count,
  savedByValidators: count,
  savedByCompression: count,
  savedByDigest: count,
  parsesAvoided: count,
  writesAvoided: count,
});

export const stats = named<T.Stats>(
  "Stats",
  z.object({
    total: traffic,
    days: z.array(traffic.extend({ day: z.string() })),
    feeds: z.array(traffic.extend({ feedId: id, title: z.string() })),
  }),
);

const pollOutcome = named<T.PollOutcome>(
  "PollOutcome",
  z.object({
    feedId: id,
    title: z.string(),
    url: z.string(),
    result: z.enum(["changed", "unchanged", "failed", "waiting"]),
    status,
    moved: z.boolean(),
    added: count,
    updated: count,
    error: maybeText,
  }),
);

export const refreshResult = named<T.RefreshResult>(
  "RefreshResult",
  z.object({
    polled: count,
    unchanged: count,
    failed: count,
    moved: count,
    stopped: count,
    waiting: count,
    added: count,
    updated: count,
    requests: count,
    bytes: count,
    offline: z.boolean(),
    failures: z.array(pollOutcome),
    notices: z.array(notice),
  }),
);

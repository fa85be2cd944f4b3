// The lines of a full export. A file may have been edited, so everything that the reader will rely on is checked,
// and whatever is not named here is dropped: a user's id, or the right to reach private addresses.

import { z } from "zod";
import { withoutLoneSurrogates } from "../../formats/characters.js";
import { destinationKind, destinationSecrets, newDestination } from "../../model/destination.js";
import { fullEntry } from "../../model/entry.js";
import { noticeKind } from "../../model/notice.js";
import { traffic } from "../../model/refresh.js";
import { feedSettings, historyKind, status } from "../../model/subscription.js";
import { toPollState } from "../../store/migrations/003-versions-and-jobs.js";
import { hasSoundId, postDetails, publicationDetails, time } from "../publications/imported.js";
import { NAME } from "../publications/stored.js";

export const FORMAT = "godwit-export";
export const VERSION = 2;

const storable = (value: string) => withoutLoneSurrogates(value.replaceAll("\0", ""));
const text = z.string().overwrite(storable);
const upTo = (length: number) => z.string().max(length).overwrite(storable);
const texts = z.array(text);
const whole = z.int().nonnegative();
const small = z.int32().nonnegative();
const flag = z.literal([0, 1]);
const webUrl = text.refine((url) => /^https?:\/\//.test(url) && URL.parse(url) !== null);
const some = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial();

/** A column of JSON, which stays as it was written. A check of its shape may refuse by throwing. */
const json = (shape: z.ZodType) =>
  text.refine((value) => {
    try {
      return shape.safeParse(JSON.parse(value)).success;
    } catch {
      return false;
    }
  });

const string = z.string();
const details = some({
  ...{ id: string, summary: string, baseUrl: string, commentsUrl: string, image: string, updated: time },
  authors: fullEntry.shape.authors,
  categories: fullEntry.shape.categories,
  enclosures: z.array(
    some({ type: string, length: z.number(), medium: string, description: string }).extend({ url: string }),
  ),
});

const run = { since: time, count: whole };
/** Without validators and push subscriptions, which hold only for the database that has them. */
const pollState = z.object({
  http: some({ fullAt: time, distrust: z.array(z.enum(["validators", "digest"])), emptyChecks: small }),
  schedule: some({
    posts: z.array(z.number()).max(1000),
    hints: some({ wait: z.number(), fresh: z.number(), skipHours: z.array(z.number()), skipDays: texts }),
    window: whole,
    ceiling: z.number(),
    gaps: z.array(z.object({ from: time, to: time })),
  }),
  health: some({
    failure: some({ notFound: z.object(run), noticed: z.boolean(), notBefore: z.number() }).extend(run),
    sunset: time,
    stoppedBecause: text,
    endSeen: text,
  }),
  identity: some({
    idChanges: whole,
    steadyTitle: z.int(),
    listed: z.object({ url: text, count: whole, sample: text }),
    detour: z.object({ url: webUrl, since: time, permanent: z.boolean() }),
    ...{ formerUrls: texts, otherUrls: texts, refusedUrls: texts, announcedUrl: text, askedAbout: text },
  }),
  push: z.object({}),
  imported: some({ readBefore: time }).optional(),
  iconUrl: text.optional(),
});

const identity = z.object({ title: text.nullable(), id: text.nullable(), url: webUrl });
const notice = z.object({
  id: whole,
  kind: noticeKind,
  message: text,
  createdAt: time,
  details: some({
    question: z.object({ current: identity, other: identity, shared: whole }),
    offers: z.array(z.object({ url: text, title: text.optional() })),
  }),
});

const subscription = z.object({
  type: z.literal("subscription"),
  id: whole,
  role: z.enum(["feed", "removed", "notices"]),
  url: upTo(2048),
  credentials: z.object({ origin: text, username: text, password: text }).nullable(),
  status,
  title: upTo(2000).nullable(),
  customTitle: upTo(2000).nullable(),
  folder: upTo(2000).nullable(),
  description: text.nullable(),
  siteUrl: text.nullable(),
  permanentId: text.nullable(),
  interval: small.min(1).nullable(),
  siteHeaders: z.object({ origin: text, headers: z.record(text, text) }).nullable(),
  settings: feedSettings.partial(),
  polledAt: time.nullable(),
  lastHttpStatus: small.nullable(),
  lastError: text.nullable(),
  pollState,
  createdAt: time,
  notices: z.array(notice).refine((all) => new Set(all.map(({ kind }) => kind)).size === all.length),
});

const handshakes = z.int().default(0);
const past = z.object({
  type: z.literal("past"),
  subscriptionId: whole,
  history: z.array(
    z.object({ at: time, kind: historyKind, message: text, fromUrl: webUrl.nullable(), toUrl: text.nullable() }),
  ),
  traffic: z.array(traffic.extend({ day: small, handshakes, resumedHandshakes: handshakes })),
});

const wording = z.object({ title: upTo(4000), url: upTo(8192).nullable(), bodyHash: upTo(64) });

const tombstone = wording.extend({
  type: z.literal("tombstone"),
  id: whole,
  subscriptionId: whole,
  keys: z.array(upTo(64)),
  enclosure: upTo(8192).nullable(),
  published: time.nullable(),
  hash: upTo(64),
});

const entry = tombstone.extend({
  type: z.literal("entry"),
  ...{ placedAt: time, datedAt: time, arrivedAt: time },
  ...{ read: flag, readAt: time, starred: flag, starredAt: time, position: small },
  positionAt: time.default(0),
  noticeId: whole.nullable(),
  author: text.nullable(),
  excerpt: text,
  details: json(details),
  html: text,
  article: text.nullable(),
  articleText: text.nullable(),
  edited: fullEntry.shape.edited.default(null),
  tags: z.array(z.object({ name: upTo(500), at: time })).default([]),
  versions: z
    .array(wording.extend({ html: text.nullable(), seenAt: time, kept: flag }))
    .refine((all) => all.length === 0 || all.filter(({ html }) => html === null).length === 1)
    .default([]),
});

/** Its deliveries stay behind, so that a restore sends nothing. */
const destination = z.object({
  type: z.literal("destination"),
  name: newDestination.shape.name,
  kind: destinationKind,
  url: newDestination.shape.url,
  onStar: z.boolean(),
  secrets: destinationSecrets,
});

const query = z.object({
  type: z.literal("query"),
  name: upTo(500),
  query: text,
  action: z.enum(["read", "starred"]).nullable(),
  tag: upTo(500).nullable().default(null),
  send: upTo(500).nullable().default(null),
});

const times = { createdAt: time, changedAt: time };
const publication = z
  .object({
    type: z.literal("publication"),
    id: whole,
    // It becomes a file's name.
    name: string.regex(NAME).lowercase(),
    permanentId: text,
    details: json(publicationDetails),
    ...times,
  })
  .refine(hasSoundId, { path: ["permanentId"] });
const post = z.object({
  type: z.literal("post"),
  publicationId: whole,
  entryId: whole.nullable(),
  permanentId: text,
  details: json(postDetails),
  ...times,
});

/** `records` counts the lines between the first and this one. */
const end = z.object({ type: z.literal("end"), records: whole });

export const record = z.discriminatedUnion("type", [
  subscription,
  past,
  entry,
  tombstone,
  destination,
  query,
  publication,
  post,
  end,
]);

/** A line of format 1 as one of today's. What later formats have only added has a default above. */
export function fromFormat1(line: Record<string, unknown>): unknown {
  if (line.type !== "subscription") return line;
  const settings = { shareable: line.shareable === 1, fullText: line.fullText === 1 };
  return { ...line, settings, siteHeaders: null, pollState: toPollState(Object(line.memory)) };
}

export type ExportRecord = z.infer<typeof record>;
export type RecordOf<Type extends ExportRecord["type"]> = Extract<ExportRecord, { type: Type }>;

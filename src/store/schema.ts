import type { Generated } from "kysely";
import type { Traces } from "../lifecycle/items.js";
import type { HistoryKind, NoticeKind, Status, Traffic } from "../lifecycle/types.js";

// Times are milliseconds since 1970, flags are 0 or 1, and JSON is text, alike on both engines.
type Flag = number;
type Json = string;

export interface Schema {
  users: {
    id: Generated<number>;
    name: string;
    owner: Flag;
    allowPrivate: Flag;
    passwordHash: string | null;
    createdAt: number;
  };
  /** Sessions, app passwords and the first run's link. Only hashes are kept. */
  tokens: {
    id: Generated<number>;
    userId: number;
    kind: "session" | "app" | "setup";
    name: string;
    hash: string;
    /** A hash of Fever's key, `md5(name:password)`. */
    feverHash: string | null;
    createdAt: number;
    usedAt: number | null;
    expiresAt: number | null;
  };
  /** Values that all processes on this database share, such as signing keys. */
  settings: { name: string; value: string };
  subscriptions: {
    id: Generated<number>;
    userId: number;
    /** Only a `feed` is listed and polled. A `removed` one holds stars, a `merged` one leads to `mergedInto`. */
    role: "feed" | "removed" | "merged" | "notices";
    mergedInto: number | null;
    url: string;
    credentials: Json | null;
    private: Flag;
    status: Status;
    title: string | null;
    customTitle: string | null;
    folder: string | null;
    description: string | null;
    siteUrl: string | null;
    permanentId: string | null;
    interval: number | null;
    shareable: Flag;
    fullText: Flag;
    unread: number;
    polledAt: number | null;
    /** Null unless it is polled. */
    nextPollAt: number | null;
    leaseUntil: number | null;
    leaseHolder: string | null;
    lastHttpStatus: number | null;
    lastError: string | null;
    memory: Json;
    /** Rises with each change that a poll's plan depends on. */
    revision: number;
    createdAt: number;
  };
  entries: {
    id: Generated<number>;
    userId: number;
    subscriptionId: number;
    /** Lists go by (placedAt, datedAt, id), which never change. */
    placedAt: number;
    datedAt: number;
    arrivedAt: number;
    read: Flag;
    starred: Flag;
    readAt: number;
    starredAt: number;
    /** The "mark all read" that set `read`, until another mark does. */
    sweep: number | null;
    /** Set on the entries that show notices to phone apps. */
    noticeId: number | null;
    position: number;
    author: string | null;
    excerpt: string;
  } & Traces;
  bodies: {
    entryId: number;
    /** `Details`, of lifecycle/items.ts. */
    details: Json;
    /** The publisher's, untrusted. */
    html: string;
    /** Untrusted too. */
    article: string | null;
    /** Its plain text, which stays in the search index when the publisher edits the entry. */
    articleText: string | null;
  };
  /** Every key that an entry has been known by. `entryId` may be a tombstone's. */
  entryKeys: { subscriptionId: number; key: string; entryId: number };
  /** What is left of a pruned entry, under its id. */
  tombstones: { id: number; subscriptionId: number } & Traces;
  entryAliases: { id: number; entryId: number };
  notices: {
    id: Generated<number>;
    userId: number;
    subscriptionId: number;
    kind: NoticeKind;
    message: string;
    details: Json;
    createdAt: number;
  };
  history: {
    id: Generated<number>;
    subscriptionId: number;
    at: number;
    kind: HistoryKind;
    message: string;
    fromUrl: string | null;
    toUrl: string | null;
  };
  /** `day` counts from 1970. */
  traffic: { subscriptionId: number; day: number } & Traffic;
  hostPauses: { host: string; until: number };
  /** `data` is base64, and null where the site has no icon. */
  icons: { subscriptionId: number; type: string | null; data: string | null; fetchedAt: number };
  /** Saved searches and, with an action, rules. */
  queries: {
    id: Generated<number>;
    userId: number;
    name: string;
    query: string;
    action: "read" | "starred" | null;
  };
  /** WebSub and cloud subscriptions. `token` is the unguessable part of the callback. A row outlives its feed, to unsubscribe. */
  pushes: { token: string; subscriptionId: number | null; renewAt: number; details: Json };
  /** A row outlives its user, so that its name is never used again. */
  publications: {
    id: Generated<number>;
    userId: number | null;
    name: string;
    permanentId: string;
    details: Json;
    createdAt: number;
    changedAt: number;
  };
  posts: {
    id: Generated<number>;
    publicationId: number;
    permanentId: string;
    /** The entry that it shares, in a published folder or list of stars. */
    entryId: number | null;
    details: Json;
    createdAt: number;
    changedAt: number;
  };
}

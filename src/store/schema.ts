import type { Generated } from "kysely";
import type { EntryFingerprint } from "../lifecycle/items.js";
import type { Delivery, DestinationKind } from "../model/destination.js";
import type { JobKind } from "../model/job.js";
import type { NoticeKind } from "../model/notice.js";
import type { Traffic } from "../model/refresh.js";
import type { HistoryKind, Status } from "../model/subscription.js";

// Times are milliseconds since 1970, flags are 0 or 1, and JSON is text, alike on both engines.
type Flag = number;
type Json = string;

/** Whether the home page of an address's host names it. `vouched` is the user's word that it is no secret. */
export type AddressResult = "named" | "not-named" | "unreachable" | "vouched";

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
  /** Accounts at an OpenID provider, with which users sign in. */
  identities: {
    id: Generated<number>;
    userId: number;
    issuer: string;
    subject: string;
    name: string | null;
    createdAt: number;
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
    siteHeaders: Json | null;
    private: Flag;
    status: Status;
    title: string | null;
    customTitle: string | null;
    folder: string | null;
    description: string | null;
    siteUrl: string | null;
    permanentId: string | null;
    interval: number | null;
    /** The `FeedSettings` that differ from their defaults. */
    settings: Json;
    unread: number;
    polledAt: number | null;
    /** Null unless it is polled. */
    nextPollAt: number | null;
    leaseUntil: number | null;
    leaseHolder: string | null;
    lastHttpStatus: number | null;
    lastError: string | null;
    pollState: Json;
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
    markAllId: number | null;
    /** Set on the entries that show notices to phone apps. */
    noticeId: number | null;
    position: number;
    positionAt: Generated<number>;
    edited: "shown" | "withheld" | null;
    /** The address of the picture that lists show for it. */
    picture: string | null;
    author: string | null;
    excerpt: string;
    /** A hash of its user, link and title, which the same story has in every feed. Null without a link. */
    story: number | null;
    /** Its story came earlier in another feed. */
    duplicate: Generated<Flag>;
  } & EntryFingerprint;
  /** The user's tags. One that was taken off stays with `present` 0, so that an older, offline change cannot undo that. */
  entryTags: {
    entryId: number;
    userId: number;
    /** `tagKey(name)`. */
    key: string;
    name: string;
    present: Flag;
    /** 0 for a rule's tag. */
    changedAt: number;
    /** The entry's own, so that a tag's list comes in order from one index. */
    placedAt: number;
    datedAt: number;
  };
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
  /** Of an entry that was ever edited, each title and text. The one that the entry shows has no `html` here. */
  versions: {
    id: Generated<number>;
    entryId: number;
    title: string;
    url: string | null;
    html: string | null;
    bodyHash: string;
    seenAt: number;
    /** It was shown when the user starred or tagged the entry, and so is never dropped. */
    kept: Flag;
  };
  /** Each entry's latest edit, star or new place, by a rising id: what other devices have to fetch again. */
  entryChanges: { id: Generated<number>; userId: number; entryId: number };
  /** Every key that an entry has been known by. `entryId` may be a tombstone's. */
  entryKeys: { subscriptionId: number; key: string; entryId: number };
  /** What is left of a pruned entry, under its id. */
  tombstones: { id: number; subscriptionId: number } & EntryFingerprint;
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
  /** `day` counts from 1970. Rows outlive their subscription; 0 stands for none. */
  traffic: { userId: number; subscriptionId: number; day: number } & Traffic;
  hostPauses: { host: string; until: number };
  /** `data` is base64. Never exported, as it holds a connection's keys. */
  tlsSessions: { host: string; data: string; verifiedAt: number };
  /** Work that is to be done outside a transaction. A kind has one job for each `key`. */
  jobs: {
    id: Generated<number>;
    kind: JobKind;
    key: string;
    host: string;
    userId: number | null;
    payload: Json;
    runAt: number;
    /** Runs that have failed since it was asked for. */
    failures: number;
    /** Rises whenever it is asked for again, so that a run which is under way does not delete it. */
    revision: number;
    leaseUntil: number | null;
    leaseHolder: string | null;
  };
  /** `data` is base64, and null where the site has no icon. */
  icons: { subscriptionId: number; type: string | null; data: string | null; fetchedAt: number };
  /** Saved searches and, with an action, rules. */
  queries: {
    id: Generated<number>;
    userId: number;
    name: string;
    query: string;
    action: "read" | "starred" | null;
    tag: string | null;
    /** A destination's name. */
    send: string | null;
  };
  destinations: {
    id: Generated<number>;
    userId: number;
    name: string;
    kind: DestinationKind;
    /** A secret too. */
    url: string;
    /** `Secrets`, of model/destination.ts. */
    secrets: Json;
    /** Whether the user gave a private address. Null until that is known, which grants nothing. */
    private: Flag | null;
    onStar: Flag;
    createdAt: number;
  };
  /** Each that is pending has a job, whose key is its id. A row outlives its entry. */
  deliveries: Pick<Delivery, "messageId" | "cause" | "entryId" | "title" | "status" | "attempts" | "error"> & {
    id: Generated<number>;
    destinationId: number;
    createdAt: number;
    triedAt: number | null;
    nextTryAt: number | null;
  };
  /** WebSub and cloud subscriptions. `token` is the unguessable part of the callback. A row outlives its feed, to unsubscribe. */
  pushes: { token: string; subscriptionId: number | null; renewAt: number; details: Json };
  /** What is known of each address that a subscription has had. Never exported: a new host checks for itself. */
  addressChecks: { subscriptionId: number; urlHash: string; result: AddressResult };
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

import type { Session } from "../store.js";

const TRACES = `title text not null, url text, enclosure text, published bigint, "bodyHash" text not null, hash text not null`;
const OF_USER = `"userId" bigint not null references users on delete cascade`;
const OF_FEED = `"subscriptionId" bigint not null references subscriptions on delete cascade`;
const PLACE = `"placedAt", "datedAt", id`;

export const initial = ({
  dialect: {
    types: { id, integer, keyed },
    searchSchema,
  },
}: Session): string[] => [
  `create table users (id ${id}, name text not null unique, owner smallint not null,
    "allowPrivate" smallint not null, "passwordHash" text, "createdAt" bigint not null)`,
  `insert into users (name, owner, "allowPrivate", "createdAt") values ('owner', 1, 1, 0)`,
  `create table tokens (id ${id}, ${OF_USER}, kind text not null, name text not null, hash text not null unique,
    "feverHash" text unique, "createdAt" bigint not null, "usedAt" bigint, "expiresAt" bigint)`,
  `create table settings (name text primary key, value text not null)`,

  `create table subscriptions (id ${id}, ${OF_USER}, role text not null, "mergedInto" bigint, url text not null,
    credentials text, private smallint not null, status text not null, title text, "customTitle" text, folder text,
    description text, "siteUrl" text, "permanentId" text, "interval" integer, shareable smallint not null,
    "fullText" smallint not null, unread integer not null, "polledAt" bigint, "nextPollAt" bigint, "leaseUntil" bigint,
    "lastHttpStatus" integer, "lastError" text, memory text not null, revision bigint not null,
    "leaseHolder" text, "createdAt" bigint not null)`,
  `create index subscriptions_user on subscriptions ("userId", role)`,
  `create index subscriptions_url on subscriptions (url)`,
  `create index subscriptions_due on subscriptions ("nextPollAt")`,

  `create table entries (id ${id}, "userId" bigint not null, "subscriptionId" bigint not null references subscriptions,
    "placedAt" bigint not null, "datedAt" bigint not null, "arrivedAt" bigint not null, read smallint not null,
    starred smallint not null, "readAt" bigint not null, "starredAt" bigint not null, sweep bigint, "noticeId" bigint,
    position integer not null, ${TRACES}, author text, excerpt text not null)`,
  `create index entries_all on entries ("userId", ${PLACE})`,
  `create index entries_arrival on entries ("userId", id)`,
  `create index entries_arrived on entries ("userId", "arrivedAt", id)`,
  `create index entries_unread on entries ("userId", ${PLACE}) where read = 0`,
  `create index entries_starred on entries ("userId", ${PLACE}) where starred = 1`,
  `create index entries_feed on entries ("subscriptionId", ${PLACE})`,
  `create index entries_feed_unread on entries ("subscriptionId", ${PLACE}) where read = 0`,
  `create index entries_feed_starred on entries ("subscriptionId", ${PLACE}) where starred = 1`,
  `create index entries_feed_date on entries ("subscriptionId", published)`,
  `create table bodies ("entryId" ${integer} primary key references entries on delete cascade,
    details text not null, html text not null, article text, "articleText" text)`,
  `create table "entryKeys" (${OF_FEED}, key text not null, "entryId" bigint not null,
    primary key ("subscriptionId", key, "entryId")) ${keyed}`,
  `create table tombstones (id ${integer} primary key, ${OF_FEED}, ${TRACES})`,
  `create index tombstones_feed_date on tombstones ("subscriptionId", published)`,
  `create table "entryAliases" (id bigint primary key, "entryId" bigint not null) ${keyed}`,
  ...searchSchema,

  `create table notices (id ${id}, ${OF_USER}, ${OF_FEED}, kind text not null, message text not null,
    details text not null, "createdAt" bigint not null, unique ("subscriptionId", kind))`,
  `create table history (id ${id}, ${OF_FEED}, at bigint not null, kind text not null, message text not null,
    "fromUrl" text, "toUrl" text)`,
  `create index history_feed on history ("subscriptionId")`,
  `create table traffic (${OF_FEED}, day integer not null, requests bigint not null, bytes bigint not null,
    "requestsAvoided" bigint not null, "savedBySchedule" bigint not null, "savedByValidators" bigint not null,
    "savedByCompression" bigint not null, "savedByDigest" bigint not null, "parsesAvoided" bigint not null,
    "writesAvoided" bigint not null, primary key ("subscriptionId", day)) ${keyed}`,
  `create table "hostPauses" (host text primary key, until bigint not null)`,
  `create table icons (${OF_FEED} primary key, type text, data text, "fetchedAt" bigint not null)`,
  `create table queries (id ${id}, ${OF_USER}, name text not null, query text not null, action text)`,
  `create table pushes (token text primary key, "subscriptionId" bigint references subscriptions on delete set null,
    "renewAt" bigint not null, details text not null)`,
  `create index pushes_feed on pushes ("subscriptionId")`,

  `create table publications (id ${id}, "userId" bigint references users on delete set null, name text not null unique,
    "permanentId" text not null, details text not null, "createdAt" bigint not null, "changedAt" bigint not null)`,
  `create table posts (id ${id}, "publicationId" bigint not null references publications on delete cascade,
    "permanentId" text not null, "entryId" bigint, details text not null, "createdAt" bigint not null,
    "changedAt" bigint not null, unique ("publicationId", "entryId"))`,
];

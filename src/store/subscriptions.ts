import { type Selectable, sql, type Updateable } from "kysely";
import type { Credentials, SiteHeaders } from "../credentials.js";
import { pluck } from "../groups.js";
import { emptyPollState, newFeedState } from "../lifecycle/change.js";
import type { FeedState } from "../lifecycle/types.js";
import { changedSettings, DEFAULT_SETTINGS, type FeedSettings } from "../model/feed-settings.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

type Row = Selectable<Schema["subscriptions"]>;

export interface StoredSubscription
  extends FeedState,
    Pick<Row, "id" | "userId" | "role" | "mergedInto" | "customTitle" | "folder" | "unread" | "revision"> {
  credentials: Credentials | undefined;
  siteHeaders: SiteHeaders | undefined;
  settings: FeedSettings;
}

export type NewSubscription = Pick<StoredSubscription, "userId" | "url" | "private"> &
  Partial<
    Pick<
      StoredSubscription,
      "role" | "credentials" | "siteHeaders" | "settings" | "title" | "customTitle" | "folder" | "siteUrl"
    >
  >;

export function fromRow(row: Row): StoredSubscription {
  return {
    ...row,
    credentials: row.credentials ? JSON.parse(row.credentials) : undefined,
    siteHeaders: row.siteHeaders ? JSON.parse(row.siteHeaders) : undefined,
    private: row.private === 1,
    settings: { ...DEFAULT_SETTINGS, ...JSON.parse(row.settings) },
    pollState: JSON.parse(row.pollState),
  };
}

export async function insertSubscription(
  { db }: Session,
  given: NewSubscription,
  now: number,
): Promise<StoredSubscription> {
  const { role = "feed", credentials, siteHeaders, settings = {} } = given;
  const row = await db
    .insertInto("subscriptions")
    .values({
      unread: 0,
      revision: 0,
      createdAt: now,
      ...newFeedState(given.url, given.private, now),
      ...given,
      role,
      credentials: credentials ? JSON.stringify(credentials) : null,
      siteHeaders: siteHeaders ? JSON.stringify(siteHeaders) : null,
      settings: JSON.stringify(changedSettings(settings)),
      private: Number(given.private),
      nextPollAt: role === "feed" ? now : null,
      pollState: JSON.stringify(emptyPollState()),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  return fromRow(row);
}

const all = ({ db }: Session) => db.selectFrom("subscriptions").selectAll().orderBy("id");

export async function subscriptionsById(session: Session, ids: number[]): Promise<StoredSubscription[]> {
  return (await all(session).where(session.dialect.oneOf("id", ids)).execute()).map(fromRow);
}

export async function subscriptionsOf(
  session: Session,
  userId: number,
  roles: Row["role"][] = ["feed"],
  ids?: number[],
) {
  const own = all(session).where("userId", "=", userId).where("role", "in", roles);
  return (await (ids ? own.where(session.dialect.oneOf("id", ids)) : own).execute()).map(fromRow);
}

/** The user's subscriptions at this address, removed ones too. */
export async function subscriptionsAt(session: Session, userId: number, url: string): Promise<StoredSubscription[]> {
  const rows = await all(session).where("url", "=", url).execute();
  return rows.filter((row) => row.userId === userId && (row.role === "feed" || row.role === "removed")).map(fromRow);
}

/** A stopped subscription with another id only holds the entries of a feed that was at its address before. */
export const isEarlierFeed = (other: FeedState, { permanentId }: FeedState) =>
  other.status !== "active" && Boolean(other.permanentId && permanentId) && other.permanentId !== permanentId;

/** The user's other subscriptions at an address that this one is to have. */
export async function occupantsAt(session: Session, subscription: StoredSubscription, url: string) {
  const there = await subscriptionsAt(session, subscription.userId, url);
  return there.filter(
    (other) => other.role === "feed" && other.id !== subscription.id && !isEarlierFeed(other, subscription),
  );
}

/** Enough to tell which feeds a folder or a search names. */
export function subscriptionNames({ db, dialect }: Session, userId: number, ids?: number[]) {
  return db
    .selectFrom("subscriptions")
    .select(["id", "url", "title", "customTitle", "folder", "role"])
    .where("userId", "=", userId)
    .where("role", "in", ["feed", "removed"])
    .$if(ids !== undefined, (query) => query.where(dialect.oneOf("id", ids ?? [])))
    .orderBy("id")
    .execute();
}

/** The ids of the user's feeds in the folders that `choose` picks from theirs. Both come straight from an index. */
export async function feedsInFolders(
  { db, dialect }: Session,
  userId: number,
  choose: (folders: (string | null)[]) => (string | null)[],
): Promise<number[]> {
  const own = db.selectFrom("subscriptions").where("userId", "=", userId).where("role", "=", "feed");
  const chosen = choose(pluck(await own.select("folder").distinct().execute(), "folder"));
  const named = chosen.filter((folder) => folder !== null);
  const isChosen = sql<boolean>`(${dialect.oneOf("folder", named)} ${sql.raw(chosen.includes(null) ? "or folder is null" : "")})`;
  return pluck(await own.select("id").where(isChosen).execute(), "id");
}

const PLANNED = [
  "url",
  "status",
  "title",
  "description",
  "siteUrl",
  "permanentId",
  "interval",
  "polledAt",
  "nextPollAt",
  "lastHttpStatus",
  "lastError",
] as const;

/** Stores what the rules decided, and ends the lease. False, with nothing written, if `seen` is out of date. */
export async function saveFeedState(
  { db }: Session,
  seen: StoredSubscription,
  next: FeedState,
  keepLease = false,
): Promise<boolean> {
  // Only what has changed, since each column that is set costs the indexes that it is in.
  const changed = PLANNED.filter((column) => next[column] !== seen[column] || column === "nextPollAt");
  const { numUpdatedRows } = await db
    .updateTable("subscriptions")
    .set(Object.fromEntries(changed.map((column) => [column, next[column]])))
    .set({ private: Number(next.private), pollState: JSON.stringify(next.pollState), revision: seen.revision + 1 })
    .set({ leaseUntil: keepLease ? undefined : null })
    .where("id", "=", seen.id)
    .where("revision", "=", seen.revision)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

export const NO_SECRETS = { credentials: null, siteHeaders: null };

type Changes = Partial<Pick<StoredSubscription, "customTitle" | "folder" | "settings" | "role" | "mergedInto">> & {
  credentials?: Credentials | null;
  siteHeaders?: SiteHeaders | null;
};

/** Writes what is the user's to change, and no plan's. */
export async function updateSubscription({ db }: Session, id: number, changes: Changes): Promise<void> {
  const { credentials, siteHeaders, settings, ...rest } = changes;
  const values: Updateable<Schema["subscriptions"]> = {
    ...rest,
    credentials: credentials && JSON.stringify(credentials),
    siteHeaders: siteHeaders && JSON.stringify(siteHeaders),
    settings: settings && JSON.stringify(changedSettings(settings)),
    nextPollAt: rest.role && rest.role !== "feed" ? null : undefined,
  };
  if (Object.values(values).every((value) => value === undefined)) return;
  await db.updateTable("subscriptions").set(values).where("id", "=", id).execute();
}

/** Makes polls that are under way plan again, after a change to the subscription's role or stored entries. */
export async function outdatePlans({ db, dialect }: Session, ids: number[]): Promise<void> {
  await db.updateTable("subscriptions").set({ revision: sql`revision + 1` }).where(dialect.oneOf("id", ids)).execute();
}

/** Counts afresh instead of adding, so that the stored number cannot drift. */
export async function recountUnread({ db, dialect }: Session, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  const recount = sql`update subscriptions set unread = (select count(*) from entries
    where "subscriptionId" = subscriptions.id and read = 0) where ${dialect.oneOf("id", [...new Set(ids)])}`;
  await recount.execute(db);
}

import { type Selectable, sql, type Updateable } from "kysely";
import type { Credentials } from "../credentials.js";
import type { Tracked } from "../lifecycle/types.js";
import { fixedSql } from "./fixed-sql.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

type Row = Selectable<Schema["subscriptions"]>;

export interface StoredSubscription
  extends Tracked,
    Pick<Row, "id" | "userId" | "role" | "mergedInto" | "customTitle" | "folder" | "unread" | "revision"> {
  credentials: Credentials | undefined;
  shareable: boolean;
  fullText: boolean;
}

export type NewSubscription = Pick<StoredSubscription, "userId" | "url" | "private"> &
  Partial<Pick<StoredSubscription, "role" | "credentials" | "title" | "customTitle" | "folder" | "siteUrl">>;

export function fromRow(row: Row): StoredSubscription {
  return {
    ...row,
    credentials: row.credentials ? JSON.parse(row.credentials) : undefined,
    private: row.private === 1,
    shareable: row.shareable === 1,
    fullText: row.fullText === 1,
    memory: JSON.parse(row.memory),
  };
}

/** A feed that has never been polled, and is due. */
export function untracked(url: string, isPrivate: boolean, now: number): Tracked {
  return {
    url,
    status: "active",
    title: null,
    description: null,
    siteUrl: null,
    permanentId: null,
    private: isPrivate,
    interval: null,
    polledAt: null,
    nextPollAt: now,
    lastHttpStatus: null,
    lastError: null,
    memory: {},
  };
}

export async function insertSubscription(
  { db }: Session,
  given: NewSubscription,
  now: number,
): Promise<StoredSubscription> {
  const { role = "feed", credentials } = given;
  const row = await db
    .insertInto("subscriptions")
    .values({
      ...untracked(given.url, given.private, now),
      ...given,
      role,
      credentials: credentials ? JSON.stringify(credentials) : null,
      private: Number(given.private),
      nextPollAt: role === "feed" ? now : null,
      memory: "{}",
      shareable: 0,
      fullText: 0,
      unread: 0,
      revision: 0,
      createdAt: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  return fromRow(row);
}

const all = ({ db }: Session) => db.selectFrom("subscriptions").selectAll().orderBy("id");

export async function subscriptionsById(session: Session, ids: number[]): Promise<StoredSubscription[]> {
  return (await all(session).where(session.dialect.oneOf("id", ids)).execute()).map(fromRow);
}

export async function subscriptionsOf(session: Session, userId: number, roles: Row["role"][] = ["feed"]) {
  return (await all(session).where("userId", "=", userId).where("role", "in", roles).execute()).map(fromRow);
}

const SHOWN = [
  "id",
  "role",
  "url",
  "title",
  "customTitle",
  "folder",
  "description",
  "siteUrl",
  "status",
  "unread",
  "lastHttpStatus",
  "lastError",
  "polledAt",
  "nextPollAt",
  "interval",
  "shareable",
  "fullText",
  "memory",
] as const;

export type ShownSubscription = Pick<StoredSubscription, (typeof SHOWN)[number]>;

/** As `subscriptionsOf`, with only what users see: each column of a long list costs time. */
export async function shownSubscriptions(
  { db, dialect }: Session,
  userId: number,
  roles: Row["role"][],
  ids?: number[],
) {
  const rows = await db
    .selectFrom("subscriptions")
    .select(SHOWN)
    .where("userId", "=", userId)
    .where("role", "in", roles)
    .$if(ids !== undefined, (query) => query.where(dialect.oneOf("id", ids ?? [])))
    .orderBy("id")
    .execute();
  return rows.map(
    (row): ShownSubscription => ({
      ...row,
      shareable: row.shareable === 1,
      fullText: row.fullText === 1,
      memory: JSON.parse(row.memory),
    }),
  );
}

/** The user's subscriptions at this address, removed ones too. */
export async function subscriptionsAt(session: Session, userId: number, url: string): Promise<StoredSubscription[]> {
  const rows = await all(session).where("url", "=", url).execute();
  return rows.filter((row) => row.userId === userId && (row.role === "feed" || row.role === "removed")).map(fromRow);
}

/** Enough to tell which feeds a folder or a search names. */
export function subscriptionNames({ db, dialect }: Session, userId: number, ids?: number[]) {
  return db
    .selectFrom("subscriptions")
    .select(["id", "url", "title", "customTitle", "folder", "role"])
    .where("userId", "=", userId)
    .where("role", "in", ["feed", "removed"])
    .$if(ids !== undefined, (query) => query.where(dialect.oneOf("id", ids ?? [])))
    .execute();
}

/** The feeds in a folder and its subfolders, or in none. */
export async function subscriptionIdsIn({ db }: Session, userId: number, folder: string | null): Promise<number[]> {
  const below = `${folder}/`;
  const filed =
    folder === null ? sql`folder is null` : sql`(folder = ${folder} or substr(folder, 1, length(${below})) = ${below})`;
  const { rows } = await sql<{ id: number }>`select id from subscriptions
    where "userId" = ${userId} and role = 'feed' and ${filed}`.execute(db);
  return rows.map(({ id }) => id);
}

/** Stores what the rules decided and ends the lease. False, with nothing written, if `seen` is out of date. */
export async function saveTracked(session: Session, seen: StoredSubscription, next: Tracked): Promise<boolean> {
  const { numAffectedRows } = await fixedSql(session)`update subscriptions set status = ${next.status},
    "polledAt" = ${next.polledAt}, "nextPollAt" = ${next.nextPollAt}, "lastHttpStatus" = ${next.lastHttpStatus},
    "lastError" = ${next.lastError}, memory = ${JSON.stringify(next.memory)}, "leaseUntil" = null,
    revision = revision + 1 where id = ${seen.id} and revision = ${seen.revision}`;
  if (!numAffectedRows) return false;
  const changed = SELDOM_CHANGED.filter((column) => next[column] !== seen[column]);
  if (changed.length > 0) {
    const values = Object.fromEntries(
      changed.map((column) => [column, column === "private" ? Number(next.private) : next[column]]),
    );
    await session.db.updateTable("subscriptions").set(values).where("id", "=", seen.id).execute();
  }
  return true;
}

const SELDOM_CHANGED = ["url", "title", "description", "siteUrl", "permanentId", "private", "interval"] as const;

export type SubscriptionSettings = Partial<
  Pick<StoredSubscription, "customTitle" | "folder" | "shareable" | "fullText" | "role" | "mergedInto">
> & { credentials?: Credentials | null };

/** What no plan writes. */
export async function updateSettings(
  { db, dialect }: Session,
  ids: number[],
  settings: SubscriptionSettings,
): Promise<void> {
  const { credentials, shareable, fullText, ...rest } = settings;
  const values: Updateable<Schema["subscriptions"]> = {
    ...rest,
    credentials: credentials && JSON.stringify(credentials),
    shareable: shareable === undefined ? undefined : Number(shareable),
    fullText: fullText === undefined ? undefined : Number(fullText),
    nextPollAt: rest.role && rest.role !== "feed" ? null : undefined,
  };
  if (Object.values(values).every((value) => value === undefined)) return;
  await db.updateTable("subscriptions").set(values).where(dialect.oneOf("id", ids)).execute();
}

/** Makes polls that are under way plan again, after a change to the subscription's role or stored entries. */
export async function outdatePlans({ db, dialect }: Session, ids: number[]): Promise<void> {
  await db.updateTable("subscriptions").set({ revision: sql`revision + 1` }).where(dialect.oneOf("id", ids)).execute();
}

/** Counts afresh instead of adding, so that the stored number cannot drift. */
export async function recountUnread({ db, dialect }: Session, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  await sql`update subscriptions set unread = (select count(*) from entries
    where "subscriptionId" = subscriptions.id and read = 0) where ${dialect.oneOf("id", [...new Set(ids)])}`.execute(
    db,
  );
}

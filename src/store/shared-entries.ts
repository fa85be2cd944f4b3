// Entries in published stars and folders. Their rows in `posts` hold the id that the public sees, and
// once the feed has finished a copy of the entry.

import { sql } from "kysely";
import { insertRows } from "./chunks.js";
import { selectEntries } from "./entry-filter.js";
import type { AddressResult } from "./schema.js";
import type { Session } from "./store.js";
import { fromRow } from "./subscriptions.js";

const shareable = ({ db }: Session, userId: number) =>
  db
    .selectFrom("subscriptions")
    .where("userId", "=", userId)
    .where("role", "=", "feed")
    .where("settings", "like", '%"shareable":true%')
    .orderBy("id");

export const shareableOf = async (session: Session, userId: number) =>
  (await shareable(session, userId).selectAll().execute()).map(fromRow).filter(({ settings }) => settings.shareable);

/** Differs after any poll, edit or pruning of a shareable subscription. */
export const shareableRevisions = (session: Session, userId: number) =>
  shareable(session, userId).select(["id", "revision", "folder"]).execute();

export const addressChecksOf = ({ db, dialect }: Session, subscriptionIds: number[]) =>
  db.selectFrom("addressChecks").selectAll().where(dialect.oneOf("subscriptionId", subscriptionIds)).execute();

const REPLACE_RESULT = `("subscriptionId", "urlHash") do update set result = excluded.result`;

export const saveAddressCheck = (session: Session, subscriptionId: number, urlHash: string, result: AddressResult) =>
  insertRows(session, "addressChecks", [{ subscriptionId, urlHash, result }], REPLACE_RESULT);

export async function forgetVouched({ db }: Session, subscriptionId: number): Promise<void> {
  const checks = db.deleteFrom("addressChecks").where("subscriptionId", "=", subscriptionId);
  await checks.where("result", "=", "vouched").execute();
}

/** The lines of history at which these subscriptions left an address or a login behind. */
export const departuresOf = ({ db, dialect }: Session, subscriptionIds: number[]) =>
  db
    .selectFrom("history")
    .select(["subscriptionId", "at", "fromUrl"])
    .where(dialect.oneOf("subscriptionId", subscriptionIds))
    .where(dialect.oneOf("kind", ["moved", "move-undone", "login-removed"]))
    .execute();

/** A rule stars an entry as it arrives, but notes no time. The index `entries_star_time` has this expression. */
const STARRED_AT = sql<number>`coalesce(nullif("starredAt", 0), "arrivedAt")`;

interface Wanted {
  userId: number;
  subscriptionIds: number[];
  stars: boolean;
  /** Leaves out what arrived, or was starred, later. */
  until?: number;
  limit: number;
}

/** The entries that a publication shows, latest first, each with its post if it has one yet. */
export async function sharedWindow(session: Session, publicationId: number, { stars, until, limit, ...whose }: Wanted) {
  const { userId, subscriptionIds } = whose;
  if (subscriptionIds.length === 0) return [];
  let { query } = selectEntries(session, stars ? { userId, starred: true, withNotices: true } : whose);
  // The plus keeps the planner on the index that has stars in order, so that it need not sort them all.
  if (stars) query = query.where(sql<boolean>`+${session.dialect.oneOf("subscriptionId", subscriptionIds)}`);
  if (until !== undefined) query = query.where(stars ? STARRED_AT : "arrivedAt", "<=", until);
  for (const column of stars ? ([STARRED_AT, "id"] as const) : (["placedAt", "datedAt", "id"] as const)) {
    query = query.orderBy(column, "desc");
  }
  const ids = (await query.select("id").limit(limit).execute()).map(({ id }) => id);
  const rows = await session.db
    .selectFrom("entries")
    .leftJoin("posts", (join) => join.onRef("posts.entryId", "=", "entries.id").on("publicationId", "=", publicationId))
    .select(["entries.id", "subscriptionId", "hash", "bodyHash", "title", "arrivedAt"])
    .select(["posts.id as postId", "permanentId"])
    .where(session.dialect.oneOf("entries.id", ids))
    .execute();
  return rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** A finished feed's copies of entries, each with what is known today of its entry, if that is still there. */
export const frozenPosts = ({ db }: Session, publicationId: number) =>
  db
    .selectFrom("posts")
    .leftJoin("entryAliases", "entryAliases.id", "posts.entryId")
    .leftJoin("entries", (join) => join.on("entries.id", "=", sql`coalesce("entryAliases"."entryId", posts."entryId")`))
    .select(["posts.id as postId", "permanentId", "entries.id", "subscriptionId", "starred", "arrivedAt"])
    .where("publicationId", "=", publicationId)
    .orderBy("posts.createdAt", "desc")
    .execute();

export const postDetails = ({ db, dialect }: Session, ids: number[]) =>
  db.selectFrom("posts").select(["id", "details"]).where(dialect.oneOf("id", ids)).execute();

export async function dropOtherPosts({ db, dialect }: Session, publicationId: number, kept: number[]): Promise<void> {
  const posts = db.deleteFrom("posts").where("publicationId", "=", publicationId);
  await posts.where(({ not }) => not(dialect.oneOf("id", kept))).execute();
}

/** Gives an entry the post of one that was merged into it. False where there is none. */
export async function inheritPost({ db }: Session, publicationId: number, entryId: number): Promise<boolean> {
  const former = await db
    .selectFrom("posts")
    .innerJoin("entryAliases", "entryAliases.id", "posts.entryId")
    .select("posts.id")
    .where("publicationId", "=", publicationId)
    .where("entryAliases.entryId", "=", entryId)
    .executeTakeFirst();
  if (former) await db.updateTable("posts").set({ entryId }).where("id", "=", former.id).execute();
  return former !== undefined;
}

/** Drops the ids of entries that were pruned or removed. */
export async function dropStrayPosts({ db }: Session, publicationId: number): Promise<void> {
  await sql`delete from posts where "publicationId" = ${publicationId}
    and not exists (select 1 from entries where id = posts."entryId")
    and not exists (select 1 from "entryAliases" where id = posts."entryId")`.execute(db);
}

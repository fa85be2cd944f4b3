import { sql } from "kysely";
import { GodwitError } from "../errors.js";
import { type Selection, selectEntries } from "./entry-filter.js";
import type { Session } from "./store.js";

export interface Paging {
  limit: number;
  cursor?: string;
  order: "newest" | "oldest" | "latest-arrival" | "earliest-arrival";
}

/** Ids alone come straight from an index; the rows of one page are then read by id. */
export async function pageOfIds(session: Session, selection: Selection, { limit, cursor, order }: Paging) {
  const { db, dialect } = session;
  const selected = selectEntries(session, selection);
  const byPlace = order === "newest" || order === "oldest";
  const descending = order === "newest" || order === "latest-arrival";
  const columns = byPlace ? ["entries.placedAt", "entries.datedAt", "entries.id"] : [selected.id];
  let query = selected.query.select(["entries.id", "entries.placedAt", "entries.datedAt"]);
  const after = cursor?.split("_").map((part) => (/^-?\d{1,16}$/.test(part) ? Number(part) : Number.NaN));
  if (after) {
    if (after.length !== columns.length || after.some(Number.isNaN)) {
      throw new GodwitError("invalid-argument", "That cursor is not from this list.");
    }
    query = query.where(
      sql<boolean>`(${sql.join(columns.map(sql.ref))}) ${sql.raw(descending ? "<" : ">")} (${sql.join(after)})`,
    );
  }
  const ordered = columns.reduce((all, column) => all.orderBy(sql.ref(column), descending ? "desc" : "asc"), query);
  const rows =
    dialect.searchInOrder && columns[0] === dialect.searchId
      ? await dialect.searchInOrder(db, query, descending, limit + 1, after?.[0])
      : await ordered.limit(limit + 1).execute();
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    ids: rows.slice(0, limit).map(({ id }) => id),
    cursor: last ? (byPlace ? `${last.placedAt}_${last.datedAt}_${last.id}` : `${last.id}`) : null,
  };
}

export async function countSelected(session: Session, selection: Selection): Promise<number> {
  const { query } = selectEntries(session, selection);
  return (await query.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow()).count;
}

export async function latestEntryId({ db }: Session, userId: number): Promise<number> {
  const { rows } = await sql<{
    id: number | null;
  }>`select max(id) as id from entries where "userId" = ${userId}`.execute(db);
  return rows[0]?.id ?? 0;
}

/** The plus keeps the planner on the ids, off the user's much longer index. */
export const ownEntries = ({ dialect }: Session, userId: number, ids: number[]) =>
  sql<boolean>`${dialect.oneOf("entries.id", ids)} and +entries."userId" = ${userId}`;

function summaries(session: Session, userId: number, ids: number[]) {
  return session.db
    .selectFrom("entries")
    .innerJoin("subscriptions", "subscriptions.id", "entries.subscriptionId")
    .select([
      "entries.id",
      "subscriptionId",
      "entries.title",
      "entries.url",
      "author",
      "excerpt",
      "published",
      "picture",
    ])
    .select([
      "arrivedAt",
      "read",
      "starred",
      "position",
      "customTitle",
      "subscriptions.title as feedTitle",
      "subscriptions.url as feedUrl",
    ])
    .where(ownEntries(session, userId, ids));
}

function inOrder<Row extends { id: number }>(ids: number[], rows: Row[]): Row[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export async function summaryRows(session: Session, userId: number, ids: number[]) {
  return inOrder(ids, await summaries(session, userId, ids).execute());
}

export async function fullRows(session: Session, userId: number, ids: number[]) {
  const query = summaries(session, userId, ids).innerJoin("bodies", "bodies.entryId", "entries.id");
  return inOrder(ids, await query.select(["edited", "details", "html", "article"]).execute());
}

/** Today's id for each of these, which differs where an entry was merged into another. */
export async function currentIds({ db, dialect }: Session, ids: number[]): Promise<number[]> {
  const aliases = await db.selectFrom("entryAliases").selectAll().where(dialect.oneOf("id", ids)).execute();
  const merged = new Map(aliases.map(({ id, entryId }) => [id, entryId]));
  return ids.map((id) => merged.get(id) ?? id);
}

/** For each of the user's subscriptions, when the entry at the top of its list arrived. Null where it has none. */
export function newestArrivalRows({ db }: Session, userId: number) {
  return db
    .selectFrom("subscriptions")
    .select(({ selectFrom }) => [
      "id",
      selectFrom("entries")
        .select("arrivedAt")
        .whereRef("subscriptionId", "=", "subscriptions.id")
        .orderBy("placedAt", "desc")
        .orderBy("datedAt", "desc")
        .orderBy("entries.id", "desc")
        .limit(1)
        .as("arrivedAt"),
    ])
    .where("userId", "=", userId)
    .execute();
}

import { type Selectable, sql } from "kysely";
import { invalid } from "../errors.js";
import { type Selection, selectEntries } from "./entry-filter.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { feedsTelling } from "./stories.js";
import { tagsOf } from "./tags.js";

export interface Paging {
  limit: number;
  cursor?: string;
  order: "newest" | "oldest" | "latest-arrival" | "earliest-arrival";
}

/** An entry's id, and where it stands in the list. */
export type Place = { id: number; placedAt: number; datedAt: number };

const isByPlace = (order: Paging["order"]) => order === "newest" || order === "oldest";

/** The cursor of the page that follows this entry. */
export const cursorAfter = ({ id, placedAt, datedAt }: Place, order: Paging["order"]) =>
  isByPlace(order) ? `${placedAt}_${datedAt}_${id}` : `${id}`;

/** The first entries of a selection, with any further `columns` of theirs. Places alone come straight from an index. */
export async function firstSelected<Column extends keyof Schema["entries"] = never>(
  session: Session,
  selection: Selection,
  { limit, cursor, order }: Paging,
  columns: Column[] = [],
): Promise<(Place & Pick<Selectable<Schema["entries"]>, Column>)[]> {
  const { db, dialect } = session;
  const selected = selectEntries(session, selection);
  const descending = order === "newest" || order === "latest-arrival";
  const keys = isByPlace(order) ? selected.place : [selected.id];
  let query = selected.query.select(["entries.id", "entries.placedAt", "entries.datedAt"]);
  for (const column of columns) query = query.select(sql.ref(`entries.${column}`).as(column)) as typeof query;
  const after = cursor?.split("_").map((part) => (/^-?\d{1,16}$/.test(part) ? Number(part) : Number.NaN));
  if (after) {
    if (after.length !== keys.length || after.some(Number.isNaN)) {
      throw invalid("That cursor is not from this list.");
    }
    query = query.where(
      sql<boolean>`(${sql.join(keys.map(sql.ref))}) ${sql.raw(descending ? "<" : ">")} (${sql.join(after)})`,
    );
  }
  const ordered = keys.reduce((all, key) => all.orderBy(sql.ref(key), descending ? "desc" : "asc"), query);
  const rows =
    dialect.searchInOrder && keys[0] === dialect.searchId
      ? await dialect.searchInOrder(db, query, descending, limit, after?.[0])
      : await ordered.limit(limit).execute();
  return rows as never;
}

export async function countSelected(session: Session, selection: Selection): Promise<number> {
  const { query } = selectEntries(session, selection);
  return (await query.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow()).count;
}

export async function latestEntryId({ db }: Session, userId: number): Promise<number> {
  const latest = sql<{ id: number | null }>`select max(id) as id from entries where "userId" = ${userId}`;
  return (await latest.execute(db)).rows[0]?.id ?? 0;
}

/** The plus keeps the planner on the ids, off the user's much longer index. */
export const ownEntries = ({ dialect }: Session, userId: number, ids: number[]) =>
  sql<boolean>`${dialect.oneOf("entries.id", ids)} and +entries."userId" = ${userId}`;

/** Those of these ids that are of the user's entries. */
export async function ownIds(session: Session, userId: number, ids: number[]): Promise<number[]> {
  const rows = await session.db
    .selectFrom("entries")
    .select("id")
    .where(ownEntries(session, userId, ids))
    .execute();
  return rows.map(({ id }) => id);
}

function summaries(session: Session, userId: number, ids: number[]) {
  return session.db
    .selectFrom("entries")
    .innerJoin("subscriptions", "subscriptions.id", "entries.subscriptionId")
    .select(["entries.id", "entries.title", "entries.url", "author", "excerpt", "published", "arrivedAt", "picture"])
    .select(["read", "starred", "position", "story", "duplicate"])
    .select(["subscriptionId", "customTitle", "subscriptions.title as feedTitle", "subscriptions.url as feedUrl"])
    .where(ownEntries(session, userId, ids));
}

/** Puts rows in the order of `ids`, and gives each its tags and the other feeds that have its story. */
async function completed<Row extends { id: number; subscriptionId: number; story: number | null }>(
  session: Session,
  userId: number,
  ids: number[],
  rows: Row[],
) {
  const [tags, feeds] = await Promise.all([tagsOf(session, ids), feedsTelling(session, userId, rows)]);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids
    .flatMap((id) => byId.get(id) ?? [])
    .map((row) =>
      Object.assign(row, {
        tags: tags.get(row.id)?.map(({ name }) => name) ?? [],
        alsoIn: feeds.get(row.story)?.filter(({ feedId }) => feedId !== row.subscriptionId) ?? [],
      }),
    );
}

export async function summaryRows(session: Session, userId: number, ids: number[]) {
  return completed(session, userId, ids, await summaries(session, userId, ids).execute());
}

export async function fullRows(session: Session, userId: number, ids: number[]) {
  const query = summaries(session, userId, ids).innerJoin("bodies", "bodies.entryId", "entries.id");
  return completed(session, userId, ids, await query.select(["edited", "details", "html", "article"]).execute());
}

/** All that a query can ask about these entries, but for their tags and feeds. */
export const searchableRows = ({ db, dialect }: Session, ids: number[]) =>
  db
    .selectFrom("entries")
    .innerJoin("bodies", "entryId", "id")
    .select(["id", "subscriptionId", "noticeId", "title", "author", "url", "published", "arrivedAt", "duplicate"])
    .select(["read", "readAt", "starred", "starredAt", "html", "details", "articleText"])
    .where(dialect.oneOf("id", ids))
    .orderBy("id")
    .execute();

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

// Writes what only an import brings: marks with their times, and the rows of a full export.

import { type Insertable, type RawBuilder, sql } from "kysely";
import { inChunks, insertRows } from "./chunks.js";
import { historyOf } from "./history.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { fromRow } from "./subscriptions.js";

type New<Table extends keyof Schema, Without extends string> = Omit<Insertable<Schema[Table]>, "id" | Without>;

export type Marks = Pick<Schema["entries"], "read" | "readAt" | "starred" | "starredAt" | "position"> & {
  id: number;
  positionAt: number;
};

/** Runs an update with rows of numbers as the table `given`. Gives the rows that it returns. */
async function updateFrom<Row extends Record<string, number | null>>(
  { db }: Session,
  rows: Row[],
  update: RawBuilder<unknown>,
): Promise<{ id: number }[]> {
  const columns = Object.keys(rows[0] ?? {});
  const changed: { id: number }[] = [];
  await inChunks(rows, async (chunk) => {
    const values = chunk.map((row) => sql`(${sql.join(columns.map((name) => sql`cast(${row[name]} as bigint)`))})`);
    const given = sql`given (${sql.join(columns.map((name) => sql.id(name)))}) as (values ${sql.join(values)})`;
    changed.push(...(await sql<{ id: number }>`with ${given} ${update} returning entries.id`.execute(db)).rows);
  });
  return changed;
}

/**
 * The later mark stands. Other readers' marks have no time, so they never undo one of the user's, and they only
 * add to each other. Gives the entries that changed.
 */
export async function mergeMarks(session: Session, marks: Marks[]): Promise<Set<number>> {
  const changed: { id: number }[] = [];
  for (const flag of ["read", "starred"] as const) {
    const [set, at] = [sql.id(flag), sql.id(`${flag}At`)];
    const rows = marks.map((row) => ({ id: row.id, mark: row[flag], at: row[`${flag}At`] }));
    const marked = rows.filter(({ mark, at }) => mark || at);
    const update = sql`update entries set ${set} = given.mark, ${at} = given.at from given where entries.id = given.id
      and (given.at > entries.${at} or (entries.${at} = 0 and given.mark > entries.${set}))`;
    changed.push(...(await updateFrom(session, marked, update)));
  }
  const played = marks.flatMap(({ id, position, positionAt }) => (position ? { id, position, positionAt } : []));
  const update = sql`update entries set position = given.position, "positionAt" = given."positionAt" from given
    where entries.id = given.id and entries.position = 0`;
  return new Set([...changed, ...(await updateFrom(session, played, update))].map(({ id }) => id));
}

export async function restoreArrivals(session: Session, rows: { id: number; at: number; notice: number | null }[]) {
  const update = sql`update entries set "arrivedAt" = given.at, "noticeId" = given.notice from given
    where entries.id = given.id`;
  await updateFrom(session, rows, update);
}

/** False where the entry has an article already. */
export async function restoreArticle({ db }: Session, id: number, article: string, articleText: string | null) {
  const update = db.updateTable("bodies").set({ article, articleText }).where("entryId", "=", id);
  return (await update.where("article", "is", null).executeTakeFirstOrThrow()).numUpdatedRows > 0;
}

/** Makes a subscription, or writes over the `removed` one. */
export async function restoreSubscription(
  { db }: Session,
  row: New<"subscriptions", "unread" | "revision">,
  removed?: number,
) {
  if (removed) {
    const update = db.updateTable("subscriptions").set({ ...row, revision: sql`revision + 1` });
    return fromRow(await update.where("id", "=", removed).returningAll().executeTakeFirstOrThrow());
  }
  const insert = db.insertInto("subscriptions").values({ unread: 0, revision: 0, ...row });
  return fromRow(await insert.returningAll().executeTakeFirstOrThrow());
}

/** Adds the lines and days that the subscription lacks. */
export async function restorePast(
  session: Session,
  userId: number,
  subscriptionId: number,
  past: { history: New<"history", "subscriptionId">[]; traffic: New<"traffic", "subscriptionId" | "userId">[] },
): Promise<void> {
  const own = <Row>(rows: Row[]) => rows.map((row) => ({ ...row, subscriptionId }));
  const had = new Set((await historyOf(session, subscriptionId)).map(({ at, message }) => `${at} ${message}`));
  const lines = past.history.filter(({ at, message }) => !had.has(`${at} ${message}`));
  await insertRows(session, "history", own(lines));
  const days = past.traffic.map((row) => ({ ...row, userId }));
  await insertRows(session, "traffic", own(days), "do nothing");
}

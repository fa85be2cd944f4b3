// Writes what only an import brings: marks with their times, and the rows of a full export.

import { type Insertable, type RawBuilder, sql } from "kysely";
import { pluck } from "../groups.js";
import { inChunks, insertRows } from "./chunks.js";
import { noteChanged } from "./entry-changes.js";
import { historyOf } from "./history.js";
import type { Flag } from "./marks.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { fromRow } from "./subscriptions.js";

type New<Table extends keyof Schema, Without extends string> = Omit<Insertable<Schema[Table]>, "id" | Without>;

export type Marks = Pick<Schema["entries"], "read" | "readAt" | "starred" | "starredAt" | "position"> & {
  id: number;
  positionAt: number;
};

/** Runs an update with rows of numbers as the table `given`. Gives the ids of the entries that it changes. */
async function updateFrom({ db }: Session, rows: Record<string, number>[], update: RawBuilder<unknown>) {
  const columns = Object.keys(rows[0] ?? {});
  const changed: { id: number }[] = [];
  await inChunks(rows, async (chunk) => {
    const values = chunk.map((row) => sql`(${sql.join(columns.map((name) => sql`cast(${row[name]} as bigint)`))})`);
    const given = sql`given (${sql.join(columns.map((name) => sql.id(name)))}) as (values ${sql.join(values)})`;
    changed.push(...(await sql<{ id: number }>`with ${given} ${update} returning entries.id`.execute(db)).rows);
  });
  return pluck(changed, "id");
}

/**
 * The later mark stands. Other readers' marks have no time, so they never undo one of the user's, and they only
 * add to each other.
 */
function mergeFlag(session: Session, marks: Marks[], flag: Flag) {
  const [set, at] = [sql.id(flag), sql.id(`${flag}At`)];
  const rows = marks.map((row) => ({ id: row.id, mark: row[flag], at: row[`${flag}At`] }));
  const marked = rows.filter(({ mark, at }) => mark || at);
  const update = sql`update entries set ${set} = given.mark, ${at} = given.at from given where entries.id = given.id
    and (given.at > entries.${at} or (entries.${at} = 0 and given.mark > entries.${set}))`;
  return updateFrom(session, marked, update);
}

/** Gives the entries that changed. */
export async function mergeMarks(session: Session, marks: Marks[]): Promise<Set<number>> {
  const played = marks.flatMap(({ id, position, positionAt }) => (position ? { id, position, positionAt } : []));
  const play = sql`update entries set position = given.position, "positionAt" = given."positionAt" from given
    where entries.id = given.id and entries.position = 0`;
  const [read, unread] = [marks.filter(({ read }) => read), marks.filter(({ read }) => !read)];
  // As with the user's own marks, other devices are told of all but reading.
  const told = [
    ...(await mergeFlag(session, unread, "read")),
    ...(await mergeFlag(session, marks, "starred")),
    ...(await updateFrom(session, played, play)),
  ];
  await noteChanged(session, told);
  return new Set([...told, ...(await mergeFlag(session, read, "read"))]);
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

import { type InferResult, sql } from "kysely";
import type { Db, Places } from "./store.js";

/** How many ids each step of a search covers. */
const STRETCHES = [1000, 50_000, Infinity];

/**
 * PostgreSQL's word index has no order, and its planner takes any word for common enough to be met soon on a walk
 * along the ids. A rare word would then cost the whole table. So it may walk only the first stretch.
 */
export async function searchInStretches(db: Db, query: Places, descending: boolean, limit: number, from?: number) {
  const [direction, sign] = descending ? (["desc", -1] as const) : (["asc", 1] as const);
  const first = sql<{ id: number }>`select id from search order by id ${sql.raw(direction)} limit 1`;
  let edge = from ?? (await first.execute(db)).rows[0]?.id ?? 0;
  const beyond = (id: number) => sql<boolean>`search.id ${sql.raw(descending ? "<" : ">")} ${id}`;
  const rows: InferResult<Places> = [];
  for (const [step, length] of STRETCHES.entries()) {
    let stretch = step === 0 ? query : query.where(beyond(edge));
    edge += sign * length;
    if (length < Infinity) stretch = stretch.where(sql<boolean>`not ${beyond(edge)}`);
    const ordered = stretch.orderBy(step === 0 ? sql`search.id` : sql`+search.id`, direction);
    for (const row of await ordered.limit(limit - rows.length).execute()) rows.push(row);
    if (rows.length === limit || edge <= 0) break;
  }
  return rows;
}

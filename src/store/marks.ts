import { sql } from "kysely";
import { type Selection, selectEntries } from "./entry-filter.js";
import { ownEntries } from "./entry-reads.js";
import type { Session } from "./store.js";
import { recountUnread } from "./subscriptions.js";

export type Flag = "read" | "starred";

const valuesOf = (flag: Flag, set: boolean, at: number) =>
  flag === "read" ? { read: Number(set), readAt: at, sweep: null } : { starred: Number(set), starredAt: at };

/** Gives the ids that exist. With `madeAt`, a mark from after that time stands. */
export async function markEntries(
  session: Session,
  { userId, ids, flag, set }: { userId: number; ids: number[]; flag: Flag; set: boolean },
  now: number,
  madeAt?: number,
): Promise<number[]> {
  const { db } = session;
  const own = ownEntries(session, userId, ids);
  const rows = await db.selectFrom("entries").select(["id", "subscriptionId"]).where(own).execute();
  let update = db
    .updateTable("entries")
    .set(valuesOf(flag, set, Math.min(madeAt ?? now, now)))
    .where(own);
  // A stored time that is still to come is from before the clock was set back.
  if (madeAt !== undefined)
    update = update.where((where) => where(`${flag}At`, "<=", madeAt).or(`${flag}At`, ">", now));
  await update.execute();
  if (flag === "read")
    await recountUnread(
      session,
      rows.map(({ subscriptionId }) => subscriptionId),
    );
  return rows.map(({ id }) => id);
}

/** Sets a flag on all that a selection picks, and gives the number changed. `sweep` lets it be undone. */
export async function markSelected(session: Session, selection: Selection, flag: Flag, at: number, sweep?: number) {
  const unset = flag === "read" ? { unread: selection.unread ?? true } : { starred: selection.starred ?? false };
  const ids = selectEntries(session, { ...selection, ...unset }).query.select("entries.id");
  const { numUpdatedRows } = await session.db
    .updateTable("entries")
    .set({ ...valuesOf(flag, true, at), sweep: flag === "read" ? (sweep ?? null) : undefined })
    .where("id", "in", ids)
    .where(sql.ref(flag), "=", 0)
    .executeTakeFirstOrThrow();
  if (flag === "read" && numUpdatedRows) await recount(session, selection);
  return Number(numUpdatedRows);
}

export async function undoSweep(session: Session, userId: number, sweep: number, now: number): Promise<number> {
  const update = session.db.updateTable("entries").set(valuesOf("read", false, now));
  const { numUpdatedRows } = await update
    .where("userId", "=", userId)
    .where("sweep", "=", sweep)
    .executeTakeFirstOrThrow();
  await recount(session, { userId });
  return Number(numUpdatedRows);
}

async function recount(session: Session, { userId, subscriptionIds }: Selection): Promise<void> {
  const all = () => session.db.selectFrom("subscriptions").select("id").where("userId", "=", userId).execute();
  await recountUnread(session, subscriptionIds ?? (await all()).map(({ id }) => id));
}

export async function savePosition(
  session: Session,
  userId: number,
  ids: number[],
  position: number,
): Promise<boolean> {
  const update = session.db
    .updateTable("entries")
    .set({ position })
    .where(ownEntries(session, userId, ids));
  return (await update.executeTakeFirstOrThrow()).numUpdatedRows > 0;
}

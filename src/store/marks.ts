import { sql, type Updateable } from "kysely";
import { inChunks } from "./chunks.js";
import { type Selection, selectEntries } from "./entry-filter.js";
import { ownEntries } from "./entry-reads.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { recountUnread } from "./subscriptions.js";

export type Flag = "read" | "starred";

const valuesOf = (flag: Flag, set: boolean, at: number) =>
  flag === "read" ? { read: Number(set), readAt: at, markAllId: null } : { starred: Number(set), starredAt: at };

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

/** In chunks, as one statement over all of them would hold up SQLite's other requests. */
async function setOnAll(
  session: Session,
  rows: { id: number; subscriptionId: number }[],
  values: Updateable<Schema["entries"]>,
): Promise<number> {
  const update = session.db.updateTable("entries").set(values);
  const ids = rows.map(({ id }) => id).sort((a, b) => a - b);
  await inChunks(ids, (chunk) => update.where(session.dialect.oneOf("id", chunk)).execute());
  if ("read" in values)
    await recountUnread(
      session,
      rows.map(({ subscriptionId }) => subscriptionId),
    );
  return rows.length;
}

/** Sets a flag on all that a selection picks, and gives the number changed. `markAllId` lets it be undone. */
export async function markSelected(session: Session, selection: Selection, flag: Flag, at: number, markAllId?: number) {
  const unset = flag === "read" ? { unread: selection.unread ?? true } : { starred: selection.starred ?? false };
  const rows = await selectEntries(session, { ...selection, ...unset })
    .query.select(["entries.id", "entries.subscriptionId"])
    .where(sql.ref(`entries.${flag}`), "=", sql.lit(0))
    .execute();
  return setOnAll(session, rows, {
    ...valuesOf(flag, true, at),
    markAllId: flag === "read" ? (markAllId ?? null) : undefined,
  });
}

export async function undoMarkAll(session: Session, userId: number, markAllId: number, now: number): Promise<number> {
  const swept = session.db.selectFrom("entries").select(["id", "subscriptionId"]).where("markAllId", "=", markAllId);
  return setOnAll(session, await swept.where("userId", "=", userId).execute(), valuesOf("read", false, now));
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

import { sql, type Updateable } from "kysely";
import { pluck } from "../groups.js";
import { inChunks } from "./chunks.js";
import { noteChanged } from "./entry-changes.js";
import { type Selection, selectEntries } from "./entry-filter.js";
import { ownEntries } from "./entry-reads.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { recountUnread } from "./subscriptions.js";

export type Flag = "read" | "starred";

const valuesOf = (flag: Flag, set: boolean, at: number) =>
  flag === "read" ? { read: Number(set), readAt: at, markAllId: null } : { starred: Number(set), starredAt: at };

/** A mark from after `madeAt` stands. A stored time that is still to come is from before the clock was set back. */
const notNewer = (column: `${Flag | "position"}At`, now: number, madeAt?: number) =>
  madeAt === undefined ? sql.lit(true) : sql<boolean>`(${sql.ref(column)} <= ${madeAt} or ${sql.ref(column)} > ${now})`;

/** Gives the ids that exist, and those of them whose flag has changed. */
export async function markEntries(
  session: Session,
  { userId, ids, flag, set }: { userId: number; ids: number[]; flag: Flag; set: boolean },
  now: number,
  madeAt?: number,
): Promise<{ known: number[]; changed: number[] }> {
  const { db } = session;
  const own = ownEntries(session, userId, ids);
  const rows = await db.selectFrom("entries").select(["id", "subscriptionId", flag]).where(own).execute();
  const update = db.updateTable("entries").set(valuesOf(flag, set, Math.min(madeAt ?? now, now)));
  const written = await update
    .where(own)
    .where(notNewer(`${flag}At`, now, madeAt))
    .returning("id")
    .execute();
  const differing = new Set(rows.flatMap((row) => (row[flag] === Number(set) ? [] : row.id)));
  if (flag === "read") await recountUnread(session, pluck(rows, "subscriptionId"));
  // Reading is most of all marks, and other devices see it in the unread counts.
  if (flag === "starred" || !set) await noteChanged(session, [...differing]);
  return { known: pluck(rows, "id"), changed: pluck(written, "id").filter((id) => differing.has(id)) };
}

/** In chunks, as one statement over all of them would hold up SQLite's other requests. */
async function setOnAll(
  session: Session,
  rows: { id: number; subscriptionId: number }[],
  values: Updateable<Schema["entries"]>,
): Promise<number> {
  const update = session.db.updateTable("entries").set(values);
  const ids = pluck(rows, "id").sort((a, b) => a - b);
  await inChunks(ids, (chunk) => update.where(session.dialect.oneOf("id", chunk)).execute());
  if ("starred" in values) await noteChanged(session, ids);
  if ("read" in values) await recountUnread(session, pluck(rows, "subscriptionId"));
  return rows.length;
}

/** Sets a flag for a rule or for expiry: at time 0, so that any mark of the user's is newer. */
export const markUnasked = (session: Session, rows: { id: number; subscriptionId: number }[], flag: Flag) =>
  setOnAll(session, rows, valuesOf(flag, true, 0));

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

/** The entries keep the time of marking all read, so that an undo that comes late beats no mark made since. */
export async function undoMarkAll(session: Session, userId: number, markAllId: number): Promise<number> {
  const swept = session.db.selectFrom("entries").select(["id", "subscriptionId"]).where("markAllId", "=", markAllId);
  return setOnAll(session, await swept.where("userId", "=", userId).execute(), { read: 0, markAllId: null });
}

/** Gives false if there is no such entry. */
export async function savePosition(
  session: Session,
  { userId, ids, position }: { userId: number; ids: number[]; position: number },
  now: number,
  madeAt?: number,
): Promise<boolean> {
  const { db } = session;
  const own = ownEntries(session, userId, ids);
  if (!(await db.selectFrom("entries").select("id").where(own).executeTakeFirst())) return false;
  const update = db.updateTable("entries").set({ position, positionAt: Math.min(madeAt ?? now, now) });
  await update
    .where(own)
    .where(notNewer("positionAt", now, madeAt))
    .execute();
  // Also where a newer place stands, so that the device that sent this one learns of it.
  await noteChanged(session, ids);
  return true;
}

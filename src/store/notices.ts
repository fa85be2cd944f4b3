import type { Selectable } from "kysely";
import { pluck } from "../groups.js";
import type { NewNotice } from "../lifecycle/types.js";
import type { NoticeKind } from "../model/notice.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { recountUnread } from "./subscriptions.js";

export type NoticeRow = Selectable<Schema["notices"]>;

export function insertNotice(
  { db }: Session,
  subscription: { id: number; userId: number },
  { kind, message, ...details }: NewNotice,
  createdAt: number,
): Promise<NoticeRow> {
  const row = {
    userId: subscription.userId,
    subscriptionId: subscription.id,
    kind,
    message,
    details: JSON.stringify(details),
    createdAt,
  };
  return db.insertInto("notices").values(row).returningAll().executeTakeFirstOrThrow();
}

export async function rewordNotice({ db }: Session, id: number, message: string): Promise<void> {
  await db.updateTable("notices").set({ message }).where("id", "=", id).execute();
}

/** Their entries, which phone apps show, become read, unless the user has marked them. */
export async function closeNotices(session: Session, subscriptionId: number, kinds: NoticeKind[]): Promise<void> {
  if (kinds.length === 0) return;
  const { db, dialect } = session;
  const closed = await db
    .deleteFrom("notices")
    .where("subscriptionId", "=", subscriptionId)
    .where(dialect.oneOf("kind", kinds))
    .returning(["id", "userId"])
    .execute();
  for (const { id, userId } of closed) {
    const builtIn = db
      .selectFrom("subscriptions")
      .select("id")
      .where("userId", "=", userId)
      .where("role", "=", "notices");
    const read = await db
      .updateTable("entries")
      .set({ read: 1 })
      .where("subscriptionId", "in", builtIn)
      .where("noticeId", "=", id)
      .where("readAt", "=", 0)
      .returning("subscriptionId")
      .execute();
    await recountUnread(session, pluck(read, "subscriptionId"));
  }
}

export function noticesOf({ db }: Session, userId: number): Promise<NoticeRow[]> {
  return db.selectFrom("notices").selectAll().where("userId", "=", userId).orderBy("id").execute();
}

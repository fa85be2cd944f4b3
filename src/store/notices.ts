import type { Selectable } from "kysely";
import type { NewNotice, NoticeKind } from "../lifecycle/types.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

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

export async function closeNotices(
  { db, dialect }: Session,
  subscriptionId: number,
  kinds: NoticeKind[],
): Promise<void> {
  if (kinds.length === 0) return;
  await db
    .deleteFrom("notices")
    .where("subscriptionId", "=", subscriptionId)
    .where(dialect.oneOf("kind", kinds))
    .execute();
}

export function noticesOf({ db }: Session, userId: number): Promise<NoticeRow[]> {
  return db.selectFrom("notices").selectAll().where("userId", "=", userId).orderBy("id").execute();
}

import type { Selectable } from "kysely";
import { pluck } from "../groups.js";
import type { NewNotice } from "../lifecycle/types.js";
import type { Notice, NoticeKind } from "../model/notice.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { recountUnread, type StoredSubscription } from "./subscriptions.js";

type Row = Selectable<Schema["notices"]>;

function toNotice({ id, subscriptionId, kind, message, details, createdAt }: Row): Notice {
  const { question, offers = [] }: Partial<NewNotice> = JSON.parse(details);
  return { id, feedId: subscriptionId, kind, message, at: new Date(createdAt), question: question ?? null, offers };
}

export async function insertNotice({ db }: Session, about: StoredSubscription, notice: NewNotice, createdAt: number) {
  const { kind, message, ...rest } = notice;
  const details = JSON.stringify(rest);
  const row = { userId: about.userId, subscriptionId: about.id, kind, message, details, createdAt };
  return toNotice(await db.insertInto("notices").values(row).returningAll().executeTakeFirstOrThrow());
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

export const noticeRows = ({ db }: Session, userId: number): Promise<Row[]> =>
  db.selectFrom("notices").selectAll().where("userId", "=", userId).orderBy("id").execute();

export const noticesOf = async (session: Session, userId: number) => (await noticeRows(session, userId)).map(toNotice);

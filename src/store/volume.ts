// Quiet feeds, and feeds whose entries expire.
import { type SqlBool, sql } from "kysely";
import type { FeedSettings } from "../model/feed-settings.js";
import type { Session } from "./store.js";

/** Only settings that differ from their defaults are stored. As a literal, it lets the planner use a partial index. */
export const hasSetting = (name: keyof FeedSettings) => `settings like '%"${name}":%'`;

export async function quietFeeds({ db }: Session, userId: number): Promise<number[]> {
  const own = db.selectFrom("subscriptions").select("id").where("userId", "=", userId);
  return (await own.where(sql.raw<SqlBool>(hasSetting("quiet"))).execute()).map(({ id }) => id);
}

/** Of all users. */
export async function expiringFeeds({ db }: Session) {
  const rows = await db
    .selectFrom("subscriptions")
    .select(["id", "userId", "settings"])
    .where(sql.raw<SqlBool>(hasSetting("expireAfter")))
    .where("role", "=", "feed")
    .where("unread", ">", 0)
    .execute();
  return rows.map(({ id, userId, settings }) => ({ id, userId, minutes: Number(JSON.parse(settings).expireAfter) }));
}

/** A feed's unread entries from before `time`. One that has the time of a mark was kept unread by the user. */
export const expiredEntries = ({ db }: Session, subscriptionId: number, time: number) =>
  db
    .selectFrom("entries")
    .select(["id", "subscriptionId"])
    .where(sql<SqlBool>`"subscriptionId" = ${subscriptionId} and read = 0 and "placedAt" < ${time} and "readAt" = 0`);

import { type Expression, type SqlBool, sql } from "kysely";
import { pluck } from "../groups.js";
import { inChunks } from "./chunks.js";
import { awaitsDelivery } from "./destinations.js";
import { unindex } from "./entry-writes.js";
import { reviewPush } from "./pushes.js";
import type { Session } from "./store.js";
import { markDuplicates, sharedStories } from "./stories.js";
import { NO_SECRETS, outdatePlans, recountUnread, updateSubscription } from "./subscriptions.js";
import { moveTraffic, NO_FEED } from "./traffic.js";
import { IS_KEPT, keptSince } from "./versions.js";

export async function deleteEntries(session: Session, ids: number[]): Promise<void> {
  await unindex(session, ids);
  await inChunks(ids, (chunk) => session.db.deleteFrom("entries").where(session.dialect.oneOf("id", chunk)).execute());
}

/** Leaves a tombstone, under the same id, in each entry's place. */
export async function buryEntries(session: Session, ids: number[]): Promise<void> {
  const columns = sql`id, "subscriptionId", title, url, enclosure, published, "bodyHash", hash`;
  await inChunks(ids, (chunk) =>
    sql`insert into tombstones (${columns}) select ${columns} from entries
      where ${session.dialect.oneOf("id", chunk)}`.execute(session.db),
  );
  await deleteEntries(session, ids);
}

/** The order in which the search index deletes quickest. */
const lowestFirst = (rows: { id: number }[]) => pluck(rows, "id").sort((a, b) => a - b);

export const idsWhere = async ({ db }: Session, condition: Expression<SqlBool>): Promise<number[]> =>
  lowestFirst(await db.selectFrom("entries").select("id").where(condition).execute());

export async function deleteUserEntries(session: Session, userId: number): Promise<void> {
  const own = session.db.selectFrom("entries").select("id").where("userId", "=", userId);
  await session.db.deleteFrom("entryAliases").where("entryId", "in", own).execute();
  await deleteEntries(session, await idsWhere(session, sql`"userId" = ${userId}`));
}

/** Deletes a subscription, or hides it while it has starred or tagged entries. */
export async function removeSubscription(
  session: Session,
  { id, userId }: { id: number; userId: number },
  now: number,
) {
  const { db } = session;
  await reviewPush(session, { id, userId }, now);
  await moveTraffic(session, userId, id, NO_FEED);
  const stories = await sharedStories(session, id);
  await updateSubscription(session, id, { role: "removed", ...NO_SECRETS });
  await deleteEntries(session, await idsWhere(session, sql`"subscriptionId" = ${id} and ${IS_KEPT} = 0`));
  await markDuplicates(session, stories);
  const kept = db.selectFrom("entries").select("id").where("subscriptionId", "=", id);
  if (!(await kept.limit(1).executeTakeFirst())) {
    await db.deleteFrom("subscriptions").where(sql<SqlBool>`id = ${id} or "mergedInto" = ${id}`).execute();
    return;
  }
  await db.deleteFrom("entryKeys").where("subscriptionId", "=", id).where("entryId", "not in", kept).execute();
  for (const table of ["tombstones", "notices"] as const)
    await db.deleteFrom(table).where("subscriptionId", "=", id).execute();
  await outdatePlans(session, [id]);
  await recountUnread(session, [id]);
}

/** Removed subscriptions with an entry that lost its last star or tag before `time`. Until then a slip can be undone. */
export async function removedWithLeftovers({ db }: Session, time: number) {
  const entries = (condition: Expression<SqlBool>) =>
    sql<SqlBool>`exists (select 1 from entries where "subscriptionId" = subscriptions.id and ${IS_KEPT} = 0 and ${condition})`;
  return db
    .selectFrom("subscriptions")
    .select(["id", "userId"])
    .where("role", "=", "removed")
    .where(entries(sql`not ${keptSince(time + 1)}`))
    .where(sql<SqlBool>`not ${entries(keptSince(time + 1))}`)
    .execute();
}

/** Read entries from before `time`, but for those that are kept or have yet to be sent. */
const isPrunable = (time: number) =>
  sql<SqlBool>`"placedAt" < ${time} and read = 1 and ${IS_KEPT} = 0 and not ${awaitsDelivery}`;

export const prunableIds = (session: Session, subscriptionIds: number[], time: number) =>
  idsWhere(session, sql`${session.dialect.oneOf("subscriptionId", subscriptionIds)} and ${isPrunable(time)}`);

/** Turns those of these entries into tombstones that may still be pruned. Gives their number. */
export async function pruneEntries(session: Session, ids: number[], time: number): Promise<number> {
  const given = session.db.selectFrom("entries").where(session.dialect.oneOf("id", ids));
  const rows = await given.select(["id", "subscriptionId"]).where(isPrunable(time)).execute();
  await buryEntries(session, lowestFirst(rows));
  await outdatePlans(session, pluck(rows, "subscriptionId"));
  return rows.length;
}

import { sql } from "kysely";
import { DAY, MINUTE } from "../duration.js";
import { pluck } from "../groups.js";
import type { Session } from "./store.js";
import { fromRow, type StoredSubscription } from "./subscriptions.js";

// Which process polls what. `userId` is undefined for the feeds of all users.

export const LEASE = 5 * MINUTE;
/** Beyond a fixed interval: a day's wait, and then the days that a feed asks to skip. */
const LONGEST_WAIT = 9 * DAY;

const polled = ({ db }: Session, userId: number | undefined) =>
  db
    .selectFrom("subscriptions")
    .where("nextPollAt", "is not", null)
    .$if(userId !== undefined, (query) => query.where("userId", "=", userId ?? 0));

// A lease that ends too far ahead was taken before the clock was set back.
export const unleased = (now: number) =>
  sql<boolean>`("leaseUntil" is null or "leaseUntil" <= ${now} or "leaseUntil" > ${now + 2 * LEASE})`;

/** By address, so that a host's feeds come together and share a connection. */
export async function activeIds(session: Session, userId: number | undefined): Promise<number[]> {
  return (await polled(session, userId).select("id").orderBy("url").execute()).map(({ id }) => id);
}

/** The active ones among `ids`, with every other active subscription to one of their addresses. */
export async function activeWithSiblings(session: Session, ids: number[]): Promise<StoredSubscription[]> {
  const urls = polled(session, undefined).select("url").where(session.dialect.oneOf("id", ids));
  return (await polled(session, undefined).selectAll().where("url", "in", urls).execute()).map(fromRow);
}

export async function countDue(session: Session, userId: number | undefined, now: number): Promise<number> {
  const due = polled(session, userId).where("nextPollAt", "<=", now).where(unleased(now));
  return (await due.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow()).count;
}

export async function anyDue(session: Session, now: number): Promise<boolean> {
  const due = polled(session, undefined).where("nextPollAt", "<=", now).where(unleased(now));
  return (await due.select("id").orderBy("nextPollAt").limit(1).executeTakeFirst()) !== undefined;
}

/** Leases feeds that were due at `dueBy`, with their siblings. */
export async function claimDue(
  session: Session,
  { holder, userId, dueBy, limit }: { holder: string; userId: number | undefined; dueBy: number; limit: number },
  now: number,
) {
  const { db, dialect } = session;
  // One claim at a time, or two workers could each take some of an address's subscriptions, and both ask for it.
  await dialect.lockClaims?.(db);
  const free = (owner: number | undefined) => polled(session, owner).select("id").where(unleased(now));
  const lease = async (ids: ReturnType<typeof free>) => {
    const locked = (await ids.modifyEnd(dialect.skipLocked).execute()).map(({ id }) => id);
    if (locked.length === 0) return [];
    const update = db.updateTable("subscriptions").set({ leaseUntil: now + LEASE, leaseHolder: holder });
    return (await update.where(dialect.oneOf("id", locked)).returningAll().execute()).map(fromRow);
  };
  const due = await lease(
    free(userId).where("nextPollAt", "<=", dueBy).orderBy("nextPollAt").orderBy("polledAt").limit(limit),
  );
  if (due.length === 0) return due;
  const siblings = await lease(free(undefined).where(dialect.oneOf("url", pluck(due, "url"))));
  return [...due, ...siblings];
}

/** Passes over rows that are being written: waiting for some while holding others could deadlock with a commit. */
const unlocked = ({ dialect }: Session, table: Leased, ids: number[]) =>
  sql<boolean>`id in (select id from ${sql.table(table)} where ${dialect.oneOf("id", ids)} ${dialect.skipLocked})`;

/** Renews or, with `null`, gives back the leases that `holder` still has. */
export async function setLeases(session: Session, table: Leased, holder: string, ids: number[], until: number | null) {
  const update = sql`update ${sql.table(table)} set "leaseUntil" = ${until}
    where ${unlocked(session, table, ids)} and "leaseUntil" is not null and "leaseHolder" = ${holder}`;
  await update.execute(session.db);
}

type Leased = "subscriptions" | "jobs";

/** The leases whose holder's name begins with `prefix`. */
export async function leasesOn({ db }: Session, table: Leased, prefix: string) {
  const query = sql<{ id: number; holder: string }>`select id, "leaseHolder" as holder from ${sql.table(table)}
    where "leaseUntil" is not null and substr("leaseHolder", 1, ${sql.lit(prefix.length)}) = ${prefix}`;
  return (await query.execute(db)).rows;
}

/** Feeds added, polled or resumed "in the future", whose next poll would wait for the clock to catch up. */
export async function scheduledInFuture(session: Session, now: number): Promise<number[]> {
  const rows = await polled(session, undefined)
    .select("id")
    .where("nextPollAt", ">", now)
    .where(
      sql<boolean>`(coalesce("polledAt", "createdAt") > ${now + LEASE}
        or "nextPollAt" - coalesce("interval", 0) * cast(${MINUTE} as bigint) > ${now + LONGEST_WAIT})`,
    )
    .execute();
  return pluck(rows, "id");
}

export async function makeDue(session: Session, ids: number[], now: number): Promise<void> {
  const polledAt = sql<number | null>`case when "polledAt" > ${now} then ${now} else "polledAt" end`;
  const update = session.db.updateTable("subscriptions").set({ nextPollAt: now, polledAt });
  await update
    .where(unlocked(session, "subscriptions", ids))
    .where("nextPollAt", "is not", null)
    .execute();
}

/** Whether any server has answered a poll after `time`. */
export async function answeredSince(session: Session, time: number): Promise<boolean> {
  const answered = polled(session, undefined).where("polledAt", ">", time).where("lastHttpStatus", "is not", null);
  return (await answered.select("id").limit(1).executeTakeFirst()) !== undefined;
}

/** Addresses of some healthy public feeds. */
export async function healthyUrls(session: Session, limit: number): Promise<string[]> {
  const healthy = polled(session, undefined).where("private", "=", 0).where("lastError", "is", null);
  return (await healthy.where("polledAt", "is not", null).select("url").limit(limit).execute()).map(({ url }) => url);
}

import { sql } from "kysely";
import { DAY, MINUTE } from "../duration.js";
import type { Session } from "./store.js";
import { fromRow, type StoredSubscription } from "./subscriptions.js";

// Which process polls what. `userId` is undefined for the feeds of all users.

export const LEASE = 5 * MINUTE;

const polled = ({ db }: Session, userId: number | undefined) =>
  db
    .selectFrom("subscriptions")
    .where("nextPollAt", "is not", null)
    .$if(userId !== undefined, (query) => query.where("userId", "=", userId ?? 0));

// A lease that ends too far ahead was taken before the clock was set back.
const unleased = (now: number) =>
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

/** Leases feeds that were due at `dueBy`, with their siblings. */
export async function claimDue(
  session: Session,
  userId: number | undefined,
  dueBy: number,
  now: number,
  limit: number,
) {
  const { db, dialect } = session;
  const free = (owner: number | undefined) => polled(session, owner).select("id").where(unleased(now));
  const lease = async (ids: ReturnType<typeof free>) => {
    const locked = (await ids.modifyEnd(dialect.skipLocked).execute()).map(({ id }) => id);
    if (locked.length === 0) return [];
    const update = db.updateTable("subscriptions").set({ leaseUntil: now + LEASE });
    return (await update.where(dialect.oneOf("id", locked)).returningAll().execute()).map(fromRow);
  };
  const due = await lease(
    free(userId).where("nextPollAt", "<=", dueBy).orderBy("nextPollAt").orderBy("polledAt").limit(limit),
  );
  if (due.length === 0) return due;
  return [
    ...due,
    ...(await lease(
      free(undefined).where(
        dialect.oneOf(
          "url",
          due.map(({ url }) => url),
        ),
      ),
    )),
  ];
}

/** Renews or, with `null`, gives back leases that are still held. Rows being written are passed over. */
export async function setLeases({ db, dialect }: Session, ids: number[], until: number | null): Promise<void> {
  const held = db
    .selectFrom("subscriptions")
    .select("id")
    .where(dialect.oneOf("id", ids))
    .where("leaseUntil", "is not", null);
  await db
    .updateTable("subscriptions")
    .set({ leaseUntil: until })
    .where("id", "in", held.modifyEnd(dialect.skipLocked))
    .execute();
}

/** Feeds last polled "in the future", whose next poll would wait for the clock to catch up. */
export async function polledInFuture(session: Session, now: number): Promise<number[]> {
  const rows = await polled(session, undefined)
    .select("id")
    .where("polledAt", ">", now + LEASE)
    .where("nextPollAt", ">", now)
    .execute();
  return rows.map(({ id }) => id);
}

export async function makeDue({ db, dialect }: Session, ids: number[], now: number): Promise<void> {
  const update = db.updateTable("subscriptions").set({ nextPollAt: now, polledAt: now });
  await update.where(dialect.oneOf("id", ids)).where("nextPollAt", "is not", null).execute();
}

/** Addresses of some healthy public feeds. */
export async function healthyUrls(session: Session, limit: number): Promise<string[]> {
  const healthy = polled(session, undefined).where("private", "=", 0).where("lastError", "is", null);
  return (await healthy.where("polledAt", "is not", null).select("url").limit(limit).execute()).map(({ url }) => url);
}

export async function hostPauses({ db }: Session, now: number): Promise<{ host: string; until: number }[]> {
  return db
    .selectFrom("hostPauses")
    .selectAll()
    .where("until", ">", now)
    .where("until", "<=", now + DAY + LEASE)
    .execute();
}

export async function pauseHost({ db }: Session, host: string, until: number): Promise<void> {
  const insert = db.insertInto("hostPauses").values({ host, until });
  await insert.onConflict((conflict) => conflict.column("host").doUpdateSet({ until })).execute();
}

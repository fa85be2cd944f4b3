// Destinations, and the deliveries of entries to them.

import { type Insertable, type Selectable, sql, type Updateable } from "kysely";
import type { Delivery } from "../model/destination.js";
import { inChunks } from "./chunks.js";
import { enqueue } from "./jobs.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export type DestinationRow = Selectable<Schema["destinations"]>;
export type DeliveryRow = Selectable<Schema["deliveries"]>;
type DeliveryValues = Updateable<Schema["deliveries"]>;

/** A condition on a row of `entries`: it is still to be sent somewhere. */
export const awaitsDelivery = sql<boolean>`exists (select 1 from deliveries
  where deliveries."entryId" = entries.id and deliveries.status = 'pending')`;

export const destinationsOf = ({ db }: Session, userId: number): Promise<DestinationRow[]> =>
  db.selectFrom("destinations").selectAll().where("userId", "=", userId).orderBy("id").execute();

export const insertDestination = ({ db }: Session, values: Insertable<Schema["destinations"]>) =>
  db.insertInto("destinations").values(values).returningAll().executeTakeFirstOrThrow();

export const updateDestination = ({ db }: Session, id: number, values: Updateable<Schema["destinations"]>) =>
  db.updateTable("destinations").set(values).where("id", "=", id).returningAll().executeTakeFirstOrThrow();

/** With its deliveries and their jobs. Rules stop naming it, or a later one of that name would get their entries. */
export async function deleteDestination({ db }: Session, { id, userId, name }: DestinationRow): Promise<void> {
  await db.updateTable("queries").set({ send: null }).where("userId", "=", userId).where("send", "=", name).execute();
  const keys = db.selectFrom("deliveries").select(sql<string>`cast(id as text)`.as("key"));
  await db
    .deleteFrom("jobs")
    .where("kind", "=", "send")
    .where("key", "in", keys.where("destinationId", "=", id))
    .execute();
  await db.deleteFrom("destinations").where("id", "=", id).execute();
}

/** The user's entries among `ids`, oldest first. With `unsentTo`, not those that have a delivery to this destination. */
export function sendableEntries({ db, dialect }: Session, userId: number, ids: number[], unsentTo?: number) {
  const sent = sql`select 1 from deliveries where "entryId" = entries.id and "destinationId" = ${unsentTo}`;
  return db
    .selectFrom("entries")
    .select(["id", "title", "excerpt"])
    .where("userId", "=", userId)
    .where(dialect.oneOf("id", ids))
    .$if(unsentTo !== undefined, (query) => query.where(sql<boolean>`not exists (${sent})`))
    .orderBy("id")
    .execute();
}

/** Gives their ids. */
export async function insertDeliveries({ db, dialect }: Session, rows: Omit<DeliveryRow, "id">[]): Promise<number[]> {
  const ids: number[] = [];
  await inChunks(rows, async (chunk) => {
    for (const { id } of await dialect.insert(db, "deliveries", chunk, { ids: true })) ids.push(id);
  });
  return ids;
}

export const updateDeliveries = ({ db, dialect }: Session, ids: number[], values: DeliveryValues) =>
  db.updateTable("deliveries").set(values).where(dialect.oneOf("id", ids)).execute();

/** Makes or moves these deliveries' jobs. */
export function enqueueDeliveries(session: Session, { userId, url }: DestinationRow, ids: number[], runAt: number) {
  const jobs = ids.map((id) => ({ kind: "send" as const, key: id, userId, url, payload: { deliveryId: id } }));
  return enqueue(session, jobs, runAt);
}

export interface Which {
  id?: number;
  destinationId?: number;
  entryId?: number;
  status?: Delivery["status"][];
  /** Pending, and to be tried by this time. */
  dueBy?: number;
  limit?: number;
}

/** Newest first, each with its destination's name. */
export function deliveriesOf({ db }: Session, userId: number, which: Which) {
  const { id, destinationId, entryId, status, dueBy, limit } = which;
  let query = db
    .selectFrom("deliveries")
    .innerJoin("destinations", "destinations.id", "destinationId")
    .selectAll("deliveries")
    .select("name as destination")
    // Those that are undefined set no condition.
    .where(({ and }) => and({ userId, "deliveries.id": id, destinationId, entryId }))
    .orderBy("deliveries.id", "desc");
  if (dueBy !== undefined) query = query.where("status", "=", "pending").where("nextTryAt", "<=", dueBy);
  if (status) query = query.where("status", "in", status);
  return (limit === undefined ? query : query.limit(limit)).execute();
}

/** How many deliveries are pending or have failed, by destination. Tests do not count. */
export function countUndelivered({ db }: Session, userId: number, minAttempts = 0) {
  return db
    .selectFrom("deliveries")
    .select(["destinationId", "status", sql<number>`count(*)`.as("count")])
    .where("destinationId", "in", db.selectFrom("destinations").select("id").where("userId", "=", userId))
    .where("status", "in", ["pending", "failed"])
    .where("cause", "<>", "test")
    .where(sql<boolean>`(status = 'failed' or attempts >= ${minAttempts})`)
    .groupBy(["destinationId", "status"])
    .execute();
}

/** For entries that turned out, in the transaction that stored them, to double older ones. Their jobs find nothing to do. */
export async function cancelDeliveries({ db, dialect }: Session, entryIds: number[]): Promise<void> {
  if (entryIds.length === 0) return;
  await db.deleteFrom("deliveries").where(dialect.oneOf("entryId", entryIds)).where("attempts", "=", 0).execute();
}

/** Of the latest attempt among a destination's deliveries with this status. */
export async function lastError({ db }: Session, destinationId: number, status: Delivery["status"]) {
  const tried = db.selectFrom("deliveries").select("error").where("error", "is not", null).where("cause", "<>", "test");
  const own = tried.where("destinationId", "=", destinationId).where("status", "=", status);
  return (await own.orderBy("triedAt", "desc").limit(1).executeTakeFirst())?.error ?? "";
}

/** Forgets deliveries that were made before `time`, and have ended. */
export async function forgetDeliveries({ db }: Session, destinationId: number, time: number): Promise<void> {
  const own = db.deleteFrom("deliveries").where("destinationId", "=", destinationId);
  await own.where("status", "in", ["delivered", "failed"]).where("createdAt", "<", time).execute();
}

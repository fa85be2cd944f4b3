import { sql } from "kysely";
import { DAY } from "../duration.js";
import { NO_TRAFFIC } from "../lifecycle/traffic.js";
import type { Traffic } from "../model/refresh.js";
import { insertRows } from "./chunks.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export const TRAFFIC_FIELDS = Object.keys(NO_TRAFFIC) as (keyof Traffic)[];

export const dayOf = (time: number): number => Math.floor(time / DAY);

/** Holds the traffic of removed feeds, and of addresses that were never subscribed to. */
export const NO_FEED = 0;

const additions = TRAFFIC_FIELDS.map((name) => `"${name}" = traffic."${name}" + excluded."${name}"`);
const ADD = `("userId", "subscriptionId", day) do update set ${additions}`;

/** At most one row for each subscription and day. */
export const addTraffic = (session: Session, rows: Schema["traffic"][]) => insertRows(session, "traffic", rows, ADD);

export async function moveTraffic(session: Session, userId: number, from: number, to: number): Promise<void> {
  const own = session.db.deleteFrom("traffic").where("userId", "=", userId).where("subscriptionId", "=", from);
  const moved = (await own.returningAll().execute()).map((row) => ({ ...row, subscriptionId: to }));
  await addTraffic(session, moved);
}

/** Sums for each day or each subscription, which comes as `key`. */
export async function sumTraffic(
  { db }: Session,
  { userId, subscriptionId, firstDay }: { userId: number; subscriptionId?: number; firstDay: number },
  by: "day" | "subscriptionId",
) {
  const sums = TRAFFIC_FIELDS.map((name) => sql`sum(${sql.ref(name)}) as ${sql.ref(name)}`);
  const query = sql<Traffic & { key: number }>`select ${sql.ref(by)} as key, ${sql.join(sums)} from traffic
    where "userId" = ${userId} ${subscriptionId ? sql`and "subscriptionId" = ${subscriptionId}` : sql``} and day >= ${firstDay} group by 1 order by 1`;
  return (await query.execute(db)).rows;
}

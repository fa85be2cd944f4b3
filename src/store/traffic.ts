import { sql } from "kysely";
import type { Traffic } from "../lifecycle/types.js";
import { inChunks } from "./chunks.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export const TRAFFIC_FIELDS = [
  "requests",
  "bytes",
  "requestsAvoided",
  "savedBySchedule",
  "savedByValidators",
  "savedByCompression",
  "savedByDigest",
  "parsesAvoided",
  "writesAvoided",
] as const satisfies (keyof Traffic)[];

const additions = TRAFFIC_FIELDS.map((name) => `"${name}" = traffic."${name}" + excluded."${name}"`);
const ADD = `("subscriptionId", day) do update set ${additions}`;

/** At most one row for each subscription and day. */
export function addTraffic({ db, dialect }: Session, rows: Schema["traffic"][]): Promise<void> {
  return inChunks(rows, (chunk) => dialect.insert(db, "traffic", chunk, { onConflict: ADD }));
}

export async function moveTraffic(session: Session, from: number, to: number): Promise<void> {
  const rows = await session.db.deleteFrom("traffic").where("subscriptionId", "=", from).returningAll().execute();
  await addTraffic(
    session,
    rows.map((row) => ({ ...row, subscriptionId: to })),
  );
}

/** Sums for each day or each subscription, which comes as `key`. */
export async function sumTraffic(
  { db, dialect }: Session,
  subscriptionIds: number[],
  firstDay: number,
  by: "day" | "subscriptionId",
) {
  const sums = TRAFFIC_FIELDS.map((name) => sql`sum(${sql.ref(name)}) as ${sql.ref(name)}`);
  const query = sql<Traffic & { key: number }>`select ${sql.ref(by)} as key, ${sql.join(sums)} from traffic
    where ${dialect.oneOf("subscriptionId", subscriptionIds)} and day >= ${firstDay} group by 1 order by 1`;
  return (await query.execute(db)).rows;
}

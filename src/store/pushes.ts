import type { Channel } from "../lifecycle/push.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import { fromRow, type StoredSubscription } from "./subscriptions.js";

const toChannel = ({ details, ...row }: Schema["pushes"]): Channel => ({ ...JSON.parse(details), ...row });

export async function channelsWhere({ db }: Session, only?: { token: string } | { subscriptionId: number }) {
  const all = db.selectFrom("pushes").selectAll().orderBy("subscriptionId");
  return (await (only ? all.where((where) => where.and(only)) : all).execute()).map(toChannel);
}

export async function saveChannel({ db }: Session, { token, subscriptionId, renewAt, ...rest }: Channel) {
  const values = { renewAt, details: JSON.stringify(rest) };
  const insert = db.insertInto("pushes").values({ token, subscriptionId, ...values });
  await insert.onConflict((conflict) => conflict.column("token").doUpdateSet(values)).execute();
}

export async function deleteChannel({ db }: Session, token: string): Promise<void> {
  await db.deleteFrom("pushes").where("token", "=", token).execute();
}

/** The polled feeds, of all users, whose last document named a hub or a cloud. */
export async function offeringPush({ db }: Session): Promise<StoredSubscription[]> {
  const polled = db.selectFrom("subscriptions").selectAll().where("nextPollAt", "is not", null);
  return (await polled.where("memory", "like", '%"push":{%').execute()).map(fromRow);
}

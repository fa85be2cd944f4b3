import { type Channel, dueAt } from "../lifecycle/push.js";
import type { FeedState } from "../lifecycle/types.js";
import type { NewJob } from "../model/job.js";
import { enqueue } from "./jobs.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";
import type { StoredSubscription } from "./subscriptions.js";

const toChannel = ({ details, ...row }: Schema["pushes"]): Channel => ({ ...JSON.parse(details), ...row });

export async function channelsWhere({ db }: Session, only?: { token: string } | { subscriptionId: number }) {
  const all = db.selectFrom("pushes").selectAll().orderBy("subscriptionId");
  return (await (only ? all.where((where) => where.and(only)) : all).execute()).map(toChannel);
}

const jobFor = ({ token, hub }: Channel, runAt: number) =>
  ({ kind: "renew-lease", key: token, userId: null, url: hub, payload: { token }, runAt }) as const;

/** Stores a channel, with the job for its next step. */
export async function saveChannel(session: Session, channel: Channel) {
  const { db } = session;
  const { token, subscriptionId, renewAt, ...rest } = channel;
  await enqueue(session, [jobFor(channel, dueAt(channel))], 0);
  const values = { renewAt, details: JSON.stringify(rest) };
  const insert = db.insertInto("pushes").values({ token, subscriptionId, ...values });
  await insert.onConflict((conflict) => conflict.column("token").doUpdateSet(values)).execute();
}

export async function deleteChannel({ db }: Session, token: string): Promise<void> {
  await db.deleteFrom("pushes").where("token", "=", token).execute();
}

/** Has the worker end the feed's channels that no longer fit it, and open the one that does. */
export async function reviewPush(
  session: Session,
  { id, userId, pollState }: Pick<StoredSubscription, "id" | "userId"> & Partial<FeedState>,
  now: number,
) {
  const channels = await channelsWhere(session, { subscriptionId: id });
  const jobs: NewJob[] = channels.map((channel) => jobFor(channel, now));
  const offer = pollState?.push.offer;
  if (offer) jobs.push({ kind: "open-lease", key: id, userId, url: offer.hub ?? "", payload: { feedId: id } });
  await enqueue(session, jobs, now);
}

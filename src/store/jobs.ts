// The queue of jobs. A job is made in the transaction that causes it, and leased by the process that runs it.
import { type Selectable, sql } from "kysely";
import type { JobKind, NewJob } from "../model/job.js";
import { insertRows } from "./chunks.js";
import { LEASE, unleased } from "./claims.js";
import type { Schema } from "./schema.js";
import type { Session } from "./store.js";

export type JobRow = Selectable<Schema["jobs"]>;
export type JobName = Pick<JobRow, "kind" | "key">;

const AGAIN = `(kind, key) do update set "runAt" = excluded."runAt", host = excluded.host, payload = excluded.payload,
  failures = 0, revision = jobs.revision + 1`;

export function enqueue(session: Session, jobs: NewJob[], now: number): Promise<void> {
  const rows = jobs.map(({ kind, key, userId, url, payload, runAt = now }) => {
    const host = URL.parse(url)?.host ?? "";
    return { kind, key: `${key}`, userId, host, payload: JSON.stringify(payload), runAt, failures: 0, revision: 0 };
  });
  return insertRows(session, "jobs", rows, AGAIN);
}

/** The first `most` due jobs of each kind and host, oldest first. */
export async function dueJobs(
  { db, dialect }: Session,
  kinds: JobKind[],
  now: number,
  most: number,
): Promise<JobRow[]> {
  const query = sql<JobRow>`select * from (select *, row_number() over (partition by kind, host order by "runAt", id) as place
    from jobs where "runAt" <= ${now} and ${dialect.oneOf("kind", kinds)} and ${unleased(now)}) as due
    where place <= ${most} order by "runAt", id`;
  return (await query.execute(db)).rows;
}

/** Gives the job as it is now. Nothing if another process has it, or has done it. */
export function claimJob({ db }: Session, { kind, key }: JobName, holder: string, now: number) {
  const update = db.updateTable("jobs").set({ leaseUntil: now + LEASE, leaseHolder: holder });
  const due = update.where("kind", "=", kind).where("key", "=", key).where("runAt", "<=", now);
  return due.where(unleased(now)).returningAll().executeTakeFirst();
}

/** Deletes a job that has run, or sets when it runs again. One that was asked for again meanwhile stays as that left it. */
export async function finishJob({ db }: Session, job: JobRow, again?: Pick<JobRow, "runAt" | "failures">) {
  // A process that stood still until its lease ran out leaves the job to the one that has it now.
  const held = sql<boolean>`id = ${job.id} and "leaseHolder" = ${job.leaseHolder}`;
  const unchanged = sql<boolean>`${held} and revision = ${job.revision}`;
  await (again ? db.updateTable("jobs").set(again).where(unchanged) : db.deleteFrom("jobs").where(unchanged)).execute();
  await db.updateTable("jobs").set({ leaseUntil: null }).where(held).execute();
}

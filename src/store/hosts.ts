// What is known of a host, whichever feeds it has: a pause that it asked for, and a TLS session to resume.
import { inChunks } from "./chunks.js";
import type { Session } from "./store.js";

type TlsSession = { data: Uint8Array; verifiedAt: number };

export const hostPauses = ({ db }: Session, now: number) =>
  db.selectFrom("hostPauses").selectAll().where("until", ">", now).execute();

export async function pauseHost({ db, dialect }: Session, host: string, until: number): Promise<void> {
  await dialect.insert(db, "hostPauses", [{ host, until }], {
    onConflict: "(host) do update set until = excluded.until",
  });
}

export async function tlsSessionOf({ db }: Session, host: string): Promise<TlsSession | undefined> {
  const row = await db.selectFrom("tlsSessions").selectAll().where("host", "=", host).executeTakeFirst();
  return row && { data: Buffer.from(row.data, "base64"), verifiedAt: row.verifiedAt };
}

const REPLACE = `(host) do update set data = excluded.data, "verifiedAt" = excluded."verifiedAt"`;

/** Deletes the hosts' that have none now, and all that were verified before `oldest`. */
export async function saveTlsSessions(
  { db, dialect }: Session,
  sessions: Map<string, TlsSession | undefined>,
  oldest: number,
) {
  const ended = [...sessions].flatMap(([host, session]) => (session ? [] : host));
  await db
    .deleteFrom("tlsSessions")
    .where((where) => where.or([dialect.oneOf("host", ended), where("verifiedAt", "<", oldest)]))
    .execute();
  const rows = [...sessions].flatMap(([host, session]) =>
    session ? { host, data: Buffer.from(session.data).toString("base64"), verifiedAt: session.verifiedAt } : [],
  );
  await inChunks(rows, (chunk) => dialect.insert(db, "tlsSessions", chunk, { onConflict: REPLACE }));
}

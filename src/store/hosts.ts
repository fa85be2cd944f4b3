// What is known of a host, whichever feeds it has: a pause that it asked for, and a TLS session to resume.
import { insertRows } from "./chunks.js";
import type { Session } from "./store.js";

type TlsSession = { data: Uint8Array; verifiedAt: number };

export const hostPauses = ({ db }: Session, now: number) =>
  db.selectFrom("hostPauses").selectAll().where("until", ">", now).execute();

export const pauseHost = (session: Session, host: string, until: number) =>
  insertRows(session, "hostPauses", [{ host, until }], "(host) do update set until = excluded.until");

export async function tlsSessionOf({ db }: Session, host: string): Promise<TlsSession | undefined> {
  const row = await db.selectFrom("tlsSessions").selectAll().where("host", "=", host).executeTakeFirst();
  return row && { data: Buffer.from(row.data, "base64"), verifiedAt: row.verifiedAt };
}

const REPLACE = `(host) do update set data = excluded.data, "verifiedAt" = excluded."verifiedAt"`;

/** Deletes the hosts' that have none now, and all that were verified before `oldest`. */
export async function saveTlsSessions(session: Session, sessions: Map<string, TlsSession | undefined>, oldest: number) {
  const { db, dialect } = session;
  const ended = [...sessions].flatMap(([host, tls]) => (tls ? [] : host));
  await db
    .deleteFrom("tlsSessions")
    .where((where) => where.or([dialect.oneOf("host", ended), where("verifiedAt", "<", oldest)]))
    .execute();
  const rows = [...sessions].flatMap(([host, tls]) =>
    tls ? { host, data: Buffer.from(tls.data).toString("base64"), verifiedAt: tls.verifiedAt } : [],
  );
  await insertRows(session, "tlsSessions", rows, REPLACE);
}

import { type RawBuilder, sql } from "kysely";
import { GodwitError } from "../errors.js";
import { initial } from "./migrations/001-initial.js";
import { listIndexes } from "./migrations/002-list-indexes.js";
import { versionsAndJobs } from "./migrations/003-versions-and-jobs.js";
import { tags } from "./migrations/004-tags.js";
import { destinations } from "./migrations/005-destinations.js";
import { sharing } from "./migrations/006-sharing.js";
import { identities } from "./migrations/007-identities.js";
import type { Db, Session, Store } from "./store.js";

/** Gives statements to run in turn. As a generator it can run code between them, which sees what they have done. */
type Migration = (session: Session) => Iterable<string> | AsyncIterable<string>;

/** Append only: a released database has run a prefix of this list. */
export const MIGRATIONS: Migration[] = [initial, listIndexes, versionsAndJobs, tags, destinations, sharing, identities];

async function versionOf(db: Db): Promise<number> {
  const latest = sql<{ version: number | null }>`select max(version) as version from godwit_migrations`;
  return (await latest.execute(db)).rows[0]?.version ?? 0;
}

/** Reads only, so that a database which is not this release's to open stays untouched. */
export async function schemaVersion(db: Db, tables: string[], name: string): Promise<number> {
  if (tables.length === 0) return 0;
  if (!tables.includes("godwit_migrations")) {
    throw new GodwitError(
      "database-foreign",
      `${name} holds another program's tables. Give Godwit a database of its own.`,
    );
  }
  const version = await versionOf(db);
  if (version > MIGRATIONS.length) {
    throw new GodwitError(
      "database-too-new",
      `${name} was written by a newer release of Godwit. Upgrade Godwit to open it.`,
    );
  }
  return version;
}

/** One transaction, under a lock, so that a crash leaves nothing half done and two processes migrate once. */
export async function migrate(store: Store, version: number, lock?: RawBuilder<unknown>): Promise<void> {
  if (version === MIGRATIONS.length) return;
  await store.write([], async ({ db, dialect }) => {
    await lock?.execute(db);
    await sql`create table if not exists godwit_migrations (version integer primary key)`.execute(db);
    let reached = await versionOf(db);
    for (const migration of MIGRATIONS.slice(reached)) {
      for await (const statement of migration({ db, dialect })) await sql.raw(statement).execute(db);
      reached += 1;
      await sql`insert into godwit_migrations values (${reached})`.execute(db);
    }
  });
}

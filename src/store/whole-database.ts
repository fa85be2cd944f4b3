// Copies every table of a SQLite database: into a snapshot file, or into PostgreSQL.

import Database from "better-sqlite3";
import { sql } from "kysely";
import { GodwitError } from "../errors.js";
import { inBatches } from "./chunks.js";
import type { Searchable, Session, Store } from "./store.js";

/** Nothing for PostgreSQL, or a database in memory. */
export async function fileOf({ db, dialect }: Session): Promise<string | undefined> {
  if (dialect.name !== "sqlite") return undefined;
  const { rows } = await sql<{ file: string }>`select file from pragma_database_list where name = 'main'`.execute(db);
  return rows[0]?.file || undefined;
}

/** Fills an empty file with the database as it is at one moment. Writers do not wait for it. TLS sessions stay behind. */
export function snapshot(file: string, into: string): void {
  const database = new Database(file, { readonly: true });
  try {
    database.prepare("vacuum into ?").run(into);
  } finally {
    database.close();
  }
  const copy = new Database(into);
  try {
    copy.exec(`pragma secure_delete = on; delete from "tlsSessions"`);
  } finally {
    copy.close();
  }
}

/** A new database has one row: its owner, who has no password yet. */
async function checkEmpty({ db }: Session, tables: string[]): Promise<void> {
  await sql`lock table ${sql.join(tables.map((table) => sql.id(table)))} in exclusive mode`.execute(db);
  for (const table of tables) {
    const used = table === "users" ? sql`where owner = 0 or "passwordHash" is not null` : sql``;
    if ((await sql`select 1 from ${sql.id(table)} ${used} limit 1`.execute(db)).rows.length === 0) continue;
    throw new GodwitError("conflict", `The PostgreSQL database has data already (${table}). Copy to an empty one.`);
  }
  await db.deleteFrom("users").execute();
}

// PostgreSQL's text cannot hold NUL.
const storable = (_: string, value: unknown) => (typeof value === "string" ? value.replaceAll("\0", "") : value);

/**
 * Copies a SQLite file, as it is at one moment, in one transaction: all of it arrives or nothing does.
 * The tables are the file's own, in the order in which they were made, so a new one needs no change here.
 */
export async function copyDatabase(
  file: string,
  target: Store,
  onProgress?: (done: number, total: number) => void,
): Promise<Record<string, number>> {
  const source = new Database(file, { readonly: true });
  try {
    source.exec("begin");
    const made = `select name from sqlite_schema join pragma_table_list as list using (name)
      where list.type = 'table' and name not like 'sqlite_%' and name not in ('godwit_migrations', 'tlsSessions')
      order by sqlite_schema.rowid`;
    const tables = source.prepare<[], string>(made).pluck().all();
    const count = (table: string) => source.prepare(`select count(*) from "${table}"`).pluck().get() as number;
    const counts = Object.fromEntries(tables.map((table) => [table, count(table)]));
    const total = Object.values(counts).reduce((sum, rows) => sum + rows, count("entries"));
    let done = 0;
    await target.write([], async ({ db, dialect }) => {
      await checkEmpty({ db, dialect }, tables);
      for (const table of tables) {
        const name = sql.id(table);
        for (const rows of inBatches(source.prepare<[], object>(`select * from "${table}"`).iterate())) {
          const json = JSON.stringify(rows, storable);
          await sql`insert into ${name} select * from json_populate_recordset(null::${name}, ${json})`.execute(db);
          done += rows.length;
          onProgress?.(done, total);
        }
      }
      const searchable = source.prepare<[], Searchable>(`select id, title, author, details, html, "articleText"
        from entries join bodies on "entryId" = id where id in (select rowid from search)`);
      for (const entries of inBatches(searchable.iterate())) {
        await dialect.index(db, entries);
        done += entries.length;
        onProgress?.(done, total);
      }
      // Clients may still hold the ids of deleted rows, which only SQLite's own counters remember.
      const used = source.prepare<[], { name: string; seq: number }>("select * from sqlite_sequence where seq > 0");
      for (const { name, seq } of used.all()) {
        await sql`select setval(pg_get_serial_sequence(${`"${name}"`}, 'id'), ${seq})`.execute(db);
      }
      await sql`analyze ${sql.join([...tables, "search"].map((table) => sql.id(table)))}`.execute(db);
    });
    return counts;
  } finally {
    source.close();
  }
}

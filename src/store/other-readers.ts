// Reads another reader's SQLite file from a copy, so that the file itself is never touched.
import { chmod, copyFile, realpath, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { GodwitError, messageOf } from "../errors.js";

type ForeignRow = Record<string, unknown>;

/** Another program's SQLite file. Whole rows are read, as its columns differ from release to release. */
export interface ForeignDatabase {
  has(...tables: string[]): boolean;
  /** Nothing where there is no such table. */
  rows(table: string): Iterable<ForeignRow>;
}

const PARTS = ["", "-wal", "-journal"];

/** SQLite makes files beside a database even to read it, so it is given a copy, with what the log still holds. */
async function copyAtRest(path: string, copy: string): Promise<void> {
  const stateOf = (part: string) =>
    stat(path + part, { bigint: true }).then(
      ({ size, mtimeNs }) => `${size} ${mtimeNs}`,
      () => "",
    );
  const state = async () => (await Promise.all(PARTS.map(stateOf))).join();
  for (let attempt = 1; attempt <= 10; attempt++) {
    const before = await state();
    for (const part of PARTS) {
      await rm(copy + part, { force: true });
      try {
        await copyFile(path + part, copy + part);
        await chmod(copy + part, 0o600);
      } catch (cause) {
        if (part && (cause as NodeJS.ErrnoException).code === "ENOENT") continue;
        throw new GodwitError("unreadable-file", `Cannot copy the database: ${messageOf(cause)}.`, { cause });
      }
    }
    if ((await state()) === before) return;
    await sleep(50 * attempt);
  }
  throw new GodwitError("unreadable-file", "The database keeps changing. Stop the other reader, and try again.");
}

/** Reads a database without touching it. `scratch` is a folder that the caller removes. */
export async function readForeign<Result>(
  path: string,
  scratch: string,
  read: (database: ForeignDatabase) => Promise<Result>,
): Promise<Result> {
  const copy = join(scratch, "copy.db");
  await copyAtRest(await realpath(path), copy);
  const database = new Database(copy);
  try {
    // Views, virtual tables and generated columns would run the file's own code.
    const plain = `select name from sqlite_schema as tables where type = 'table' and rootpage > 0
      and not exists (select 1 from pragma_table_xinfo(tables.name) where hidden > 0)`;
    database.pragma("trusted_schema = off");
    const tables = new Set(database.prepare(plain).pluck().all());
    return await read({
      has: (...names) => names.every((name) => tables.has(name)),
      rows: (table) =>
        tables.has(table) ? database.prepare<[], ForeignRow>(`select * from "${table}"`).iterate() : [],
    });
  } catch (cause) {
    if (!(cause instanceof Database.SqliteError)) throw cause;
    throw new GodwitError("damaged-file", `The database is damaged or cut off: ${cause.message}.`, { cause });
  } finally {
    database.close();
  }
}

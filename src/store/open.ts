import { GodwitError } from "../errors.js";
import type { Store } from "./store.js";

export const isPostgresUrl = (database: string): boolean => /^postgres(ql)?:\/\//i.test(database);

/** Opens a SQLite file or a `postgres://` URL, and brings its schema up to date. */
export async function openStore(database: string): Promise<Store> {
  if (isPostgresUrl(database)) return (await import("./postgres.js")).openPostgres(database);
  const scheme = /^([a-z][a-z0-9+]+):\/\//i.exec(database)?.[1];
  if (scheme || !database.trim()) {
    const given = scheme ? `a ${scheme}:// URL` : "empty";
    throw new GodwitError(
      "database-unavailable",
      `The database must be a file's path or a postgres:// URL, not ${given}.`,
    );
  }
  return (await import("./sqlite.js")).openSqlite(database);
}

// Copies the whole SQLite database: to a backup file, or into PostgreSQL.
import { GodwitError, invalid } from "../../errors.js";
import { isPostgresUrl, openStore } from "../../store/open.js";
import { findUser } from "../../store/users.js";
import { copyDatabase, fileOf, snapshot } from "../../store/whole-database.js";
import type { Context } from "../context.js";
import { writePrivately } from "./private-file.js";
import type { FileOptions, TransferOptions } from "./types.js";

async function wholeFile({ store, userId }: Context): Promise<string> {
  if (!(await findUser(store, userId))?.owner)
    throw new GodwitError("forbidden", "Only the owner may copy the whole database.");
  const file = await fileOf(store);
  if (!file) throw new GodwitError("not-sqlite", "The database is not a SQLite file. For PostgreSQL, use pg_dump.");
  return file;
}

export async function backup(context: Context, path: string, options: FileOptions = {}): Promise<{ bytes: number }> {
  const file = await wholeFile(context);
  return writePrivately(context, path, options, (partial) => snapshot(file, partial));
}

export async function copyTo(context: Context, postgresUrl: string, { onProgress }: TransferOptions = {}) {
  if (!isPostgresUrl(postgresUrl)) throw invalid("Give the postgres:// URL of the database to copy to.");
  const file = await wholeFile(context);
  const target = await openStore(postgresUrl);
  return copyDatabase(file, target, onProgress).finally(target.close);
}

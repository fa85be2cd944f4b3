// Writes a backup or an export so that it appears whole or not at all.

import { lstat, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { fileError, GodwitError } from "../../errors.js";
import { fileOf } from "../../store/whole-database.js";
import type { Context } from "../context.js";
import { ownMark, removeLeftovers } from "./leftovers.js";
import type { FileOptions } from "./types.js";

const find = (path: string) => stat(path).catch(() => undefined);

async function checkFree({ store }: Context, path: string, overwrite = false): Promise<void> {
  const refuse = (why: string) => new GodwitError("conflict", `${path} ${why}.`);
  const there = await lstat(path).catch(() => undefined);
  const live = await fileOf(store);
  for (const part of there && live ? ["", "-wal", "-shm"] : []) {
    const [one, other] = [await find(path), await find(live + part)];
    if (one && one.ino === other?.ino && one.dev === other.dev) throw refuse("is the database itself");
  }
  if (there && !there.isFile()) throw refuse("is not a plain file. Name the file to write");
  if (there && !overwrite) throw refuse("exists already. Choose another name, or ask for it to be overwritten");
  // SQLite would apply that log to the new file.
  if ((await find(`${path}-wal`))?.size) throw refuse("has a database's log (-wal) beside it. Choose another name");
}

/** Makes a file that only its owner can read. `fill` writes it under another name, so that it is never seen in part. */
export async function writePrivately(
  context: Context,
  path: string,
  { overwrite }: FileOptions,
  fill: (partial: string) => Promise<void> | void,
): Promise<{ bytes: number }> {
  await checkFree(context, path, overwrite);
  // Of any name, as backups are often named by their date.
  await removeLeftovers(dirname(path), /\.((?:[\da-f]{8}-\d+-)?[\da-f]{8})\.partial(?:-journal)?$/);
  const partial = `${path}.${ownMark()}.partial`;
  try {
    const file = await open(partial, "wx", 0o600);
    try {
      await fill(partial);
      await file.sync();
    } finally {
      await file.close();
    }
    await checkFree(context, path, overwrite);
    await rename(partial, path);
    return { bytes: (await stat(path)).size };
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => {});
    throw cause instanceof GodwitError ? cause : fileError("write", path, cause);
  }
}

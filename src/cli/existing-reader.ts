import { existsSync } from "node:fs";
import { GodwitError } from "../errors.js";
import type { Reader } from "../reader/reader.js";
import type { Session } from "./session.js";

/** For commands that copy data out. With a mistyped path they would make an empty database, and copy that. */
export function existingReader(session: Session): Promise<Reader> {
  const database = session.database();
  if (database.includes("://") || existsSync(database)) return session.reader();
  throw new GodwitError("not-found", `There is no database at ${database}.`);
}

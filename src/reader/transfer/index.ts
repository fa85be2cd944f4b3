// The reader's imports, exports and backups, each loaded when it is first used.
// They bring zod, the parsers and a second database driver, which other commands should not wait for.
import { late } from "../late.js";

/** The methods of `reader.transfer`. Running an import again, also after it was interrupted, adds only what is missing. */
export const transfer = {
  /**
   * Imports OPML, FreshRSS's ZIP or SQLite file, Google Reader JSON, Newsboat's files, a list or a full export, and tells
   * which by itself. A string is a path. The file is never written to, and no feed is fetched: new ones are due.
   * Codes: `unknown-file`, `damaged-file`, `unreadable-file`, `too-large`, `export-too-new`.
   */
  importFile: late(async () => (await import("./import-file.js")).importFile),
  /** Imports from a running Miniflux. The API key is not stored. Codes: `miniflux-refused`, `miniflux-failed`. */
  importMiniflux: late(async () => (await import("./sources/miniflux.js")).importMiniflux),
  /** All of the user's data, feeds' passwords included, as gzipped JSON Lines that `importFile` reads. */
  exportAll: late(async () => (await import("./export.js")).exportAll),
  /** Writes `exportAll` to a file that only its owner can read, and that appears whole or not at all. */
  exportTo: late(async () => (await import("./export.js")).exportTo),
  /** For the owner: a consistent copy of the whole SQLite database, which may be in use, written likewise. */
  backup: late(async () => (await import("./backup.js")).backup),
  /** For the owner: copies the whole SQLite database to an empty PostgreSQL one, ids kept. Gives rows by table. */
  copyTo: late(async () => (await import("./backup.js")).copyTo),
};

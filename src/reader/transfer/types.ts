import type { Added } from "../types.js";

export type ImportKind = "opml" | "freshrss" | "google-reader" | "newsboat" | "miniflux" | "godwit";

/** What an import did. `added` and `existing` are subscriptions. */
export interface Imported extends Added {
  kind: ImportKind;
  /** What is wrong with the source as a whole, such as a cut-off end. */
  warnings: string[];
  entries: {
    added: number;
    /** Of those added. */
    unread: number;
    starred: number;
    /** Stored already. */
    existing: number;
    /** Of those stored already, how many took a mark from the source. */
    marked: number;
    /** `skipped` says why. */
    skipped: number;
  };
}

export interface TransferOptions {
  /** Called as entries or rows are written. */
  onProgress?: (done: number, total: number) => void;
}

export interface FileOptions {
  /** Replaces a file that is there. Without it, that is a `conflict`. */
  overwrite?: boolean;
}

/** The ways in and out. Running an import again, also after it was interrupted, adds only what is missing. */
export interface Transfer {
  /**
   * Imports OPML, FreshRSS's ZIP or SQLite file, Google Reader JSON, Newsboat's cache or a full export, and tells
   * which by itself. A string is a path. The file is never written to, and no feed is fetched: new ones are due.
   * Codes: `unknown-file`, `damaged-file`, `unreadable-file`, `too-large`, `export-too-new`.
   */
  importFile(file: string | Uint8Array | AsyncIterable<Uint8Array>, options?: TransferOptions): Promise<Imported>;
  /** Imports from a running Miniflux. The API key is not stored. Codes: `miniflux-refused`, `miniflux-failed`. */
  importMiniflux(server: { url: string; key: string }, options?: TransferOptions): Promise<Imported>;
  /** All of the user's data, feeds' passwords included, as gzipped JSON Lines that `importFile` reads. */
  exportAll(): Promise<AsyncIterable<Uint8Array>>;
  /** Writes `exportAll` to a file that only its owner can read, and that appears whole or not at all. */
  exportTo(path: string, options?: FileOptions): Promise<{ bytes: number }>;
  /** For the owner: a consistent copy of the whole SQLite database, which may be in use, written likewise. */
  backup(path: string, options?: FileOptions): Promise<{ bytes: number }>;
  /** For the owner: copies the whole SQLite database to an empty PostgreSQL one, ids kept. Gives rows by table. */
  copyTo(postgresUrl: string, options?: TransferOptions): Promise<Record<string, number>>;
}

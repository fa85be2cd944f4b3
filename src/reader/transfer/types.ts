// The options and results of imports, exports and backups.
import type { Added } from "../types.js";

export type ImportKind = "opml" | "freshrss" | "google-reader" | "newsboat" | "miniflux" | "godwit" | "list";

/** What an import did. `added` and `existing` are subscriptions. */
export interface Imported extends Added {
  kind: ImportKind;
  /** What is wrong with the source as a whole, such as a cut-off end. */
  warnings: string[];
  /** Of what was imported: each setting or rule that was left behind, and where a feed went that was listed twice. */
  notes: { title?: string; reason: string }[];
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

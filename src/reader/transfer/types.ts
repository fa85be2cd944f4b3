// The options and results of imports, exports and backups.
export type { Imported, ImportKind } from "../../model/import.js";

export interface TransferOptions {
  /** Called as entries or rows are written. */
  onProgress?: (done: number, total: number) => void;
}

export interface FileOptions {
  /** Replaces a file that is there. Without it, that is a `conflict`. */
  overwrite?: boolean;
}

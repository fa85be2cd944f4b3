// The options and the result of a backfill.
export interface BackfillOptions {
  /** The most pages of history to ask for: 50 unless given, and 1,000 at most. */
  pages?: number;
  /** Ends it early. What has been stored stays. */
  signal?: AbortSignal;
  onProgress?: (progress: { pages: number; added: number }) => void;
}

export type { Backfill } from "../../model/refresh.js";

// The options and the result of a backfill.
export interface BackfillOptions {
  /** The most pages of history to ask for: 50 unless given, and 1,000 at most. */
  pages?: number;
  /** Ends it early. What has been stored stays. */
  signal?: AbortSignal;
  onProgress?: (progress: { pages: number; added: number }) => void;
}

export interface Backfill {
  /** Pages of history that were read. */
  pages: number;
  /** Entries, all of them read. */
  added: number;
  /** Only `complete` vouches for the whole history: pages, unlike archives, can shift while they are read. */
  outcome: "complete" | "last-page" | "no-history" | "limit" | "loop" | "failed" | "stopped";
  /** The outcome in a sentence or two. */
  message: string;
}

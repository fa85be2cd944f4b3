// What the command and the app both know about rules.

/** Whether a saved search does something to the entries that arrive. */
export const isRule = ({ action, tag, send }: { action: string | null; tag?: string | null; send?: string | null }) =>
  Boolean(action || tag || send);

/** Rules that many people want, to be given to `queries.add`. */
export const READY_MADE_RULES = {
  duplicates: { name: "Mark duplicates read", query: "is:duplicate", action: "read" },
  shorts: { name: "Mark YouTube Shorts read", query: "url:youtube.com/shorts/", action: "read" },
} as const;

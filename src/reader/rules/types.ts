import type { EntrySummary } from "../types.js";

/** A saved search or, with an action, a rule. */
export interface SavedQuery {
  id: number;
  name: string;
  /** In the search language. */
  query: string;
  /** The mark that arriving entries get if they match. */
  action: "read" | "starred" | null;
  /** The tag that they get. */
  tag: string | null;
  /** The name of the destination that they are sent to, if they are new. */
  send: string | null;
}

/** The name is the query unless given. */
export type NewQuery = Pick<SavedQuery, "query"> & QueryChanges;

export type QueryChanges = Partial<Omit<SavedQuery, "id">>;

/** What a query matches today. */
export interface Preview {
  count: number;
  unread: number;
  /** The latest arrivals among them. */
  items: EntrySummary[];
}

export interface Applied {
  /** Entries that did not have the mark before. */
  count: number;
  /** For `undoMarkAllRead`, where the rule marks entries read. */
  undo: number | null;
}

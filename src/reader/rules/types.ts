// Saved searches and rules, as the library gives them.
import type { EntrySummary } from "../types.js";

/** A saved search or, with `action`, `tag` or `send`, a rule. */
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

/** What saving gives. */
export interface CheckedQuery extends SavedQuery {
  /** A sentence for each term that looks like an operator and is none, and so is searched for as words. */
  warnings: string[];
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
  /** As saving it would give them. */
  warnings: string[];
}

export interface Applied {
  /** Entries that did not have the mark or the tag before. */
  count: number;
  /** For `undoMarkAllRead`, where the rule marks entries read. */
  undo: number | null;
}

import { type Context, lazy } from "../context.js";
import type { Applied, NewQuery, Preview, QueryChanges, SavedQuery } from "./types.js";

/** Saved searches and rules. `reader.search(saved.query)` lists one's entries. */
export interface Queries {
  /** Oldest first, which is the order that rules run in. */
  list(): Promise<SavedQuery[]>;
  get(id: number): Promise<SavedQuery>;
  /** With an `action` it is a rule, which marks the entries that arrive from now on. */
  add(query: NewQuery): Promise<SavedQuery>;
  edit(id: number, changes: QueryChanges): Promise<SavedQuery>;
  /** The marks that a rule has made stay. */
  remove(id: number): Promise<void>;
  /** What a query matches today, with 10 entries unless told. It changes nothing. */
  preview(query: string, options?: { limit?: number }): Promise<Preview>;
  /** Runs a rule on the entries that are there already. */
  apply(id: number): Promise<Applied>;
}

const saved = () => import("./saved-queries.js");

export function queries(context: Context): Queries {
  return {
    list: lazy(context, "list", saved),
    get: lazy(context, "get", saved),
    add: lazy(context, "add", saved),
    edit: lazy(context, "edit", saved),
    remove: lazy(context, "remove", saved),
    preview: lazy(context, "preview", saved),
    apply: lazy(context, "apply", saved),
  };
}

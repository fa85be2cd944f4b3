import type { Backfill } from "../../reader/articles/types.js";
import type * as P from "../../reader/push/types.js";
import type * as Q from "../../reader/queries/types.js";
import type { FullEntry, Json } from "./types.js";

export type { Applied, NewQuery, QueryChanges, SavedQuery } from "../../reader/queries/types.js";
export type { Backfill };
export type Preview = Json<Q.Preview>;
export type PushStatus = Json<P.PushStatus>;
export type PushSubscription = Json<P.PushSubscription>;

/** The routes of saved searches, rules, whole articles, backfill and push, in the manner of `Routes`. */
export interface ExtraRoutes {
  /** Oldest first, which is the order that rules run in. `GET /entries?query=` lists a query's entries. */
  "GET /queries": { answer: Q.SavedQuery[] };
  "POST /queries": { body: Q.NewQuery; answer: Q.SavedQuery };
  /** `limit` is 10 unless given, and 100 at most. */
  "GET /queries/preview": { query: { query: string; limit?: number }; answer: Preview };
  "PATCH /queries/{id}": { body: Q.QueryChanges; answer: Q.SavedQuery };
  "DELETE /queries/{id}": object;
  /** Runs a rule on the entries that are there already. `undo` is for `POST /entries/undo-mark-all-read`. */
  "POST /queries/{id}/apply": { answer: Q.Applied };

  /** Fetches `articleHtml`, anew if it is there. A failure is a 422 that says why, and changes nothing. */
  "POST /entries/{id}/article": { answer: FullEntry };
  /** Answers when it is done: a page takes about half a second. Closing the request stops it. */
  "POST /feeds/{id}/backfill": { body: { pages?: number }; answer: Backfill };
  "GET /push": { answer: PushStatus };
}

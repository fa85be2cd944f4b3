// Saved searches and rules, as the library gives them.
export type { Applied, CheckedQuery, NewQuery, Preview, QueryChanges, SavedQuery } from "../../model/saved-query.js";

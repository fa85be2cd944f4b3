// The API as a client sees it. All of it follows from the routes and the reader's own types.
import type * as A from "../../model/user.js";
import type * as P from "../../reader/publications/types.js";
import type * as T from "../../reader/types.js";
import type * as Activity from "../activity.js";
import type { AnyRoute } from "./index.js";

export type { SavedQuery } from "../../model/saved-query.js";
export type { User } from "../../model/user.js";
export type { MoveCheck, PublicationChanges, PublicationSource } from "../../reader/publications/types.js";
export type { FoundFeed, Mark, NoticeAnswer, Stats, SubscriptionChanges } from "../../reader/types.js";
export type { Failure } from "../failures.js";

/** A value as JSON carries it: times are ISO 8601 strings. */
type Json<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Json<Value[Key]> }
    : Value;

/** The `query`, `body` and `answer` of each route under `/api/v1`. */
export type Routes = { [Route in AnyRoute as Route["name"]]: Json<NonNullable<Route["types"]>> };

export type ServerEvents = Json<Activity.ServerEvents>;
export type Subscription = Json<T.Subscription>;
export type EntrySummary = Json<T.EntrySummary>;
export type FullEntry = Json<T.FullEntry>;
export type Notice = Json<T.Notice>;
export type RefreshResult = Json<T.RefreshResult>;
export type Token = Json<A.Token>;
export type Publication = Json<P.Publication>;
export type Post = Json<P.Post>;
export type PushStatus = Routes["GET /push"]["answer"];
export type Session = Routes["GET /session"]["answer"];
export type EntryFilter = Routes["GET /entries/count"]["query"];
export type MarkBatch = Routes["POST /entries/marks"]["body"];
export type BulkAction = Routes["POST /feeds/bulk"]["body"];

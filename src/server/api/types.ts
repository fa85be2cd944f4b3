import type * as A from "../../reader/accounts/types.js";
import type * as T from "../../reader/types.js";

/** A value as JSON carries it: times are ISO 8601 strings. */
export type Json<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Json<Value[Key]> }
    : Value;

export type Subscription = Json<T.Subscription>;
export type EntrySummary = Json<T.EntrySummary>;
/** Its pictures are on the image proxy, as paths that start with `/images/`. */
export type FullEntry = Json<T.FullEntry>;
export type Notice = Json<T.Notice>;
export type HistoryLine = Json<T.HistoryLine>;
export type RefreshResult = Json<T.RefreshResult>;
export type Token = Json<A.Token>;
export type User = A.User;
export type {
  Added,
  FoundFeed,
  Mark,
  NoticeAnswer,
  Page,
  PollOutcome,
  Stats,
  Status,
  SubscriptionChanges,
  Sweep,
} from "../../reader/types.js";

/** The body of every error. A 401 has the code `setup-needed`, `unauthorized` or `wrong-password`. */
export interface Failure {
  code: string;
  message: string;
}

export interface Session {
  user: User;
  version: string;
  /** The address to give to phone apps. */
  origin: string;
}

/** Query parameters, or the body of mark-all-read. An empty `folder` is the feeds in no folder. */
export interface EntryFilter {
  feed?: number;
  folder?: string;
  unread?: boolean;
  starred?: boolean;
  /** In the search language. */
  query?: string;
  afterId?: number;
  upToId?: number;
}

export interface MarkBatch {
  /** At most 5,000 ids in all. `at` is when the user made the mark, in milliseconds by the device's clock. */
  marks: { mark: T.Mark; ids: number[]; at?: number }[];
  /** The same clock as the request leaves. Only `sentAt - at` is used, so a wrong clock does no harm. */
  sentAt?: number;
}

export interface BulkAction {
  ids: number[];
  action: "pause" | "resume" | "remove" | "edit";
  changes?: Omit<T.SubscriptionChanges, "title" | "url">;
}

/** The server-sent events of `GET /api/v1/events`, by name. Each one's data is JSON. */
export interface ServerEvents {
  /** On connecting, and when entries have arrived. */
  entries: { latestId: number };
  /** On connecting, and when the open notices have changed: all of them. */
  notices: Notice[];
  /** Subscriptions or unread counts have changed, by any device or process. */
  feeds: Record<string, never>;
  /** Of a refresh or an import that this user started. Every feed has one. */
  progress: { done: number; total: number; outcome: T.PollOutcome };
  refreshed: RefreshResult;
  "refresh-failed": Failure;
  /** The session was revoked. The stream ends. */
  "signed-out": Record<string, never>;
}

/**
 * The routes under `/api/v1`. A route without an `answer` answers 204. Bodies are JSON unless they are a file.
 * `GET /feeds/{id}/icon` is a picture, or 204 where the site has none; `GET /export` is OPML.
 */
export interface Routes {
  "GET /session": { answer: Session };
  "POST /session": { body: { name: string; password: string }; answer: Session };
  "DELETE /session": object;
  /** `token` is the fragment of the link `/setup#TOKEN`. A password has at least 8 characters. Signs in. */
  "POST /setup": { body: { token: string; password: string }; answer: Session };
  /** Ends the user's other sessions. A wrong `current` is a 403. */
  "PUT /password": { body: { current: string; password: string } };
  "GET /sessions": { answer: (Token & { current: boolean })[] };
  "DELETE /sessions/{id}": object;
  "GET /app-passwords": { answer: Token[] };
  "POST /app-passwords": { body: { name: string }; answer: Token & { password: string } };
  "DELETE /app-passwords/{id}": object;
  "GET /users": { answer: User[] };
  "POST /users": { body: { name: string; password: string; allowPrivate?: boolean }; answer: User };
  "PATCH /users/{id}": { body: { password?: string; allowPrivate?: boolean }; answer: User };
  "DELETE /users/{id}": object;

  "GET /feeds": { answer: Subscription[] };
  "POST /feeds": { body: { url: string; title?: string; folder?: string }; answer: Subscription };
  "POST /feeds/discover": { body: { url: string }; answer: T.FoundFeed[] };
  "POST /feeds/bulk": { body: BulkAction; answer: { done: number[]; failed: (Failure & { id: number })[] } };
  "GET /feeds/{id}": { answer: Subscription };
  "PATCH /feeds/{id}": { body: T.SubscriptionChanges; answer: Subscription };
  "DELETE /feeds/{id}": object;
  "POST /feeds/{id}/pause": { answer: Subscription };
  "POST /feeds/{id}/resume": { answer: Subscription };
  "POST /feeds/{id}/undo-move": { answer: Subscription };
  "GET /feeds/{id}/history": { answer: HistoryLine[] };
  "POST /folders/rename": { body: { folder: string; name: string | null } };
  /** Without `feeds` or `all`, what is due. Answers 202 at once and reports by events, unless told to `wait`. */
  "POST /refresh": { body: { feeds?: number[]; all?: boolean; wait?: boolean }; answer: RefreshResult | undefined };
  /** The body is the file. Events report the refresh of `added`, if there are any. */
  "POST /import": { answer: T.Added };
  "GET /stats": { query: { feed?: number; days?: number }; answer: T.Stats };
  "POST /prune": { body: { olderThanDays: number; feed?: number }; answer: { pruned: number } };

  /** `limit` is at most 1,000. With `query`, a search. */
  "GET /entries": { query: EntryFilter & T.EntryPaging; answer: T.Page<EntrySummary> };
  /** `limit` is at most 100,000. */
  "GET /entries/ids": { query: EntryFilter & T.EntryPaging; answer: T.Page<number> };
  "GET /entries/count": { query: EntryFilter; answer: { count: number } };
  /** At most 250 ids, joined by commas. Unknown ones are left out. */
  "GET /entries/full": { query: { ids: string }; answer: FullEntry[] };
  "GET /entries/{id}": { answer: FullEntry };
  "PUT /entries/{id}/position": { body: { seconds: number } };
  "POST /entries/marks": { body: MarkBatch; answer: { marked: number; unknown: number[] } };
  "POST /entries/mark-all-read": { body: EntryFilter; answer: T.Sweep };
  "POST /entries/undo-mark-all-read": { body: { undo: number }; answer: { count: number } };

  "GET /notices": { answer: Notice[] };
  "POST /notices/{id}/answer": { body: { answer: T.NoticeAnswer }; answer: Subscription };
  "DELETE /notices/{id}": object;
}

import type { Feed } from "../formats/model.js";
import type { Outline } from "../formats/opml.js";
import type { Accounts } from "./accounts/index.js";
import type { Articles } from "./articles/index.js";
import type { Images } from "./images/index.js";
import type { Publications } from "./publications/index.js";
import type { Push } from "./push/index.js";
import type { Queries } from "./rules/index.js";
import type { Transfer } from "./transfer/index.js";
import type * as T from "./types.js";

/**
 * One user's view of a database. Failures are `GodwitError`s; the common codes are `not-found` (another user's
 * things too), `invalid-argument`, `invalid-url` and `conflict`.
 *
 * @example
 * const reader = await openReader({ database: "feeds.db" });
 * await reader.subscribe("example.org");
 * const { items } = await reader.entries({ unread: true });
 * await reader.close();
 */
export interface Reader {
  readonly userId: number;
  /** The same database as another user sees it, by name or id. Both share one connection and one `close`. */
  as(user: string | number): Promise<Reader>;
  /** The reader's clock. */
  now(): Date;

  /**
   * Subscribes to a feed, or to the first feed that a page names, and stores its entries.
   * Where the user has that feed already, it gives that subscription, resumed if it had stopped.
   */
  subscribe(address: string, options?: { title?: string; folder?: string }): Promise<T.Subscription>;
  /** The feed at an address, or all that the page there names. Stores nothing. */
  discover(address: string): Promise<T.FoundFeed[]>;
  /** Fetches and parses one feed. Stores nothing. */
  fetchFeed(address: string): Promise<Feed>;
  /** Adds subscriptions without fetching them; they are due at once. One bad line never stops the others. */
  addSubscriptions(outlines: Outline[]): Promise<T.Added>;
  /** The subscriptions and their folders, without credentials. */
  exportOpml(): Promise<string>;

  /** By folder, then title. `ids` picks some, and leaves out those that are unknown. */
  feeds(options?: { withNotices?: boolean; ids?: number[] }): Promise<T.Subscription[]>;
  /** The id of a feed that was merged into another, and a former URL, lead to today's subscription. */
  feed(feed: T.FeedRef): Promise<T.Subscription>;
  edit(feed: T.FeedRef, changes: T.SubscriptionChanges): Promise<T.Subscription>;
  /** With `null`, the folder's feeds stay, in no folder. */
  renameFolder(folder: string, name: string | null): Promise<void>;
  pause(feed: T.FeedRef): Promise<T.Subscription>;
  /** Makes a stopped feed active, and due at once. */
  resume(feed: T.FeedRef): Promise<T.Subscription>;
  /** Deletes the subscription and its entries, but for the starred ones. */
  remove(feed: T.FeedRef): Promise<void>;
  /** Oldest first. */
  history(feed: T.FeedRef): Promise<T.HistoryLine[]>;
  /** Goes back to the address before the last move, and does not make that move again. */
  undoMove(feed: T.FeedRef): Promise<T.Subscription>;

  /** Polls what is due. Never a stopped feed, nor before its host's `Retry-After`. */
  refresh(options?: T.RefreshOptions): Promise<T.RefreshResult>;
  /** Refreshes all users' feeds as they fall due, until `signal` aborts. No error ends it. */
  work(options: {
    signal: AbortSignal;
    onRefresh?: (result: T.RefreshResult) => void;
    onError?: (error: unknown) => void;
  }): Promise<void>;
  /** Requests and bytes spent and saved in the last `days`, 30 unless given. */
  stats(options?: { feed?: T.FeedRef; days?: number }): Promise<T.Stats>;

  entries(options?: T.EntryFilter & T.EntryPaging): Promise<T.Page<T.EntrySummary>>;
  entryIds(options?: T.EntryFilter & T.EntryPaging): Promise<T.Page<number>>;
  countEntries(filter?: T.EntryFilter): Promise<number>;
  /** Latest arrivals first. No text is a syntax error. */
  search(query: string, options?: T.EntryFilter & T.EntryPaging): Promise<T.Page<T.EntrySummary>>;
  /** The id of an entry that was merged into another leads to that one. */
  entry(id: number, options?: T.HtmlOptions): Promise<T.FullEntry>;
  /** In the order given. Unknown ids are left out. */
  fullEntries(ids: number[], options?: T.HtmlOptions): Promise<T.FullEntry[]>;
  /**
   * A mark made earlier, offline, gives its time as `at`, and does not undo a newer one.
   * Unknown ids are returned, and the others are marked.
   */
  mark(mark: T.Mark, ids: number[], options?: { at?: Date }): Promise<{ marked: number; unknown: number[] }>;
  /** A caller that may miss the result chooses the number for undoing it, at random. */
  markAllRead(filter?: T.EntryFilter, options?: { undo?: number }): Promise<T.Sweep>;
  /** Entries that have been marked since keep that mark. Gives the number that are unread again. */
  undoMarkAllRead(undo: number): Promise<number>;
  /** Remembers how many seconds of an entry's audio or video have been played. */
  setPosition(id: number, seconds: number): Promise<void>;
  /** Deletes read, unstarred entries placed more than `olderThan` milliseconds ago. They never come back. */
  prune(options: { olderThan: number; feed?: T.FeedRef }): Promise<number>;

  /** What needs the user's attention now, oldest first. */
  notices(): Promise<T.Notice[]>;
  /** Answers a `different-feed` notice. Gives the subscription to go on with: for `new`, the new one. */
  answer(notice: number, answer: T.NoticeAnswer): Promise<T.Subscription>;
  /** Puts away a notice that asks nothing. The feed still shows why it has stopped. */
  dismiss(notice: number): Promise<void>;

  /** Listens for this user's new entries or notices. Gives the function that stops listening. */
  on<Name extends keyof T.ReaderEvents>(name: Name, listener: (event: T.ReaderEvents[Name]) => void): () => void;

  readonly accounts: Accounts;
  readonly articles: Articles;
  readonly images: Images;
  readonly publications: Publications;
  readonly push: Push;
  readonly queries: Queries;
  readonly transfer: Transfer;

  close(): Promise<void>;
}

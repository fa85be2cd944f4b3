// The library's options and results. The records that it shares with REST are in src/model/.
import type { ArrivalKind } from "../lifecycle/arrivals.js";
import type { Notice } from "../model/notice.js";
import type { PollOutcome, RefreshResult } from "../model/refresh.js";

export type { ArrivalKind } from "../lifecycle/arrivals.js";
export type { EntrySummary, EntryVersion, FullEntry } from "../model/entry.js";
export type { FeedSettings } from "../model/feed-settings.js";
export type { Notice, NoticeAnswer, NoticeKind, Question } from "../model/notice.js";
export type { Backfill, PollOutcome, RefreshResult, Stats, Traffic } from "../model/refresh.js";
export type {
  FeedAccess,
  FoundFeed,
  HistoryKind,
  HistoryLine,
  Status,
  SubscribeOptions,
  Subscription,
  SubscriptionChanges,
} from "../model/subscription.js";

/** A subscription's id or URL. */
export type FeedRef = number | string;

/** Lists, counts and marking all share this. Every condition given must hold. */
export interface EntryFilter {
  feed?: FeedRef;
  /** With its subfolders. Case counts only between two folders that differ in nothing else. `null` is the feeds in no folder. */
  folder?: string | null;
  /** Only entries of feeds that were removed, which stay for their stars and tags. It outranks `feed` and `folder`. */
  ofRemovedFeeds?: boolean;
  /** `false` picks the read ones. Unless a feed, folder, tag, star or query is asked for too, quiet feeds are left out. */
  unread?: boolean;
  /** Leaves quiet feeds in. */
  withQuiet?: boolean;
  starred?: boolean;
  /** Only entries that are starred or tagged. */
  kept?: boolean;
  /** One of the user's own tags, in any case. */
  tag?: string;
  /** In the search language. */
  query?: string;
  /** Only ids above this one. */
  afterId?: number;
  /** Only ids up to this one. A page's `latestId` here spares what has arrived since. */
  upToId?: number;
  /** Inclusive. */
  arrivedSince?: Date;
  /** Inclusive. */
  arrivedUntil?: Date;
  /** Also the entries of the built-in feed of notices. Their `url` is null. */
  withNotices?: boolean;
}

export interface EntryPaging {
  /** 50 unless given. */
  limit?: number;
  cursor?: string;
  /** By each entry's place in the list or, as searches are unless told, by arrival (the id). */
  order?: "newest" | "oldest" | "latest-arrival" | "earliest-arrival";
}

export interface Page<Item> {
  items: Item[];
  /** Leads to the next page; null on the last. */
  cursor: string | null;
  /** No entry of the user had a higher id when the page was made. */
  latestId: number;
}

export interface ThumbnailOptions {
  /** Replaces the absolute URL of each entry's `thumbnail`, such as by that of a small copy. */
  rewriteThumbnail?: (url: string, feedId: number) => string;
}

export interface HtmlOptions extends ThumbnailOptions {
  /** Replaces the absolute URL of each picture, such as by a proxy's. */
  rewriteImage?: (url: string, feedId: number) => string;
  /** Ends `html` and `articleHtml` with the entry's audio, video and files, for apps that show nothing else. */
  attachments?: boolean;
}

export type Mark = "read" | "unread" | "starred" | "unstarred";

export interface Sweep {
  count: number;
  /** For `undoMarkAllRead`. */
  undo: number;
}

export interface RefreshOptions {
  /** These, now, whether due or not. */
  feeds?: FeedRef[];
  /** Every active feed, now. */
  all?: boolean;
  /** The feeds of all users. */
  everyone?: boolean;
  onProgress?: (progress: { done: number; total: number; outcome: PollOutcome }) => void;
  /** Ends the refresh early; what was not polled stays due. */
  signal?: AbortSignal;
}

export interface WorkOptions {
  signal: AbortSignal;
  onRefresh?: (result: RefreshResult) => void;
  onError?: (error: unknown) => void;
}

export interface Added {
  /** Ids of the new subscriptions. */
  added: number[];
  /** Ids of those that the user had already. */
  existing: number[];
  skipped: { title?: string; reason: string }[];
}

/** What happens in this process. Another process on the same database has its own events. */
export interface ReaderEvents {
  entries: { feedId: number; entryIds: number[]; kind: ArrivalKind };
  notice: Notice;
}

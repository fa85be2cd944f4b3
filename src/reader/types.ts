import type { Category, Enclosure, Person } from "../formats/model.js";
import type { HistoryKind, NoticeKind, Question, Status, Traffic } from "../lifecycle/types.js";

export type { HistoryKind, NoticeKind, Question, Status, Traffic };

/** A subscription's id or URL. */
export type FeedRef = number | string;

export interface Subscription {
  id: number;
  /** Never holds credentials. */
  url: string;
  /** The user's name for it, else the publisher's, else its host. */
  title: string;
  folder: string | null;
  siteUrl: string | null;
  description: string | null;
  status: Status;
  /** Why it is not polled, in a sentence. */
  stoppedBecause: string | null;
  unread: number;
  lastHttpStatus: number | null;
  lastError: string | null;
  lastPollAt: Date | null;
  nextPollAt: Date | null;
  /** Why the next poll is when it is, in a sentence. */
  nextPollReason: string | null;
  /** Minutes between polls, where the user has fixed them. */
  interval: number | null;
  /** Whether its entries may appear in the user's published feeds. */
  shareable: boolean;
  /** Whether each new entry's whole article is fetched. */
  fullText: boolean;
  /** The feed that shows notices to phone apps. Listed only on request. */
  builtIn: boolean;
}

export interface SubscriptionChanges {
  /** `null` goes back to the publisher's title. */
  title?: string | null;
  folder?: string | null;
  /** A new address, with credentials if it needs them. Entries and marks stay. */
  url?: string;
  /** Minutes, from 1 to a week's. `null` lets Godwit choose. */
  interval?: number | null;
  shareable?: boolean;
  fullText?: boolean;
}

/** A feed at an address, or named by the page there. */
export interface FoundFeed {
  url: string;
  title?: string;
}

/** What lists carry: plain text, no HTML. */
export interface EntrySummary {
  id: number;
  feedId: number;
  feedTitle: string;
  /** Empty where the publisher gave none. */
  title: string;
  /** Absolute `http` or `https`. */
  url: string | null;
  author: string | null;
  excerpt: string;
  /** The date that the publisher states. */
  published: Date | null;
  arrived: Date;
  read: boolean;
  starred: boolean;
}

export interface FullEntry extends EntrySummary {
  /** Safe, with absolute URLs. */
  html: string;
  /** The whole article from the entry's page, as safe HTML, once it has been fetched. */
  articleHtml: string | null;
  updated: Date | null;
  commentsUrl: string | null;
  image: string | null;
  authors: Person[];
  categories: Category[];
  enclosures: Enclosure[];
  /** Seconds of its audio or video that the user has played. */
  position: number;
}

export interface HtmlOptions {
  /** Replaces the absolute URL of each picture, such as by a proxy's. */
  rewriteImage?: (url: string, feedId: number) => string;
}

/** Lists, counts and marking all share this. Every condition given must hold. */
export interface EntryFilter {
  feed?: FeedRef;
  /** With its subfolders. `null` is the feeds in no folder. */
  folder?: string | null;
  /** Only entries of feeds that were removed, which stay for their stars. It outranks `feed` and `folder`. */
  ofRemovedFeeds?: boolean;
  /** `false` picks the read ones. */
  unread?: boolean;
  starred?: boolean;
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

export type Mark = "read" | "unread" | "starred" | "unstarred";

export interface Sweep {
  count: number;
  /** For `undoMarkAllRead`. */
  undo: number;
}

export interface Notice {
  id: number;
  feedId: number;
  kind: NoticeKind;
  message: string;
  at: Date;
  /** Of a `different-feed` notice. */
  question: Question | null;
  /** Of a `missing` notice: other feeds that its site names. */
  offers: FoundFeed[];
}

export type NoticeAnswer = "same" | "new" | "stay";

export interface HistoryLine {
  id: number;
  at: Date;
  kind: HistoryKind;
  message: string;
  from: string | null;
  to: string | null;
  /** Whether this is the move that `undoMove` would undo. */
  undoable: boolean;
}

export interface Stats {
  total: Traffic;
  /** UTC days, as YYYY-MM-DD, oldest first. */
  days: (Traffic & { day: string })[];
  /** Most bytes first. */
  feeds: (Traffic & { feedId: number; title: string })[];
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

export interface PollOutcome {
  feedId: number;
  title: string;
  url: string;
  /** `waiting`: not asked, since its host has asked for a pause. */
  result: "changed" | "unchanged" | "failed" | "waiting";
  status: Status;
  moved: boolean;
  added: number;
  updated: number;
  error: string | null;
}

export interface RefreshResult {
  polled: number;
  unchanged: number;
  failed: number;
  moved: number;
  stopped: number;
  waiting: number;
  /** Entries. */
  added: number;
  updated: number;
  requests: number;
  bytes: number;
  /** This machine's network seems to be down, so no feed was blamed. */
  offline: boolean;
  failures: PollOutcome[];
  /** Those that this refresh raised. */
  notices: Notice[];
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
  entries: { feedId: number; entryIds: number[] };
  notice: Notice;
}

import type { Cloud, Feed } from "../formats/model.js";
import type { NoticeKind, Question } from "../model/notice.js";
import type { HistoryKind, Status } from "../model/subscription.js";

/** What the rules know of a subscription, and may change. Times are milliseconds since 1970. */
export interface Tracked {
  url: string;
  status: Status;
  /** The publisher's. */
  title: string | null;
  description: string | null;
  siteUrl: string | null;
  permanentId: string | null;
  /** Whether it may reach private addresses. */
  private: boolean;
  /** Minutes, fixed by the user. */
  interval: number | null;
  polledAt: number | null;
  nextPollAt: number | null;
  lastHttpStatus: number | null;
  lastError: string | null;
  memory: Memory;
}

/** What one poll leaves for the next. It is stored as JSON. */
export interface Memory {
  /** When a whole document was last read. Unset until the first one. */
  fullAt?: number;
  cache?: Cache;
  /** What has hidden news or proved wrong, and is no longer used. */
  distrust?: Shortcut[];
  /** What ended the last poll early, if anything did. */
  cutShortBy?: Shortcut;
  /** When the latest entries were posted, in minutes since 1970, ascending. */
  posts?: number[];
  hints?: Hints;
  /** The longest interval allowed, for a feed that has outrun its polls. */
  ceiling?: number;
  scheduleReason?: string;
  failure?: Failure;
  /** When the last poll failed, if that was put down to this machine's network. */
  excusedAt?: number;
  sunset?: number;
  stoppedBecause?: string;
  /** The end marker that has stopped this feed once already. */
  endSeen?: string;
  /** Polls running on which the id changed. From two on it stays, and the id is no evidence. */
  idChanges?: number;
  formerUrls?: string[];
  /** Where temporary redirects have led, and what the feed calls itself. These too may hold a paid feed's secret. */
  otherUrls?: string[];
  /** Targets of moves that the user has undone. */
  refusedUrls?: string[];
  /** The address that the feed's last document named as its new one. */
  announcedUrl?: string;
  /** The open different-feed question is about this address. */
  askedAbout?: string;
  /** Entries came from another reader, and no whole document has been matched against them yet. */
  imported?: { readBefore?: number };
  iconUrl?: string;
  /** Where the feed offers to push from. */
  push?: { hub?: string; topic?: string; cloud?: Cloud };
  /** A push subscription holds until then, and polls are only a safety net. */
  pushedUntil?: number;
}

/** An unbroken run of failed polls. */
export interface Failure {
  since: number;
  count: number;
  /** The 404s that it ends in. */
  notFound?: { since: number; count: number };
  /** The `failing` notice has been raised. */
  noticed?: boolean;
  /** From `Retry-After`. */
  notBefore?: number;
}

export type Shortcut = "validators" | "digest";

/** What is known of the last whole body. */
export interface Cache {
  url: string;
  etag?: string;
  lastModified?: string;
  digest?: string;
  hash?: string;
  /** It listed no entry. */
  empty?: boolean;
  /** Bytes as sent, and decompressed. */
  wireSize: number;
  size: number;
}

export interface Hints {
  /** Milliseconds that the document asks to be left alone. */
  wait?: number;
  /** Milliseconds that the server's cache headers ask for. */
  fresh?: number;
  skipHours?: number[];
  skipDays?: string[];
}

export interface Hop {
  to: string;
  permanent: boolean;
  /** How the server said it: "HTTP 301", "an XML redirect". */
  by: string;
}

/** What the last response of a chain said beside its body. */
export interface Said {
  status?: number;
  etag?: string;
  lastModified?: string;
  /** Only one that was checked against the body. */
  digest?: string;
  /** The checksum header was wrong twice running. */
  badDigest?: boolean;
  /** Milliseconds. */
  freshFor?: number;
  retryAfter?: number;
  sunset?: number;
  hub?: string;
  topic?: string;
}

export interface Body {
  hash: string;
  wireSize: number;
  size: number;
}

/** How one poll ended, redirects of every kind followed. */
export type Answer = {
  /** Where the chain ended. */
  url: string;
  hops: Hop[];
  said: Said;
  /** Whether the chain stayed on private addresses. */
  private: boolean;
  /** The shortcuts that the last request could have ended by. */
  offered: Shortcut[];
  requests: number;
  bytes: number;
} & Outcome;

export type Outcome =
  /** `delta`: a 226, which lists only what is new. */
  | { kind: "feed"; feed: Feed; body: Body; delta: boolean }
  | { kind: "same-body"; body: Body }
  | { kind: "same-digest"; received: number }
  | { kind: "not-modified" }
  /** An XML redirect with an empty `newLocation`. */
  | { kind: "ended" }
  /** `offline`: this machine's network is at fault. */
  | { kind: "failure"; code: string; message: string; offline?: boolean };

export type FeedAnswer = Extract<Answer, { kind: "feed" }>;

export interface NewNotice {
  kind: NoticeKind;
  message: string;
  question?: Question;
  offers?: { url: string; title?: string }[];
}

export interface NewHistoryLine {
  kind: HistoryKind;
  message: string;
  from?: string;
  to?: string;
}

/** The part of a plan that is about the subscription. */
export interface Change {
  next: Tracked;
  /** Kinds of open notice to close, before `raise`. */
  clear: NoticeKind[];
  raise: NewNotice[];
  history: NewHistoryLine[];
}

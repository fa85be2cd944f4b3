import type { Cloud, Feed } from "../formats/model.js";
import type { FeedSettings } from "../model/feed-settings.js";
import type { NoticeKind, Question } from "../model/notice.js";
import type { Traffic } from "../model/refresh.js";
import type { FoundFeed, HistoryKind, Status } from "../model/subscription.js";

/** What the rules know of a subscription, and may change. Times are milliseconds since 1970. */
export interface FeedState {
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
  pollState: PollState;
  readonly settings?: FeedSettings;
}

/** What one poll leaves for the next. It is stored as JSON. */
export interface PollState {
  http: HttpState;
  schedule: ScheduleState;
  health: HealthState;
  identity: IdentityState;
  push: PushState;
  /** Entries came from another reader, and no whole document has been matched against them yet. */
  imported?: {
    readBefore?: number;
    /** They came from Godwit itself, but from a feed where it now follows a page, or the reverse. */
    otherSource?: boolean;
  };
  page?: PageState;
  iconUrl?: string;
}

/** Of a subscription that follows a web page. */
export interface PageState {
  /** The list that was read first, for where the user has named none. */
  selector?: string;
  /** Feeds that the page names and that have been offered, and when such feeds were last tried. */
  feedsSeen?: string[];
  lookedAt?: number;
}

/** What was found on a page that is read for its posts. */
export interface Listed {
  /** Best first. */
  lists: { selector: string; feed: Feed }[];
  namedFeeds: string[];
}

/** What lets a poll end early, and how far that is trusted. */
export interface HttpState {
  /** When a whole document was last read. Unset until the first one. */
  fullAt?: number;
  cache?: Cache;
  /** What has hidden news or proved wrong, and is no longer used. */
  distrust?: Shortcut[];
  /** What ended the last poll early, if anything did. */
  cutShortBy?: Shortcut;
  /** Checks of the shortcuts that have found nothing, since the last new entry. */
  emptyChecks?: number;
}

export interface ScheduleState {
  /** When the latest entries were posted, in minutes since 1970, ascending. */
  posts?: number[];
  hints?: Hints;
  /** Milliseconds for which an entry stays listed. */
  window?: number;
  /** The longest interval allowed, for a feed that has outrun its polls. */
  ceiling?: number;
  /** Why the next poll is when it is. */
  reason?: string;
  /** An import has put off the first poll until its entries are stored. */
  awaitsImport?: boolean;
  /** The latest periods from which entries may be missing. */
  gaps?: Period[];
}

export interface Period {
  from: number;
  to: number;
}

export interface HealthState {
  failure?: FailureStreak;
  /** When the last poll failed, if that was put down to this machine's network. */
  excusedAt?: number;
  sunset?: number;
  stoppedBecause?: string;
  /** The end marker that has stopped this feed once already. */
  endSeen?: string;
}

/** What the feed is recognised by, and the addresses that it has been at. */
export interface IdentityState {
  /** Polls running on which the id changed. From two on it stays, and the id is no evidence. */
  idChanges?: number;
  /** Polls that brought entries under its one title, or -1 once the title has changed. */
  steadyTitle?: number;
  /** The last document at its own address: where it ended, its number of entries, and short hashes of the first ones. */
  listed?: { url: string; count: number; sample: string };
  /** A redirect leads to a feed that is only somewhat like this one, and is followed on trial. */
  detour?: { url: string; since: number; permanent: boolean };
  formerUrls?: string[];
  /** Where temporary redirects have led, and what the feed calls itself. These too may hold a paid feed's secret. */
  otherUrls?: string[];
  /** Targets of moves that the user has undone. */
  refusedUrls?: string[];
  /** The address that the feed's last document named as its new one. */
  announcedUrl?: string;
  /** The open different-feed question is about this address. */
  askedAbout?: string;
}

export interface PushState {
  /** Where the feed offers to push from. */
  offer?: { hub?: string; topic?: string; cloud?: Cloud };
  /** While a push subscription holds, polls are only a safety net. */
  lease?: Period;
  /** When the hub last had the feed polled. */
  notifiedAt?: number;
  /** A poll has found an entry that the hub did not push. */
  distrusted?: boolean;
}

/** An unbroken run of failed polls. */
export interface FailureStreak {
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
export interface ResponseHints {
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
export type FetchResult = {
  /** Where the chain ended. */
  url: string;
  hops: Hop[];
  response: ResponseHints;
  /** Whether the chain stayed on private addresses. */
  private: boolean;
  /** The shortcuts that the last request could have ended by. */
  offered: Shortcut[];
  cost: Cost;
  listed?: Listed;
} & Outcome;

export type Cost = Pick<Traffic, "requests" | "bytes" | "handshakes" | "resumedHandshakes">;

export type Outcome =
  /** `delta`: a 226, which lists only what is new. */
  | { kind: "feed"; feed: Feed; body: Body; delta: boolean }
  | { kind: "same-body"; body: Body }
  | { kind: "same-digest"; received: number }
  | { kind: "not-modified" }
  /** An XML redirect with an empty `newLocation`. */
  | { kind: "ended" }
  /** A host on the way has asked for a pause, which is no fault of the feed's. */
  | { kind: "host-paused"; until: number; message: string }
  /** `offline`: this machine's network is at fault. */
  | { kind: "failure"; code: string; message: string; offline?: boolean };

export type FetchedFeed = Extract<FetchResult, { kind: "feed" }>;

export interface NewNotice {
  kind: NoticeKind;
  message: string;
  question?: Question;
  offers?: FoundFeed[];
}

export interface NewHistoryLine {
  kind: HistoryKind;
  message: string;
  from?: string;
  to?: string;
}

/** The part of a plan that is about the subscription. */
export interface Change {
  next: FeedState;
  /** Kinds of open notice to close, before `raise`. */
  clear: NoticeKind[];
  raise: NewNotice[];
  history: NewHistoryLine[];
}

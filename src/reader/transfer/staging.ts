// The one shape into which every source puts its feeds, entries and rules, before any of it is stored.
import { setImmediate } from "node:timers/promises";
import { isForeseen } from "../../errors.js";
import type { Entry } from "../../formats/model.js";
import { parseHttpUrl, takeCredentials } from "../../http/url.js";
import { keyOf, type Matchable, textClue, toItem } from "../../lifecycle/items.js";
import type { FeedSettings } from "../../model/feed-settings.js";
import { Spool, type Spooled } from "../../store/spool.js";
import type { RecordOf } from "./export-format.js";
import { checkCount, LIMITS } from "./limits.js";
import type { Imported } from "./types.js";

/** What a source says of a feed. */
export interface FeedFacts {
  /** The publisher's. */
  title?: string;
  /** The user's, as far as anyone can tell. */
  customTitle?: string;
  siteUrl?: string;
  folder?: string;
  paused?: boolean;
  /** Minutes between polls. */
  interval?: number;
  login?: { name: string; password: string };
  headers?: [name: string, value: string][];
  settings?: Partial<FeedSettings>;
  /** Its settings that Godwit does not have, in words. */
  leftBehind?: string[];
  /** It is from a list, where an address may lack its scheme. */
  typed?: boolean;
  /** Its title and folder also go to a subscription that the user has already, and that has none. */
  namesExisting?: boolean;
  /** The user follows it. Of any other feed only what is starred or tagged is kept, unless it is subscribed to here. */
  subscribe?: boolean;
  /** Why it cannot be followed. */
  refusal?: string;
  /** The source has had every entry up to this time, so one that it no longer holds is done with. */
  seenUpTo?: number;
  /** From a full export. */
  record?: RecordOf<"subscription">;
}

export interface SourceFeed extends FeedFacts {
  number: number;
  address: string;
  /** It has an entry that is starred or tagged. */
  hasKept: boolean;
  /** The folders of each further line that lists it. */
  repeats: (string | undefined)[];
  /** The subscription that it goes into, once that is found or made. */
  subscriptionId?: number;
  /** That subscription's, when the feed's entries were last matched against it. */
  revision?: number;
}

/** What a report calls a feed. An address may hold a secret, so only its host is shown. */
export const titleOf = ({ record, customTitle, title, address }: SourceFeed): string | undefined =>
  (record ? (record.customTitle ?? record.title) : (customTitle ?? title)) ?? parseHttpUrl(address)?.hostname;

/** Gives the reason if `work` is refused, since one part that cannot be taken over never stops an import. */
export async function refusalOf(work: () => unknown): Promise<string | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (!isForeseen(error)) throw error;
    return error.message;
  }
}

/** Another reader's rule, for one `feed`, for a `folder`, or for all feeds `except` some. */
interface SourceRule {
  from: string;
  feed?: SourceFeed;
  folder?: string;
  except?: SourceFeed[];
  /** As the user knows it, such as “block rule …”. */
  written: string;
  /** None where no search means the same. */
  query: string | undefined;
  action?: "read" | "starred";
  tag?: string;
}

/** Another reader's entry. */
export interface SourceEntry extends Partial<Entry> {
  read: boolean;
  starred: boolean;
  tags?: string[];
  /** Where the source has only the hash of the id. */
  key?: string;
  position?: number;
  /** When the source fetched it, if the source holds the feed's whole recent past. */
  seenAt?: number;
}

/** `marker` is a key that only an import gives, by which the same source finds the entry whatever became of it. */
export type Head = Matchable & { marker?: string; tagged?: boolean };
export type Body = Pick<RecordOf<"entry">, "html" | "details" | "placedAt" | "datedAt"> &
  Partial<RecordOf<"entry">> & { pruned?: boolean };

/** Readers build ids from links, dates and hashes where a feed has none, and rewrite those that look like links. */
function mayBeMadeUp({ id, url }: SourceEntry): boolean {
  return !id || /^(?:https?:|\/|urn:sha1:|[\da-f]{32,}$)/i.test(id) || Boolean(url?.endsWith(id));
}

/** Collects what a source holds, on the disk, so that nothing is stored from a source that turns out to be broken. */
export class Intake {
  readonly spool = new Spool<Head, Body>();
  readonly feeds = new Map<string, SourceFeed>();
  readonly skipped: Imported["skipped"] = [];
  readonly notes: Imported["notes"] = [];
  readonly warnings: string[] = [];
  readonly rules: SourceRule[] = [];
  readonly destinations: RecordOf<"destination">[] = [];
  readonly queries: RecordOf<"query">[] = [];
  readonly publications: RecordOf<"publication">[] = [];
  /** From the ids of an export's notices to their ids here. */
  readonly noticeIds = new Map<number, number>();
  /** The spool's rows whose stored entry has another title or text. */
  readonly reworded = new Set<number>();
  /** How many were left out, as they have no link, title or text. */
  blankEntries = 0;
  #entries = 0;

  constructor(readonly now: number) {}

  /** The feed at an address. Of facts given twice, the first stand. */
  feed(address: string, facts: FeedFacts = {}): SourceFeed {
    const url = parseHttpUrl(address);
    const inAddress = url && takeCredentials(url);
    const login = inAddress ? { name: inAddress.username, password: inAddress.password } : facts.login;
    const name = facts.record ? `${facts.record.id}` : (url?.href ?? address);
    const feed = this.feeds.get(name) ?? { number: this.feeds.size, address, hasKept: false, repeats: [] };
    this.feeds.set(name, feed);
    checkCount("feeds", this.feeds.size, LIMITS.feeds);
    for (const [fact, value] of Object.entries({ ...facts, login })) {
      if (!feed[fact as keyof FeedFacts]) Object.assign(feed, { [fact]: value });
    }
    return feed;
  }

  /** A line of a list of subscriptions. */
  listed(address: string, facts: FeedFacts): SourceFeed {
    const before = this.feeds.size;
    const feed = this.feed(address, { subscribe: true, typed: true, ...facts });
    if (this.feeds.size === before) feed.repeats.push(facts.folder);
    return feed;
  }

  async add(feed: SourceFeed, given: SourceEntry): Promise<void> {
    const { read, starred, position, seenAt } = given;
    // Newsboat takes the title for the id of an entry that has nothing else. A scraper makes its ids up.
    const hasId = (given.url || given.id !== given.title) && !feed.settings?.page;
    const id = hasId ? given.id : undefined;
    const item = toItem({ authors: [], contributors: [], categories: [], enclosures: [], ...given, id });
    const { entry, details, html, ...sought } = item;
    const key = given.key ?? item.keys[0] ?? "";
    const sure = (given.key || id) && (key === keyOf(item.url ?? "") || !mayBeMadeUp(given));
    // Miniflux gives the site's link to an entry that has none, and that Godwit knows by its text.
    const byText = !sure && (!item.url || item.url === feed.siteUrl) ? [keyOf(textClue(item))] : [];
    const marker = keyOf(["imported", key, item.url, item.title, item.published, id ? "" : item.bodyHash].join("\n"));
    const head: Head = { marker, ...sought, keys: [...new Set([key, ...byText])], hash: sure ? item.hash : "" };
    if (given.key) head.keyedBy = "id";
    const datedAt = Math.min(item.published ?? this.now, this.now);
    // A moment earlier, as a feed that gives only days may get another entry of that date.
    if (seenAt && item.published && item.published <= seenAt) feed.seenUpTo = Math.max(feed.seenUpTo ?? 0, datedAt - 1);
    const tags = given.tags?.filter(Boolean).map((name) => ({ name, at: 0 }));
    const body = { html, details, placedAt: datedAt, datedAt, position, tags };
    await this.stage(feed, marker, datedAt, { read, starred, head, body });
  }

  /** Entries are stored in the order of `place`, and get their ids in it. */
  async stage(feed: SourceFeed, identity: string, place: number, entry: Omit<Spooled<Head, Body>, "row" | "feed">) {
    const tagged = entry.body.tags?.length ? true : undefined;
    this.spool.add(identity, place, { feed: feed.number, ...entry, head: { tagged, ...entry.head } });
    feed.hasKept ||= entry.starred || Boolean(tagged);
    checkCount("entries", ++this.#entries, LIMITS.entries);
    // Lets a server answer other requests.
    if (this.#entries % 200 === 0) await setImmediate();
  }

  /** Whether the source has nothing that a feed's first poll should wait for. */
  isOnlyFeeds(): boolean {
    const hasPast = [...this.feeds.values()].some(({ seenUpTo, record }) => seenUpTo || record);
    return this.#entries + this.rules.length === 0 && !hasPast;
  }

  leaveBehind(title: string | undefined, settings: string[]): void {
    if (settings.length > 0) this.notes.push({ title, reason: `Left behind: ${[...new Set(settings)].join("; ")}.` });
  }
}

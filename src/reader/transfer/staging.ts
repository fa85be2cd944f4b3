import { setImmediate } from "node:timers/promises";
import type { Credentials } from "../../credentials.js";
import type { Entry } from "../../formats/model.js";
import { parseHttpUrl, takeCredentials } from "../../http/url.js";
import { keyOf, type Matchable, textClue, toItem } from "../../lifecycle/items.js";
import { Spool } from "../../store/spool.js";
import type { Added } from "../types.js";
import type { EntryRecord, PublicationRecord, QueryRecord, SubscriptionRecord } from "./export-format.js";
import { checkCount, LIMITS } from "./limits.js";

/** What a source says of a feed. */
export interface FeedFacts {
  /** The publisher's. */
  title?: string;
  /** The user's, as far as anyone can tell. */
  customTitle?: string;
  siteUrl?: string;
  folder?: string;
  paused?: boolean;
  credentials?: Omit<Credentials, "origin">;
  /** The user follows it. Of any other feed only the stars are kept, unless it is subscribed to here. */
  subscribe?: boolean;
  /** Why it cannot be followed. */
  refusal?: string;
  /** The source has had every entry up to this time, so one that it no longer holds is done with. */
  seenUpTo?: number;
  /** From a full export. */
  record?: SubscriptionRecord;
}

export interface SourceFeed extends FeedFacts {
  number: number;
  address: string;
  hasStars: boolean;
}

/** Another reader's entry. */
export interface SourceEntry extends Partial<Entry> {
  read: boolean;
  starred: boolean;
  /** Where the source has only the hash of the id. */
  key?: string;
  position?: number;
  /** When the source fetched it, if the source holds the feed's whole recent past. */
  seenAt?: number;
}

/** `marker` is a key that only an import gives, by which the same source finds the entry whatever became of it. */
export type Head = Matchable & { marker?: string };
export type Body = Pick<EntryRecord, "html" | "details" | "placedAt" | "datedAt"> &
  Partial<EntryRecord> & { pruned?: boolean };

/** Readers build ids from links, dates and hashes where a feed has none, and rewrite those that look like links. */
function mayBeMadeUp({ id, url }: SourceEntry): boolean {
  return !id || /^(?:https?:|\/|[\da-f]{32,}$)/i.test(id) || Boolean(url?.endsWith(id));
}

/** Collects what a source holds, on the disk, so that nothing is stored from a source that turns out to be broken. */
export class Intake {
  readonly spool = new Spool<Head, Body>();
  readonly feeds = new Map<string, SourceFeed>();
  readonly skipped: Added["skipped"] = [];
  readonly queries: QueryRecord[] = [];
  readonly publications: PublicationRecord[] = [];
  readonly #counted = new Map<string, number>();
  #entries = 0;

  constructor(readonly now: number) {}

  /** The feed at an address. Of facts given twice, the first stand. */
  feed(address: string, facts: FeedFacts = {}): SourceFeed {
    const url = parseHttpUrl(address);
    const credentials = (url && takeCredentials(url)) ?? facts.credentials;
    const name = facts.record ? `${facts.record.id}` : (url?.href ?? address);
    const feed = this.feeds.get(name) ?? { number: this.feeds.size, address, hasStars: false };
    this.feeds.set(name, feed);
    checkCount("feeds", this.feeds.size, LIMITS.feeds);
    for (const [fact, value] of Object.entries({ ...facts, credentials })) {
      if (!feed[fact as keyof FeedFacts]) Object.assign(feed, { [fact]: value });
    }
    return feed;
  }

  async add(feed: SourceFeed, given: SourceEntry): Promise<void> {
    const { read, starred, position, seenAt } = given;
    // Newsboat takes the title for the id of an entry that has nothing else.
    const id = given.url || given.id !== given.title ? given.id : undefined;
    const item = toItem({ authors: [], contributors: [], categories: [], enclosures: [], ...given, id });
    const { entry, details, html, ...sought } = item;
    const key = given.key ?? item.keys[0] ?? "";
    const sure = (given.key || id) && (key === keyOf(item.url ?? "") || !mayBeMadeUp(given));
    // Miniflux gives the site's link to an entry that has none, and that Godwit knows by its text.
    const byText = !sure && (!item.url || item.url === feed.siteUrl) ? [keyOf(textClue(item))] : [];
    const marker = keyOf(["imported", key, item.url, item.title, item.published, id ? "" : item.bodyHash].join("\n"));
    const keys = [...new Set([key, ...byText])];
    const head: Head = {
      ...sought,
      keys,
      keyedBy: given.key ? "id" : item.keyedBy,
      hash: sure ? item.hash : "",
      marker,
    };
    const datedAt = Math.min(item.published ?? this.now, this.now);
    // A moment earlier, as a feed that gives only days may get another entry of that date.
    if (seenAt && item.published && item.published <= seenAt) feed.seenUpTo = Math.max(feed.seenUpTo ?? 0, datedAt - 1);
    const body = { html, details, placedAt: datedAt, datedAt, position };
    await this.stage(feed, marker, datedAt, { read, starred, head, body });
  }

  /** Entries are stored in the order of `place`, and get their ids in it. */
  async stage(
    feed: SourceFeed,
    identity: string,
    place: number,
    entry: { read: boolean; starred: boolean; head: Head; body: Body },
  ): Promise<void> {
    this.spool.add(identity, place, { feed: feed.number, ...entry });
    feed.hasStars ||= entry.starred;
    checkCount("entries", ++this.#entries, LIMITS.entries);
    // Lets a server answer other requests.
    if (this.#entries % 200 === 0) await setImmediate();
  }

  /** Notes a thing that is left out, for a line that counts them all. */
  leaveOut(reason: string): void {
    this.#counted.set(reason, (this.#counted.get(reason) ?? 0) + 1);
  }

  report(): Added["skipped"] {
    return [...this.skipped, ...[...this.#counted].map(([reason, count]) => ({ reason: `${reason}: ${count}.` }))];
  }
}

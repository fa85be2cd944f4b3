// The facade: all that the library, the command and the server can do for a user.

import { GodwitError } from "../errors.js";
import { findUser } from "../store/users.js";
import * as accounts from "./accounts/index.js";
import { backfill } from "./articles/backfill.js";
import { fetchArticle } from "./articles/fetch-article.js";
import { type Bound, bind, type Context } from "./context.js";
import * as destinations from "./destinations/index.js";
import { entry, fullEntries, versions } from "./entries/full.js";
import { changedEntries, countEntries, entries, entryIds, newestArrivals, search } from "./entries/list.js";
import { mark, markAllRead, setPosition, undoMarkAllRead } from "./entries/marks.js";
import { prune } from "./entries/prune.js";
import { fetchImage, fetchThumbnail } from "./images/pictures.js";
import { late } from "./late.js";
import { answer, dismiss, notices } from "./notices/answer.js";
import { save } from "./pages/save.js";
import { publications } from "./publications/index.js";
import * as push from "./push/index.js";
import { refresh } from "./refresh/refresh.js";
import { work } from "./refresh/worker.js";
import * as queries from "./rules/saved-queries.js";
import { discover, readFeed as fetchFeed } from "./subscriptions/discover.js";
import { edit, history, pause, remove, resume, resumeAll, undoMove } from "./subscriptions/edit.js";
import { moveToFolder, renameFolder } from "./subscriptions/folders.js";
import { feed, feeds } from "./subscriptions/list.js";
import { stats } from "./subscriptions/stats.js";
import { subscribe } from "./subscriptions/subscribe.js";
import * as tags from "./tags/tags.js";
import { transfer } from "./transfer/index.js";
import type { ReaderEvents } from "./types.js";

const opml = () => import("./transfer/sources/opml.js");

const methods = {
  /**
   * Subscribes to a feed, to the first feed that a page or its site has or, with `page`, to the page's list of posts.
   * Where the user has that feed already, it gives that subscription, resumed if it had stopped.
   */
  subscribe,
  /** The feed at an address, or those that its page or site has. With `page`, the page's lists. Stores nothing. */
  discover,
  /** Keeps any page's article as a starred entry. Of a page that gives none, it keeps the link. */
  save,
  /** Fetches and parses one feed. Stores nothing. */
  fetchFeed,
  /** Adds subscriptions without fetching them; they are due at once. One bad line never stops the others. */
  addSubscriptions: late(async () => (await opml()).addSubscriptions),
  /** The subscriptions and their folders, without credentials. */
  exportOpml: late(async () => (await opml()).exportOpml),

  /** By folder, then title. `ids` picks some, and leaves out those that are unknown. */
  feeds,
  /** The id of a feed that was merged into another, and a former URL, lead to today's subscription. */
  feed,
  edit,
  /** With `null`, the folder's feeds stay, in no folder. */
  renameFolder,
  /** Moves feeds into a folder, or with `null` out of any. Rules follow a folder that this empties. */
  moveToFolder,
  pause,
  /** Makes a stopped feed active, and due at once. */
  resume,
  /** Resumes these feeds or, without any, all that are gone, missing or finished. */
  resumeAll,
  /** Deletes the subscription and its entries, but for the starred and tagged ones. */
  remove,
  /** Oldest first. */
  history,
  /** Goes back to the address before the last move, and does not make that move again. */
  undoMove,

  /** Polls what is due. Never a stopped feed, nor before its host's `Retry-After`. */
  refresh,
  /** Refreshes all users' feeds as they fall due, until `signal` aborts. No error ends it. */
  work,
  /** Requests and bytes spent and saved in the last `days`, 30 unless given. */
  stats,

  entries,
  entryIds,
  countEntries,
  /** By feed id, when the entry at the top of that feed's list arrived. Feeds without entries are left out. */
  newestArrivals,
  /** Latest arrivals first. No text is a syntax error. */
  search,
  /** The id of an entry that was merged into another leads to that one. */
  entry,
  /** In the order given. Unknown ids are left out. */
  fullEntries,
  /** Entries that were edited, starred, unstarred, tagged, marked unread, played or given an article since the cursor `after`. */
  changedEntries,
  /** An entry's titles and texts as the publisher changed them, oldest first, the latest included. */
  versions,
  /**
   * A mark made earlier, offline, gives its time as `at`, and does not undo a newer one.
   * Unknown ids are returned, and the others are marked.
   */
  mark,
  /** A caller that may miss the result chooses the number for undoing it, at random. */
  markAllRead,
  /** Entries that have been marked since keep that mark. Gives the number that are unread again. */
  undoMarkAllRead,
  /** Remembers how many seconds of an entry's audio or video have been played. With `at`, a newer place stands. */
  setPosition,
  /** Deletes read entries, neither starred nor tagged, placed more than `olderThan` milliseconds ago. They never come back. */
  prune,

  /** What needs the user's attention now, oldest first. */
  notices,
  /**
   * Answers a `different-feed` notice, or takes a notice's offer of a `page` or a `feed`.
   * Gives the subscription to go on with: for `new`, the new one.
   */
  answer,
  /** Puts away a notice that asks nothing. The feed still shows why it has stopped. */
  dismiss,
};

const articles = {
  /** Fetches an entry's page, anew if it has been before, and keeps its main content as `articleHtml`. */
  fetch: fetchArticle,
  /** Follows a feed's links to its older entries, which arrive as read. It throws only if it cannot begin. */
  backfill,
};

const images = {
  /** A picture of at most 15 MB, for a proxy. Fails with `not-an-image`, or with the request's own code. */
  fetch: fetchImage,
  /** As `fetch`, scaled down to fit 640 by 640 pixels. SVG is never scaled, and comes as it is. */
  thumbnail: fetchThumbnail,
  /**
   * A feed's icon, fetched on first use and kept for a month. Null where there is none.
   * After `patience` milliseconds it gives what is stored, and the fetch goes on.
   */
  icon: late(async () => (await import("./images/icons.js")).icon),
};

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
export interface Reader extends Bound<typeof methods> {
  readonly userId: number;
  /** The same database as another user sees it, by name or id. Both share one connection and one `close`. */
  as(user: string | number): Promise<Reader>;
  /** The reader's clock. */
  now(): Date;
  /** Listens for this user's new entries or notices. Gives the function that stops listening. */
  on<Name extends keyof ReaderEvents>(name: Name, listener: (event: ReaderEvents[Name]) => void): () => void;
  close(): Promise<void>;

  /**
   * Users, sessions and app passwords. Who may manage users is for the caller to decide.
   * `publicUrl` is where users reach this server, if that was given.
   */
  readonly accounts: Bound<typeof accounts> & { publicUrl: string | undefined };
  /** More than a feed's own document gives: whole articles, and older entries. */
  readonly articles: Bound<typeof articles>;
  /** Pictures, fetched with the rights of the subscription that names them. */
  readonly images: Bound<typeof images>;
  /** The feeds that the user publishes. */
  readonly publications: Bound<typeof publications>;
  /**
   * WebSub and RSS clouds. Given a public URL, `work` subscribes, and hubs call `PUBLIC_URL/push/TOKEN`.
   * A program with a server of its own hands those calls to `verify` and `receive`. Only `status` is about one user.
   */
  readonly push: Bound<typeof push>;
  /** Saved searches and rules. `search(saved.query)` lists one's entries. */
  readonly queries: Bound<typeof queries>;
  /** Where entries are sent, and their deliveries. A destination is given by its name or its id. */
  readonly destinations: Bound<typeof destinations>;
  /** The user's own tags. `entries({ tag })` lists a tag's entries. */
  readonly tags: Bound<typeof tags>;
  /** Import, export and backup. */
  readonly transfer: Bound<typeof transfer>;
}

/** Gives each user's reader on one database. Without a name or id, that of the first user. */
export function readersOn(shared: Omit<Context, "userId">, close: Reader["close"]) {
  const readers = new Map<unknown, Reader>();

  async function as(user?: string | number): Promise<Reader> {
    const userId = readers.get(user)?.userId ?? (await findUser(shared.store, user))?.id;
    if (!userId) throw new GodwitError("not-found", `There is no user ${user}.`);
    const reader = readers.get(userId) ?? create({ ...shared, userId });
    readers.set(userId, reader);
    return reader;
  }

  const create = (context: Context): Reader => ({
    userId: context.userId,
    as,
    now: () => new Date(context.now()),
    on: (name, listener) => context.events.on(context.userId, name, listener),
    close,
    ...bind(context, methods),
    accounts: { ...bind(context, accounts), publicUrl: context.settings.publicUrl },
    articles: bind(context, articles),
    images: bind(context, images),
    publications: bind(context, publications),
    push: bind(context, push),
    queries: bind(context, queries),
    destinations: bind(context, destinations),
    tags: bind(context, tags),
    transfer: bind(context, transfer),
  });

  return as;
}

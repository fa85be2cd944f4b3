import type { ForeignDatabase } from "../../../store/other-readers.js";
import type { Intake, SourceFeed } from "../staging.js";
import * as read from "./values.js";

/** RSS or Atom, the same when forced, and JSON Feed. The other kinds scrape a page. */
const FEED_KINDS = [0, 2, 25];

function credentialsIn(httpAuth: unknown) {
  const pair = read.unescaped(Buffer.from(read.text(httpAuth) ?? "", "base64"));
  const [, username, password = ""] = /^([^:]+):(.*)$/s.exec(pair ?? "") ?? [];
  return username ? { username, password } : undefined;
}

/** FreshRSS stores all text but the content HTML-escaped, ids and links too. */
export async function readFreshRss(intake: Intake, database: ForeignDatabase): Promise<void> {
  const folders = new Map([...database.rows("category")].map(({ id, name }) => [id, read.unescaped(name)]));
  const feeds = new Map<unknown, SourceFeed>();
  for (const row of database.rows("feed")) {
    const feed = intake.feed(read.unescaped(row.url) ?? "", {
      subscribe: true,
      refusal: FEED_KINDS.includes(Number(row.kind ?? 0))
        ? undefined
        : "It is a FreshRSS scraper of a web page, not a feed.",
      customTitle: read.unescaped(row.name),
      siteUrl: read.unescaped(row.website),
      folder: folders.get(row.category),
      // That is how it marks a muted feed.
      paused: Number(row.ttl) < 0,
      credentials: credentialsIn(row.httpAuth),
    });
    feeds.set(row.id, feed);
  }
  for (const _ of database.rows("entrytag")) intake.leaveOut(read.LABELS);

  // The second table holds what its last refresh has not yet moved to the first.
  for (const table of ["entry", "entrytmp"]) {
    for (const row of database.rows(table)) {
      const enclosures = read.list(read.fields(read.jsonIn(row.attributes)).enclosures).map(read.fields);
      await intake.add(feeds.get(row.id_feed) ?? intake.feed(""), {
        id: read.unescaped(row.guid),
        url: read.unescaped(row.link),
        title: read.unescaped(row.title),
        content: read.text(row.content),
        published: read.date(row.date),
        authors: read.authors(read.unescaped(row.author)?.split(";") ?? []),
        categories: read.categories(read.unescaped(row.tags)?.split(/(?:^|\s)#/) ?? []),
        enclosures: enclosures.flatMap(({ url, type, length }) => read.enclosure(read.unescaped(url), type, length)),
        read: Number(row.is_read) === 1,
        starred: Number(row.is_favorite) === 1,
        // An id is the microsecond at which the entry came.
        seenAt: Number(row.id) > 1e15 ? Math.floor(Number(row.id) / 1000) : intake.now,
      });
    }
  }
}

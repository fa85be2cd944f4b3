// What other readers keep of a feed. Each source takes feeds as `{ url, title, folder, entries }`, with entries as
// `item()` makes them, plus `read` and `starred`, and does to them what that reader does.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import Database from "better-sqlite3";
import { feedServer } from "./feed-server.js";
import { scratchFolder } from "./reader.js";

export const MINIFLUX_KEY = "k3y-of-miniflux";
const FETCHED = Date.parse("2026-03-01T00:00:00Z");

const digest = (algorithm, text) => createHash(algorithm).update(text).digest("hex");
const escaped = (text = "") => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const seconds = ({ date }) => (date ? Date.parse(date) : FETCHED) / 1000;
const rewritten = ({ body = "" }) => `<div data-sanitized>${body}</div>`;
const numbered = (feeds) =>
  feeds
    .flatMap((feed, index) => feed.entries.map((entry) => ({ ...entry, feed, feedId: index + 1 })))
    .map((entry, index) => ({ ...entry, number: index + 1 }));
const freshRssGuid = ({ id, url, title }) => escaped(id?.replace(/[^ -~]/g, "")) || digest("sha1", `${url}${title}`);

/** A ZIP of files by name. `size` is the one that each states, if that is not to be its own. */
export function zipOf(files, size = undefined) {
  const numbers = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [parts, directory] = [[], []];
  for (const [text, bytes] of Object.entries(files)) {
    const [name, packed] = [Buffer.from(text), deflateRawSync(bytes)];
    // Version 2.0, no flags, deflated, no time; then the checksum and the lengths.
    const head = Buffer.concat([
      Buffer.from([20, 0, 0, 0, 8, 0]),
      numbers(0, crc32(bytes), packed.length, size ?? bytes.length, name.length),
    ]);
    const offset = numbers(Buffer.concat(parts).length);
    directory.push(Buffer.from("PK\x01\x02\x14\0"), head, Buffer.alloc(10), offset, name);
    parts.push(Buffer.from("PK\x03\x04"), head, name, packed);
  }
  const [members, list] = [Buffer.concat(parts), Buffer.concat(directory)];
  const end = numbers(0x06054b50, 0, Object.keys(files).length * 0x10001, list.length, members.length);
  return Buffer.concat([members, list, end, Buffer.alloc(2)]);
}

function database(name, schema, tables) {
  const path = join(scratchFolder(), name);
  const db = new Database(path).exec(`${schema}; begin`);
  for (const [table, rows] of Object.entries(tables)) {
    const insert = rows[0] && db.prepare(`insert into ${table} values (${rows[0].map(() => "?")})`);
    for (const row of rows) insert.run(row);
  }
  db.exec("commit").close();
  return path;
}

const labelsIn = (feeds) => [...new Set(feeds.flatMap(({ entries }) => entries.flatMap(({ labels = [] }) => labels)))];

/** A feed's `row` has further columns. `attributes` are those of categories and labels, by their names. */
export const freshRssDatabase = (feeds, attributes = {}) =>
  database(
    "db.sqlite",
    `create table category (id integer primary key, name text, attributes text);
    create table tag (id integer primary key, name text, attributes text);
    create table entrytag (id_tag int, id_entry bigint);
    create table feed (id integer primary key, url text, kind int, category int, name text, ttl int, httpAuth text,
      priority int, pathEntries text, attributes text);
    create table entry (id bigint, guid text, title text, author text, content text, link text, date int,
      is_read boolean, is_favorite boolean, id_feed int, tags text, attributes text)`,
    {
      category: feeds.flatMap(({ folder }, index) =>
        folder ? [[index + 1, escaped(folder), JSON.stringify(attributes[folder] ?? [])]] : [],
      ),
      tag: labelsIn(feeds).map((name, id) => [id, escaped(name), JSON.stringify(attributes[name] ?? [])]),
      entrytag: numbered(feeds).flatMap(({ labels = [], number }) =>
        labels.map((name) => [labelsIn(feeds).indexOf(name), FETCHED * 1000 + number]),
      ),
      feed: feeds.map(({ url, title, scraper, paused, auth = "", row = {} }, index) => [
        ...[
          index + 1,
          escaped(url),
          scraper ? 10 : 0,
          index + 1,
          escaped(title),
          paused ? -3600 : (row.ttl ?? 0),
          btoa(auth),
        ],
        ...[row.priority ?? 10, escaped(row.pathEntries), JSON.stringify(row.attributes ?? [])],
      ]),
      entry: numbered(feeds).map((entry) => [
        ...[FETCHED * 1000 + entry.number, freshRssGuid(entry), escaped(entry.title), ";Ann; Bo", rewritten(entry)],
        ...[escaped(entry.url), seconds(entry), +!!entry.read, +!!entry.starred, entry.feedId, "#soil #open air", "[]"],
      ]),
    },
  );

export const newsboatCache = (feeds) =>
  database(
    "cache.db",
    `create table rss_feed (rssurl text, url text, title text);
    create table rss_item (guid text, title text, url text, feedurl text, pubDate int, content text, unread int, flags text)`,
    {
      rss_feed: feeds.map(({ url, title = "" }) => [url, "https://example.org/", title]),
      rss_item: numbered(feeds).map((entry) => {
        const { id, url = "", title = "", date, body = "" } = entry;
        const guid = id ?? (url ? url + (date ? new Date(date).toUTCString() : "") : title);
        return [guid, title, url, entry.feed.url, seconds(entry), body, +!entry.read, entry.starred ? "s" : ""];
      }),
    },
  );

const streamItem = (entry, user) => ({
  id: `tag:google.com,2005:reader/item/${entry.number.toString(16).padStart(16, "0")}`,
  crawlTimeMsec: `${FETCHED}`,
  published: seconds(entry),
  title: escaped(entry.title),
  alternate: [{ href: entry.url ?? "", type: "text/html" }],
  content: { content: rewritten(entry) },
  categories: ["reading-list", entry.read && "read", entry.starred && "starred"]
    .filter(Boolean)
    .map((state) => `user/${user}/state/com.google/${state}`),
  origin: { streamId: `feed/${entry.feed.url}`, title: escaped(entry.feed.title) },
});

export const googleReaderJson = (feeds, stream = "reading-list") =>
  Buffer.from(
    JSON.stringify(
      { id: `user/1005/state/com.google/${stream}`, items: numbered(feeds).map((entry) => streamItem(entry, 1005)) },
      null,
      1,
    ),
  );

export function freshRssZip(feeds) {
  const all = numbered(feeds);
  const stream = (type, entries) => {
    const items = entries.map((entry) => ({
      ...streamItem(entry, "-"),
      guid: freshRssGuid(entry),
      categories: [...streamItem(entry, "-").categories, ...(entry.labels ?? []).map((name) => `user/-/label/${name}`)],
      origin: { streamId: `feed/${entry.feedId}`, title: escaped(entry.feed.title), feedUrl: entry.feed.url },
    }));
    return Buffer.from(JSON.stringify({ id: `user/ann/state/org.freshrss/${type}`, items }));
  };
  const outlines = feeds.map(({ url, title, folder, scraper, outline = "" }) => {
    const line = `<outline text="${escaped(title)}" type="${scraper ? "HTML+XPath" : "rss"}" xmlUrl="${escaped(url)}" ${outline}/>`;
    return folder ? `<outline text="${escaped(folder)}">${line}</outline>` : line;
  });
  const ofFeed = (id) => all.filter(({ feedId }) => feedId === id);
  return zipOf({
    ...Object.fromEntries(
      feeds.map((_, at) => [`feed_2026-03-01_1_${at + 1}.json`, stream(`feed/${at + 1}`, ofFeed(at + 1).slice(0, 50))]),
    ),
    "feeds_2026-03-01.opml.xml": Buffer.from(`<opml version="2.0"><body>${outlines.join("")}</body></opml>`),
    "starred_2026-03-01.json": stream(
      "starred",
      all.filter(({ starred, labels }) => starred || labels),
    ),
  });
}

export async function minifluxServer(feeds, user = {}) {
  const server = await feedServer();
  const listed = feeds.map(({ url, title, folder, paused, auth = ":", row }, index) => {
    const [username, password] = auth.split(":");
    const category = { title: folder };
    return {
      id: index + 1,
      feed_url: url,
      site_url: "https://example.org/",
      title,
      category,
      disabled: !!paused,
      username,
      password,
      ...row,
    };
  });
  const entries = numbered(feeds).map((entry) => ({
    id: entry.number,
    feed_id: entry.feedId,
    status: entry.read ? "read" : "unread",
    starred: !!entry.starred,
    hash: digest("sha256", entry.id ?? entry.url ?? entry.title + entry.body),
    title: entry.title ?? entry.url,
    url: entry.url?.replace(/[?&]utm_[^&]*/, "") ?? "https://example.org/",
    published_at: new Date(seconds(entry) * 1000).toISOString(),
    created_at: new Date(FETCHED).toISOString(),
    content: rewritten(entry),
    enclosures: entry.enclosures ?? null,
    feed: listed[entry.feedId - 1],
  }));
  const guarded = (answer) => (request) =>
    request.headers["x-auth-token"] === MINIFLUX_KEY
      ? JSON.stringify(answer(new URL(request.url, server.origin).searchParams))
      : { status: 401, body: `{"error_message":"${request.headers["x-auth-token"]} is wrong"}` };
  const page = (query) => {
    const rest = entries.slice(Number(query.get("after_entry_id")));
    return { total: rest.length, entries: rest.slice(0, Number(query.get("limit"))) };
  };
  server.set(
    "/v1/feeds",
    guarded(() => listed),
  );
  server.set(
    "/v1/me",
    guarded(() => ({ username: "ann", ...user })),
  );
  server.set("/v1/entries", guarded(page));
  return server;
}

const fromFile = (make) => (feeds) => {
  const file = make(feeds);
  return (reader, options) => reader.transfer.importFile(file, options);
};

/** Each gives the function that imports those feeds into a reader. */
export const SOURCES = {
  "FreshRSS's database": fromFile(freshRssDatabase),
  "FreshRSS's ZIP": fromFile(freshRssZip),
  "Google Reader JSON": fromFile(googleReaderJson),
  "Newsboat's cache": fromFile(newsboatCache),
  async Miniflux(feeds) {
    const { origin } = await minifluxServer(feeds);
    return (reader, options) => reader.transfer.importMiniflux({ url: origin, key: MINIFLUX_KEY }, options);
  },
};

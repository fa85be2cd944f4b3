import { execFile } from "node:child_process";
import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import * as other from "../support/other-readers.js";
import { findProgram } from "../support/programs.js";
import { engine, scratchFolder, testReader, titles } from "../support/reader.js";
import { allRows } from "../support/rows.js";

const { MINIFLUX_KEY: key, SOURCES } = other;
const FEED = {
  url: "https://example.org/feed",
  title: "Notes",
  entries: [item("one", { starred: true }), item("two")],
};
const json = (value) => Buffer.from(JSON.stringify(value));

const newsboat = findProgram(["newsboat"]);
test.skipIf(!newsboat)("a cache written by Newsboat imports with the same unread count", async () => {
  const [site, folder, { reader }] = [await feedServer(), scratchFolder(), await testReader()];
  const date = "2026-02-01T10:00:00Z";
  const kinds = [
    ...[item("a", { date }), item("b", { date }), item("Q&A", { url: "https://example.org/?a=1&b=2" })],
    ...[item("c", { id: undefined, date }), item("d", { id: undefined }), item("e", { id: undefined, url: undefined })],
    ...[item("f", { id: undefined, url: "/f" }), item("g", { id: undefined, title: undefined, date })],
  ];
  const renamed = kinds.map((entry) => ({
    ...entry,
    id: entry.id && `urn:${entry.id}`,
    url: entry.url && `${entry.url}-2`,
  }));
  const urls = [site.set("/rss", rss(kinds, { site: site.origin })), site.set("/atom", atom(renamed.slice(0, 5)))];
  writeFileSync(join(folder, "urls"), urls.join("\n"));
  writeFileSync(join(folder, "read"), "id-a\nurn:id-b\nhttps://example.org/d\n");
  const env = { HOME: folder, LANG: "C.UTF-8" };
  const run = (...args) =>
    promisify(execFile)(newsboat, ["-u", "urls", "-c", "cache.db", ...args], { cwd: folder, env });
  await run("-x", "reload");
  await run("-I", "read");
  const unread = Number.parseInt((await run("-x", "print-unread")).stdout, 10);
  expect(unread).toBe(10);

  expect(await reader.transfer.importFile(join(folder, "cache.db"))).toMatchObject({
    kind: "newsboat",
    entries: { added: 13, unread },
  });
  await reader.refresh();
  expect(await reader.feeds()).toMatchObject([{ lastHttpStatus: 200 }, { lastHttpStatus: 200 }]);
  expect(await reader.countEntries()).toBe(13);
  expect(await reader.countEntries({ unread: true })).toBe(unread);
});

test("a database in use is read with its log, and nothing of it or beside it is written", async () => {
  const { reader } = await testReader();
  const path = other.freshRssDatabase([FEED]);
  const live = new Database(path).exec("pragma journal_mode = wal; update entry set is_read = 1");
  const files = () =>
    readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name)).toString("hex")]);
  const before = files();
  expect((await reader.transfer.importFile(path)).entries).toMatchObject({ added: 2, unread: 0 });
  expect(files()).toEqual(before);
  live.close();
  await reader.transfer.importFile(path);
  expect(readdirSync(dirname(path))).toEqual(["db.sqlite"]);
  const [{ id }] = (await reader.entries()).items;
  expect(await reader.entry(id)).toMatchObject({
    author: "Ann, Bo",
    categories: [{ term: "soil" }, { term: "open air" }],
  });
});

test.each(["FreshRSS's database", "Miniflux"])("%s brings folders, pauses and passwords", async (name) => {
  const [site, { reader }] = [await feedServer(), await testReader()];
  const paid = { url: site.set("/paid", rss([])), title: "Paid", folder: "R&D", auth: "ann:secret", entries: [] };
  await (await SOURCES[name]([paid, { ...FEED, paused: true }]))(reader);
  expect(await reader.feeds()).toMatchObject([{ status: "paused" }, { title: "Paid", folder: "R&D" }]);
  await reader.refresh();
  expect(site.requests[0].headers.authorization).toBe(`Basic ${btoa("ann:secret")}`);
});

test.each([
  ["FreshRSS's database", { scraper: true }, /scraper/],
  ["FreshRSS's ZIP", { scraper: true }, /scraper/],
  ["Newsboat's cache", { url: "exec:fetch --token hunter2" }, /command/],
  ["Google Reader JSON", { url: "http://localhost/feed" }, /private/],
])("%s: what cannot be followed is reported, and its stars stay", async (name, change, reason) => {
  const { reader: owner, database } = await testReader();
  const reader = await owner.as((await owner.accounts.addUser("ann")).id);
  const run = await SOURCES[name]([{ ...FEED, ...change }]);
  await run(reader);
  const { skipped, entries } = await run(reader);
  expect(skipped).toEqual([
    { title: "Notes", reason: expect.stringMatching(reason) },
    { reason: expect.stringMatching(/: 1\.$/) },
  ]);
  expect(entries).toMatchObject({ existing: 1, skipped: 1 });
  expect([await reader.feeds(), await titles(reader, { starred: true })]).toEqual([[], ["one"]]);
  expect(JSON.stringify(await allRows(database))).not.toContain("hunter2");
});

describe("a file of stars", () => {
  const [older, starred] = [item("older", { date: "2026-01-01" }), item("star", { date: "2026-02-01", read: true })];

  test("subscribes to nothing, and a later subscription finds them and reads nothing", async () => {
    const [site, { reader }] = [await feedServer(), await testReader()];
    const url = site.set("/feed", rss([starred, older]));
    const file = other.googleReaderJson([{ url, title: "Notes", entries: [starred] }], "starred");
    expect(await reader.transfer.importFile(file)).toMatchObject({
      kind: "google-reader",
      added: [],
      entries: { starred: 1 },
    });
    expect([await reader.feeds(), await titles(reader, { starred: true })]).toEqual([[], ["star"]]);
    await reader.subscribe(url);
    expect([await titles(reader), await titles(reader, { unread: true })]).toEqual([["star", "older"], ["older"]]);
  });

  test("does not put a star on another entry with the same link", async () => {
    const [site, { reader }] = [await feedServer(), await testReader()];
    const url = site.set("/feed", rss([{ ...older, url: starred.url }]));
    await reader.subscribe(url);
    await reader.transfer.importFile(other.googleReaderJson([{ url, entries: [starred] }], "starred"));
    expect([await titles(reader), await titles(reader, { starred: true })]).toEqual([["star", "older"], ["star"]]);
  });

  test("finds its entry although the source has misread the date and respaced the title", async () => {
    const [site, { reader }] = [await feedServer(), await testReader()];
    const url = site.set("/feed", rss([{ ...starred, title: "A   star" }]));
    await reader.subscribe(url);
    const entries = [{ ...starred, title: "A star", date: "2026-01-01" }];
    await reader.transfer.importFile(other.googleReaderJson([{ url, entries }], "starred"));
    expect((await reader.entries()).items).toMatchObject([{ id: 1, starred: true }]);
  });

  test("may be a bare list that names no feed, with times in any unit", async () => {
    const { reader } = await testReader();
    const stars = [1_700_000_000, 1_700_000_000_000, "2023-11-14T22:13:20.000000Z"].map((published, id) => ({
      ...{ id, title: `No.\0 ${id}`, url: `https://example.org/${id}`, content: "<p>Text</p>", published },
    }));
    for (const file of [json([...stars, null]), gzipSync(json(stars))]) await reader.transfer.importFile(file);
    const expected = [2, 1, 0].map((id) => ({
      title: `No. ${id}`,
      published: new Date(1.7e12),
      read: true,
      starred: true,
    }));
    expect((await reader.entries()).items).toMatchObject(expected);
  });
});

describe("Miniflux", () => {
  test("gives positions, and media without its proxy; the key is stored nowhere", async () => {
    const { reader, database } = await testReader();
    const media = "https://example.org/one.mp3?a";
    const proxied = `https://flux.example/proxy/${"a".repeat(43)}=/${btoa(media).replace("/", "_")}`;
    const entry = item("one", {
      body: `<img src="${proxied}">`,
      enclosures: [{ url: proxied, media_progression: 90 }],
    });
    const server = await other.minifluxServer([{ ...FEED, entries: [entry] }]);
    await reader.transfer.importMiniflux({ url: server.url("/unread"), key: ` ${key}\n` });
    expect(await reader.entry(1)).toMatchObject({
      position: 90,
      enclosures: [{ url: media }],
      html: expect.stringContaining(media),
    });
    expect(JSON.stringify(await allRows(database))).not.toContain(key);
    expect(new Set(server.requests.map(({ method }) => method))).toEqual(new Set(["GET"]));
  });

  test("failures name their cause, never the key, and store nothing", async () => {
    const [{ reader }, server, site] = [await testReader(), await other.minifluxServer([FEED]), await feedServer()];
    const fails = async (url, given, code, message) => {
      const error = await reader.transfer.importMiniflux({ url, key: given }).catch((caught) => caught);
      expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
      expect(error.message).not.toContain(given);
    };
    await fails(server.origin, "wrong-one", "miniflux-refused", /did not accept/);
    await fails(server.origin, "two\nlines", "invalid-argument", /not an API key/);
    await fails(site.origin, key, "miniflux-failed", /404/);
    site.set("/v1/feeds", "<html>");
    await fails(site.origin, key, "miniflux-failed", /does not answer as Miniflux/);
    site.set("/v1/feeds", redirect(302, server.url("/v1/feeds")));
    await fails(site.origin, key, "miniflux-failed", /key was not sent/);
    server.set("/v1/entries", JSON.stringify({ entries: [{ id: 1, feed_id: 1 }] }));
    await fails(server.origin, key, "miniflux-failed", /by id/);
    expect(await reader.feeds()).toEqual([]);
  });

  test("is under the address guard", async () => {
    const [{ reader }, server] = [await testReader(), await other.minifluxServer([FEED])];
    const ann = await reader.as((await reader.accounts.addUser("ann")).id);
    await expect(ann.transfer.importMiniflux({ url: server.origin, key })).rejects.toMatchObject({
      code: "private-address",
    });
    expect(server.requests).toEqual([]);
  });
});

function cutDatabase() {
  const path = other.freshRssDatabase([FEED]);
  truncateSync(path, 9000);
  return path;
}

function otherDatabase() {
  const path = join(scratchFolder(), "other.db");
  new Database(path).exec("create table rss_feed (a); create view rss_item as select 1").close();
  return path;
}

test.each([
  ["a cut-off ZIP", () => other.freshRssZip([FEED]).slice(0, -30), "damaged-file"],
  [
    "a ZIP with cut-off JSON",
    () => other.zipOf({ "a.json": other.googleReaderJson([FEED]), "b.json": Buffer.from("[{") }),
    "damaged-file",
  ],
  ["a ZIP of other things", () => other.zipOf({ "a.txt": Buffer.from("text") }), "unknown-file"],
  ["cut-off JSON", () => other.googleReaderJson([FEED]).subarray(0, -9), "damaged-file"],
  [
    "a JSON Feed",
    () => json({ version: "https://jsonfeed.org/version/1.1", items: [{ url: FEED.url }] }),
    "unknown-file",
  ],
  ["a list with marks of its own", () => json([{ url: FEED.url, content: "", starred: false }]), "unknown-file"],
  ["a cut-off database", cutDatabase, "damaged-file"],
  ["another program's database", otherDatabase, "unknown-file"],
  ["an empty file", () => new Uint8Array(), "not-opml"],
  ["a folder", scratchFolder, "unreadable-file"],
])("%s is refused, and nothing is stored", async (_, make, code) => {
  const { reader } = await testReader();
  await expect(reader.transfer.importFile(make())).rejects.toMatchObject({ code });
  expect([await reader.feeds(), await titles(reader)]).toEqual([[], []]);
});

test.runIf(engine === "sqlite")("a file that inflates past the limit is refused", async () => {
  const { reader } = await testReader();
  const spaces = Buffer.alloc(10_000_000, " ");
  const zip = (stated) => other.zipOf({ "starred.json": spaces }, stated);
  for (const file of [zip(260_000_000), Buffer.concat(Array(26).fill(gzipSync(spaces)))])
    await expect(reader.transfer.importFile(file)).rejects.toMatchObject({ code: "too-large" });
  await expect(reader.transfer.importFile(zip(1000))).rejects.toThrow(/damaged.*too many bytes/);
});

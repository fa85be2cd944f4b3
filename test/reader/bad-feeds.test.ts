// Large bodies are parsed by a script in dist/: `npm run build` comes first.
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY } from "../../src/duration.js";
import { atom, feedServer, item, rss, xmlRedirect } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

const MB = 2 ** 20;
const numbered = (count, overrides = {}) => Array.from({ length: count }, (_, n) => item(`e${n}`, overrides));
const padded = (text) => text.replace(">", `><!--${" ".repeat(2 * MB)}-->`);
const zipped = (text) => ({ headers: { "content-encoding": "gzip" }, body: gzipSync(text) });

async function storedEntry(body) {
  const [{ reader }, server] = await Promise.all([testReader(), feedServer()]);
  await reader.subscribe(server.set("/feed", body));
  const entry = await reader.entry((await reader.entryIds()).items[0]);
  expect(await reader.refresh({ all: true })).toMatchObject({ added: 0, updated: 0, failed: 0 });
  return { reader, entry };
}

test("a large body gives what a small one does: its feed, its redirect or its refusal", async () => {
  const [{ reader }, server] = await Promise.all([testReader(), feedServer()]);
  const text = rss(numbered(700, { date: "2026-01-02" }));
  const small = await reader.fetchFeed(server.set("/feed", text));
  expect(await reader.fetchFeed(server.set("/feed", padded(text)))).toEqual(small);
  expect(await reader.fetchFeed(server.set("/feed", zipped(padded(text))))).toEqual(small);
  expect(await reader.fetchFeed(server.set("/old", padded(xmlRedirect(server.url("/feed")))))).toEqual(small);
  const page = `<html><link rel="alternate" type="application/rss+xml" href="/feed"><body>${"x".repeat(3 * MB)}`;
  expect(await reader.fetchFeed(server.set("/", page))).toEqual(small);
});

test("each bad server is refused with its cause, and the feeds beside it are stored", async () => {
  const [{ reader }, server] = await Promise.all([testReader(), feedServer()]);
  const bad = [
    [`<rss><channel>${"<item><guid>1</guid></item>".repeat(100_000)}</channel></rss>`, /100,000 entries.*50,000/],
    [zipped(" ".repeat(70 * MB)), /limit of 64 MB/],
    [{ headers: { "x-long": "x".repeat(100_000) } }, /too many headers/],
    [
      (_, response) => void response.writeHead(200, { "content-length": 999 }).write("<rss>", () => response.destroy()),
      /closed/,
    ],
    ["\0".repeat(2 * MB), /empty|not an RSS/],
  ];
  const good = [0, 1, 2].map((n) => server.set(`/good${n}`, zipped(padded(rss([`good${n}`])))));
  const urls = [...bad.map(([answer], n) => server.set(`/bad${n}`, answer)), ...good];
  await reader.addSubscriptions(urls.map((url) => ({ url })));
  await reader.refresh();
  for (const [n, [, cause]] of bad.entries()) expect((await reader.feed(urls[n])).lastError).toMatch(cause);
  expect((await titles(reader)).sort()).toEqual(["good0", "good1", "good2"]);
});

test("a long feed that is stopped between steps keeps no validator, and the next refresh brings the rest", async () => {
  const [{ reader }, server] = await Promise.all([testReader(), feedServer()]);
  await reader.addSubscriptions([
    { url: server.set("/feed", { headers: { etag: '"1"' }, body: rss(numbered(1200)) }) },
  ]);
  const stop = new AbortController();
  reader.on("entries", () => stop.abort());
  await reader.refresh({ signal: stop.signal });
  expect(await reader.countEntries()).toBe(1000);
  expect(await reader.refresh()).toMatchObject({ added: 200 });
  expect(await titles(reader, { limit: 2000 })).toEqual(numbered(1200).map(({ title }) => title));
  expect((await reader.feeds())[0].unread).toBe(1200);
});

test("between a long feed's steps, marks are stored and no other process takes the feed", async () => {
  const [{ reader, database, clock }, server] = await Promise.all([testReader(), feedServer()]);
  const other = (await testReader({ database, clock })).reader;
  await reader.addSubscriptions([{ url: server.set("/feed", rss(numbered(3000))) }]);
  const first = new Promise((resolve) => reader.on("entries", resolve));
  const refresh = reader.refresh();
  await reader.mark("starred", (await first).entryIds.slice(0, 1));
  expect(await reader.countEntries()).toBeLessThan(3000);
  expect(await other.refresh()).toMatchObject({ requests: 0 });
  expect(await refresh).toMatchObject({ added: 3000, requests: 1 });
  expect(await reader.countEntries({ starred: true })).toBe(1);
});

test("a long feed whose ids all change, and then its text, doubles nothing", async () => {
  const [{ reader, clock }, server] = await Promise.all([testReader(), feedServer()]);
  const entries = numbered(1100).map((entry, n) => ({ ...entry, date: Date.UTC(2026, 0, 1, n % 500) }));
  await reader.subscribe(server.set("/feed", rss(entries)));
  for (const change of [({ id }) => ({ id: `new-${id}` }), ({ id }) => ({ id: `new-${id}`, body: "Rewritten" })]) {
    server.set("/feed", rss(entries.map((entry) => ({ ...entry, ...change(entry) }))));
    clock.advance(DAY);
    expect(await reader.refresh()).toMatchObject({ added: 0, updated: 1100 });
  }
  expect(await reader.countEntries({ query: "rewritten" })).toBe(1100);
});

test.each([
  ["tags", "<p>word</p>".repeat(100_000), 300_000],
  ["text", "word ".repeat(1_200_000), 5_001_000],
  ["a picture", `word <img src="data:image/png;base64,${"A".repeat(6_000_000)}">`, 200],
])("an entry with too much of %s is cut, and says so", async (_, body, longest) => {
  const { reader, entry } = await storedEntry(rss([item("long", { body })]));
  expect(entry.html.length).toBeLessThan(longest);
  expect(entry.html.slice(-100)).toContain("too long to keep whole");
  expect(await reader.countEntries({ query: "word" })).toBe(1);
});

test("a megabyte of title and endless lists are cut", async () => {
  const many = (element) => Array.from({ length: 20_000 }, (_, n) => element(n)).join("");
  const extra = many((n) => `<category term="c${n}"/><link rel="enclosure" href="https://example.org/${n}.mp3"/>`);
  const authors = many((n) => `<author><name>a${n}</name></author>`);
  const { entry } = await storedEntry(
    atom([item("long", { title: "t".repeat(MB), extra: extra + authors })], { title: "f".repeat(MB) }),
  );
  expect([entry.title.length, entry.feedTitle.length]).toEqual([2001, 501]);
  for (const list of [entry.categories, entry.enclosures, entry.authors]) {
    expect(list.length).toBeGreaterThan(100);
    expect(list.length).toBeLessThan(2000);
  }
});

test.each([
  ["XML", rss([item("a\0b", { body: "c\0d", author: "e\0f" })], { title: "g\0h" })],
  ["XML references", rss([item("aNULb", { body: "cNULd" })], { title: "gNULh" }).replaceAll("NUL", "&#0;")],
  ["HTML references", rss([item("a&#0;b", { body: "c&#0;d" })], { title: "g&#0;h" })],
  [
    "JSON",
    JSON.stringify({ feed_url: "x\0", title: "g\0h", items: [{ id: "\0i", title: "a\0b", content_html: "c\0d" }] }),
  ],
])("NUL in %s is not stored, and its entry is", async (_, body) => {
  const { entry } = await storedEntry(body);
  expect(entry.title).toMatch(/^a.*b$/);
  expect(JSON.stringify(entry)).not.toContain("\\u0000");
});

test("a server that drips does not hold up a feed that falls due meanwhile", async () => {
  const [{ reader }, slow, quick] = await Promise.all([testReader(), feedServer(), feedServer()]);
  await reader.addSubscriptions([{ url: slow.set("/feed", (_, response) => void response.write("<rss>")) }]);
  const stop = new AbortController();
  const working = reader.work({ signal: stop.signal });
  onTestFinished(() => {
    stop.abort();
    return working;
  });
  await vi.waitFor(() => expect(slow.requests).toHaveLength(1), 20_000);
  await reader.addSubscriptions([{ url: quick.set("/feed", rss(["news"])) }]);
  await vi.waitFor(async () => expect(await titles(reader)).toEqual(["news"]), 20_000);
  expect(await reader.feed(slow.url("/feed"))).toMatchObject({ lastError: null });
  expect(slow.requests).toHaveLength(1);
});

test("an excerpt and a search see past any amount of white space", async () => {
  const gap = " \n\u00a0".repeat(2000);
  const { reader, entry } = await storedEntry(
    rss([item("A", { body: `<p>${gap}one${gap}two</p>${"three ".repeat(50)}` })]),
  );
  expect(entry.excerpt).toBe(`one two ${"three ".repeat(32).trim()}…`);
  expect((await reader.search('"one two three"')).items).toHaveLength(1);
});

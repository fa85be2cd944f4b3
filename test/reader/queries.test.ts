import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { READY_MADE_RULES } from "../../src/model/rule.js";
import { matcherFor } from "../../src/query/match.js";
import { parseQuery } from "../../src/query/parse.js";
import { searchOf } from "../../src/reader/entries/filter.js";
import { needsScan, selectEntries } from "../../src/store/entry-filter.js";
import { openStore } from "../../src/store/open.js";
import { subscriptionNames } from "../../src/store/subscriptions.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

const seed = 9;
const WORDS = [
  ...["tern", "Terns", "café", "CAFE", "Straße", "strasse", "İzmir", "Ελλάδα", "йод", "иод", "o'clock", "e-mail"],
  ...["東京", "京都", "東京都", "北京大学", "がっこう", "カメラ", "ｶﾒﾗ", "한국어", "ภาษาไทย", "iPhone用", "🐦"],
  ...["AND", "NOT", "NEAR", "42", "3.14", "c++", "C#", "c", "O’Neill", "oneill", "a_b", "x".repeat(300)],
];
const words = (most) => fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: most, size: "max" });
const prose = (most) => fc.tuple(words(most), fc.constantFrom(" ", ", ", "")).map(([all, gap]) => all.join(gap));
const phrase = fc.oneof(
  fc.constantFrom(...WORDS, "京", "大学", "カメ"),
  words(2).map((all) => `"${all.join(" ")}"`),
);
const scanned = ["url:/1", "url:utm_", "url:/[2-4]$/", "title:/^(tern|京)|é/", "author:/\\d/", "category:/^wad/"];
const term = fc.oneof(
  fc.constantFrom(...scanned),
  fc.constantFrom(
    "ter*",
    "title:caf*",
    "on*",
    `${"x".repeat(250)}*`,
    '"tern s"*',
    "has:audio",
    "has:image",
    "has:video",
  ),
  fc.constantFrom(
    "category:news",
    'category:"wading birds"',
    "category:wading",
    "tag:later",
    "tag:none",
    "is:duplicate",
  ),
  { weight: 5, arbitrary: phrase },
  fc.tuple(fc.constantFrom("title:", "author:"), phrase).map((parts) => parts.join("")),
  fc.constantFrom("feed:birds", "feed:1", "feed:none", "folder:home", "folder:home/garden", "folder:none"),
  fc.constantFrom("is:read", "is:unread", "is:starred", "is:unstarred", "before:2026-02-10", "after:2026-02-10"),
);
const query = fc
  .array(fc.tuple(fc.constantFrom("", "", "OR "), fc.constantFrom("", "", "-"), term), { minLength: 1, maxLength: 3 })
  .map((terms) => terms.map((parts) => parts.join("")).join(" "))
  .filter((text) => text.length <= 1000);

const EXTRAS = [
  "<category>News</category>",
  '<category>Wading Birds</category><category>news</category><enclosure url="https://example.org/a.mp3" type="audio/mpeg"/>',
  '<enclosure url="https://example.org/a.jpg" type="image/jpeg"/><enclosure url="https://example.org/a.mkv" type="video/x-matroska"/>',
  "",
];
const POSTS = fc
  .sample(fc.record({ title: prose(3), body: prose(12), author: prose(1) }), { seed, numRuns: 60 })
  .map((post, index) => ({ ...post, id: `${index}`, date: index % 5 ? Date.UTC(2026, 1, 1 + (index % 20)) : null }))
  .map((post, index) => ({
    ...post,
    url: `https://example.org/${index % 50}?utm_source=${index}`,
    extra: EXTRAS[index % 4],
  }))
  .map((post, index, all) => ({ ...post, title: all[index % 50].title }));

async function library() {
  const site = await feedServer();
  const { reader, database } = await testReader();
  const urls = [site.set("/a", rss(POSTS.slice(0, 30))), site.set("/b", rss(POSTS.slice(30), { title: "Birds" }))];
  const fill = async () => [
    await reader.subscribe(urls[0], { folder: "Home/Garden" }),
    await reader.subscribe(urls[1]),
  ];
  const ids = async (filter = {}) => (await reader.entryIds({ ...filter, limit: 100, order: "latest-arrival" })).items;
  return { reader, database, fill, ids };
}

describe("for any query", () => {
  test("the database finds what the language says", async () => {
    const { reader, fill, ids } = await library();
    const feeds = await fill();
    const all = await ids();
    await reader.mark(
      "read",
      all.filter((id) => id % 2 === 0),
    );
    await reader.mark(
      "starred",
      all.filter((id) => id % 3 === 0),
    );
    await reader.tags.change(
      all.filter((id) => id % 4 === 0),
      { add: ["Later"] },
    );
    const entries = (await reader.fullEntries(all)).map((entry) => ({
      ...entry,
      text: entry.html,
      categories: entry.categories.map(({ term }) => term),
      date: +(entry.published ?? entry.arrived),
      feed: feeds.find(({ id }) => id === entry.feedId),
    }));
    let telling = 0;
    const property = fc.asyncProperty(query, async (text) => {
      const expected = entries.filter(await matcherFor(parseQuery(text))).map(({ id }) => id);
      expect(await ids({ query: text })).toEqual(expected);
      expect((await reader.entryIds({ query: text, order: "oldest", limit: 100 })).items.sort((a, b) => b - a)).toEqual(
        expected,
      );
      expect(await reader.countEntries({ query: text })).toBe(expected.length);
      if (expected.length > 0 && expected.length < all.length) telling += 1;
    });
    await fc.assert(property, { seed, numRuns: 400 });
    expect(telling).toBeGreaterThan(150);
  });

  test("no text is an error, or reaches SQL as anything but a value", async () => {
    const { reader, database, fill } = await library();
    await fill();
    const store = await openStore(database);
    onTestFinished(store.close);
    const sqlOf = (search) => selectEntries(store, { userId: 1, search }).query.select("entries.id").compile().sql;
    const blank = (one) => (one.words ? { ...one, words: one.words.map((word) => "a".repeat(word.length)) } : one);
    const syntax = fc.constantFrom(
      ..."'\"`\\;*^:(){}[]&|!%_?,+-\0 \ud800",
      "--",
      "/*",
      "$1",
      " OR ",
      "title:",
      "feed:",
      "title:/",
      "/ ",
      "category:",
      "tag:",
      "url:",
    );
    const texts = fc.array(fc.oneof(syntax, syntax, term, fc.string({ unit: "binary", maxLength: 4 })), {
      size: "medium",
    });
    const longest = ["a ", "-a ", "a OR ", "-a OR ", "京", "b -a ", "is:read ", "feed:1 OR ", "\ufdfa"].map((unit) => [
      [unit.repeat(1000)],
    ]);
    const property = fc.asyncProperty(texts, async (parts) => {
      const text = parts.join("").slice(0, 1000);
      expect((await reader.queries.preview(text)).count).toBeGreaterThanOrEqual(0);
      const unscanned = parseQuery(text).filter((group) => !group.some(needsScan));
      const search = await searchOf(unscanned, () => subscriptionNames(store, 1));
      expect(sqlOf(search)).toBe(sqlOf({ ...search, query: search.query.map((group) => group.map(blank)) }));
      expect(sqlOf(search)).not.toContain("'");
    });
    await fc.assert(property, { seed, numRuns: 150, examples: longest });
  });

  test("a rule picks the entries that a search does", async () => {
    const { reader, fill, ids } = await library();
    // Each run has new feed ids, and a rule's own mark would change what `is:` finds.
    const steady = query.filter((text) => !/is:(?!dup)|feed:1/.test(text) && parseQuery(text).length > 0);
    const property = fc.asyncProperty(steady, steady, async (toRead, toStar) => {
      const rules = [
        await reader.queries.add({ query: toRead, action: "read" }),
        await reader.queries.add({ query: toStar, action: "starred" }),
      ];
      const feeds = await fill();
      expect(await ids({ unread: false })).toEqual(await ids({ query: toRead }));
      expect(await ids({ starred: true })).toEqual(await ids({ query: toStar }));
      expect(await ids()).toHaveLength(POSTS.length);
      await reader.mark("unstarred", await ids());
      for (const { id } of feeds) await reader.remove(id);
      for (const { id } of rules) await reader.queries.remove(id);
    });
    await fc.assert(property, { seed, numRuns: 25 });
  });
});

describe("saved searches and rules", () => {
  async function garden() {
    const site = await feedServer();
    const { reader } = await testReader();
    await reader.subscribe(site.set("/feed", rss(["leeks", "advert"])));
    return { site, reader, queries: reader.queries };
  }

  test("can be added, changed and removed, and are named by their query until they have a name", async () => {
    const { queries } = await garden();
    const { id } = await queries.add({ query: " leeks " });
    expect(await queries.edit(id, { query: "beans" })).toMatchObject({
      id,
      name: "beans",
      query: "beans",
      action: null,
    });
    await queries.edit(id, { name: "Greens", action: "starred" });
    await queries.edit(id, { query: "peas\0" });
    expect(await queries.list()).toEqual([
      { id, name: "Greens", query: "peas", action: "starred", tag: null, send: null },
    ]);
    expect(await queries.edit(id, { action: null })).toMatchObject({ action: null });
    await queries.remove(id);
    await expect(queries.get(id)).rejects.toMatchObject({ code: "not-found" });
  });

  test.each([
    { query: "" },
    { query: "?!" },
    { query: "a ".repeat(600) },
    { query: "a", action: "delete" },
    { query: "title:/(/" },
    { query: "a", tag: " " },
  ])("that could not work are refused (%#)", async (given) => {
    const { queries } = await garden();
    await expect(queries.add(given)).rejects.toMatchObject({ code: "invalid-argument" });
    expect(await queries.list()).toEqual([]);
  });

  test("a rule marks arrivals only, and an edit does not undo the user's mark", async () => {
    const { site, reader, queries } = await garden();
    await queries.add({ query: "advert", action: "read" });
    expect(await queries.preview("advert")).toMatchObject({ count: 1, unread: 1, items: [{ title: "advert" }] });
    site.set("/feed", rss(["advert-2", "leeks", "advert"]));
    await reader.refresh({ all: true });
    expect(await titles(reader, { unread: false })).toEqual(["advert-2"]);
    expect(await reader.feeds()).toMatchObject([{ unread: 2 }]);
    await reader.mark("unread", [3]);
    site.set("/feed", rss(["beans", item("advert-2", { body: "Edited." })]));
    await reader.refresh({ all: true });
    expect(await titles(reader, { unread: false })).toEqual([]);
  });

  test("a rule can be applied to what is there, and that can be undone", async () => {
    const { reader, queries } = await garden();
    const applied = async (action) => queries.apply((await queries.add({ query: "advert", action })).id);
    const { count, undo } = await applied("read");
    expect([count, await titles(reader, { unread: true })]).toEqual([1, ["leeks"]]);
    expect(await reader.undoMarkAllRead(undo)).toBe(1);
    expect(await applied("starred")).toEqual({ count: 1, undo: null });
    expect(await titles(reader, { starred: true })).toEqual(["advert"]);
    await expect(applied(null)).rejects.toMatchObject({ code: "conflict" });
  });

  test("saving warns of a term that is no operator", async () => {
    const { queries } = await garden();
    const { id, warnings } = await queries.add({ query: "titel:advert", action: "read" });
    expect(warnings).toEqual([expect.stringContaining("no operator titel:")]);
    expect((await queries.edit(id, { query: "title:advert" })).warnings).toEqual([]);
  });

  test("a search with a broken pattern finds and marks nothing", async () => {
    const { reader, queries } = await garden();
    expect(await queries.preview("-title:/(/")).toMatchObject({ count: 0, warnings: [expect.stringContaining("/(/")] });
    expect(await reader.markAllRead({ query: "-title:/(/" })).toMatchObject({ count: 0 });
  });

  test("a rule tags, a later rule sees that tag, and both can be applied to what is there", async () => {
    const { site, reader, queries } = await garden();
    const { id } = await queries.add({ query: "url:advert", tag: "Ads" });
    await queries.add({ query: "tag:ads", action: "read" });
    site.set("/feed", rss(["advert-2", "beans", "leeks", "advert"]));
    await reader.refresh({ all: true });
    expect((await reader.entries({ unread: false })).items).toMatchObject([{ title: "advert-2", tags: ["Ads"] }]);
    expect(await queries.apply(id)).toEqual({ count: 1, undo: null });
    await reader.tags.rename("ads", "Paid for");
    expect(await queries.list()).toMatchObject([{ tag: "Paid for" }, { query: 'tag:"Paid for"' }]);
  });

  test("the ready-made rule marks Shorts read, and no other video", async () => {
    const { site, reader, queries } = await garden();
    await queries.add(READY_MADE_RULES.shorts);
    const urls = { short: "https://www.youtube.com/shorts/abc", long: "https://www.youtube.com/watch?v=shorts" };
    await reader.subscribe(site.set("/videos", rss(Object.entries(urls).map(([name, url]) => item(name, { url })))));
    expect(await titles(reader, { unread: false })).toEqual(["short"]);
  });

  test("a scan pages through more entries than it reads at once", async () => {
    const { site, reader } = await garden();
    const names = Array.from({ length: 2100 }, (_, index) => `post-${index}`);
    await reader.subscribe(site.set("/many", rss(names)));
    const query = "post title:/00$/ OR 7";
    for (const order of ["newest", "earliest-arrival"]) {
      const first = await reader.entryIds({ query, order, limit: 15 });
      const rest = await reader.entryIds({ query, order, limit: 15, cursor: first.cursor });
      expect([new Set([...first.items, ...rest.items]).size, rest.cursor]).toEqual([21, null]);
    }
    expect(await reader.markAllRead({ query })).toMatchObject({ count: 21 });
  });

  test("one user's rules are nothing to another", async () => {
    const { site, reader, queries } = await garden();
    const { id } = await queries.add({ query: "advert", action: "read" });
    const ann = await reader.as((await reader.accounts.addUser("ann", { allowPrivate: true })).id);
    await ann.subscribe(site.url("/feed"));
    expect(await titles(ann, { unread: false })).toEqual([]);
    expect(await ann.queries.list()).toEqual([]);
    await expect(ann.queries.remove(id)).rejects.toMatchObject({ code: "not-found" });
  });
});

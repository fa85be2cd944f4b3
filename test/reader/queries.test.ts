import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { matchesQuery } from "../../src/query/match.js";
import { parseQuery } from "../../src/query/parse.js";
import { searchOf } from "../../src/reader/entries/filter.js";
import { selectEntries } from "../../src/store/entry-filter.js";
import { openStore } from "../../src/store/open.js";
import { subscriptionNames } from "../../src/store/subscriptions.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

const seed = 9;
const WORDS = [
  ...["tern", "Terns", "café", "CAFE", "Straße", "strasse", "İzmir", "Ελλάδα", "йод", "иод", "o'clock", "e-mail"],
  ...["東京", "京都", "東京都", "北京大学", "がっこう", "カメラ", "ｶﾒﾗ", "한국어", "ภาษาไทย", "iPhone用", "🐦"],
  ...["AND", "NOT", "NEAR", "42", "3.14", "c++", "a_b", "x".repeat(300)],
];
const words = (most) => fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: most, size: "max" });
const prose = (most) => fc.tuple(words(most), fc.constantFrom(" ", ", ", "")).map(([all, gap]) => all.join(gap));
const phrase = fc.oneof(
  fc.constantFrom(...WORDS, "京", "大学", "カメ"),
  words(2).map((all) => `"${all.join(" ")}"`),
);
const term = fc.oneof(
  { weight: 4, arbitrary: phrase },
  fc.tuple(fc.constantFrom("title:", "author:"), phrase).map((parts) => parts.join("")),
  fc.constantFrom("feed:birds", "feed:1", "feed:none", "folder:home", "folder:home/garden", "folder:none"),
  fc.constantFrom("is:read", "is:unread", "is:starred", "is:unstarred", "before:2026-02-10", "after:2026-02-10"),
);
const query = fc
  .array(fc.tuple(fc.constantFrom("", "", "OR "), fc.constantFrom("", "", "-"), term), { minLength: 1, maxLength: 3 })
  .map((terms) => terms.map((parts) => parts.join("")).join(" "))
  .filter((text) => text.length <= 1000);

const POSTS = fc
  .sample(fc.record({ title: prose(3), body: prose(12), author: prose(1) }), { seed, numRuns: 60 })
  .map((post, index) => ({ ...post, id: `${index}`, date: index % 5 ? Date.UTC(2026, 1, 1 + (index % 20)) : null }));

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
    const entries = (await reader.fullEntries(all)).map((entry) => ({
      ...entry,
      text: entry.html,
      date: +(entry.published ?? entry.arrived),
      feed: feeds.find(({ id }) => id === entry.feedId),
    }));
    let telling = 0;
    const property = fc.asyncProperty(query, async (text) => {
      const expected = entries.filter((entry) => matchesQuery(parseQuery(text), entry)).map(({ id }) => id);
      expect(await ids({ query: text })).toEqual(expected);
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
      const search = await searchOf(parseQuery(text), () => subscriptionNames(store, 1));
      expect(sqlOf(search)).toBe(sqlOf({ ...search, query: search.query.map((group) => group.map(blank)) }));
      expect(sqlOf(search)).not.toContain("'");
    });
    await fc.assert(property, { seed, numRuns: 150, examples: longest });
  });

  test("a rule picks the entries that a search does", async () => {
    const { reader, fill, ids } = await library();
    // Each run has new feed ids, and a rule's own mark would change what `is:` finds.
    const steady = query.filter((text) => !/is:|feed:1/.test(text) && parseQuery(text).length > 0);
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
    expect(await queries.edit(id, { query: "beans" })).toEqual({ id, name: "beans", query: "beans", action: null });
    await queries.edit(id, { name: "Greens", action: "starred" });
    await queries.edit(id, { query: "peas\0" });
    expect(await queries.list()).toEqual([{ id, name: "Greens", query: "peas", action: "starred" }]);
    expect(await queries.edit(id, { action: null })).toMatchObject({ action: null });
    await queries.remove(id);
    await expect(queries.get(id)).rejects.toMatchObject({ code: "not-found" });
  });

  test.each([{ query: "" }, { query: "?!" }, { query: "a ".repeat(600) }, { query: "a", action: "delete" }])(
    "that could not work are refused (%#)",
    async (given) => {
      const { queries } = await garden();
      await expect(queries.add(given)).rejects.toMatchObject({ code: "invalid-argument" });
      expect(await queries.list()).toEqual([]);
    },
  );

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

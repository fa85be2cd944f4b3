import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY } from "../../src/duration.js";
import { GodwitError } from "../../src/errors.js";
import { addSubscriptions } from "../../src/reader/transfer/sources/opml.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { SOURCES } from "../support/other-readers.js";
import { testReader, titles } from "../support/reader.js";
import { allRows, withStore } from "../support/rows.js";

const day = (number) => new Date(Date.UTC(2026, 0, number)).toISOString();

/** One of each kind of entry that readers mangle. */
const ENTRIES = [
  item("plain", { date: day(10), read: true }),
  item("Q&A <one>", {
    id: "https://example.org/?p=1&v=2",
    url: "https://example.org/qa?a=1&b=2",
    date: day(11),
    starred: true,
  }),
  item("no id", { id: undefined, url: "https://example.org/no-id", date: day(12), read: true, starred: true }),
  item("no date", { url: "https://example.org/no-date" }),
  item("neither", { id: undefined, url: "https://example.org/neither?utm_source=rss", read: true }),
  item("accents", { id: "https://example.org/café" }),
  item("no link", { id: undefined, url: undefined, date: day(13), read: true }),
  item("title alone", { id: undefined, url: undefined }),
  item("episode 1", { url: "https://example.org/show", date: day(14), read: true }),
  item("episode 2", { url: "https://example.org/show", date: day(15) }),
];

const marksIn = (entries) => entries.map(({ title, read, starred }) => `${title} ${!!read} ${!!starred}`).sort();
const stateOf = async (reader) => marksIn((await reader.entries({ limit: 1000 })).items);
const idOf = async (reader, title) => (await reader.entries()).items.find((entry) => entry.title === title).id;

describe.each(Object.entries(SOURCES))("%s", (_, source) => {
  async function switching(entries = ENTRIES) {
    const site = await feedServer();
    const url = site.set("/feed?a=1&b=2", rss(entries));
    const run = await source([{ url, title: "Soil & Seed", entries }]);
    return { ...(await testReader()), site, url, run };
  }

  test("entries come with their marks, and the first refresh doubles none", async () => {
    const { reader, site, url, run } = await switching();
    const { added, entries, skipped } = await run(reader);
    expect(entries).toEqual({ added: 10, unread: 5, starred: 2, existing: 0, marked: 0, skipped: 0 });
    expect(skipped).toEqual([]);
    expect(await reader.feeds()).toMatchObject([{ id: added[0], url, title: "Soil & Seed", unread: 5 }]);
    expect(await stateOf(reader)).toEqual(marksIn(ENTRIES));
    expect((await reader.search("accents")).items).toHaveLength(1);
    expect(site.requests).toEqual([]);

    const news = item("news", { date: day(60) });
    site.set("/feed?a=1&b=2", rss([news, ...ENTRIES]));
    await reader.refresh();
    expect(await stateOf(reader)).toEqual(marksIn([news, ...ENTRIES]));
  });

  test("a user who is subscribed already gets the marks, and keeps their own", async () => {
    const { reader, url, run } = await switching();
    const { id } = await reader.subscribe(url, { title: "Mine" });
    await reader.mark("unread", [await idOf(reader, "plain")]);
    expect(await run(reader)).toMatchObject({
      added: [],
      existing: [id],
      entries: { added: 0, existing: 10, marked: 5 },
    });
    await reader.refresh({ all: true });
    expect(await stateOf(reader)).toEqual(marksIn([{ title: "plain" }, ...ENTRIES.slice(1)]));
    expect(await reader.feeds()).toMatchObject([{ title: "Mine", unread: 6 }]);
  });

  test("a feed that the user has under its new address is merged, with its marks", async () => {
    const { reader, site, run } = await switching();
    const moved = site.set("/moved", rss(ENTRIES));
    site.set("/feed?a=1&b=2", redirect(301, moved));
    await reader.subscribe(moved);
    await run(reader);
    await reader.refresh();
    expect(await run(reader)).toMatchObject({ added: [], entries: { added: 0 } });
    expect([(await reader.feeds()).length, await stateOf(reader)]).toEqual([1, marksIn(ENTRIES)]);
  });

  test("importing again changes nothing, whatever has happened in between", async () => {
    const { reader, database, clock, site, run } = await switching();
    await run(reader);
    const again = async () => {
      const before = await allRows(database);
      expect(await run(reader)).toMatchObject({ added: [], entries: { added: 0, existing: 10, marked: 0 } });
      expect(await allRows(database)).toEqual(before);
    };
    await again();
    const edited = ENTRIES.map((entry) =>
      entry.title === "plain" ? { ...entry, url: "https://example.org/new" } : entry,
    );
    site.set("/feed?a=1&b=2", redirect(301, site.set("/moved", rss(edited))));
    await reader.refresh();
    await reader.mark("unread", [await idOf(reader, "plain")]);
    await reader.mark("unstarred", [await idOf(reader, "no id"), await idOf(reader, "Q&A <one>")]);
    clock.advance(DAY);
    expect(await reader.prune({ olderThan: 0 })).toBe(4);
    await again();
  });

  test("what the source has purged arrives as read, and later entries as unread", async () => {
    const { reader, site, run } = await switching([item("kept", { date: day(10) })]);
    await run(reader);
    const listed = { "same day": 10, later: 11, kept: 10, purged: 9 };
    site.set("/feed?a=1&b=2", rss(Object.entries(listed).map(([name, at]) => item(name, { date: day(at) }))));
    await reader.refresh();
    expect(await titles(reader, { unread: false })).toEqual(["purged"]);
    expect(await reader.countEntries()).toBe(4);
  });

  test("stars of a dead feed survive", async () => {
    const { reader, site, run } = await switching();
    site.set("/feed?a=1&b=2", 410);
    const { added } = await run(reader);
    await reader.refresh();
    expect(await reader.feeds()).toMatchObject([{ status: "gone" }]);
    await reader.remove(added[0]);
    expect(await titles(reader, { starred: true })).toEqual(["no id", "Q&A <one>"]);
  });

  test("a star brings back an entry that was pruned here", async () => {
    const { reader, clock, url, run } = await switching();
    await reader.subscribe(url);
    await reader.markAllRead();
    clock.advance(DAY);
    await reader.prune({ olderThan: 0 });
    await run(reader);
    await reader.refresh({ all: true });
    expect(await titles(reader)).toEqual(["no id", "Q&A <one>"]);
  });

  test("any mix of ids, links and dates is matched", async () => {
    const shape = fc.record({
      id: fc.boolean(),
      url: fc.boolean(),
      date: fc.boolean(),
      read: fc.boolean(),
      starred: fc.boolean(),
    });
    const site = await feedServer();
    const feeds = fc.sample(fc.array(shape, { minLength: 1 }), { seed: 7, numRuns: 25 }).map((shapes, feed) => {
      const entries = shapes.map(({ id, url, date, ...marks }, index) => {
        // With no id from the source and nothing but a title, nobody could tell.
        const lacking = { ...(!id && { id: undefined }), ...(!url && { url: undefined }) };
        return item(`${feed}-${index}`, {
          ...lacking,
          ...marks,
          date: date || (id && !url) ? day(index + 1) : undefined,
        });
      });
      return { url: site.set(`/${feed}`, rss(entries)), entries };
    });
    const { reader } = await testReader();
    await (await source(feeds))(reader);
    await reader.refresh();
    expect(await stateOf(reader)).toEqual(marksIn(feeds.flatMap(({ entries }) => entries)));
  });
});

describe("an import of several transactions", () => {
  async function large() {
    const site = await feedServer();
    const feeds = ["a", "b"].map((name) => {
      const entries = Array.from({ length: 1300 }, (_, index) =>
        item(`${name}${index}`, { date: new Date(Date.UTC(2025, 0, 1, index)).toISOString(), read: index % 2 === 0 }),
      );
      return { url: site.set(`/${name}`, rss(entries.slice(-50))), entries };
    });
    return { ...(await testReader()), site, run: await SOURCES.Miniflux(feeds) };
  }

  const interrupt = {
    onProgress() {
      throw new Error("Interrupted");
    },
  };

  test("gives ids in the order of time, across feeds", async () => {
    const { reader, run } = await large();
    await run(reader);
    const { items } = await reader.entryIds({ limit: 5000 });
    expect(items).toEqual(items.toSorted((a, b) => b - a));
  });

  test.each([false, true])("can be run again after an interruption (polled meanwhile: %s)", async (all) => {
    const { reader, site, run } = await large();
    await expect(run(reader, interrupt)).rejects.toThrow("Interrupted");
    expect(await reader.countEntries()).toBe(2000);
    await reader.refresh({ all });
    expect(site.requests).toHaveLength(all ? 2 : 0);
    await run(reader);
    await reader.refresh();
    expect(site.requests).toHaveLength(2);
    expect([await reader.countEntries(), await reader.countEntries({ unread: true })]).toEqual([2600, 1300]);
    expect(await reader.feeds()).toMatchObject([{ unread: 650 }, { unread: 650 }]);
  });

  test("doubles nothing beside polls and another import", async () => {
    const { reader, run } = await large();
    const polls = [];
    const onProgress = () => polls.push(reader.refresh({ all: true }));
    await Promise.all([run(reader, { onProgress }), run(reader, { onProgress })]);
    await Promise.all(polls);
    expect([await reader.countEntries(), await reader.countEntries({ unread: true })]).toEqual([2600, 1300]);
    expect(await reader.feeds()).toHaveLength(2);
  });
});

test("trouble with the database ends an import, and is not blamed on the feed at hand", async () => {
  const { reader, database } = await testReader();
  const trouble = new GodwitError("database-unavailable", "The database is away.");
  let failsNext = false;
  // A private address has the user's rights read, and only that read fails.
  async function locate() {
    failsNext = true;
    return "private";
  }
  const outage = {
    transformQuery({ node }) {
      if (!failsNext) return node;
      failsNext = false;
      throw trouble;
    },
    transformResult: async ({ result }) => result,
  };
  await withStore(database, async (real) => {
    const store = { ...real, db: real.db.withPlugin(outage) };
    const context = { store, userId: reader.userId, now: Date.now, http: async () => ({ locate }) };
    await expect(addSubscriptions(context, [{ url: "http://localhost/feed" }])).rejects.toBe(trouble);
  });
});

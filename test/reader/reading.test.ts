import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { atom, feedServer, item, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

const dated = (name, day, more = {}) => item(name, { date: `2026-02-${day}T10:00:00Z`, ...more });

async function twoFeeds() {
  const server = await feedServer();
  const { reader, clock } = await testReader();
  const garden = await reader.subscribe(server.set("/garden", rss([dated("leeks", 20), dated("beans", 10)])), {
    folder: "Home/Garden",
  });
  const birds = await reader.subscribe(
    server.set("/birds", atom([dated("terns", 25), dated("gulls", 15)], { title: "Birds" })),
  );
  const ids = Object.fromEntries((await reader.entries()).items.map(({ title, id }) => [title, id]));
  return { server, reader, clock, garden, birds, ids };
}

const unread = async (reader) => (await reader.feeds()).map((feed) => feed.unread);

describe("lists", () => {
  test("are newest first across feeds, with the server gone", async () => {
    const { server, reader } = await twoFeeds();
    await server.close();
    expect(await titles(reader)).toEqual(["terns", "leeks", "gulls", "beans"]);
    expect(await titles(reader, { order: "oldest" })).toEqual(["beans", "gulls", "leeks", "terns"]);
  });

  test.each(["newest", "oldest", "latest-arrival", "earliest-arrival"])(
    "page by cursor in the order %s",
    async (order) => {
      const { reader } = await twoFeeds();
      const first = await reader.entries({ order, limit: 3 });
      const second = await reader.entries({ order, limit: 3, cursor: first.cursor });
      expect([...first.items, ...second.items].map(({ title }) => title)).toEqual(await titles(reader, { order }));
      expect(second.cursor).toBeNull();
    },
  );

  test("refuse a cursor that is not theirs", async () => {
    const { reader } = await twoFeeds();
    await expect(reader.entries({ cursor: "1; drop" })).rejects.toMatchObject({ code: "invalid-argument" });
  });

  test("filter by feed, by folder with its subfolders, and by marks", async () => {
    const { reader, birds, ids } = await twoFeeds();
    await reader.mark("read", [ids.terns]);
    await reader.mark("starred", [ids.beans]);
    expect(await titles(reader, { feed: birds.url, unread: true })).toEqual(["gulls"]);
    expect(await titles(reader, { folder: "Home" })).toEqual(["leeks", "beans"]);
    expect(await titles(reader, { folder: null })).toEqual(["terns", "gulls"]);
    expect(await titles(reader, { starred: true })).toEqual(["beans"]);
    expect(await reader.countEntries({ unread: false })).toBe(1);
  });
});

test("an entry leaves the reader safe, with absolute URLs", async () => {
  const server = await feedServer();
  const { reader } = await testReader();
  const body = '<p onclick="x()">Hi <img src="bed.jpg"></p><script>x()</script>';
  await reader.subscribe(server.set("/", rss([item("a", { body }), item("b", { url: "javascript:x()" })])));
  const [a, b] = (await reader.entries()).items;
  const { html } = await reader.entry(a.id);
  expect(html).toContain('src="https://example.org/bed.jpg"');
  expect(html).not.toContain("x()");
  expect(a.excerpt).toBe("Hi");
  expect(b.url).toBeNull();
});

test("search follows an edit", async () => {
  const { server, reader } = await twoFeeds();
  server.set("/garden", rss([dated("leeks", 20, { body: "Crème fraîche" })]));
  expect(await reader.refresh({ all: true })).toMatchObject({ added: 0, updated: 1 });
  expect(await titles(reader, { query: "CREME" })).toEqual(["leeks"]);
  expect(await titles(reader, { query: '"text of leeks"' })).toEqual([]);
});

describe("marks", () => {
  test("keep the unread counts right, and name unknown ids", async () => {
    const { reader, ids } = await twoFeeds();
    expect(await reader.mark("read", [ids.leeks, 999])).toEqual({ marked: 1, unknown: [999] });
    expect(await unread(reader)).toEqual([2, 1]);
  });

  test("made offline do not undo a newer one", async () => {
    const { reader, clock, ids } = await twoFeeds();
    const earlier = clock.now();
    clock.advance(MINUTE);
    await reader.mark("starred", [ids.leeks]);
    await reader.mark("unstarred", [ids.leeks], { at: earlier });
    await reader.mark("read", [ids.leeks], { at: earlier });
    expect(await reader.entry(ids.leeks)).toMatchObject({ starred: true, read: true });
  });

  test("of everything spare what arrived meanwhile, and can be undone", async () => {
    const { server, reader, ids } = await twoFeeds();
    await reader.mark("read", [ids.beans]);
    const { latestId } = await reader.entries();
    server.set("/birds", atom(["auks"], { title: "Birds" }));
    await reader.refresh({ all: true });
    const sweep = await reader.markAllRead({ upToId: latestId });
    expect([sweep.count, await titles(reader, { unread: true })]).toEqual([3, ["auks"]]);
    await reader.mark("read", [ids.gulls]);
    expect(await reader.undoMarkAllRead(sweep.undo)).toBe(2);
    expect(await unread(reader)).toEqual([2, 1]);
  });
});

test("stars outlive their subscription, and are not doubled by a new one", async () => {
  const { reader, garden, ids } = await twoFeeds();
  await reader.mark("starred", [ids.beans]);
  await reader.remove(garden.id);
  expect(await reader.feeds()).toHaveLength(1);
  expect(await titles(reader)).toEqual(["terns", "gulls", "beans"]);
  expect(await titles(reader, { query: "leeks" })).toEqual([]);
  await reader.subscribe(garden.url);
  expect(await titles(reader)).toEqual(["terns", "leeks", "gulls", "beans"]);
  expect(await titles(reader, { starred: true })).toEqual(["beans"]);
});

test("a removed feed's entry goes an hour after its star", async () => {
  const { reader, clock, garden, ids } = await twoFeeds();
  await reader.mark("starred", [ids.beans]);
  await reader.remove(garden.id);
  await reader.mark("unstarred", [ids.beans]);
  await reader.refresh();
  expect(await titles(reader)).toContain("beans");
  clock.advance(HOUR);
  await reader.refresh();
  expect(await titles(reader)).not.toContain("beans");
});

test("pruning spares unread and starred entries", async () => {
  const { reader, ids } = await twoFeeds();
  await reader.mark("read", [ids.beans, ids.gulls, ids.terns]);
  await reader.mark("starred", [ids.gulls]);
  expect(await reader.prune({ olderThan: 7 * DAY })).toBe(1);
  expect(await titles(reader)).toEqual(["terns", "leeks", "gulls"]);
});

test("an export imports to the same subscriptions and folders", async () => {
  const { parseOpml } = await import("../../src/formats/opml.js");
  const { reader, birds } = await twoFeeds();
  await reader.pause(birds.id);
  const { outlines } = parseOpml(await reader.exportOpml());
  const other = (await testReader()).reader;
  const result = await other.addSubscriptions([...outlines, { url: "ftp://example.org/", title: "Old" }]);
  expect(result).toMatchObject({ added: { length: 2 }, skipped: [{ title: "Old" }] });
  const shape = async (one) =>
    (await one.feeds()).map(({ url, title, folder, status }) => ({ url, title, folder, status }));
  expect(await shape(other)).toEqual(await shape(reader));
  expect(await other.addSubscriptions(outlines)).toMatchObject({ added: [], existing: result.added });
});

test("renaming a folder takes its subfolders along", async () => {
  const { reader, garden } = await twoFeeds();
  await reader.renameFolder("Home", "House");
  expect((await reader.feed(garden.id)).folder).toBe("House/Garden");
  await reader.renameFolder("House/Garden", null);
  expect((await reader.feed(garden.id)).folder).toBeNull();
});

import { expect, test } from "vitest";
import { DAY, MINUTE } from "../../src/duration.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

test("a quiet feed is left out of Unread, its count and its marking, and of nothing else", async () => {
  const site = await feedServer();
  const { reader } = await testReader();
  await reader.subscribe(site.set("/a", rss(["beans"])));
  const { id } = await reader.subscribe(site.set("/b", rss(["wire"])), { folder: "News" });
  await reader.edit(id, { quiet: true });
  expect(await titles(reader, { unread: true })).toEqual(["beans"]);
  expect(await reader.countEntries({ unread: true })).toBe(1);
  expect(await reader.markAllRead({ unread: true })).toMatchObject({ count: 1 });
  for (const filter of [{ feed: id }, { folder: "News" }, { query: "wire" }, { withQuiet: true }])
    expect(await titles(reader, { ...filter, unread: true })).toEqual(["wire"]);
  await reader.edit(id, { quiet: false });
  expect(await titles(reader, { unread: true })).toEqual(["wire"]);
});

test("entries expire by when they came, but not one that the user keeps unread", async () => {
  const site = await feedServer();
  const { reader, clock } = await testReader();
  const old = item("old", { date: "2020-01-01" });
  const { id } = await reader.subscribe(site.set("/a", rss(["kept", "offline", "passed", old])));
  const idsOf = async (query) => (await reader.entryIds({ query })).items;
  await reader.edit(id, { expireAfter: (7 * DAY) / MINUTE });
  expect(await titles(reader, { unread: false })).toEqual(["old"]);
  await reader.mark("unread", await idsOf("kept"));
  const at = clock.now();
  clock.advance(8 * DAY);
  site.set("/a", rss([item("late", { date: "2026-03-02T13:00Z" }), "kept", "offline", "passed", old]));
  await reader.refresh({ all: true });
  expect(await titles(reader, { unread: true })).toEqual(["late", "kept"]);
  await reader.mark("unread", await idsOf("offline"), { at });
  await reader.refresh();
  expect(await titles(reader, { unread: true })).toEqual(["late", "kept", "offline"]);
  expect(await reader.feed(id)).toMatchObject({ unread: 3 });
});

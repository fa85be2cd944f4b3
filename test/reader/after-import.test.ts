import { describe, expect, test } from "vitest";
import { DAY } from "../../src/duration.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { freshRssDatabase, freshRssZip, newsboatCache } from "../support/other-readers.js";
import { testReader, titles } from "../support/reader.js";
import { story } from "../support/story.js";

async function afterImport(build, entries, listed) {
  const url = (await feedServer()).set("/feed", rss(listed));
  const { reader } = await testReader();
  await reader.transfer.importFile(build([{ url, title: "Notes", entries }]));
  await reader.refresh();
  return reader;
}

test.each(["Tuesday", "Favourite"])(
  "the later post “%s” does not overwrite an imported one with its link",
  async (title) => {
    const post = (name, number, more) =>
      item(name, {
        id: `https://example.org/?p=${number}`,
        url: "https://example.org/today",
        body: `${number}`,
        ...more,
      });
    const imported = post("Favourite", 1, { date: "2025-01-01", read: true, starred: true });
    const reader = await afterImport(freshRssZip, [imported], [post(title, 2, { date: "2026-03-01" })]);
    expect([await titles(reader, { starred: true }), await titles(reader, { unread: true })]).toEqual([
      ["Favourite"],
      [title],
    ]);
  },
);

test("an imported entry that is dated in the future makes no news read", async () => {
  const had = [item("Event", { date: "2026-12-01", read: true }), item("Old", { date: "2026-02-01", read: true })];
  const reader = await afterImport(newsboatCache, had, [item("News", { date: "2026-02-20" }), ...had]);
  expect(await titles(reader, { unread: true })).toEqual(["News"]);
});

test("a pruned entry that a star has brought back takes edits like any other", async () => {
  const post = (body) => item("A", { date: "2026-01-01", body: `Most of this text stays the same. ${body}` });
  const s = await story(rss([post("One")]));
  await s.mark("read", "A");
  expect(await s.reader.prune({ olderThan: DAY })).toBe(1);
  const entries = [{ ...post("One"), read: true, starred: true }];
  await s.reader.transfer.importFile(freshRssZip([{ url: s.url, title: "Notes", entries }]));
  for (const body of ["Two", "Three"]) await s.poll(rss([post(body)]));
  expect((await s.reader.entries()).items).toMatchObject([{ starred: true, read: true, excerpt: post("Three").body }]);
});

describe.each([freshRssDatabase, freshRssZip])("FreshRSS's ids, which have lost their other letters", (build) => {
  test.each([
    ["the link is the id", (id) => ({ url: id }), (id) => id],
    ["FreshRSS has encoded the link", (id) => ({ url: id }), encodeURI],
    ["the feed has encoded the link", (id) => ({ url: encodeURI(id) }), (id) => id],
    ["there is no link", () => ({ url: undefined }), () => undefined],
    ["there is no link, and FreshRSS has taken the id for it", () => ({ url: undefined }), (id) => id],
  ])("double no undated entry where %s", async (_, linkIn, stored) => {
    const id = "https://example.org/日記/1";
    const listed = [item("Diary", { id, ...linkIn(id) }), item("a"), item("b")];
    const entries = listed.map((entry, at) => ({ ...entry, url: at ? entry.url : stored(id), read: true }));
    const reader = await afterImport(build, entries, listed);
    expect([await reader.countEntries(), await titles(reader, { unread: true })]).toEqual([3, []]);
  });
});

test("FreshRSS's ZIP has a feed's oldest 50 entries, so it makes no other one read, and says so", async () => {
  const dated = (name, day) => item(name, { date: new Date(Date.UTC(2025, 0, day)).toISOString() });
  const oldest = [dated("Pinned", 300), ...Array.from({ length: 49 }, (_, at) => dated(`${at}`, 10 + at))];
  const entries = [...oldest.map((entry) => ({ ...entry, read: true })), dated("Unread there", 100)];
  const reader = await afterImport(freshRssZip, entries, [dated("Purged", 1), ...entries]);
  expect(await titles(reader, { unread: true })).toEqual(["Unread there"]);
  const again = await reader.transfer.importFile(freshRssZip([{ url: (await reader.feed(1)).url, entries }]));
  expect(again.warnings).toEqual([expect.stringContaining("oldest 50")]);
});

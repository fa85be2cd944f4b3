import { expect, test } from "vitest";
import { DAY } from "../../src/duration.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { freshRssZip, newsboatCache } from "../support/other-readers.js";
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
  const post = (body) => item("A", { date: "2026-01-01", body });
  const s = await story(rss([post("One")]));
  await s.mark("read", "A");
  expect(await s.reader.prune({ olderThan: DAY })).toBe(1);
  const entries = [{ ...post("One"), read: true, starred: true }];
  await s.reader.transfer.importFile(freshRssZip([{ url: s.url, title: "Notes", entries }]));
  for (const body of ["Two", "Three"]) await s.poll(rss([post(body)]));
  expect((await s.reader.entries()).items).toMatchObject([{ starred: true, read: true, excerpt: "Three" }]);
});

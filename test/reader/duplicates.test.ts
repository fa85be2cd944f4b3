import { expect, test } from "vitest";
import { READY_MADE_RULES } from "../../src/model/rule.js";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

const story = { id: "1", title: "Godwit’s record flight", url: "https://example.org/flight?p=1", body: "Far." };

async function newsstand(...stories) {
  const site = await feedServer();
  const { reader } = await testReader();
  await reader.queries.add(READY_MADE_RULES.duplicates);
  const feeds = [];
  for (const [index, items] of stories.entries())
    feeds.push(await reader.subscribe(site.set(`/${index}`, rss([items].flat(), { title: `Feed ${index}` }))));
  const duplicates = async () => (await reader.search("is:duplicate")).items.map(({ feedTitle }) => feedTitle);
  return { site, reader, feeds, duplicates };
}

test.each([
  ["tracking in its link", { url: "https://example.org/flight?p=1&utm_source=planet" }, true],
  ["other quotes and case", { title: "Godwit's Record Flight" }, true],
  ["another title", { title: "A comment on that flight" }, false],
  ["another query", { url: "https://example.org/flight?p=2" }, false],
  ["no link", { url: null }, false],
])("a story with %s is a duplicate: %s", async (_, change, isDuplicate) => {
  const { duplicates } = await newsstand(story, { ...story, ...change });
  expect(await duplicates()).toEqual(isDuplicate ? ["Feed 1"] : []);
});

test("untitled posts with one link are the same only if they begin alike", async () => {
  const post = { ...story, title: null };
  const { duplicates } = await newsstand(post, { ...post, body: "Something else." }, post);
  expect(await duplicates()).toEqual(["Feed 2"]);
});

test("each says where else the story is, and the rule leaves only the first unread", async () => {
  const { reader } = await newsstand(story, story, story);
  const { items } = await reader.entries({ order: "earliest-arrival" });
  expect(
    items.map(({ read, duplicate, alsoIn }) => [read, duplicate, alsoIn.map(({ feedTitle }) => feedTitle)]),
  ).toEqual([
    [false, false, ["Feed 1", "Feed 2"]],
    [true, true, ["Feed 0", "Feed 2"]],
    [true, true, ["Feed 0", "Feed 1"]],
  ]);
});

test("of a story that comes to three feeds in one refresh, one stays unread", async () => {
  const { site, reader } = await newsstand("a", "b", "c");
  for (const [index, name] of ["a", "b", "c"].entries())
    site.set(`/${index}`, rss([story, item(name)], { title: `Feed ${index}` }));
  await reader.refresh({ all: true });
  expect(await titles(reader, { query: "flight", unread: true })).toHaveLength(1);
  expect(await titles(reader, { query: "flight" })).toHaveLength(3);
});

test("neither the same feed nor another user's makes a duplicate", async () => {
  const { site, reader, duplicates } = await newsstand([story, { ...story, id: "2", body: "Again." }]);
  const ann = await reader.as((await reader.accounts.addUser("ann", { allowPrivate: true })).id);
  await ann.subscribe(site.url("/0"));
  expect(await duplicates()).toEqual([]);
  expect((await ann.entries()).items).toMatchObject(Array(2).fill({ duplicate: false, alsoIn: [] }));
});

test("removing the first feed makes the next one's entry the original, and a new title ends a duplicate", async () => {
  const { site, reader, feeds, duplicates } = await newsstand(story, story, story);
  await reader.mark("starred", (await reader.entryIds({ feed: feeds[0].id })).items);
  await reader.remove(feeds[0].id);
  expect(await duplicates()).toEqual(["Feed 2"]);
  site.set("/1", rss([{ ...story, title: "A correction" }], { title: "Feed 1" }));
  await reader.refresh({ all: true });
  expect(await duplicates()).toEqual([]);
});

test("when two subscriptions to one feed merge, what the rule has hidden in one does not make the other's entries read", async () => {
  const { site, reader } = await newsstand();
  for (const path of ["/old", "/new"]) await reader.subscribe(site.set(path, atom(["beans", "leeks", "peas"])));
  await reader.mark("read", (await reader.entryIds({ query: "leeks -is:duplicate" })).items);
  site.set("/old", redirect(301, "/new"));
  await reader.refresh({ all: true });
  expect([await titles(reader), await titles(reader, { unread: true })]).toEqual([
    ["beans", "leeks", "peas"],
    ["beans", "peas"],
  ]);
});

test("stories whose links differ in spelling alone are duplicates", async () => {
  const site = await feedServer();
  const { reader } = await testReader();
  for (const [index, url] of ["https://example.org/a", "http://www.example.org/a/", "https://example.org/b"].entries())
    await reader.subscribe(site.set(`/${index}`, rss([item("Back", { url })])));
  expect((await reader.search("is:duplicate")).items.map(({ url }) => url)).toEqual(["http://www.example.org/a/"]);
});

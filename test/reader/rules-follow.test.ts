import { expect, onTestFinished, test } from "vitest";
import { defaultName } from "../../src/reader/rules/follow-renames.js";
import { openStore } from "../../src/store/open.js";
import { feedServer, redirect, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";
import { testServer } from "../support/server.js";

async function twoFeeds(query) {
  const site = await feedServer();
  const { reader } = await testReader();
  await reader.subscribe(site.set("/a", rss(["A"])), { folder: "Work/Old news" });
  await reader.subscribe(site.set("/b", rss(["B"])));
  await reader.markAllRead();
  const { id } = await reader.queries.add({ query, action: "read" });
  /** What is unread once each feed has posted. */
  async function unreadNews(of = reader) {
    site.set("/a", rss(["A2", "A"]));
    site.set("/b", rss(["B2", "B"]));
    await of.refresh({ all: true });
    return titles(of, { unread: true });
  }
  return { site, reader, unreadNews, rule: () => reader.queries.get(id) };
}

/** Feeds 1, 2… in these folders, called "Birds", "Cats", "Radio 1" and "Dogs". */
async function filedFeeds(...folders) {
  const made = await testServer();
  const names = ["Birds", "Cats", "Radio 1", "Dogs"];
  await made.reader.addSubscriptions(
    folders.map((folder, index) => ({ url: `http://127.0.0.1/${"wxyz"[index]}`, title: names[index], folder })),
  );
  return made;
}

test.each([
  ["-folder:work", "Work", "Job", "-folder:Job"],
  ["-folder:Work  -tern", "Work", 'My "job"', '-folder:"My  job "  -tern'],
  ['-folder:"work/old news"', "Work", "Job/Day", '-folder:"Job/Day/old news"'],
  ['-folder:"Work/Old news"', "Work", null, '-folder:"Old news"'],
  ["-folder:Work", "Work/Old news", "Work/News", "-folder:Work"],
  ['-folder:Work -"folder:Work" -folder:Workshop', "Work", "Job", '-folder:Job -"folder:Work" -folder:Workshop'],
])("the rule %s follows when %s is renamed to %s", async (query, folder, name, after) => {
  const { reader, unreadNews, rule } = await twoFeeds(query);
  await reader.renameFolder(folder, name);
  expect((await rule()).query).toBe(after);
  expect(await unreadNews()).toEqual(["A2"]);
});

test("a rename never makes a rule mark more", async () => {
  const { reader, unreadNews } = await twoFeeds('folder:"Work/Old news"');
  await reader.edit(2, { folder: "Keep" });
  await reader.renameFolder("Work/Old news", "Keep");
  expect(await unreadNews()).toContain("B2");
  await reader.queries.add({ query: "-folder:Keep", action: "read" });
  await expect(reader.renameFolder("Keep", null)).rejects.toMatchObject({ code: "conflict" });
  expect(await reader.feeds()).toMatchObject([{ folder: "Keep" }, { folder: "Keep" }]);
});

test("a folder that is renamed into another keeps its rule, for its own feeds", async () => {
  const { reader, unreadNews, rule } = await twoFeeds('folder:"Work/Old news"');
  await reader.edit(2, { folder: "Keep" });
  await reader.renameFolder("Work/Old news", "Keep");
  expect((await rule()).query).toBe('folder:"Work/Old news" OR feed:1');
  expect(await unreadNews()).toEqual(["B2"]);
});

test.each([
  ["Other", "News/World", "News/Globe", "-folder:News/Globe"],
  ["World", "News/World", "News/Globe", "-folder:World -feed:1"],
  ["World", "World", "Globe", "-folder:World -feed:2"],
])("beside a folder %s, -folder:World follows when %s is renamed to %s", async (other, folder, name, after) => {
  const { reader } = await filedFeeds("News/World", other);
  const { id } = await reader.queries.add({ query: "-folder:World", action: "read" });
  await reader.renameFolder(folder, name);
  expect((await reader.queries.get(id)).query).toBe(after);
});

test.each([
  ["-feed:birds", { title: "Fowl" }, "-feed:birds -feed:01"],
  ["feed:birds tern", { title: "Fowl" }, "feed:birds OR feed:01 tern"],
  ["feed:cats OR tern", { title: "Birds and cats" }, "feed:cats OR tern -feed:01 OR tern"],
  ["-feed:/w", { url: "http://127.0.0.1/v" }, "-feed:/w -feed:01"],
  ["feed:birds  OR feed:1", { title: "Big birds" }, "feed:birds  OR feed:1"],
  ["-folder:Work", { folder: "Job" }, "-folder:Work"],
])("the rule %s keeps its feeds when one is given %o", async (query, changes, after) => {
  const { reader } = await filedFeeds("Work", "Work", "Home");
  const { id } = await reader.queries.add({ query, action: "read" });
  await reader.edit(1, changes);
  expect((await reader.queries.get(id)).query).toBe(after);
});

test("a renamed feed is still spared", async () => {
  const { reader, unreadNews } = await twoFeeds("tern");
  await reader.edit(1, { title: "Allotment" });
  await reader.queries.add({ query: "-feed:allotment", action: "read" });
  await reader.edit(1, { title: "Yard" });
  expect(await unreadNews()).toEqual(["A2"]);
});

test.each([
  ["folder:Work", "Job", "folder:Job"],
  ["-folder:Work", "Home", "-folder:Work -feed:01 -feed:2"],
  ["folder:Work", null, "folder:Work OR feed:01 OR feed:2"],
])("the rule %s keeps its feeds when REST moves them all to %s", async (query, folder, after) => {
  const { reader, api } = await filedFeeds("Work", "Work", "Home");
  const { id } = await reader.queries.add({ query, action: "read" });
  const { body } = await api.post("feeds/bulk", { ids: [1, 2, 99], action: "edit", changes: { folder } });
  expect(body).toMatchObject({ done: [1, 2], failed: [{ id: 99 }] });
  expect((await reader.queries.get(id)).query).toBe(after);
});

test("a rule goes on sparing feeds that are moved one by one", async () => {
  const { reader } = await filedFeeds("Work", "Work", "Home");
  const { id } = await reader.queries.add({ query: "-folder:Work", action: "read" });
  for (const feed of [1, 2]) await reader.edit(feed, { folder: "Job" });
  expect((await reader.queries.get(id)).query).toBe("-folder:Job");
});

test("a change that a rule has no room for is refused", async () => {
  const { reader } = await filedFeeds("Work");
  await reader.queries.add({ query: `-feed:birds ${"x".repeat(985)}`, action: "read" });
  await expect(reader.edit(1, { title: "Fowl" })).rejects.toMatchObject({ code: "conflict" });
  expect(await reader.feed(1)).toMatchObject({ title: "Birds" });
});

test("folders that were stored with stray slashes are found and renamed by their clean names", async () => {
  const { reader, database } = await filedFeeds("a", "b", "c");
  const store = await openStore(database);
  onTestFinished(store.close);
  for (const [index, folder] of ["Aa/", "Aa / Sub", "/"].entries())
    await store.db
      .updateTable("subscriptions")
      .set({ folder })
      .where("id", "=", index + 1)
      .execute();
  expect((await reader.feeds()).map(({ folder }) => folder)).toEqual([null, "Aa", "Aa/Sub"]);
  await reader.renameFolder("Aa/Sub", "Aa / Inner/");
  await reader.renameFolder("Aa", "Bb");
  expect([(await reader.feed(1)).folder, (await reader.feed(2)).folder]).toEqual(["Bb", "Bb/Inner"]);
});

test.each(["tern", "tern ".repeat(30).trim()])("a rule without a name goes by its present query: %s", async (query) => {
  const { queries } = (await testReader()).reader;
  const { id, name } = await queries.add({ query, action: "read" });
  expect(await queries.edit(id, { name, query: `${query} gull` })).toMatchObject({
    name: defaultName(`${query} gull`),
  });
  expect(await queries.edit(id, { query: "skua" })).toMatchObject({ name: "skua" });
  await queries.edit(id, { name: "Birds" });
  expect(await queries.edit(id, { query: "auk" })).toMatchObject({ name: "Birds" });
  expect(await queries.edit(id, { name: "" })).toMatchObject({ name: "auk" });
});

test("a rule follows its feed into a merge", async () => {
  const { site, reader, rule } = await twoFeeds("-feed:1 OR feed:12");
  // A merge needs entries in common.
  for (const path of ["/a", "/b"]) site.set(path, rss(["A", "B"]));
  await reader.refresh({ all: true });
  site.set("/b", redirect(301, "/a"));
  await reader.refresh({ all: true });
  expect(await reader.feeds()).toMatchObject([{ id: 2 }]);
  expect(await rule()).toMatchObject({ name: "-feed:2 OR feed:12", query: "-feed:2 OR feed:12" });
});

test("after an import a rule means the same feed, or marks nothing", async () => {
  const { site, reader, unreadNews } = await twoFeeds("feed:1");
  await reader.queries.add({ query: "feed:3", action: "read" });
  const { reader: other } = await testReader();
  await other.subscribe(site.set("/c", rss([])));
  const { skipped } = await other.transfer.importFile(await reader.transfer.exportAll());
  expect(skipped).toMatchObject([{ title: "feed:3" }]);
  await other.transfer.importFile(await reader.transfer.exportAll());
  expect(await other.queries.list()).toMatchObject([
    { query: "feed:2", action: "read" },
    { query: "feed:3", action: null },
  ]);
  expect(await unreadNews(other)).toEqual(["B2"]);
});

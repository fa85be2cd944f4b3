import { expect, test } from "vitest";
import { DAY } from "../../src/duration.js";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

async function garden(items = ["beans", "leeks", "peas"]) {
  const site = await feedServer();
  const { reader, clock } = await testReader();
  const feed = await reader.subscribe(site.set("/feed", rss(items)));
  const ids = Object.fromEntries((await reader.entries()).items.map(({ title, id }) => [title, id]));
  return { site, reader, clock, feed, ids, tagsOf: async (id) => (await reader.entry(id)).tags };
}

test("a tag keeps its first spelling, is counted, and is gone with its last entry", async () => {
  const { reader, ids, tagsOf } = await garden();
  expect(await reader.tags.change([ids.beans, 99], { add: [" To  cook ", "b"] })).toEqual({ tagged: 1, unknown: [99] });
  await reader.tags.change([ids.peas], { add: ["to COOK"] });
  await reader.mark("read", [ids.peas]);
  expect(await tagsOf(ids.beans)).toEqual(["b", "To cook"]);
  await reader.tags.change([ids.beans], { remove: ["B"] });
  expect(await reader.tags.list()).toEqual([{ name: "To cook", count: 2, unread: 1 }]);
  expect(await titles(reader, { tag: "TO COOK" })).toEqual(["beans", "peas"]);
  expect(await titles(reader, { query: '-tag:"to cook"' })).toEqual(["leeks"]);
});

test.each([{ add: [""] }, { add: ["x".repeat(101)] }, { add: ["a"], remove: ["A"] }, { add: "a" }])(
  "a change that makes no sense is refused (%#)",
  async (change) => {
    const { reader, ids } = await garden();
    await expect(reader.tags.change([ids.beans], change)).rejects.toMatchObject({ code: "invalid-argument" });
  },
);

test("a change made earlier does not undo a newer one, and other devices hear of each", async () => {
  const { reader, clock, ids, tagsOf } = await garden();
  const [earlier, { cursor }] = [clock.now(), await reader.changedEntries()];
  clock.advance(1000);
  await reader.tags.change([ids.beans], { add: ["a"], remove: ["b"] });
  await reader.tags.change([ids.beans], { add: ["b", "c"], remove: ["a"], at: earlier });
  expect(await tagsOf(ids.beans)).toEqual(["a", "c"]);
  expect((await reader.changedEntries({ after: cursor })).items).toMatchObject([{ tags: ["a", "c"] }]);
});

test("renaming can respell a tag or make two one", async () => {
  const { reader, ids } = await garden();
  await reader.tags.change([ids.beans, ids.peas], { add: ["a"] });
  await reader.tags.change([ids.peas, ids.leeks], { add: ["b"] });
  await reader.tags.rename("b", "B");
  expect(await reader.tags.rename("a", "b")).toBe(2);
  expect(await reader.tags.list()).toEqual([{ name: "B", count: 3, unread: 3 }]);
  expect(await reader.tags.remove("b")).toBe(3);
  await expect(reader.tags.remove("b")).rejects.toMatchObject({ code: "not-found" });
});

test("one user's tags are nothing to another", async () => {
  const { reader, ids } = await garden();
  await reader.tags.change([ids.beans], { add: ["a"] });
  const ann = await reader.as((await reader.accounts.addUser("ann")).id);
  expect(await ann.tags.change([ids.beans], { remove: ["a"] })).toEqual({ tagged: 0, unknown: [ids.beans] });
  expect([await ann.tags.list(), await titles(ann, { tag: "a" }), await titles(ann, { kept: true })]).toEqual([
    [],
    [],
    [],
  ]);
});

test("a tagged entry outlives pruning and its feed", async () => {
  const { reader, clock, feed, ids } = await garden();
  await reader.tags.change([ids.beans, ids.peas], { add: ["a"] });
  await reader.tags.change([ids.peas], { remove: ["a"] });
  await reader.markAllRead();
  clock.advance(DAY);
  expect(await reader.prune({ olderThan: 0 })).toBe(2);
  await reader.remove(feed.id);
  clock.advance(30 * DAY);
  await reader.refresh();
  expect(await titles(reader, { tag: "a" })).toEqual(["beans"]);
  await reader.tags.remove("a");
  await reader.refresh();
  expect(await titles(reader)).toEqual(["beans"]);
  clock.advance(30 * DAY);
  await reader.refresh();
  expect(await titles(reader)).toEqual([]);
});

test("a tagged entry goes on showing its text when the publisher rewrites it", async () => {
  const body = "Sow them in May, a hand apart, and give each a cane to climb before the wind comes.";
  const { site, reader, ids } = await garden([item("beans", { body }), "peas"]);
  await reader.tags.change([ids.beans], { add: ["a"] });
  site.set(
    "/feed",
    rss([item("beans", { body: "This post has been withdrawn at the request of our lawyers." }), "peas"]),
  );
  await reader.refresh({ all: true });
  expect(await reader.entry(ids.beans)).toMatchObject({
    edited: "withheld",
    html: expect.stringContaining("Sow them"),
  });
});

test("the version that was tagged is never dropped", async () => {
  const text = (number) => `Sow them in May, a hand apart, and give each a cane to climb. ${"Really. ".repeat(number)}`;
  const { site, reader, clock, ids } = await garden([item("beans", { body: text(0) })]);
  for (let number = 1; number <= 14; number++) {
    clock.advance(DAY);
    site.set("/feed", rss([item("beans", { body: text(number) })]));
    await reader.refresh({ all: true });
    if (number === 2) await reader.tags.change([ids.beans], { add: ["a"] });
  }
  const kept = (await reader.versions(ids.beans)).map(({ html }) => html.split("Really").length - 1);
  expect(kept.slice(0, 3)).toEqual([0, 2, 5]);
});

test("when two subscriptions merge, the entry that stays has the tags of both", async () => {
  const site = await feedServer();
  const { reader } = await testReader();
  const feed = atom(["beans", "leeks", "peas"]);
  for (const path of ["/old", "/new"]) {
    const { id } = await reader.subscribe(site.set(path, feed));
    await reader.tags.change((await reader.entryIds({ feed: id, limit: 1 })).items, { add: [path] });
  }
  site.set("/old", redirect(301, "/new"));
  await reader.refresh({ all: true });
  const { items } = await reader.entries();
  expect(items).toMatchObject([{ tags: ["/new", "/old"] }, { tags: [] }, { tags: [] }]);
  expect(await titles(reader, { query: "is:duplicate" })).toEqual([]);
});

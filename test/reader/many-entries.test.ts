import { sql } from "kysely";
import { expect, test } from "vitest";
import { toContent, toItem } from "../../src/lifecycle/items.js";
import { writeArrivals } from "../../src/store/entry-writes.js";
import { openStore } from "../../src/store/open.js";
import { engine, testReader } from "../support/reader.js";

/** Feeds with these titles as unread entries, oldest first. Before each feed, the entries' ids leap by `gap`. */
async function readerWith(feeds, gap = 0) {
  const { reader, database } = await testReader();
  const { added } = await reader.addSubscriptions(
    feeds.map((_, n) => ({ url: `http://localhost/${n}`, paused: true })),
  );
  const store = await openStore(database);
  const ids = [];
  for (const [n, titles] of feeds.entries()) {
    const add = titles.map((title, at) => {
      const item = toItem({ id: `${at}`, title, authors: [], contributors: [], categories: [], enclosures: [] });
      return { ...toContent(item), keys: item.keys, placedAt: at, datedAt: at, read: false };
    });
    const delivery = { subscription: { id: added[n], userId: 1 }, arrivals: { add, update: [], aliases: [] } };
    await store.write([1], async (session) => {
      const leap =
        engine === "postgres"
          ? sql`select setval('entries_id_seq', last_value + ${gap}) from entries_id_seq`
          : sql`update sqlite_sequence set seq = seq + ${gap} where name = 'entries'`;
      await leap.execute(session.db);
      ids.push(...(await writeArrivals(session, [delivery], 0)).flat());
    });
  }
  await store.close();
  return { reader, ids, feeds: added };
}

const many = (count, title = "tern") => Array(count).fill(title);

test("a search pages through each match once, however far apart their ids are", async () => {
  const { reader, ids } = await readerWith([many(3), many(3), many(3), many(3), many(1200)], 24_895);
  for (const [order, expected] of [
    ["earliest-arrival", ids],
    ["latest-arrival", ids.toReversed()],
  ]) {
    for (const limit of [7, 601, 2000]) {
      const found = [];
      let cursor = null;
      do {
        const page = await reader.entryIds({ query: "tern", order, limit, cursor });
        found.push(...page.items);
        cursor = page.cursor;
      } while (cursor);
      expect(found).toEqual(expected);
    }
  }
  expect((await reader.search("auk")).items).toEqual([]);
});

test("marking hundreds read, and undoing it, reaches each one and keeps the counts right", async () => {
  const { reader, ids } = await readerWith([many(250), many(130)]);
  const unread = async () => (await reader.feeds()).map((feed) => feed.unread).sort();
  await reader.mark("read", [ids[0]]);
  const { count, undo } = await reader.markAllRead();
  expect([count, await unread()]).toEqual([379, [0, 0]]);
  expect([await reader.undoMarkAllRead(undo), await unread()]).toEqual([379, [130, 249]]);
});

test("other requests are served while many small feeds are pruned", async () => {
  const { reader } = await readerWith(many(20, many(30)));
  await reader.markAllRead();
  await reader.prune({ olderThan: 1e14 });
  const seen = new Set();
  const pruning = reader.prune({ olderThan: 1 });
  for (let left = 600; left > 0; seen.add(left)) {
    await new Promise(setImmediate);
    left = await reader.countEntries();
  }
  expect(await pruning).toBe(600);
  expect([...seen].some((left) => left > 0 && left < 600)).toBe(true);
});

import { expect, test } from "vitest";
import { feedServer, item, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

test("a prefix finds all of its words, however many, and those that arrive later", async () => {
  const site = await feedServer();
  const { reader } = await testReader();
  const posts = Array.from({ length: 130 }, (_, index) => item(`tern${index}`, { body: "bird" }));
  await reader.subscribe(site.set("/a", rss([...posts, item("terp", { body: "bird" })])));
  const found = async (query) => (await reader.search(query, { limit: 200 })).items.length;
  const counts = { "tern*": 130, "tern1*": 41, "bird -tern1*": 90, "-tern1*": 90, "tern1* OR ter* OR tern2*": 131 };
  for (const [query, count] of Object.entries(counts)) expect([query, await found(query)]).toEqual([query, count]);
  await reader.subscribe(site.set("/b", rss(["terpé", "terp東"])));
  expect((await titles(reader, { query: "terp*" })).sort()).toEqual(["terp", "terpé", "terp東"]);
});

test("a prefix finds the same entries page by page, whether most entries have it or few", async () => {
  const site = await feedServer();
  const { reader } = await testReader();
  // The latest entries all have the prefix, and the earlier ones ever more rarely.
  const bodyOf = (index) =>
    index < 70 || index % 20 === 0 ? `<b>Go</b>dwit’s ${index % 2 ? "nest" : "egg"}` : "a pagoda";
  const posts = Array.from({ length: 400 }, (_, index) => item(`post ${index}`, { body: bodyOf(index) }));
  await reader.subscribe(site.set("/a", rss(posts)));
  async function ids(query, order) {
    const pages = [];
    do pages.push(await reader.search(query, { limit: 7, cursor: pages.at(-1)?.cursor, order }));
    while (pages.at(-1).cursor);
    return pages.flatMap(({ items }) => items.map(({ id }) => id));
  }
  const alike = { "god*": "godwit", "GODWITS* -egg": "godwit -egg", "-god*": "pagoda", "n* OR title:god*": "nest" };
  for (const [query, words] of Object.entries(alike))
    for (const order of ["latest-arrival", "oldest"]) {
      const expected = await ids(words, order);
      expect(expected.length).toBeGreaterThan(30);
      expect([query, await ids(query, order)]).toEqual([query, expected]);
    }
});

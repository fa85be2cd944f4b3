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

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { feedServer, item, rss } from "../support/feed-server.js";
import { freshRssZip, MINIFLUX_KEY, minifluxServer, newsboatCache } from "../support/other-readers.js";
import { titles } from "../support/reader.js";
import { testServer } from "../support/server.js";

const entries = [item("old", { read: true, starred: true })];
const feeds = async () => [
  { url: (await feedServer()).set("/feed", rss(["new", ...entries])), title: "Notes", entries },
];

test.each([
  ["freshrss", freshRssZip],
  ["newsboat", (given) => readFileSync(newsboatCache(given))],
])("an upload of %s is told by its content, and its feeds are refreshed", async (kind, make) => {
  const { api, reader } = await testServer();
  const events = await api.events();
  const { body } = await api.post("import", make(await feeds()));
  expect(body).toMatchObject({ kind, added: [1], entries: { added: 1, starred: 1 } });
  await events.next("refreshed");
  expect(await titles(reader, { unread: true })).toEqual(["new"]);
});

test("Miniflux is imported one at a time, and its key is neither answered nor logged", async () => {
  const { api, logged } = await testServer();
  const server = await minifluxServer(await feeds());
  const post = (key) => api.post("import/miniflux", { url: server.origin, key });
  const wrong = await post(`${MINIFLUX_KEY}-2`);
  expect(wrong).toMatchObject({ status: 422, body: { code: "miniflux-refused" } });
  let second = {};
  server.set("/v1/feeds", async () => {
    second = await post(MINIFLUX_KEY);
    return "[]";
  });
  const right = await post(MINIFLUX_KEY);
  expect([right.body.entries.added, second.status]).toEqual([1, 409]);
  expect(JSON.stringify([wrong, right, logged])).not.toContain(MINIFLUX_KEY);
});

test("the full export is a download for a signed-in browser, which another user can upload", async () => {
  const { api, reader, signIn, addUser } = await testServer();
  await reader.transfer.importFile(freshRssZip(await feeds()));
  expect((await api.get("export/full")).status).toBe(403);
  const response = await (await signIn()).request("GET", "export/full");
  expect(response.headers.get("content-disposition")).toBe('attachment; filename="godwit-2026-03-02.jsonl.gz"');
  const ann = await addUser("ann");
  expect((await ann.api.post("import", new Uint8Array(await response.arrayBuffer()))).body.kind).toBe("godwit");
  expect(await titles(ann.reader, { starred: true })).toEqual(["old"]);
});

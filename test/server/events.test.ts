import { expect, test } from "vitest";
import { feedServer, redirect, rss } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";
import { testServer } from "../support/server.js";

const opml = (...urls) =>
  `<opml version="2.0"><body>${urls.map((url) => `<outline xmlUrl="${url}"/>`).join("")}</body></opml>`;

test.each([false, true])("an import answers at once, and events report each feed (polling: %s)", async (poll) => {
  const [site, { api, addUser, server }] = [await feedServer(), await testServer({ poll })];
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const urls = [
    site.set("/slow", () => held.then(() => rss(["apple"]))),
    site.set("/old", redirect(301, site.set("/new", rss(["birch"])))),
    site.set("/dead", 410),
  ];
  const [events, others] = [await api.events(), await (await addUser("ann")).api.events()];
  const { body } = await api.post("import", opml(...urls, "ftp://example.org/feed"));
  expect(body).toMatchObject({ added: [1, 2, 3], existing: [], skipped: [{ reason: expect.any(String) }] });
  release();

  expect(await events.next("refreshed")).toMatchObject({ polled: 3, moved: 1, stopped: 1, added: 2 });
  for (const done of [1, 2, 3]) expect(await events.next("progress")).toMatchObject({ done, total: 3 });
  expect((await api.post("import", opml(urls[0]))).body).toMatchObject({ added: [], existing: [1] });
  await server.close();
  expect(await others.next("progress")).toBeUndefined();
});

test("the stream tells of what another process adds", async () => {
  const [site, { api, database }] = [await feedServer(), await testServer()];
  const events = await api.events();
  expect([await events.next("entries"), await events.next("notices")]).toEqual([{ latestId: 0 }, []]);
  const { reader } = await testReader({ database });
  await reader.subscribe(site.set("/feed", rss(["apple", "birch"])));
  expect(await events.next("entries")).toEqual({ latestId: 2 });
  site.set("/feed", 410);
  await reader.refresh({ all: true });
  expect(await events.next("notices")).toMatchObject([{ kind: "gone" }]);
});

test("the stream ends when its session is revoked", async () => {
  const browser = await (await testServer()).signIn();
  const events = await browser.events();
  await events.next("entries");
  await browser.delete("session");
  expect(await events.next("signed-out")).toEqual({});
  expect(await events.next("entries")).toBeUndefined();
});

test("open streams are limited, and a closed one frees its place", async () => {
  const { api } = await testServer();
  const streams = await Promise.all(Array.from({ length: 50 }, api.events));
  expect((await api.get("events")).body.code).toBe("too-many-streams");
  await streams[0].close();
  await expect
    .poll(async () => (await api.request("HEAD", "events")).status, { timeout: 4000, interval: 300 })
    .toBe(200);
});

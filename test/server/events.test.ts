import { expect, test } from "vitest";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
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

async function withEntries() {
  const [site, app] = [await feedServer(), await testServer()];
  await app.reader.subscribe(site.set("/feed", rss(["apple", "birch", "cedar"].map((name) => item(name)))));
  return { ...app, ids: (await app.reader.entryIds()).items };
}

test("a device that was away is given each changed entry once, and nothing of another user's", async () => {
  const { api, reader, addUser, ids } = await withEntries();
  const changes = async (query, client = api) => (await client.get(`entries/changes?${query}`)).body;
  const events = await api.events();
  const start = await events.next("changes");
  await reader.mark("read", ids);
  expect(await changes(`after=${start.cursor}`)).toEqual({ items: [], cursor: start.cursor, more: false });

  await reader.mark("starred", [ids[0]]);
  await reader.mark("unread", [ids[1]]);
  await reader.setPosition(ids[2], 90);
  await api.post("entries/marks", { marks: [{ mark: "unstarred", ids: [ids[0]] }] });
  const first = await changes(`after=${start.cursor}&limit=2`);
  expect(first).toMatchObject({
    items: [
      { id: ids[1], read: false },
      { id: ids[2], position: 90 },
    ],
    more: true,
  });
  const rest = await changes(`after=${first.cursor}`);
  expect(rest).toMatchObject({ items: [{ id: ids[0], starred: false }], more: false });
  await expect.poll(() => events.next("changes")).toEqual({ cursor: rest.cursor });
  expect(await changes("")).toEqual({ items: [], cursor: rest.cursor, more: false });
  expect((await changes("after=0", (await addUser("ann")).api)).items).toEqual([]);
});

test("a place that arrives late does not replace a newer one, whatever its device's clock says", async () => {
  const { api, reader, clock, ids } = await withEntries();
  const save = async (body) => {
    await api.put(`entries/${ids[0]}/position`, body);
    return (await reader.entry(ids[0])).position;
  };
  expect(await save({ seconds: 1500 })).toBe(1500);
  clock.advance(60_000);
  expect(await save({ seconds: 120, at: 9e12, sentAt: 9e12 + 90_000 })).toBe(1500);
  expect(await save({ seconds: 130, at: 9e12 + 80_000, sentAt: 9e12 + 90_000 })).toBe(130);
});

test("an undo that arrives late beats no mark that was made after marking all read", async () => {
  const { reader, clock, ids } = await withEntries();
  const { undo } = await reader.markAllRead();
  clock.advance(1000);
  const at = reader.now();
  clock.advance(1000);
  await reader.undoMarkAllRead(undo);
  await reader.mark("read", [ids[0]], { at });
  expect((await reader.entryIds({ unread: true })).items).toEqual(ids.slice(1));
});

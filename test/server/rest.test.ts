import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/duration.js";
import { atom, feedServer, redirect, rss } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import { testServer } from "../support/server.js";

async function subscribed(names = ["apple", "birch", "cedar"]) {
  const [site, server] = [await feedServer(), await testServer()];
  const feed = (await server.api.post("feeds", { url: site.set("/feed", rss(names)), folder: "Trees" })).body;
  const { items } = (await server.api.get("entries")).body;
  const ids = Object.fromEntries(items.map(({ id, title }) => [title, id]));
  const refresh = async () => (await server.api.post("refresh", { all: true, wait: true })).body;
  return { ...server, site, feed, ids, refresh };
}

test("feeds are found, added, edited, paused and removed", async () => {
  const { api, site, feed } = await subscribed();
  expect(feed).toMatchObject({ title: "Garden Notes", folder: "Trees", unread: 3, status: "active" });
  expect((await api.post("feeds", { url: feed.url })).body.id).toBe(feed.id);
  const link = (href) => `<link rel="alternate" type="application/rss+xml" href="${href}">`;
  const other = site.set("/other", rss(["dahlia"]));
  const page = site.set("/", {
    headers: { "content-type": "text/html" },
    body: `<html><head>${link("/feed")}${link("/other")}`,
  });
  expect((await api.post("feeds/discover", { url: page })).body.map(({ url }) => url)).toEqual([feed.url, other]);

  expect((await api.patch(`feeds/${feed.id}`, { title: "Mine" })).body.title).toBe("Mine");
  expect((await api.post(`feeds/${feed.id}/pause`)).body.status).toBe("paused");
  expect((await api.post(`feeds/${feed.id}/resume`)).body.status).toBe("active");
  await api.post("folders/rename", { folder: "Trees", name: "Woods" });
  expect((await api.get("feeds")).body).toMatchObject([{ title: "Mine", folder: "Woods" }]);
  expect((await api.get("export")).body).toContain(feed.url);
  expect((await api.get(`stats?feed=${feed.id}`)).body.total.requests).toBe(2);
  expect((await api.get("stats")).body.total.requests).toBe(site.requests.length);
  expect((await api.delete(`feeds/${feed.id}`)).status).toBe(204);
  expect(await api.get(`feeds/${feed.id}`)).toMatchObject({ status: 404, body: { code: "not-found" } });
});

test("one failure does not stop a bulk change", async () => {
  const { api, feed } = await subscribed();
  const { body } = await api.post("feeds/bulk", { ids: [99, feed.id], action: "edit", changes: { folder: null } });
  expect(body).toMatchObject({ done: [feed.id], failed: [{ id: 99, code: "not-found" }] });
  expect((await api.get("entries/count?folder=")).body).toEqual({ count: 3 });
  expect((await api.get("entries/count?folder=Trees")).body).toEqual({ count: 0 });
});

test("a move shows in the history, and can be undone", async () => {
  const { api, site, feed, refresh } = await subscribed();
  site.set("/feed", redirect(301, site.set("/new", rss(["apple", "birch", "cedar"]))));
  expect((await refresh()).moved).toBe(1);
  expect((await api.get(`feeds/${feed.id}/history`)).body.at(-1)).toMatchObject({ kind: "moved", undoable: true });
  expect((await api.post(`feeds/${feed.id}/undo-move`)).body.url).toBe(feed.url);
});

test("notices are listed, answered and dismissed", async () => {
  const [site, { api }] = [await feedServer(), await testServer()];
  await api.post("feeds", { url: site.set("/a", atom(["apple"])) });
  await api.post("feeds", { url: site.set("/b", rss(["birch"])) });
  site.set(
    "/a",
    redirect(
      301,
      site.set("/c", atom(["casino"], { id: "urn:other", title: "Casino", site: "https://casino.example/" })),
    ),
  );
  site.set("/b", 410);
  await api.post("refresh", { all: true, wait: true });
  const notices = Object.fromEntries((await api.get("notices")).body.map((notice) => [notice.kind, notice.id]));
  expect((await api.post(`notices/${notices["different-feed"]}/answer`, { answer: "same" })).body.url).toBe(
    site.url("/c"),
  );
  expect((await api.delete(`notices/${notices.gone}`)).status).toBe(204);
  expect((await api.get("notices")).body).toEqual([]);
});

test("pages follow each other by cursor, and filters and search narrow them", async () => {
  const { api, ids } = await subscribed();
  const first = (await api.get("entries?limit=2")).body;
  const second = (await api.get(`entries?limit=2&cursor=${encodeURIComponent(first.cursor)}`)).body;
  expect([...first.items, ...second.items].map(({ title }) => title).sort()).toEqual(["apple", "birch", "cedar"]);
  expect(second).toMatchObject({ cursor: null, latestId: 3 });

  await api.post("entries/marks", { marks: [{ mark: "read", ids: [ids.birch] }] });
  expect((await api.get("entries/ids?unread=false")).body.items).toEqual([ids.birch]);
  expect((await api.get("entries?query=CEDAR")).body.items).toMatchObject([{ title: "cedar" }]);
  await api.put(`entries/${ids.apple}/position`, { seconds: 61.5 });
  const full = (await api.get(`entries/full?ids=${ids.cedar},99,${ids.apple}`)).body;
  expect(full).toMatchObject([{ html: expect.stringContaining("cedar") }, { position: expect.closeTo(61.5, -0.1) }]);
});

test("mark all read spares later arrivals, and can be undone; pruning takes only what is read", async () => {
  const { api, site, reader, refresh, clock } = await subscribed();
  const { latestId } = (await api.get("entries")).body;
  site.set("/feed", rss(["dahlia", "apple", "birch", "cedar"]));
  await refresh();
  const { count, undo } = (await api.post("entries/mark-all-read", { upToId: latestId })).body;
  expect([count, await titles(reader, { unread: true })]).toEqual([3, ["dahlia"]]);
  expect((await api.post("entries/undo-mark-all-read", { undo })).body).toEqual({ count: 3 });
  await api.post("entries/mark-all-read", { query: "apple" });
  clock.advance(2 * DAY);
  expect((await api.post("prune", { olderThanDays: 1 })).body).toEqual({ pruned: 1 });
});

test.each([0, 400 * DAY, -400 * DAY])(
  "offline marks keep their order with a device's clock wrong by %i ms",
  async (error) => {
    const { api, reader, clock, ids } = await subscribed();
    const device = () => clock.now().getTime() + error;
    const early = device();
    clock.advance(MINUTE);
    await reader.mark("unread", [ids.apple, ids.birch]);
    clock.advance(MINUTE);
    const marks = [
      { mark: "read", ids: [ids.apple, 99], at: early },
      { mark: "read", ids: [ids.birch], at: device() },
    ];
    clock.advance(HOUR);
    expect((await api.post("entries/marks", { marks, sentAt: device() })).body.unknown).toEqual([99]);
    expect(await titles(reader, { unread: false })).toEqual(["birch"]);
  },
);

test("a slow request's mark does not beat the same device's next one", async () => {
  const { api, reader, clock, ids } = await subscribed();
  const start = clock.now().getTime();
  const send = (mark, at, sentAt) => api.post("entries/marks", { marks: [{ mark, ids: [ids.apple], at }], sentAt });
  clock.advance(5 * SECOND);
  await send("starred", start, start);
  await send("unstarred", start + SECOND, start + 5 * SECOND);
  expect(await titles(reader, { starred: true })).toEqual([]);
});

test("bad input is refused with its cause, and changes nothing", async () => {
  const { api, reader } = await subscribed();
  const json = { "content-type": "application/json" };
  const refusals = [
    [api.post("entries/mark-all-read", { feedId: 7 }), 400, /feedId/],
    [api.post("entries/mark-all-read", "{", json), 400, /JSON/],
    [api.post("entries/mark-all-read", "", json), 400, /JSON/],
    [api.post("entries/mark-all-read", '{"feed":7}'), 415, /application\/json/],
    [api.post("entries/marks", { marks: [{ mark: "read", ids: Array(5001).fill(1) }] }), 400, /5000/],
    [api.post("refresh", { feeds: [99] }), 404, /99/],
    [api.patch("feeds/1", { title: "a\0b" }), 400, /title/],
    [api.get("entries?limit=1001"), 400, /limit/],
    [api.get("entries?unread=perhaps"), 400, /unread/],
    [api.get("entries?cursor=nonsense"), 400, /cursor/],
    [api.get("entries/full?ids=1,x"), 400, /ids/],
    [api.get("entries/99999999999999999999"), 400, /id/],
    [api.get("nothing"), 404, /nothing/],
    [api.post("import", "Just some text"), 422, /OPML/],
  ];
  for (const [answer, status, message] of refusals) {
    expect(await answer).toMatchObject({
      status,
      body: { code: expect.any(String), message: expect.stringMatching(message) },
    });
  }
  expect(await reader.countEntries({ unread: true })).toBe(3);
});

test("a body past the limit is refused, whether or not it states its length", async () => {
  const { api, stranger, url } = await testServer();
  const refused = { status: 413, body: { code: "body-too-large" } };
  expect(await api.post("feeds", { url: "x".repeat(1_000_001) })).toMatchObject(refused);
  expect(await stranger.post("session", { name: "owner", password: "x".repeat(10_001) })).toMatchObject(refused);
  const body = ReadableStream.from(Array(20).fill(new Uint8Array(60_000)));
  const headers = { ...api.headers, "content-type": "application/json" };
  expect((await fetch(`${url}/api/v1/feeds`, { method: "POST", headers, body, duplex: "half" })).status).toBe(413);
  expect((await api.post("import", `<opml><body>${" ".repeat(1_500_000)}</body></opml>`)).status).toBe(200);
});

test("the OpenAPI document describes every route", async () => {
  const { api, server } = await testServer();
  const { paths, components } = (await api.get("openapi.json")).body;
  for (const { method, path } of server.routes) {
    if (method === "ALL" || !path.startsWith("/api/v1/") || path.endsWith("openapi.json")) continue;
    expect(paths[path.replace(/:(\w+)/g, "{$1}").slice("/api/v1".length)], path).toHaveProperty(method.toLowerCase());
  }
  expect(components.schemas.EntrySummary.properties.arrived).toEqual({ type: "string", format: "date-time" });
});

test("a filter in the wrong place is refused, and marks nothing", async () => {
  const { api, reader } = await subscribed();
  expect((await api.post("entries/mark-all-read?feed=99", {})).status).toBe(400);
  expect(await titles(reader, { unread: false })).toEqual([]);
});

import { describe, expect, test } from "vitest";
import { atom, feedServer, item, redirect, rss, xmlRedirect } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";
import { story } from "../support/story.js";

const naming = (url, names) => rss(names, { extra: `<itunes:new-feed-url>${url}</itunes:new-feed-url>` });
const WAYS = {
  301: (url) => redirect(301, url),
  308: (url) => redirect(308, url),
  "an XML redirect": xmlRedirect,
  "itunes:new-feed-url": (url) => naming(url, ["A"]),
};

describe.each(Object.entries(WAYS))("a move by %s", (_, pointTo) => {
  test("is silent, keeps marks, and can be undone for good", async () => {
    const s = await story(rss(["A"]));
    await s.mark("starred", "A");
    const moved = s.server.set("/new", naming(s.server.url("/new"), ["B", "A"]));
    expect(await s.poll(pointTo(moved))).toMatchObject({ moved: 1, added: 1, failed: 0 });
    expect([(await s.feed()).url, await s.starred(), await s.notices(), await s.history()]).toEqual([
      moved,
      ["A"],
      [],
      ["subscribed", "moved"],
    ]);
    expect((await s.reader.feed(s.url)).id).toBe(s.id);
    await s.reader.undoMove(s.id);
    await s.poll();
    expect(await s.feed()).toMatchObject({ url: s.url, status: "active", lastError: null });
  });

  test("is followed on subscribing", async () => {
    const server = await feedServer();
    const { reader } = await testReader();
    const moved = server.set("/new", rss(["B", "A"]));
    const old = server.set("/old", pointTo(moved));
    expect(await reader.subscribe(old)).toMatchObject({ url: moved, unread: 2 });
    await reader.subscribe(old);
    expect(await reader.feeds()).toMatchObject([{ unread: 2 }]);
  });

  test.each([500, 404, "<html><body>Parked</body></html>"])("that ends in %s leaves the URL", async (end) => {
    const s = await story(rss(["A"]));
    expect(await s.poll(pointTo(s.server.set("/new", end)))).toMatchObject({ failed: 1 });
    expect(await s.feed()).toMatchObject({ url: s.url, status: "active" });
    const moved = s.server.set("/new", rss(["A"]));
    await s.poll();
    expect(await s.feed()).toMatchObject({ url: moved, lastError: null });
  });

  test("that loops leaves the URL", async () => {
    const s = await story(rss(["A"]));
    await s.poll(pointTo(s.server.set("/new", pointTo(s.url))));
    expect(await s.feed()).toMatchObject({ url: s.url, status: "active" });
    expect(s.server.requests.length).toBeLessThan(13);
  });
});

test("a feed that names a dead address keeps bringing its own entries", async () => {
  const s = await story(rss(["A"]));
  await s.poll(naming(s.server.url("/nowhere"), ["B", "A"]));
  expect(await s.all()).toEqual(["B", "A"]);
});

test.each([
  [[301, 302], "/1"],
  [[302, 301], "/feed"],
  [[303], "/feed"],
  [[307], "/feed"],
  [[308, 301, 307, 301], "/2"],
])("of the hops %j only the leading permanent ones move the URL", async (statuses, path) => {
  const s = await story(rss(["A"]));
  for (const [n, status] of statuses.entries()) s.server.set(n ? `/${n}` : "/feed", redirect(status, `/${n + 1}`));
  s.server.set(`/${statuses.length}`, rss(["B", "A"]));
  await s.poll();
  expect([(await s.feed()).url, await s.all()]).toEqual([s.server.url(path), ["B", "A"]]);
});

test.each([
  [10, 0],
  [11, 1],
])("a chain of %i hops of mixed kinds fails %i polls", async (hops, failed) => {
  const s = await story(rss(["A"]));
  for (let n = 0; n < hops; n += 1)
    s.server.set(n ? `/${n}` : "/feed", n % 2 ? xmlRedirect(`/${n + 1}`) : redirect(301, `/${n + 1}`));
  s.server.set(`/${hops}`, rss(["A"]));
  expect(await s.poll()).toMatchObject({ failed });
});

test("an XML redirect leads only to http and https", async () => {
  const s = await story(rss(["A"]));
  expect(await s.poll(xmlRedirect("ftp://example.org/feed"))).toMatchObject({ failed: 1, requests: 1 });
});

test("validators go only to the URL that issued them, also behind a temporary redirect", async () => {
  const s = await story({ body: rss(["A"]), headers: { etag: '"old"' } });
  s.server.set("/mirror", { body: rss(["A"]), headers: { etag: '"mirror"' } });
  await s.poll(redirect(302, "/mirror"));
  await s.poll();
  expect(s.server.requests.slice(1).map(({ headers }) => headers["if-none-match"])).toEqual([
    '"old"',
    undefined,
    undefined,
    '"mirror"',
  ]);
});

test("credentials are used, never shown, and never cross to another origin", async () => {
  const [server, other] = [await feedServer(), await feedServer()];
  const { reader } = await testReader();
  const { id } = await reader.subscribe(server.set("/feed", rss(["A"])).replace("//", "//ann:s3cret@"));
  server.set("/feed", xmlRedirect(other.set("/feed", rss(["A"]))));
  await reader.refresh({ all: true });
  await reader.refresh({ all: true });
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(
    Array(2).fill(`Basic ${btoa("ann:s3cret")}`),
  );
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  expect(JSON.stringify([await reader.feeds(), await reader.history(id), await reader.exportOpml()])).not.toContain(
    "s3cret",
  );
});

test("a move on to another subscription merges them, with the marks and ids of both", async () => {
  const s = await story(rss(["B", "A"]));
  const other = await s.reader.subscribe(s.server.set("/new", rss(["C", "B"])), { folder: "News" });
  const idsIn = async (feed) =>
    Object.fromEntries((await s.reader.entries({ feed })).items.map(({ title, id }) => [title, id]));
  const [old, fresh] = [await idsIn(s.id), await idsIn(other.id)];
  await s.reader.mark("read", [old.B, fresh.C]);
  await s.reader.mark("starred", [fresh.B]);
  s.server.set("/feed", redirect(301, "/new"));
  expect(await s.reader.refresh({ feeds: [s.id] })).toMatchObject({ added: 0 });
  await s.poll();
  expect(await s.reader.feeds()).toMatchObject([{ url: other.url, folder: "News", unread: 1 }]);
  expect([(await s.all()).sort(), await s.unread(), await s.starred()]).toEqual([["A", "B", "C"], ["A"], ["B"]]);
  expect((await s.reader.feed(other.id)).id).toBe(s.id);
  await s.reader.mark("unread", [fresh.B]);
  expect(await s.reader.entry(fresh.B)).toMatchObject({ id: old.B, read: false });
  expect((await s.reader.search("text of B")).items).toHaveLength(1);
});

test("several subscriptions that move to one address in one refresh become one", async () => {
  const s = await story(rss(["A"]));
  for (const path of ["/x", "/y", "/new"]) await s.reader.subscribe(s.server.set(path, rss(["A"])));
  for (const path of ["/x", "/y", "/feed"]) s.server.set(path, redirect(301, "/new"));
  s.server.set("/new", rss(["B", "A"]));
  await s.poll();
  expect([await s.reader.feeds(), await s.all()]).toMatchObject([[{ unread: 2 }], ["B", "A"]]);
});

describe("a different feed", () => {
  async function replaced(names) {
    const s = await story(atom(["A"]));
    const other = s.server.set("/other", atom(names, { id: "urn:other", title: "Casino" }));
    await s.poll(redirect(301, other));
    const [notice] = await s.reader.notices();
    return { ...s, other, notice };
  }

  test("with no entry in common holds the subscription, and stores nothing", async () => {
    const s = await replaced(["X"]);
    expect(await s.feed()).toMatchObject({ url: s.url, status: "held", title: "Garden Notes", nextPollAt: null });
    expect(await s.all()).toEqual(["A"]);
    for (const part of ["Garden Notes", "Casino", "urn:other", "tag:example.org", s.url, s.other, "0 entries"])
      expect(s.notice.message).toContain(part);
    expect(await s.poll()).toMatchObject({ requests: 0 });
  });

  test("with shared entries stays active at its URL, and asks once", async () => {
    const s = await replaced(["B", "A"]);
    await s.poll();
    s.server.set("/other", atom(["C", "B"], { id: "urn:other", title: "Casino" }));
    await s.poll();
    expect(await s.feed()).toMatchObject({ url: s.url, status: "active", title: "Garden Notes" });
    expect([await s.all(), await s.reader.notices()]).toEqual([["C", "B", "A"], [s.notice]]);
    await s.poll(atom(["C"]));
    expect(await s.notices()).toEqual([]);
  });

  test.each([
    ["same", (s) => [{ id: s.id, url: s.other, status: "active", unread: 2 }]],
    [
      "new",
      (s) => [
        { url: s.other, status: "active", unread: 1 },
        { id: s.id, url: s.url, status: "finished", unread: 1 },
      ],
    ],
    ["stay", (s) => [{ id: s.id, url: s.url, status: "paused", unread: 1 }]],
  ])("is settled by the answer %s", async (answer, expected) => {
    const s = await replaced(["X"]);
    await s.reader.answer(s.notice.id, answer);
    await s.poll();
    expect([await s.reader.feeds(), await s.notices()]).toMatchObject([expected(s), []]);
    await expect(s.reader.answer(s.notice.id, answer)).rejects.toMatchObject({ code: "not-found" });
  });

  test("that only shares ids like 1 and 2 overwrites nothing", async () => {
    const s = await story(rss([item("A", { id: "1" })]));
    await s.poll(redirect(301, s.server.set("/other", rss([item("X", { id: "1" })], { title: "Casino" }))));
    expect([(await s.feed()).status, await s.all()]).toEqual(["held", ["A"]]);
  });

  test("at the same address can become a subscription of its own", async () => {
    const s = await story(atom(["A"]));
    await s.poll(atom(["X"], { id: "urn:other", title: "Casino" }));
    const fresh = await s.reader.answer((await s.reader.notices())[0].id, "new");
    expect([fresh, await s.feed()]).toMatchObject([
      { url: s.url, title: "Casino", unread: 1 },
      { status: "finished", unread: 1 },
    ]);
  });
});

describe("the address guard", () => {
  // 127.0.0.2 stands for a public address.
  const http = { isPrivateAddress: (address) => address !== "127.0.0.2" };

  test.each(Object.entries(WAYS))("keeps a public feed from leading to a private address by %s", async (_, pointTo) => {
    const [outside, inside] = [await feedServer({ host: "127.0.0.2" }), await feedServer()];
    const { reader } = await testReader({ http });
    const { id, url } = await reader.subscribe(outside.set("/feed", rss(["A"])));
    outside.set("/feed", pointTo(inside.set("/feed", rss(["A"]))));
    await reader.refresh({ all: true });
    expect([inside.requests, await reader.feed(id)]).toMatchObject([
      [],
      { url, lastError: expect.stringContaining("private") },
    ]);
  });

  test("keeps a public page from naming a private feed", async () => {
    const [outside, inside] = [await feedServer({ host: "127.0.0.2" }), await feedServer()];
    const { reader } = await testReader({ http });
    const page = `<html><head><link rel="alternate" type="application/rss+xml" href="${inside.set("/feed", rss(["A"]))}"></head></html>`;
    await expect(reader.subscribe(outside.set("/", page))).rejects.toMatchObject({ code: "private-address" });
    expect(inside.requests).toEqual([]);
  });

  test("goes by the former address again once a change of address is undone", async () => {
    const [outside, inside] = [await feedServer({ host: "127.0.0.2" }), await feedServer()];
    const { reader } = await testReader({ http });
    const urls = [outside.set("/feed", rss(["A"])), inside.set("/feed", rss(["B"]))];
    for (const url of urls) {
      const { id } = await reader.subscribe(url);
      await reader.edit(id, { url: urls.find((other) => other !== url).replace("feed", "other") });
      await reader.undoMove(id);
    }
    outside.set("/feed", redirect(302, urls[1]));
    await reader.refresh({ all: true });
    const errors = new Map((await reader.feeds()).map(({ url, lastError }) => [url, lastError]));
    expect(urls.map((url) => errors.get(url))).toEqual([expect.stringContaining("private"), null]);
  });

  test("holds a name to the kind of address that it had on subscribing", async () => {
    const outside = await feedServer({ host: "127.0.0.2" });
    let address = "127.0.0.2";
    const { reader } = await testReader({ http: { ...http, resolve: async () => [address] } });
    const { id } = await reader.subscribe(outside.set("/feed", rss(["A"])).replace(address, "feeds.test"));
    await outside.close();
    address = "127.0.0.1";
    await reader.refresh({ all: true });
    expect((await reader.feed(id)).lastError).toContain("private");
  });
});

test("undoing a move of two hops lasts", async () => {
  const s = await story(rss(["A"]));
  s.server.set("/between", redirect(301, s.server.set("/new", rss(["A"]))));
  await s.poll(redirect(301, "/between"));
  await s.reader.undoMove(s.id);
  await s.poll();
  expect((await s.feed()).url).toBe(s.url);
});

describe("a feed that names a new address", () => {
  test("moves although that address redirects, and names itself", async () => {
    const s = await story(rss(["A"]));
    const named = s.server.set("/b", redirect(301, "/b/"));
    const home = s.server.set("/b/", { body: naming(named, ["B", "A"]), headers: { etag: '"1"' } });
    await s.poll(naming(named, ["A"]));
    expect([(await s.feed()).url, await s.all()]).toEqual([home, ["B", "A"]]);
    expect(await s.poll()).toMatchObject({ requests: 1, failed: 0 });
  });

  test("is not downloaded twice where that redirects back, nor asked again while it is unchanged", async () => {
    const s = await story(rss(["A"]));
    const body = naming(s.server.set("/old", redirect(301, "/feed")), ["A"]);
    expect(await s.poll({ body, headers: { etag: '"1"' } })).toMatchObject({ requests: 3, failed: 0 });
    expect(s.sent()["if-none-match"]).toBe('"1"');
    expect(await s.poll()).toMatchObject({ requests: 1 });
  });

  test("fails its poll where the names go round", async () => {
    const s = await story(rss(["A"]));
    await s.poll(naming(s.server.set("/new", naming(s.url, ["A"])), ["B", "A"]));
    expect([(await s.feed()).lastError, await s.all()]).toEqual([expect.stringContaining("loop"), ["B", "A"]]);
  });

  test("is one feed to a new subscriber, in the order of its dates", async () => {
    const server = await feedServer();
    const { reader } = await testReader();
    const episodes = (...days) => days.map((day) => item(`E${day}`, { date: `2026-02-0${day}` }));
    const home = server.set("/new", rss(episodes(3, 1), { title: "The show" }));
    expect(await reader.subscribe(server.set("/old", naming(home, episodes(2))))).toMatchObject({
      url: home,
      status: "active",
    });
    expect((await reader.entries()).items.map(({ title }) => title)).toEqual(["E3", "E2", "E1"]);
  });
});

test("a redirect to a page is told, with the feed that the page names", async () => {
  const s = await story(rss(["A"]));
  const page = s.server.set("/blog", '<html><link rel="alternate" type="application/rss+xml" href="/new"></html>');
  await s.poll(redirect(301, page));
  expect(await s.feed()).toMatchObject({
    url: s.url,
    lastError: expect.stringContaining(
      `redirects to a web page, ${page}, which names the feed ${s.server.url("/new")}`,
    ),
  });
});

test("a page in a retired encoding is one feed's failure, and has no icon", async () => {
  const s = await story(rss(["A"], { site: null }));
  const page = '<!doctype html><html><head><meta charset="iso-2022-kr"></head></html>';
  s.server.set("/", page);
  expect(await s.poll(page)).toMatchObject({ failed: 1 });
  expect(await s.reader.images.icon(s.id)).toBeNull();
});

test("an ending behind a redirect that was undone is only a failure", async () => {
  const s = await story(rss(["A"]));
  await s.poll(redirect(301, s.server.set("/new", rss(["A"]))));
  await s.reader.undoMove(s.id);
  s.server.set("/new", 410);
  expect(await s.poll()).toMatchObject({ failed: 1, stopped: 0 });
});

test("a merge keeps the fuller text, with the other's marks, and polls if either feed did", async () => {
  const s = await story(rss([item("A", { body: "The whole story…" })]));
  await s.mark("starred", "A");
  const full = s.server.set("/full", rss([item("A", { body: "The whole story of the curlew." })]));
  await s.reader.pause((await s.reader.subscribe(full)).id);
  await expect(s.reader.edit(s.id, { url: full })).rejects.toMatchObject({ code: "already-subscribed" });
  await s.poll(redirect(301, full));
  expect(await s.reader.feeds()).toMatchObject([{ status: "active" }]);
  expect(await s.reader.entry(1)).toMatchObject({ starred: true, html: "The whole story of the curlew." });
  expect(await s.all()).toEqual(["A"]);
});

test("a private feed keeps its rights through edits while its name does not resolve", async () => {
  const site = await feedServer();
  let addresses = ["127.0.0.1"];
  const resolve = async () => addresses ?? Promise.reject(Object.assign(new Error(), { code: "ENOTFOUND" }));
  const { reader } = await testReader({ http: { resolve } });
  const [one, other] = ["/a", "/b"].map((path) => site.set(path, rss(["A"])).replace("127.0.0.1", "intranet.test"));
  const { id } = await reader.subscribe(one);
  addresses = undefined;
  await reader.edit(id, { url: other });
  await reader.undoMove(id);
  addresses = ["127.0.0.1"];
  expect(await reader.refresh({ all: true })).toMatchObject({ polled: 1, failed: 0 });
});

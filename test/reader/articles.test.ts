import { describe, expect, test, vi } from "vitest";
import { DAY, HOUR } from "../../src/duration.js";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";

const PROSE = "<p>The godwit flies from Alaska to New Zealand, over the open sea, without a single stop.</p>".repeat(8);
const page = (more = "", head = "") =>
  `<!doctype html><html><head><title>Flight</title>${head}</head><body><nav><a href="/">Menu</a></nav><article>${PROSE}${more}</article></body></html>`;
const html = (body, type = "text/html") => ({ body, headers: { "content-type": type } });
const onlyFirstIsPrivate = { http: { isPrivateAddress: (address) => address === "127.0.0.1" } };

async function teaser(answer = html(page())) {
  const site = await feedServer();
  const { reader, clock, database } = await testReader();
  const post = (name, more = {}) => item(name, { url: site.url(`/${name}`), body: "A teaser.", ...more });
  site.set("/flight", answer);
  const feed = await reader.subscribe(site.set("/feed", rss([post("flight", { date: "2025-01-01" })])));
  const asked = () => site.requests.map(({ path }) => path).filter((path) => path !== "/feed");
  return { site, reader, clock, database, feed, post, asked };
}

describe("the whole article", () => {
  test("is kept beside the feed's text, and found by search, also after an edit", async () => {
    const { site, reader, post } = await teaser();
    const { html: own, articleHtml } = await reader.articles.fetch(1);
    expect(own).toBe("A teaser.");
    expect(articleHtml).toContain("without a single stop");
    expect(articleHtml).not.toContain("Menu");
    expect(await titles(reader, { query: "alaska teaser" })).toEqual(["flight"]);
    site.set("/feed", rss([post("flight", { body: "A taster." })]));
    await reader.refresh({ all: true });
    await site.close();
    expect(await titles(reader, { query: "alaska taster" })).toEqual(["flight"]);
    expect((await reader.entry(1)).articleHtml).toBe(articleHtml);
  });

  test("passes to the entry that stays when two feeds are merged", async () => {
    const { site, reader, post } = await teaser();
    await reader.subscribe(site.set("/twin", rss([post("flight", { date: "2025-01-01" })])));
    const { articleHtml } = await reader.articles.fetch(2);
    site.set("/twin", redirect(301, "/feed"));
    await reader.refresh({ all: true });
    expect((await reader.search("alaska")).items).toMatchObject([{ id: 1 }]);
    expect((await reader.entry(1)).articleHtml).toBe(articleHtml);
  });

  test("is safe, with URLs resolved against where the page was found", async () => {
    const { site, reader } = await teaser(redirect(302, "/2026/flight/"));
    const more =
      '<p>See <a href="map" onclick="x()">the map</a>. <img src="a.jpg" onerror="x()"><script>x()</script></p>';
    site.set("/2026/flight/", html(page(more)));
    const { articleHtml } = await reader.articles.fetch(1);
    expect(articleHtml).toContain(`href="${site.origin}/2026/flight/map"`);
    expect(articleHtml).toContain(`src="${site.origin}/2026/flight/a.jpg"`);
    expect(articleHtml).not.toContain("x()");
    site.set("/2026/flight/", html(page(more, '<base href="/media/">')));
    expect((await reader.articles.fetch(1)).articleHtml).toContain(`src="${site.origin}/media/a.jpg"`);
  });

  test.each([
    ["without its optional tags", `<!doctype html><title>Flight</title>${PROSE}<p>Café au lait, of course.`],
    ["without a body tag", `<html><head><title>Flight</title></head>${PROSE}<p>Café au lait, of course.</html>`],
    ["in capitals", page("<p>Café au lait, of course.</p>").replace(/<\/?\w+/g, (tag) => tag.toUpperCase())],
    ["in Latin-1", Buffer.from(page("<p>Café au lait, of course.</p>", '<meta charset="iso-8859-1">'), "latin1")],
    ["in UTF-16", Buffer.from(`\ufeff${page("<p>Café au lait, of course.</p>")}`, "utf16le")],
    ["with a NUL", page("<p>Café\0 au lait, of course.</p>")],
  ])("is read from a page %s", async (_, body) => {
    const { reader } = await teaser(html(body));
    expect((await reader.articles.fetch(1)).articleHtml).toMatch(/Alaska.*Café au lait/s);
  });

  test.each([
    [404, "404 Not Found"],
    [html("%PDF", "application/pdf"), "application/pdf"],
    [html("<html><body><p>Sign in.</p></body></html>"), "no more text"],
    [html(""), "no more text"],
    [html(page(" ".repeat(6_000_000))), /larger|limit/],
    [html(page("<div>".repeat(5000))), "nests too deeply"],
    [html(page("<br>".repeat(60_000))), "elements"],
    [{ status: 429, headers: { "retry-after": "600" } }, "pause until 2026-03-02 12:10 UTC"],
  ])("that cannot be had says why, and loses nothing (%#)", async (answer, why) => {
    const { site, reader } = await teaser();
    const before = await reader.articles.fetch(1);
    site.set("/flight", answer);
    await expect(reader.articles.fetch(1)).rejects.toThrow(why);
    expect(await reader.entry(1)).toEqual(before);
    expect(await titles(reader, { query: "alaska" })).toEqual(["flight"]);
  });

  test("gets the feed's credentials only at their own origin", async () => {
    const [site, other] = [await feedServer(), await feedServer()];
    const { reader } = await testReader();
    const posts = [site, other].map((server) => item(server.origin, { url: server.set("/post", html(page())) }));
    await reader.subscribe(site.set("/feed", rss(posts)).replace("//", "//ann:secret@"));
    for (const id of [1, 2]) await reader.articles.fetch(id);
    const sent = [site, other].map(({ requests }) => requests.at(-1).headers.authorization);
    expect(sent).toEqual([`Basic ${btoa("ann:secret")}`, undefined]);
  });

  test("of a public feed is never at a private address", async () => {
    const [site, inside] = [await feedServer({ host: "127.0.0.2" }), await feedServer()];
    const { reader } = await testReader(onlyFirstIsPrivate);
    await reader.subscribe(site.set("/feed", rss([item("flight", { url: inside.set("/post", html(page())) })])));
    await expect(reader.articles.fetch(1)).rejects.toMatchObject({ code: "private-address" });
    expect(inside.requests).toEqual([]);
  });
});

describe("a feed that wants whole articles", () => {
  async function wanting(names, answer = html(page())) {
    const given = await teaser();
    await given.reader.edit(given.feed.id, { fullText: true });
    for (const name of names) given.site.set(`/${name}`, answer);
    given.site.set("/feed", rss(names.map((name) => given.post(name))));
    return given;
  }

  async function workUntil(reader, check) {
    const stop = new AbortController();
    const working = reader.work({ signal: stop.signal });
    await vi.waitFor(check, 30_000).finally(() => stop.abort());
    await working;
  }

  test("gets them for new entries, which rules then see, and is not asked twice for one that failed", async () => {
    const { site, reader, post, asked } = await wanting(["new", "lost", "advert"]);
    site.set("/lost", 404);
    await reader.queries.add({ query: "title:advert", action: "read" });
    await reader.queries.add({ query: "alaska", action: "starred" });
    expect((await reader.refresh({ all: true })).added).toBe(3);
    expect(await titles(reader, { starred: true })).toEqual(["new"]);
    site.set("/feed", rss([post("next")]));
    await reader.refresh({ all: true });
    expect(asked()).toEqual(["/new", "/lost", "/next"]);
  });

  test("gets them one at a time, 20 in a refresh, and the rest from the worker", async () => {
    let [open, most] = [0, 0];
    const slowly = async () => {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, 5));
      open -= 1;
      return html(page());
    };
    const { reader, asked } = await wanting([..."abcdefghijklmnopqrstuv"], slowly);
    await reader.refresh({ all: true });
    expect(asked().length).toBeLessThanOrEqual(20);
    await workUntil(reader, async () => expect(await reader.countEntries({ query: "alaska" })).toBe(22));
    expect([asked().length, most]).toEqual([22, 1]);
  });

  test("waits when the site asks for that, and goes on afterwards", async () => {
    const { site, reader, clock, asked } = await wanting(["a", "b"], { status: 429, headers: { "retry-after": "60" } });
    await reader.refresh({ all: true });
    expect(asked()).toEqual(["/a"]);
    for (const path of ["/a", "/b"]) site.set(path, html(page()));
    clock.advance(HOUR);
    await workUntil(reader, async () => expect(await titles(reader, { query: "alaska" })).toEqual(["a", "b"]));
  });
});

describe("backfill", () => {
  const link = (rel, href) => (href ? `<link rel="${rel}" href="${href}"/>` : "");
  const old = (name, day) => item(name, { date: new Date(Date.UTC(2025, 0, 1) + day * DAY) });

  async function history(rel = "prev-archive", options = {}) {
    const site = await feedServer({ host: options.host });
    const { reader } = await testReader(options);
    const set = (path, items, next = "") => site.set(path, atom(items, { extra: link(rel, next) }));
    set("/2", [old("c", 3), old("b", 2)], "/1");
    set("/1", [old("a", 1)]);
    const feed = await reader.subscribe(set("/feed", [old("d", 4)], "/2"));
    return { site, reader, set, feed, backfill: (more = {}) => reader.articles.backfill(feed.id, more) };
  }

  test.each([
    ["prev-archive", "complete"],
    ["next", "last-page"],
    ["previous", "last-page"],
  ])("follows %s, and brings entries as read, in their places, once", async (rel, outcome) => {
    const { reader, backfill } = await history(rel);
    expect(await backfill()).toMatchObject({ pages: 2, added: 3, outcome });
    expect(await backfill()).toMatchObject({ added: 0 });
    expect(await titles(reader)).toEqual(["d", "c", "b", "a"]);
    expect(await titles(reader, { unread: true })).toEqual(["d"]);
  });

  test("follows JSON Feed's next_url, up to an empty page", async () => {
    const site = await feedServer();
    const { reader } = await testReader();
    const url = site.set("/feed", (request) => {
      const number = Number(request.url.split("=")[1] ?? 0);
      const items = number < 2 ? [{ id: `${number}`, content_text: `${number}` }] : [];
      const next_url = site.url(`/feed?page=${number + 1}`);
      return JSON.stringify({ version: "https://jsonfeed.org/version/1.1", title: "Log", items, next_url });
    });
    await reader.subscribe(url);
    expect(await reader.articles.backfill(url)).toMatchObject({ pages: 2, added: 1, outcome: "last-page" });
  });

  test("swallows no news, and puts no old version over a new one", async () => {
    const { reader, set, backfill } = await history();
    set("/feed", [old("news", 5)], "/2");
    set("/2", [old("news", 5), { ...old("d", 4), body: "A draft." }]);
    await backfill();
    await reader.refresh({ all: true });
    expect(await titles(reader, { unread: true })).toEqual(["news", "d"]);
    expect((await reader.entry(1)).html).toBe("The text of d.");
  });

  test("says when the history is incomplete, and keeps what it has", async () => {
    const { site, reader, set, backfill } = await history();
    expect(await backfill({ pages: 1 })).toMatchObject({ pages: 1, added: 2, outcome: "limit" });
    expect(site.requests.map(({ path }) => path)).not.toContain("/1");
    site.set("/1", 410);
    expect(await backfill()).toMatchObject({ outcome: "failed", message: expect.stringMatching(/incomplete.*410/) });
    set("/1", [old("a", 1)], "/2#again");
    expect(await backfill()).toMatchObject({ pages: 2, outcome: "loop" });
    const stop = new AbortController();
    expect(await backfill({ signal: stop.signal, onProgress: () => stop.abort() })).toMatchObject({
      outcome: "stopped",
    });
    expect(await reader.feeds()).toMatchObject([{ status: "active", lastError: null, unread: 1 }]);
    await expect(backfill({ pages: 1001 })).rejects.toMatchObject({ code: "invalid-argument" });
  });

  test("works for a stopped feed, but not with another feed's history", async () => {
    const { site, reader, feed, set, backfill } = await history();
    await reader.pause(feed.id);
    expect(await backfill()).toMatchObject({ added: 3 });
    set("/feed", [old("d", 4)]);
    expect(await backfill()).toMatchObject({ pages: 0, outcome: "no-history" });
    site.set("/feed", atom(["casino"], { id: "tag:other", title: "Other", extra: link("next", "/2") }));
    await expect(backfill()).rejects.toMatchObject({ code: "conflict" });
  });

  test("of a public feed never reaches a private address", async () => {
    const { set, backfill } = await history("prev-archive", { host: "127.0.0.2", ...onlyFirstIsPrivate });
    const inside = await feedServer();
    set("/2", [old("c", 3)], inside.set("/1", atom(["secret"])));
    expect(await backfill()).toMatchObject({
      added: 1,
      outcome: "failed",
      message: expect.stringContaining("private"),
    });
    expect(inside.requests).toEqual([]);
  });
});

test("a backfill takes entries that share the front's link, also before the first poll of a feed that has moved", async () => {
  const site = await feedServer();
  const { reader } = await testReader();
  const episodes = (...numbers) => numbers.map((n) => item(`Ep ${n}`, { id: null, url: "https://example.org/" }));
  const older = site.set("/older", rss(episodes(3, 2, 1)));
  const extra = `<link xmlns="http://www.w3.org/2005/Atom" rel="prev-archive" href="${older}"/>`;
  const url = site.set("/old", redirect(301, site.set("/feed", rss(episodes(4, 3), { extra }))));
  const { added } = await reader.addSubscriptions([{ url }]);
  expect(await reader.articles.backfill(added[0])).toMatchObject({ added: 2, outcome: "complete" });
});

import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { parseOpml } from "../../src/formats/opml.js";
import { parseFeed } from "../../src/formats/parse.js";
import { entryIdOf } from "../../src/server/sync/google/ids.js";
import { item, rss } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import { PASSWORD } from "../support/server.js";
import { googleClient, household, label, longId, numbered, seconds, send, state, titlesOf } from "./setup.js";

const ALL = state("reading-list");

describe("signing in", () => {
  test("gives three lines of hex, for an app password under its own user's name only", async () => {
    const { url, appPassword, signIn, addUser } = await household();
    await Promise.all([signIn(), addUser("ann")]);
    const login = (Email, Passwd) => send(`${url}/accounts/ClientLogin`, { Email, Passwd });
    const { body, headers } = await login(" Owner", `${appPassword.toUpperCase()} `);
    expect(body).toMatch(/^SID=[\da-f]+\nLSID=[\da-f]+\nAuth=[\da-f]+\n$/);
    expect(headers.get("content-type")).toMatch(/^text\/plain/);
    for (const wrong of [login("owner", PASSWORD), login("ann", appPassword), login("", appPassword), login("a", "")]) {
      expect(await wrong).toMatchObject({ status: 401, body: "Error=BadAuthentication\n" });
    }
  });

  test("is needed for every route, and ends when the app password is revoked", async () => {
    const { url, server, google, reader, signIn } = await household();
    const { headers } = await signIn();
    const routes = server.routes.filter(({ path }) => path.includes("/reader/"));
    expect(routes.length).toBeGreaterThan(30);
    for (const { method, path } of routes) {
      expect((await send(url + path, method === "POST" ? {} : undefined, headers)).status, path).toBe(401);
    }
    await reader.accounts.revoke("app", (await reader.accounts.tokens("app"))[0].id);
    expect((await google.call("user-info")).status).toBe(401);
  });

  test("slows guesses down but not a right password, and logs no secret", async () => {
    const { url, appPassword, logged } = await household();
    const statuses = [];
    for (let guess = 0; guess < 40; guess++) {
      statuses.push((await send(`${url}/accounts/ClientLogin?Email=owner&Passwd=wrong-secret`, {})).status);
    }
    expect([statuses[0], statuses.includes(429)]).toEqual([401, true]);
    const google = await googleClient(url, "owner", appPassword);
    await google.post("subscription/quickadd", { quickadd: "http://ann:wrong-secret@nowhere.invalid/" });
    expect(JSON.stringify(logged)).not.toMatch(new RegExp(`wrong-secret|${appPassword}`));
  });

  test.each(["/", "/api/greader.php", "/api/greader.php/", "/readrops"])(
    "works at %s; an unknown call is a 404",
    async (base) => {
      const { url, appPassword } = await household();
      const google = await googleClient(url + base, "owner", appPassword);
      expect(await google.titles(label("Home & Garden"))).toEqual(["Roses", "Tulips"]);
      expect((await google.call("friend/list")).status).toBe(404);
    },
  );

  test("shows and changes nothing of another user", async () => {
    const { url, addUser, reader, garden, idOf } = await household();
    const ann = await googleClient(url, "ann", (await addUser("ann")).appPassword);
    const [i, s] = [await idOf("Roses"), `feed/${garden.id}`];
    expect((await ann.post("stream/items/contents", { i })).items).toEqual([]);
    expect([await ann.titles(s), await ann.titles(ALL)]).toEqual([[], []]);
    await ann.post("edit-tag", { i, a: state("read") });
    await ann.post("mark-all-as-read", { s });
    await ann.post("subscription/edit", { ac: "unsubscribe", s });
    expect((await reader.feed(garden.id)).unread).toBe(2);
  });
});

describe("streams", () => {
  test("every spelling of an id is the same number", () => {
    const property = fc.property(fc.integer({ min: 1, max: 10 ** 15 - 1 }), (id) => {
      const spellings = [longId(id), longId(id).replace(/\/0+/, "/"), longId(id).slice(-16), String(id)];
      expect(spellings.map(entryIdOf)).toEqual([id, id, id, id]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("an item has its safe HTML, times, links and states", async () => {
    const { google, reader, garden, idOf, clock } = await household();
    const id = await idOf("Roses");
    await reader.mark("starred", [id]);
    const [roses] = (await google.get("stream/items/contents", { i: id })).items;
    expect(roses).toMatchObject({
      id: longId(id),
      author: "Ann",
      published: Date.UTC(2026, 2, 1, 8) / 1000,
      crawlTimeMsec: `${clock.now().getTime()}`,
      timestampUsec: `${clock.now().getTime()}000`,
      canonical: [{ href: "https://example.org/Roses" }],
      alternate: [{ href: "https://example.org/Roses", type: "text/html" }],
      enclosure: [{ href: "https://example.org/a.mp3", type: "audio/mpeg", length: 9 }],
      categories: [ALL, state("starred"), label("Home & Garden")],
      origin: { streamId: `feed/${garden.id}`, title: "Garden Notes", htmlUrl: "https://example.org/" },
    });
    expect(roses.summary.content).toMatch(
      /^<p>Prune <a href="https:\/\/example.org\/how"[^>]*>now<\/a>.<\/p><p><audio /,
    );
    expect(roses.summary.content).not.toContain("x()");
  });

  test("a stream may be escaped, plain, in s, or missing, and a feed is named by id or URL", async () => {
    const { google, garden, reader } = await household();
    await reader.edit(garden.id, { folder: "50% + Ü/ber?" });
    const escaped = [`feed/${garden.url}`, "user/1/label/50% + Ü/ber?"].map((id) => `/${encodeURIComponent(id)}`);
    for (const rest of [`/feed%2F${garden.id}`, `/feed/${garden.url}`, `?s=feed/${garden.id}`, ...escaped]) {
      expect(titlesOf((await google.call(`stream/contents${rest}`)).body.items), rest).toEqual(["Roses", "Tulips"]);
    }
    for (const rest of ["", "/"]) expect((await google.get(`stream/contents${rest}`)).items).toHaveLength(3);
  });

  test("xt and it narrow a stream, and a state that nothing has is empty", async () => {
    const { google, reader, idOf } = await household();
    await reader.mark("read", [await idOf("Roses")]);
    await reader.mark("starred", [await idOf("Tulips")]);
    expect(await google.titles(ALL, { xt: [state("read"), state("starred")] })).toEqual(["Only text"]);
    expect(await google.titles(ALL, { it: state("read") })).toEqual(["Roses"]);
    expect(await google.titles(state("starred"), { xt: state("read") })).toEqual(["Tulips"]);
    expect(await google.titles(state("read"), { xt: state("read") })).toEqual([]);
    expect(await google.titles(state("broadcast"))).toEqual([]);
  });

  test("ot and nt go by arrival, so a back-dated entry is new", async () => {
    const { google, poll, clock, gardenItems, garden } = await household();
    const before = seconds(clock.now());
    await poll("/garden", rss([...gardenItems, item("Old news", { date: "2001-01-01" })]));
    for (const stream of [ALL, `feed/${garden.id}`, label("Home & Garden")]) {
      expect(await google.titles(stream, { ot: before + 1 })).toEqual(["Old news"]);
    }
    expect(await google.titles(ALL, { nt: before })).toEqual(["Only text", "Roses", "Tulips"]);
    expect(await google.titles(ALL, { ot: before + 3601 })).toEqual([]);
  });

  test("ot misses nothing after the clock was set back", async () => {
    const { google, poll, clock, gardenItems } = await household();
    const ot = seconds(clock.now());
    clock.advance(-86_400_000);
    await poll("/garden", rss([...numbered(9), ...gardenItems]));
    expect((await google.titles(ALL, { ot })).sort()).toEqual(["Only text", "Roses", "Tulips"]);
  });

  test("pages of any size hold each id once, in either direction; 20 unless told", async () => {
    const { google, poll } = await household();
    await poll("/garden", rss(numbered(27)));
    expect((await google.get("stream/items/ids", { s: ALL })).itemRefs).toHaveLength(20);
    for (const filter of [{}, { ot: 1 }]) {
      const all = await google.ids({ s: ALL, n: 100, ...filter });
      expect(new Set(all).size).toBe(30);
      for (const n of [7, 10, 30]) {
        expect(await google.ids({ s: ALL, n, ...filter })).toEqual(all);
        expect(await google.ids({ s: ALL, n, r: "o", ...filter })).toEqual(all.toReversed());
      }
    }
  });

  test("Atom has the long ids, the states as labels, and a link to the next page", async () => {
    const { google, reader, idOf, url } = await household();
    await reader.mark("read", [await idOf("Roses")]);
    const first = await google.call(`/reader/atom/${ALL}?n=2`);
    const feed = parseFeed(first.body);
    expect([first.headers.get("content-type"), feed.warnings]).toEqual(["application/atom+xml; charset=utf-8", []]);
    expect(feed.entries.map(({ id }) => id)).toEqual([longId(await idOf("")), longId(await idOf("Roses"))]);
    const [scheme, states] = ["http://www.google.com/reader/", feed.entries.map(({ categories }) => categories[1])];
    expect(states).toEqual(["fresh", "read"].map((name) => ({ scheme, term: state(name), label: name })));
    const next = await google.call(feed.paging.next.slice(url.length));
    expect(titlesOf(parseFeed(next.body).entries)).toEqual(["Tulips"]);
    expect(parseFeed((await google.call("/reader/atom/user/-/label/No%20such")).body).entries).toEqual([]);
  });

  test("bad input and oversized requests are refused with a reason, and change nothing", async () => {
    const { google, reader, idOf } = await household();
    const refused = [
      [400, "stream/items/ids?s=nonsense"],
      [400, "stream/items/ids?n=many"],
      [400, "stream/items/ids?ot=today"],
      [400, "stream/items/ids?c=zzz"],
      [400, "stream/items/contents", { i: numbered(10_001, "").map(Number) }],
      [400, "edit-tag", { i: [await idOf("Roses"), "rose"], a: state("read") }],
      [400, "mark-all-as-read", {}],
      [400, "mark-all-as-read", { s: ALL, ts: "now" }],
      [400, "subscription/edit", { ac: "drop" }],
      [400, "rename-tag", { s: label("Home & Garden") }],
      [422, "subscription/import", "<html></html>"],
      [413, "edit-tag", "i=1&".repeat(600_000)],
    ];
    for (const [status, path, fields] of refused) {
      expect(await google.call(path, fields), path).toMatchObject({ status, body: { message: expect.any(String) } });
    }
    expect(await reader.countEntries({ unread: true })).toBe(3);
  });
});

describe("changes", () => {
  test("edit-tag sets several states, and skips unknown ids and states", async () => {
    const { google, reader, idOf } = await household();
    const id = await idOf("Roses");
    const i = [id, 999, -5, "tag:google.com,2005:reader/item/ffffffffffffffff"];
    const edit = (tags) => google.post("edit-tag", { i, ...tags });
    expect(await edit({ a: ["user/1/state/com.google/read", state("starred"), state("like"), label("read")] })).toBe(
      "OK",
    );
    expect(await reader.entry(id)).toMatchObject({ read: true, starred: true });
    await edit({ a: state("kept-unread"), r: state("starred") });
    expect(await reader.entry(id)).toMatchObject({ read: false, starred: false });
  });

  test.each([1, 1e3, 1e6])("mark-all-as-read spares later arrivals, with ts in 1/%i seconds", async (unit) => {
    const { google, reader, poll, clock, gardenItems } = await household();
    const ts = seconds(clock.now()) * unit;
    await poll("/garden", rss(["Later", ...gardenItems]));
    expect(await google.post("mark-all-as-read", { s: ALL, ts })).toBe("OK");
    expect(await titles(reader, { unread: true })).toEqual(["Later"]);
  });

  test("marking a label spares its subfolder, which apps show apart, and counts agree", async () => {
    const { google, reader, bare, garden, clock } = await household();
    await reader.edit(bare.id, { folder: "Home & Garden/Shed" });
    await google.post("mark-all-as-read", { s: label("Home & Garden") });
    const { unreadcounts } = await google.get("unread-count");
    expect(Object.fromEntries(unreadcounts.map(({ id, count }) => [id, count]))).toEqual({
      [ALL]: 1,
      [label("Home & Garden")]: 0,
      [label("Home & Garden/Shed")]: 1,
      [`feed/${garden.id}`]: 0,
      [`feed/${bare.id}`]: 1,
    });
    for (const one of unreadcounts) expect(one.newestItemTimestampUsec).toBe(`${clock.now().getTime()}000`);
  });

  test("unread-count has each feed's own newest arrival, that of removed feeds' stars too", async () => {
    const { google, reader, bare, garden, site, poll, clock, idOf } = await household();
    const empty = await reader.subscribe(site.set("/empty", rss([], { title: "Empty" })));
    const first = `${clock.now().getTime()}000`;
    await poll("/garden", rss(["Later"]));
    await reader.mark("starred", [await idOf("")]);
    await reader.remove(bare.id);
    const later = `${clock.now().getTime()}000`;
    const { unreadcounts } = await google.get("unread-count");
    expect(Object.fromEntries(unreadcounts.map((one) => [one.id, [one.count, one.newestItemTimestampUsec]]))).toEqual({
      [ALL]: [4, later],
      [label("Home & Garden")]: [3, later],
      [`feed/${garden.id}`]: [3, later],
      [`feed/${empty.id}`]: [0, "0"],
      [`feed/${2 ** 31 - 1}`]: [1, first],
    });
  });

  test("feeds are subscribed to, renamed, moved and removed", async () => {
    const { google, reader, site } = await household();
    const s = ["/a", "/b"].map((path) => `feed/${site.set(path, rss([path], { title: path }))}`);
    const edit = (fields) => google.post("subscription/edit", fields);
    const filed = async () => (await reader.feeds()).map(({ folder, title }) => `${folder}: ${title}`);
    expect(await edit({ ac: "subscribe", s, t: ["One", ""], a: label("New") })).toBe("OK");
    await edit({ ac: "edit", s: s[0], t: "Uno", r: label("Other") });
    await edit({ ac: "edit", s: s[1], r: label("New") });
    await google.post("rename-tag", { s: label("New"), dest: label("Newer") });
    await google.post("disable-tag", { s: [label("Home & Garden"), label("Empty")] });
    expect(await filed()).toEqual(["null: /b", "null: Bare", "null: Garden Notes", "Newer: Uno"]);
    await edit({ ac: "unsubscribe", s });
    expect(await edit({ ac: "unsubscribe", s })).toBe("OK");
    expect(await filed()).toEqual(["null: Bare", "null: Garden Notes"]);
  });

  test("quickadd reports a failure with 200, and keeps a user from private addresses", async () => {
    const { url, addUser, site } = await household();
    const ann = await googleClient(url, "ann", (await addUser("ann")).appPassword);
    const answer = await ann.post("subscription/quickadd", { quickadd: site.url("/garden") });
    expect(answer).toMatchObject({ numResults: 0, error: expect.stringContaining("private address") });
    expect((await ann.post("subscription/quickadd", {})).numResults).toBe(0);
  });

  test("OPML is imported, fetched and exported", async () => {
    const { google, site } = await household();
    const opml = `<opml><body><outline text="Birds"><outline xmlUrl="${site.set("/c", rss(["Knot"]))}"/></outline></body></opml>`;
    expect((await google.call("subscription/import", opml, { "content-type": "text/xml" })).status).toBe(200);
    await vi.waitFor(async () => expect(await google.titles(label("Birds"))).toEqual(["Knot"]), 20_000);
    expect(parseOpml(await google.get("subscription/export")).outlines).toHaveLength(3);
  });
});

describe("a feed's life", () => {
  test("old ids of a merged feed and entry keep working, and contents come under the id asked for", async () => {
    const { google, reader, mergeMirror, idOf } = await household();
    const { feedId, entryId } = await mergeMirror();
    const i = [999, entryId, await idOf("Roses")];
    const { items } = await google.post("stream/items/contents", { i });
    expect(items.map(({ id, title }) => [id, title])).toEqual(i.slice(1).map((id) => [longId(id), "Roses"]));
    await google.post("edit-tag", { i: longId(entryId), a: state("starred") });
    expect(await titles(reader, { starred: true })).toEqual(["Roses"]);
    expect(await google.titles(`feed/${feedId}`)).toEqual(["Roses", "Tulips"]);
  });

  test("a notice is an entry of a built-in feed, which links to the notices and outlasts edits", async () => {
    const { google, poll } = await household({ readerOptions: { publicUrl: "https://reader.example" } });
    await poll("/bare", 410);
    const link = "https://reader.example/notices";
    const builtIn = async () => (await google.get("subscription/list")).subscriptions.find(({ url }) => url === link);
    const { id: s } = await builtIn();
    for (const ac of ["edit", "unsubscribe"])
      expect(await google.post("subscription/edit", { ac, s, t: "X" })).toBe("OK");
    expect(await builtIn()).toMatchObject({ id: s, title: "Godwit notices", htmlUrl: link });
    const [i] = await google.ids({ s: ALL, xt: state("read") });
    expect((await google.post("stream/items/contents", { i })).items).toMatchObject([
      {
        title: "“Bare” is gone",
        canonical: [{ href: link }],
        summary: { content: expect.stringContaining(`<a href="${link}">`) },
        origin: { streamId: s },
      },
    ]);
    await google.post("mark-all-as-read", { s });
    expect(await google.titles(state("read"))).toEqual(["“Bare” is gone"]);
  });

  test("a notice's entry is read once the notice is closed", async () => {
    const { google, poll, reader } = await household();
    await poll("/bare", 410);
    await reader.dismiss((await reader.notices())[0].id);
    expect(await google.titles(state("read"))).toEqual(["“Bare” is gone"]);
    expect((await reader.feeds({ withNotices: true })).find(({ builtIn }) => builtIn).unread).toBe(0);
  });

  test.each(["2099-01-01", "1970-01-01"])("an entry dated %s has the time of its arrival", async (date) => {
    const { google, poll } = await household();
    await poll("/bare", rss([item("Misdated", { date })], { title: "Bare" }));
    const { items } = await google.get("stream/contents", { n: 100 });
    const { published, crawlTimeMsec } = items.find(({ title }) => title === "Misdated");
    expect(published).toBe(Math.floor(crawlTimeMsec / 1000));
  });

  test("stars of a removed feed belong to a listed feed, for as long as there are any", async () => {
    const { google, reader, garden, idOf } = await household();
    const i = [await idOf("Roses"), await idOf("Tulips")];
    await reader.mark("starred", i);
    await reader.remove(garden.id);
    const listed = async () => (await google.get("subscription/list")).subscriptions.map(({ id }) => id);
    const [, s] = await listed();
    const { items } = await google.get(`stream/contents/${state("starred")}`);
    expect(items.map(({ origin }) => origin.streamId)).toEqual([s, s]);
    expect(await google.ids({ s, n: 1 })).toEqual(i.map(String));
    await google.post("mark-all-as-read", { s });
    expect(await titles(reader, { unread: true })).toEqual([""]);
    await google.post("edit-tag", { i, r: state("starred") });
    expect([await listed(), await google.titles(ALL)]).toEqual([[expect.not.stringMatching(s)], ["Only text"]]);
  });
});

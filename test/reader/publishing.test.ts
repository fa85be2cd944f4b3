import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkFeed, checkUrl, compareFeeds } from "../../src/check/index.js";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { parseFeed } from "../../src/formats/parse.js";
import { validateTag } from "../../src/formats/write/tag.js";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import { scratchFolder, testClock, testReader, titles } from "../support/reader.js";
import { testServer } from "../support/server.js";

const ENDINGS = ["atom", "rss", "json"];
const FLOOD = { name: "flood", title: "The flood", authority: "example.org" };
const errors = (findings) => findings.filter(({ level }) => level === "error");

async function publisher(given = {}, readerOptions = {}) {
  const server = await testServer({ readerOptions });
  const feeds = server.reader.publications;
  await feeds.create({ ...FLOOD, ...given });
  const ask = (file = "flood.atom", headers = {}) => server.stranger.get(`/feeds/${file}`, headers);
  const read = async (file = "flood.atom") => parseFeed((await ask(file)).body);
  return { ...server, feeds, ask, read };
}

/** Takes the account to another database, as a user who changes hosts does. */
async function carry(from, to) {
  const file = join(scratchFolder(), "account.jsonl");
  await from.transfer.exportTo(file);
  await to.transfer.importFile(file);
}

async function subscriber(url, clock) {
  const { reader } = await testReader({ clock });
  const { id } = await reader.subscribe(url);
  async function poll() {
    clock.advance(HOUR);
    await reader.refresh({ all: true });
    return reader.feed(id);
  }
  return { reader, id, poll, all: async () => (await titles(reader)).sort() };
}

test.each(ENDINGS)("a subscriber to the served .%s loses and doubles nothing in a story's life", async (ending) => {
  const old = await publisher({ deleteAfter: 30 * DAY });
  const { clock } = old;
  const first = await old.feeds.post("flood", { title: "A", html: "<p>Rising</p>" });
  await old.feeds.post("flood", { title: "B", url: "https://example.org/b" });
  const sub = await subscriber(`${old.url}/feeds/flood.${ending}`, clock);
  expect((await sub.poll()).lastHttpStatus).toBe(304);

  await old.feeds.post("flood", { title: "C" });
  await old.feeds.editPost("flood", first.id, { title: "A, corrected" });
  expect((await sub.poll()).lastHttpStatus).toBe(226);
  expect(await sub.all()).toEqual(["A, corrected", "B", "C"]);

  const next = await testServer({ readerOptions: { clock } });
  await carry(old.reader, next.reader);
  await old.feeds.move("flood", `${next.url}/feeds/flood.atom`);
  await next.reader.publications.post("flood", { title: "D" });
  expect((await sub.poll()).url).toBe(`${next.url}/feeds/flood.${ending}`);

  await next.reader.publications.post("flood", { title: "E" });
  await next.reader.publications.finish("flood");
  expect((await sub.poll()).status).toBe("finished");

  clock.advance(30 * DAY);
  await sub.reader.resume(sub.id);
  expect((await sub.poll()).status).toBe("gone");
  expect(await sub.all()).toEqual(["A, corrected", "B", "C", "D", "E"]);
});

test.each(ENDINGS)("a subscriber to the exported .%s loses and doubles nothing in a story's life", async (ending) => {
  const clock = testClock();
  const host = await feedServer();
  const [old, next] = [(await testReader({ clock })).reader, (await testReader({ clock })).reader];
  async function upload(reader, path) {
    const folder = scratchFolder();
    await reader.publications.export(folder, { baseUrl: host.url(path) });
    for (const file of readdirSync(folder)) {
      const type = file.endsWith(".json") ? "application/json" : "application/xml";
      host.set(`${path}/${file}`, { headers: { "content-type": type }, body: readFileSync(join(folder, file)) });
    }
  }
  await old.publications.create(FLOOD);
  await old.publications.post("flood", { title: "A" });
  await upload(old, "/old");
  const sub = await subscriber(host.url(`/old/flood.${ending}`), clock);

  await old.publications.post("flood", { title: "B" });
  await carry(old, next);
  await upload(next, "/new");
  await old.publications.move("flood", host.url("/new/flood.rss"));
  await upload(old, "/old");
  expect((await sub.poll()).url).toBe(host.url(`/new/flood.${ending}`));

  await next.publications.post("flood", { title: "C" });
  await next.publications.finish("flood");
  await upload(next, "/new");
  expect((await sub.poll()).status).toBe("finished");

  await next.publications.delete("flood");
  await upload(next, "/new");
  await sub.reader.resume(sub.id);
  await sub.poll();
  expect(await sub.all()).toEqual(["A", "B", "C", "The flood has ended", expect.stringContaining("has moved")]);
});

test("check finds no error in an empty, a live or a finished feed, served or exported", async () => {
  const extras = { hub: "https://hub.example/", cloud: "http://cloud.example:5337/pleaseNotify", language: "en_GB" };
  const { feeds, url, clock, ask } = await publisher(extras);
  const folder = scratchFolder();
  const steps = [
    async () => {},
    () => feeds.post("flood", { title: "A <b> &amp; ]]> \u0001" }),
    () => feeds.post("flood", { title: "B", url: "https://example.org/ü b", html: "<p>x<br>", author: "Ann" }),
    () => feeds.post("flood", { title: "C", text: "</div>", enclosures: [{ url: "https://example.org/c.mp3" }] }),
    () => feeds.finish("flood"),
  ];
  for (const step of steps) {
    await step();
    clock.advance(MINUTE);
    await feeds.export(folder, { baseUrl: "https://example.org/feeds/" });
    for (const ending of ENDINGS) {
      expect(errors(checkFeed((await ask(`flood.${ending}`)).body, { now: clock.now() }))).toEqual([]);
      expect(checkFeed(readFileSync(join(folder, `flood.${ending}`)), { now: clock.now() })).toEqual([]);
    }
  }
  const options = { now: clock.now(), allowPrivate: true };
  const served = await Promise.all(ENDINGS.map((ending) => checkUrl(`${url}/feeds/flood.${ending}`, options)));
  expect(errors(served.flat())).toEqual([]);
});

test("ids are valid, outlast the year, and differ between two databases", async () => {
  const [one, other] = [await publisher(), await publisher()];
  for (const { feeds } of [one, other]) await feeds.post("flood", { title: "A" });
  const ids = async ({ read }) => [(await read()).id, ...(await read()).entries.map(({ id }) => id)];
  const before = await ids(one);
  expect(before.flatMap((id) => validateTag(id))).toEqual([]);
  expect(new Set([...before, ...(await ids(other))]).size).toBe(4);
  one.clock.advance(400 * DAY);
  await one.feeds.edit("flood", { title: "Renamed" });
  expect(await ids(one)).toEqual(before);
});

test("a name is safe in a path, ignores case, and is never used again", async () => {
  const { feeds, ask, addUser, reader } = await publisher();
  for (const name of ["", "../x", "a/b", "a.b", ".a", "-a", "a b", "é", "\u212a", "NUL", "a\n", "x".repeat(65)])
    await expect(feeds.create({ ...FLOOD, name }), name).rejects.toMatchObject({ code: "invalid-argument" });
  expect((await ask("FLOOD.Atom")).status).toBe(200);
  for (const file of ["other.atom", "flood.xml", "%00.atom"]) expect((await ask(file)).status).toBe(404);

  const ann = await addUser("ann");
  await ann.reader.publications.create({ ...FLOOD, name: "Anns" });
  await expect(ann.reader.publications.finish("flood")).rejects.toMatchObject({ code: "not-found" });
  await reader.accounts.removeUser("ann");
  await feeds.delete("flood");
  for (const name of ["Flood", "anns"]) {
    expect((await ask(`${name}.rss`)).status).toBe(410);
    await expect(feeds.create({ ...FLOOD, name })).rejects.toMatchObject({ code: "conflict" });
  }
});

test("a feed finishes and is deleted by the clock, with a Sunset before each", async () => {
  const { feeds, ask, clock } = await publisher({ endsIn: 48 * HOUR, deleteAfter: 7 * DAY });
  const { id } = await feeds.post("flood", { title: "A" });
  clock.advance(MINUTE);
  const { headers } = await ask();
  expect(headers.get("sunset")).toBe("Wed, 04 Mar 2026 12:00:00 GMT");

  clock.advance(48 * HOUR);
  for (const held of [
    { "if-none-match": headers.get("etag") },
    { "if-modified-since": headers.get("last-modified") },
  ]) {
    const finished = await ask("flood.atom", held);
    expect(finished.headers.get("sunset")).toBe("Wed, 11 Mar 2026 12:00:00 GMT");
    expect(parseFeed(finished.body)).toMatchObject({ ended: "podcast:updateFrequency", entries: [{ title: "A" }] });
  }
  await expect(feeds.post("flood", { title: "B" })).rejects.toMatchObject({ code: "conflict" });
  await expect(feeds.edit("flood", { endsIn: DAY })).rejects.toMatchObject({ code: "conflict" });
  await expect(feeds.edit("flood", { deleteAfter: 1000 })).rejects.toMatchObject({ code: "invalid-argument" });
  expect((await feeds.editPost("flood", id, { title: "Corrected" })).title).toBe("Corrected");

  clock.advance(7 * DAY);
  expect((await ask()).status).toBe(410);
  await expect(feeds.edit("flood", { deleteAfter: null })).rejects.toMatchObject({ code: "conflict" });
  await expect(feeds.move("flood", "https://example.org/")).rejects.toMatchObject({ code: "conflict" });
});

test.each([
  ["https://new.example/feeds/other.atom", undefined, "https://new.example/feeds/other.json"],
  ["https://new.example/x/flood.rss?a=1", undefined, "https://new.example/x/flood.json?a=1"],
  ["https://new.example/podcast.rss", undefined, "https://new.example/podcast.rss"],
  ["https://new.example/podcast.rss", true, "https://new.example/podcast.json"],
  ["https://new.example/feeds/flood.rss", false, "https://new.example/feeds/flood.rss"],
  ["https://new.example/é\r\nX: 1", undefined, "https://new.example/%C3%A9X:%201"],
])("a move to %j with eachFormat %s sends JSON readers to %s", async (url, eachFormat, location) => {
  const { feeds, ask } = await publisher({ endsIn: HOUR });
  await feeds.move("flood", url, { eachFormat, force: true });
  const { status, headers } = await ask("flood.json");
  expect([status, headers.get("location")]).toEqual([301, location]);
  await expect(feeds.post("flood", { title: "A" })).rejects.toMatchObject({ code: "conflict" });
});

test("a move is refused to what is no public web address, and never loops", async () => {
  const { feeds, ask, url } = await publisher({}, { publicUrl: "https://news.example" });
  for (const target of [
    "",
    "javascript:1",
    "new.example",
    "https://a:b@new.example/",
    "https://news.example/feeds/flood.rss",
  ])
    await expect(feeds.move("flood", target), target).rejects.toThrow();
  await feeds.move("flood", `${url}/feeds/flood.atom`);
  expect((await ask()).status).toBe(200);
  const folder = scratchFolder();
  await feeds.export(folder, { baseUrl: `${url}/feeds` });
  expect(parseFeed(readFileSync(join(folder, "flood.rss"))).title).toBe("The flood");
});

test("validators change with the content, also within a second, and with nothing else", async () => {
  const { feeds, ask, clock } = await publisher();
  const { id } = await feeds.post("flood", { title: "A" });
  async function statusesAfter(change) {
    clock.advance(MINUTE);
    const { headers } = await ask();
    await change();
    const byTag = await ask("flood.atom", { "if-none-match": headers.get("etag") });
    const byDate = await ask("flood.atom", { "if-modified-since": headers.get("last-modified") });
    for (const answer of [byTag, byDate].filter(({ status }) => status === 304))
      for (const name of ["etag", "last-modified", "cache-control"])
        expect(answer.headers.get(name)).toBe(headers.get(name));
    return [byTag.status, byDate.status];
  }
  expect(await statusesAfter(() => feeds.edit("flood", { title: FLOOD.title, endsIn: DAY }))).toEqual([304, 304]);
  expect(await statusesAfter(() => feeds.editPost("flood", id, { title: "A" }))).toEqual([304, 304]);
  expect(await statusesAfter(() => feeds.editPost("flood", id, { html: "x" }))).toEqual([200, 200]);
  expect(await statusesAfter(() => feeds.removePost("flood", id))).toEqual([200, 200]);
  expect(await statusesAfter(() => feeds.finish("flood"))).toEqual([200, 200]);
});

test("a reader that takes deltas ends with every post as it was last edited", async () => {
  const { feeds, ask } = await publisher();
  const step = fc.record({ edit: fc.option(fc.nat()), poll: fc.boolean() });
  let run = 0;
  const holds = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 40 }), async (steps) => {
    const { name } = await feeds.create({ ...FLOOD, name: `run-${run++}` });
    const [posts, got] = [[], {}];
    let etag = '""';
    for (const [turn, { edit, poll }] of [...steps, { edit: null, poll: true }].entries()) {
      const at = edit === null || posts.length === 0 ? posts.length : edit % posts.length;
      const given = { title: `Turn ${turn}` };
      posts[at] = await (posts[at] ? feeds.editPost(name, posts[at].id, given) : feeds.post(name, given));
      if (!poll) continue;
      const { body, headers } = await ask(`${name}.rss`, { "a-im": "feed", "if-none-match": etag });
      etag = headers.get("etag");
      for (const { id, title } of parseFeed(body).entries) got[id] = title;
    }
    expect(got).toEqual(Object.fromEntries(posts.map(({ permanentId, title }) => [permanentId, title])));
  });
  await fc.assert(holds, { seed: 6, numRuns: 4 });
});

test("a feed holds the 200 posts that changed last, and the list holds them all", async () => {
  const { feeds, read } = await publisher();
  const first = await feeds.post("flood", { title: "0" });
  for (let n = 1; n <= 201; n++) await feeds.post("flood", { title: `${n}` });
  await feeds.editPost("flood", first.id, { title: "Edited" });
  const shown = (await read()).entries.map(({ title }) => title);
  expect([shown.length, shown[0], ...shown.slice(-2)]).toEqual([200, "201", "3", "Edited"]);
  const { cursor } = await feeds.posts("flood", { limit: 200 });
  expect(await feeds.posts("flood", { cursor })).toMatchObject({
    items: [{ title: "1" }, { id: first.id }],
    cursor: null,
  });
});

test("a feed of very long posts stays a size that readers take", async () => {
  const { feeds, read } = await publisher();
  for (let n = 0; n < 9; n++) await feeds.post("flood", { title: `${n}`, html: "x".repeat(499_000) });
  expect((await read()).entries).toHaveLength(8);
  await expect(feeds.post("flood", { title: "A", html: "x".repeat(500_001) })).rejects.toThrow(/500000/);
});

test.each([undefined, "https://news.example"])(
  "a Host header is in no answer, with the public URL %s",
  async (publicUrl) => {
    const { url, read } = await publisher({}, { publicUrl });
    for (const ending of ENDINGS) {
      const headers = { host: "other.example" };
      const response = await new Promise((resolve) => get(`${url}/feeds/flood.${ending}`, { headers }, resolve));
      expect(response.statusCode).toBe(200);
      expect(response.rawHeaders.join() + (await response.toArray()).join("")).not.toContain("other.example");
    }
    expect((await read()).selfUrl).toBe(publicUrl && `${publicUrl}/feeds/flood.atom`);
  },
);

test("an export touches only the files that changed", async () => {
  const { feeds, clock } = await publisher();
  await feeds.create({ ...FLOOD, name: "quiet" });
  const folder = scratchFolder();
  await feeds.export(folder, { baseUrl: "https://example.org" });
  utimesSync(join(folder, "quiet.rss"), 1, 1);
  clock.advance(400 * DAY);
  await feeds.post("flood", { title: "A" });
  const { written } = await feeds.export(folder, { baseUrl: "https://example.org/" });
  expect(written).toEqual(["flood.atom", "flood.rss", "flood.json"]);
  expect(statSync(join(folder, "quiet.rss")).mtimeMs).toBe(1000);
});

test("REST manages a feed and its posts", async () => {
  const { api } = await testServer();
  expect((await api.post("publications", { ...FLOOD, authority: "https://example.org" })).status).toBe(400);
  expect((await api.post("publications", { ...FLOOD, endsIn: HOUR })).body).toMatchObject({
    status: "live",
    endsAt: "2026-03-02T13:00:00.000Z",
    urls: { rss: "/feeds/flood.rss" },
  });
  const posts = "publications/flood/posts";
  const { id } = (await api.post(posts, { title: "A", url: "https://example.org/a" })).body;
  expect((await api.patch(`${posts}/${id}`, { url: null })).body).toMatchObject({ title: "A", url: null });
  expect((await api.get(`${posts}?limit=1`)).body).toMatchObject({ items: [{ id }], cursor: null });
  expect((await api.delete(`${posts}/${id}`)).status).toBe(204);
  expect((await api.delete(`${posts}/${id}`)).status).toBe(404);
  expect((await api.patch("publications/flood", { endsIn: null })).body.endsAt).toBeNull();
  expect((await api.post("publications/flood/finish")).body.status).toBe("finished");
  expect((await api.post(posts, { title: "B" })).status).toBe(409);
  expect((await api.post("publications/flood/move", { url: "https://new.example/" })).status).toBe(409);
  const moved = await api.post("publications/flood/move", { url: "https://new.example/", force: true });
  expect(moved.body.status).toBe("moved");
  expect((await api.post("publications/flood/undo-move")).body.status).toBe("finished");
  expect((await api.delete("publications/flood")).status).toBe(204);
  expect((await api.get("publications")).body).toMatchObject([{ name: "flood", status: "deleted" }]);
});

test("a move to the feed's own address takes an earlier move back", async () => {
  const { feeds, ask } = await publisher({}, { publicUrl: "https://news.example" });
  await feeds.move("flood", "https://new.example/feeds/flood.atom", { force: true });
  await feeds.move("flood", "https://news.example/feeds/flood.atom");
  expect((await ask()).status).toBe(200);
});

test("a move is refused to an address where subscribers would be held, doubled or stranded", async () => {
  const { feeds, ask, read, url } = await publisher();
  const site = await feedServer();
  await feeds.post("flood", { title: "A", url: "https://example.org/A" });
  const { id, entries } = await read();
  const kept = item("A", { id: entries[0].id });
  const refused = [
    [404, /HTTP 404/],
    ["<!doctype html><html><p>Soon", /No feed/],
    [atom([kept], { id: "urn:other" }), /urn:other/],
    [atom(["A"], { id }), /1 entry/],
    [rss(["X"]), /neither/],
    [redirect(301, `${url}/feeds/flood.atom`), /this very feed/],
  ];
  for (const [answer, why] of refused) await expect(feeds.move("flood", site.set("/new", answer))).rejects.toThrow(why);
  expect((await ask()).status).toBe(200);
  expect((await feeds.move("flood", site.set("/new", rss([kept])))).status).toBe("moved");
});

test("a user without the right to private addresses can neither adopt from one nor have one checked", async () => {
  const [{ addUser }, site] = [await testServer(), await feedServer()];
  const { publications } = (await addUser("ann")).reader;
  const adopt = site.set("/feed", rss(["A"]));
  await expect(publications.create({ name: "blog", adopt })).rejects.toMatchObject({ code: "private-address" });
  await publications.create(FLOOD);
  await expect(publications.move("flood", adopt)).rejects.toThrow(/private address/);
  expect(site.requests).toEqual([]);
});

test("undoing a move needs no public URL, and never deletes the feed", async () => {
  const { feeds, read, clock } = await publisher({ endsIn: HOUR, deleteAfter: HOUR });
  await feeds.post("flood", { title: "A" });
  await expect(feeds.undoMove("flood")).rejects.toMatchObject({ code: "conflict" });
  await feeds.move("flood", "https://new.example/", { force: true });
  clock.advance(DAY);
  expect(await feeds.undoMove("flood")).toMatchObject({ status: "finished", movedTo: null, deletesAt: null });
  expect((await read()).entries).toHaveLength(1);
});

test("a feed that was moved before its account was exported arrives live", async () => {
  const { feeds, reader } = await publisher();
  await feeds.move("flood", "https://new.example/feeds/flood.atom", { force: true });
  const next = (await testReader({ publicUrl: "https://new.example" })).reader;
  await carry(reader, next);
  await next.publications.post("flood", { title: "A" });
  expect(await next.publications.list()).toMatchObject([{ status: "live", movedTo: null }]);
});

test("a feed that moves to its own exported files goes on there, and stands still at the old place", async () => {
  const { feeds, clock } = await publisher();
  async function exported(host, more = {}) {
    const folder = scratchFolder();
    const { rules } = await feeds.export(folder, { baseUrl: `https://${host}/`, ...more });
    return { rules, text: readFileSync(join(folder, "flood.json"), "utf8") };
  }
  await feeds.post("flood", { title: "A" });
  await exported("new.example");
  await feeds.move("flood", "https://new.example/flood.atom", { force: true });
  const old = await exported("old.example");
  clock.advance(HOUR);
  await feeds.post("flood", { title: "B" });
  expect(parseFeed((await exported("new.example")).text).entries).toMatchObject([{ title: "B" }, { title: "A" }]);
  expect(await exported("old.example")).toEqual(old);
  expect(old.rules._redirects).toContain("/flood.rss https://new.example/flood.rss 301!");
  expect((await exported("old.example", { xmlRedirect: true })).text).toContain("<redirect>");
});

test("an adopted podcast keeps its ids and all that it said, also in another database", async () => {
  const { reader, clock } = await testReader();
  const extra = `<itunes:image href="https://example.org/art.jpg"/><itunes:category text="Science"/>
    <p:guid xmlns:p="https://podcastindex.org/namespace/1.0">917393e3-1b1e-5cef-ace4-edaa54e1f810</p:guid>
    <x:own xmlns:x="urn:x">kept</x:own>`;
  const episode = `<enclosure url="https://example.org/1.mp3" type="audio/mpeg" length="9"/>
    <itunes:duration>61</itunes:duration><category>Birds</category>`;
  const items = [
    item("B", { id: "17", date: "2025-02-01", extra: episode }),
    item("A", { id: null, title: null, date: "2024-01-01" }),
    item("Old", { id: null, url: null, date: "2023-01-01" }),
  ];
  const before = parseFeed(rss(items, { extra }), { unknownElements: true });
  await reader.publications.create({ name: "show", adopt: before });
  const next = (await testReader({ clock })).reader;
  await carry(reader, next);
  await next.publications.post("show", { title: "Between", published: new Date("2024-06-01") });

  const served = await next.publications.respond("show.rss", new Request("http://localhost/"));
  const after = parseFeed(await served.text(), { unknownElements: true });
  expect(compareFeeds(before, after)).toEqual([]);
  const { id, title, itunes, podcast, entries } = before;
  expect(after).toMatchObject({ id, title, itunes, podcast, unknownElements: [{ name: "x:own", text: "kept" }] });
  expect(after.entries).toMatchObject([entries[0], { title: "Between" }, ...entries.slice(1)]);
});

test("a post that is sent again with its key is published once", async () => {
  const { api, read } = await publisher();
  const send = async (key) => (await api.post("publications/flood/posts", { title: "A", key })).body;
  const [first, second] = await Promise.all([send("one"), send("one")]);
  expect(second).toEqual(first);
  await send("two");
  expect((await read()).entries).toHaveLength(2);
});

test("a post's plain text is kept as typed, and shown as that text", async () => {
  const { feeds } = await publisher();
  const text = "Use </div> & <script>.\r\n\r\nOne\ntwo";
  const { id, html } = await feeds.post("flood", { title: "A", text });
  expect(html).toBe("<p>Use &lt;/div&gt; &amp; &lt;script&gt;.</p>\n<p>One<br>\ntwo</p>");
  expect(await feeds.editPost("flood", id, { title: "B" })).toMatchObject({ text, html });
  expect(await feeds.editPost("flood", id, { html: "<p>x</p>" })).toMatchObject({ text: null, html: "<p>x</p>" });
  expect(await feeds.editPost("flood", id, { text: "" })).toMatchObject({ text: null, html: null });
  expect(await feeds.preview({ html: "<p>x<script>y()</script></p>" })).toEqual({ html: "<p>x</p>" });
  for (const bad of [{ text, html }, { published: new Date("2030-01-01") }, { enclosures: [{ url: "file:///a" }] }])
    await expect(feeds.post("flood", { title: "A", ...bad })).rejects.toThrow();
});

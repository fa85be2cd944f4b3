import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkFeed, checkUrl } from "../../src/check/index.js";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { parseFeed } from "../../src/formats/parse.js";
import { validateTag } from "../../src/formats/write/tag.js";
import { feedServer } from "../support/feed-server.js";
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
  await old.publications.move("flood", host.url("/new/flood.rss"));
  await upload(old, "/old");
  await upload(next, "/new");
  expect((await sub.poll()).url).toBe(host.url(`/new/flood.${ending}`));

  await next.publications.post("flood", { title: "C" });
  await next.publications.finish("flood");
  await upload(next, "/new");
  expect((await sub.poll()).status).toBe("finished");

  await next.publications.delete("flood");
  await upload(next, "/new");
  await sub.reader.resume(sub.id);
  expect((await sub.poll()).status).toBe("finished");
  expect(await (await fetch(host.url(`/new/flood.${ending}`))).text()).toMatch(/<newLocation ?\/>/);
  expect(await sub.all()).toEqual(["A", "B", "C"]);
});

test("check finds no error in an empty, a live or a finished feed, served or exported", async () => {
  const extras = { hub: "https://hub.example/", cloud: "http://cloud.example:5337/pleaseNotify", language: "en_GB" };
  const { feeds, url, clock } = await publisher(extras);
  const folder = scratchFolder();
  const steps = [
    async () => {},
    () => feeds.post("flood", { title: "A <b> &amp; ]]> \u0001" }),
    () => feeds.post("flood", { title: "B", url: "https://example.org/ü b", html: "<p>x<br>", author: "Ann" }),
    () => feeds.finish("flood"),
  ];
  for (const step of steps) {
    await step();
    clock.advance(MINUTE);
    await feeds.export(folder, { baseUrl: "https://example.org/feeds/" });
    for (const ending of ENDINGS) {
      expect(errors(await checkUrl(`${url}/feeds/flood.${ending}`, { now: clock.now() }))).toEqual([]);
      expect(checkFeed(readFileSync(join(folder, `flood.${ending}`)), { now: clock.now() })).toEqual([]);
    }
  }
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
    expect(parseFeed(finished.body)).toMatchObject({ ended: "itunes:complete", entries: [{ title: "A" }] });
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
  await feeds.move("flood", url, { eachFormat });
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
  expect((await api.post("publications/flood/move", { url: "https://new.example/" })).body.status).toBe("moved");
  expect((await api.delete("publications/flood")).status).toBe(204);
  expect((await api.get("publications")).body).toMatchObject([{ name: "flood", status: "deleted" }]);
});

test("a move to the feed's own address takes an earlier move back", async () => {
  const { feeds, ask } = await publisher({}, { publicUrl: "https://news.example" });
  await feeds.move("flood", "https://new.example/feeds/flood.atom");
  await feeds.move("flood", "https://news.example/feeds/flood.atom");
  expect((await ask()).status).toBe(200);
});

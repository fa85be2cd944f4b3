import { join } from "node:path";
import { expect, test } from "vitest";
import { checkFeed } from "../../src/check/index.js";
import { HOUR } from "../../src/duration.js";
import { parseFeed } from "../../src/formats/parse.js";
import { Secrets } from "../../src/reader/publications/secrets.js";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import { scratchFolder, testReader } from "../support/reader.js";

const STARS = { kind: "stars" };
const BIRDS = { kind: "folder", folder: "Birds" };

async function sharing(source) {
  const site = await feedServer();
  const { reader, clock, database } = await testReader();
  await reader.publications.create({ name: "picks", title: "Picks", authority: "example.net", source });
  const ask = (ending = "atom", headers = {}, from = reader) =>
    from.publications.respond(`picks.${ending}`, new Request("http://localhost/", { headers }));
  const entries = async (from = reader) => parseFeed(await (await ask("atom", {}, from)).text()).entries;
  return {
    site,
    reader,
    clock,
    database,
    ask,
    entries,
    shown: async () => (await entries()).map(({ title }) => title).sort(),
    async follow(url, settings = {}) {
      const { id } = await reader.subscribe(url);
      return reader.edit(id, { folder: "Birds", shareable: true, ...settings });
    },
    async mark(mark, ...names) {
      const { items } = await reader.entries();
      await reader.mark(
        mark,
        items.filter(({ title }) => names.includes(title)).map(({ id }) => id),
      );
    },
  };
}

test("published stars come only from what is shareable at the time of the request", async () => {
  const { site, reader, follow, mark, shown, entries, ask } = await sharing(STARS);
  const open = await follow(site.set("/a", rss(["A", "B"])));
  await follow(site.set("/b", rss(["C"], { title: "Other" })), { shareable: false });
  expect(await shown()).toEqual([]);
  await mark("starred", "A", "C");
  const before = await entries();
  expect(before).toMatchObject([{ title: "A", url: "https://example.org/A", authors: [{ name: "Garden Notes" }] }]);
  const held = { "if-none-match": (await ask()).headers.get("etag") };
  expect((await ask("atom", held)).status).toBe(304);

  await reader.edit(open.id, { shareable: false });
  expect((await ask("atom", held)).status).toBe(200);
  expect(await shown()).toEqual([]);
  await reader.edit(open.id, { shareable: true });
  expect(await entries()).toEqual(before);
  await reader.remove(open.id);
  expect(await shown()).toEqual([]);
  await expect(reader.publications.post("picks", { title: "A" })).rejects.toMatchObject({ code: "conflict" });
});

test("a published folder follows its feeds' entries and edits, and takes none after its finish", async () => {
  const { site, reader, clock, follow, shown } = await sharing(BIRDS);
  await follow(site.set("/a", rss(["A"])), { folder: "Birds/Waders" });
  await follow(site.set("/b", rss(["X"], { title: "Other" })), { folder: "Birdsong" });
  async function poll(...items) {
    clock.advance(HOUR);
    site.set("/a", rss(items));
    await reader.refresh({ all: true });
  }
  expect(await shown()).toEqual(["A"]);
  await reader.publications.edit("picks", { endsIn: 1.5 * HOUR });
  await poll("B", item("A", { title: "A2" }));
  await poll("C", "B", item("A", { title: "A2" }));
  expect(await shown()).toEqual(["A2", "B"]);
  const first = await reader.publications.posts("picks", { limit: 1 });
  const second = await reader.publications.posts("picks", { cursor: first.cursor });
  expect([...first.items, ...second.items].map(({ title }) => title)).toEqual(["B", "A2"]);
});

test("a published folder keeps its entries under a new name", async () => {
  const { site, reader, follow, shown } = await sharing({ kind: "folder", folder: "Birds/Waders" });
  await follow(site.set("/a", rss(["A"])), { folder: "Birds/Waders" });
  await reader.renameFolder("Birds", "Aves");
  expect(await shown()).toEqual(["A"]);
});

test("shared entries get one id each, under requests at once and in another database", async () => {
  const { site, reader, follow, entries } = await sharing(BIRDS);
  await follow(site.set("/a", rss(["A", "B"])));
  const [one, other] = await Promise.all([entries(), entries()]);
  expect(other).toEqual(one);

  const next = (await testReader()).reader;
  await next.subscribe(site.set("/b", rss(["X", "Y", "Z"], { title: "Other" })));
  const file = join(scratchFolder(), "account.jsonl");
  await reader.transfer.exportTo(file);
  await next.transfer.importFile(file);
  expect(await entries(next)).toEqual(one);
});

test.each([
  ["a query", "k7Qx92mfPz", (host, secret) => `http://${host}/members/feed.xml?u=${secret}`],
  ["a named parameter", "swordfish", (host, secret) => `http://${host}/members/feed.xml?token=${secret}`],
  ["a folder", "3f9a1c77-20be-4d1e", (host, secret) => `http://${host}/${secret}/feed.xml`],
  ["a file's name", "QwErTyUiOpAs", (host, secret) => `http://${host}/members/${secret}.xml`],
  ["small letters", "kqzmwhtrbvxnpsld", (host, secret) => `http://${host}/feed/${secret}`],
  ["a password", "hunter-two", (host, secret) => `http://ann:${secret}@${host}/members/feed.xml`],
])("a paid feed's secret in %s is nowhere in what is published", async (_, secret, addressOf) => {
  const { site, follow, ask, entries, clock } = await sharing(BIRDS);
  const address = addressOf(new URL(site.origin).host, secret);
  const { pathname, search } = new URL(address);
  const body = `<p title="${secret}" onclick="x()">Kept <a href="https://example.org/kept">link</a><script>x()</script>
    <a href="">self</a> <a href="page">near</a> <img src="pic.png"> <img srcset="https://cdn.example/${secret}/a.png 2x">
    <a href="https://example.org/open?feed=${encodeURIComponent(address)}">app</a> Your feed: ${address} or ${secret}.
    <audio src="https://cdn.example/a.mp3?t=${secret}"></audio></p>`;
  const files = [
    `https://cdn.example/${secret}/1.mp3`,
    "https://cdn.example/2.mp3?signed=other",
    "https://cdn.example/3.mp3",
  ];
  const extra = files.map((url) => `<link rel="enclosure" href="${url}" type="audio/mpeg" length="1"/>`).join("");
  const items = [
    { id: "private-entry-id", title: "Bare", body, extra },
    { id: `${address}#2`, title: `For ${secret}`, url: "#2", body },
    { id: "private-other-id", title: "Linked", url: `https://example.org/3?key=${secret}`, body },
  ];
  site.set(pathname + search, atom(items, { id: "urn:private-feed-id", title: null, site: address }));
  await follow(address);

  for (const ending of ["atom", "rss", "json"]) {
    const text = await (await ask(ending)).text();
    for (const hidden of [secret, "127.0.0.1", "private-", "x()", "signed"]) expect(text).not.toContain(hidden);
    expect(checkFeed(text, { now: clock.now() }).filter(({ level }) => level === "error")).toEqual([]);
  }
  const bare = (await entries()).find(({ title }) => title === "Bare");
  expect(bare.content).toContain('Kept <a href="https://example.org/kept"');
  expect(bare.enclosures.map(({ url }) => url)).toEqual(["https://cdn.example/3.mp3"]);
});

test("the secret of a feed's former address stays hidden", async () => {
  const { site, reader, follow, ask } = await sharing(BIRDS);
  const feed = rss(["A", "B", { id: "c", title: "C", url: "c" }]);
  const { id } = await follow(site.set("/old5ecret99/feed", feed));
  site.set("/old5ecret99/feed", redirect(301, site.set("/new", rss(["A", "B"]))));
  await reader.refresh({ all: true });
  expect((await reader.feed(id)).url).toBe(site.url("/new"));
  expect(await (await ask()).text()).not.toContain("old5ecret99");
});

test.each([
  ["https://a.example/blog/feed.xml", "https://a.example/", "https://a.example/blog/one", true],
  ["https://a.example/?feed=rss2", "https://a.example/", "https://a.example/?p=1", true],
  ["https://a.example/feed", "https://a.example/", "https://a.example/feeding-birds", true],
  ["https://a.example/feed", "https://a.example/", "https://a.example/feed#top", false],
  ["https://a.example/world/rss", "https://a.example/world", "https://a.example/world/2026/one", true],
  ["https://a.example/ann/tool/releases.atom", "https://a.example/ann/tool", "https://a.example/ann/tool/v1", true],
  ["https://a.example/videos.xml?channel_id=UC12ab34cd", "https://a.example/", "https://a.example/watch?v=1", true],
  ["https://b.example/37birds", "https://www.37birds.example/", "https://www.37birds.example/one", true],
  ["https://a.example/blog", "https://a.example/blog", "https://a.example/blog/one", true],
  ["https://a.example/swordfish/feed", "https://a.example/", "https://a.example/swordfish/one", false],
  ["https://a.example/swordfish/feed", "https://a.example/swordfish/feed", "https://b.example/?k=swordfish", false],
  ["https://a.example/a1b2c3d4/feed", "https://a.example/a1b2c3d4/", "https://a.example/a1b2c3d4/one", false],
  ["https://a1b2c3d4e5f6a7b8.a.example/feed", null, "https://a1b2c3d4e5f6a7b8.a.example/one", false],
])("of the feed %s with the site %s, the link %s is shown: %s", (url, siteUrl, link, shown) => {
  expect(new Secrets({ urls: [url], siteUrl, id: null }).url(link)).toBe(shown ? link : undefined);
});

test("a secret behind a temporary redirect, or in the feed's own link, stays hidden", async () => {
  const { site, follow, ask } = await sharing(BIRDS);
  const self = "https://example.org/rss/Ab12Cd34Ef56";
  const items = [{ id: "a", title: "A", url: "post", body: `<img src="a.png"><a href="${self}">feed</a>` }];
  const target = site.set("/p/Zx81kQ77aaBB09/feed.xml", atom(items, { extra: `<link rel="self" href="${self}"/>` }));
  await follow(site.set("/members/feed", redirect(302, target)));
  expect(await (await ask()).text()).not.toMatch(/Zx81kQ77aaBB09|Ab12Cd34Ef56/);
});

test("a section's feed keeps the links and words of that section", async () => {
  const { site, follow, entries } = await sharing(BIRDS);
  const post = { id: "a", title: "The Top10 of May", url: "https://example.org/top10/may" };
  await follow(site.set("/top10.xml", rss([post])));
  expect(await entries()).toMatchObject([{ title: post.title, url: post.url }]);
});

test("a feed that is removed and added again is not shareable until it is marked again", async () => {
  const { site, reader, follow, mark, shown } = await sharing(STARS);
  const { id, url } = await follow(site.set("/a", rss(["A"])));
  await mark("starred", "A");
  await reader.remove(id);
  await reader.subscribe(url);
  expect(await shown()).toEqual([]);
});

test("a published folder keeps its ETag while its feeds are polled without news", async () => {
  const { site, reader, clock, follow, ask } = await sharing(BIRDS);
  await follow(site.set("/a", rss(["A"])));
  const held = { "if-none-match": (await ask()).headers.get("etag") };
  clock.advance(HOUR);
  await reader.refresh({ all: true });
  expect((await ask("atom", held)).status).toBe(304);
});

test("a rule's stars count from their entries' arrival, for the window and for the finish", async () => {
  const { site, reader, clock, follow, mark, shown } = await sharing(STARS);
  const old = Array.from({ length: 50 }, (_, n) => `Old ${n}`);
  for (const path of ["/a", "/b"]) {
    await follow(site.set(path, rss(old)));
    await mark("starred", ...old);
  }
  await reader.queries.add({ query: "rare", action: "starred" });
  async function arrive(...names) {
    clock.advance(HOUR);
    site.set("/a", rss([...names, ...old]));
    await reader.refresh({ all: true });
    return (await shown()).filter((title) => title.startsWith("Rare"));
  }
  expect(await arrive("Rare tern")).toEqual(["Rare tern"]);
  await reader.publications.finish("picks");
  expect(await arrive("Rare skua", "Rare tern")).toEqual(["Rare tern"]);
});

test("renaming a published folder publishes no other folder", async () => {
  const { site, reader, follow, shown } = await sharing(BIRDS);
  await follow(site.set("/a", rss(["A"])));
  await follow(site.set("/b", rss(["B"])), { folder: "Health" });
  await expect(reader.renameFolder("Birds", "Health")).rejects.toMatchObject({ code: "conflict" });
  await reader.renameFolder("Birds", "Health/Walks");
  expect(await shown()).toEqual(["A"]);
});

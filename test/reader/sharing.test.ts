import { join } from "node:path";
import { expect, test } from "vitest";
import { checkFeed } from "../../src/check/index.js";
import { HOUR } from "../../src/duration.js";
import { parseFeed } from "../../src/formats/parse.js";
import { atom, feedServer, item, redirect, rss } from "../support/feed-server.js";
import { scratchFolder, testReader } from "../support/reader.js";

const STARS = { kind: "stars" };
const BIRDS = { kind: "folder", folder: "Birds" };

/** Loopback stands in for a public host. */
const PUBLIC = { http: { isPrivateAddress: () => false } };
const naming = (...paths) =>
  paths.map((path) => `<link rel="alternate" type="application/rss+xml" href="${path}">`).join("");

async function sharing(source, options = PUBLIC) {
  const site = await feedServer();
  site.set("/", naming("/a", "/b"));
  const { reader, clock, database } = await testReader(options);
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
    links: async () => Object.fromEntries((await entries()).map(({ title, url }) => [title, url])),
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

  const next = (await testReader(PUBLIC)).reader;
  await next.subscribe(site.set("/b", rss(["X", "Y", "Z"], { title: "Other" })));
  const file = join(scratchFolder(), "account.jsonl");
  await reader.transfer.exportTo(file);
  await next.transfer.importFile(file);
  expect(await entries(next)).toEqual(one);
});

test.each([
  ["a query", "k7Qx92mfPz", (host, secret) => `http://${host}/a?u=${secret}`],
  ["a plain word", "garden", (host, secret) => `http://${host}/${secret}.xml`],
  ["a folder", "3f9a1c77-20be-4d1e", (host, secret) => `http://${host}/${secret}/a`],
  ["a password", "hunter-two", (host, secret) => `http://ann:${secret}@${host}/a`],
])("of a feed with a secret in %s, only titles and its host's home page go out", async (_, secret, addressOf) => {
  const { site, reader, follow, ask, entries, clock } = await sharing(BIRDS);
  const address = addressOf(new URL(site.origin).host, secret);
  const { pathname, search } = new URL(address);
  const extra = `<link rel="enclosure" href="https://cdn.example/${secret}.mp3"/><author><name>${secret}</name></author>`;
  const items = ["A", "B"].map((title) => ({ id: title + secret, title, url: `?${secret}`, body: secret, extra }));
  site.set(pathname + search, atom(items, { id: `urn:${secret}`, title: `For ${secret}`, site: address }));
  await follow(address);

  for (const ending of ["atom", "rss", "json"]) {
    const text = await (await ask(ending)).text();
    expect(text).not.toContain(secret);
    const findings = checkFeed(text, { now: clock.now(), url: site.url("/picks") });
    expect(findings.filter(({ level }) => level === "error")).toEqual([]);
  }
  expect((await entries()).map(({ url }) => url)).toEqual([site.url("/"), site.url("/")]);
  expect(await reader.publications.sharing()).toMatchObject([{ whole: false, reason: /^Only titles/ }]);
  for (const { headers } of site.requests.filter(({ path }) => path === "/"))
    expect(JSON.stringify(headers)).not.toMatch(new RegExp(`authorization|${secret}`));
});

test("a feed that its host's home page names is shared whole, safe and without tracking", async () => {
  const { site, reader, follow, entries } = await sharing(BIRDS);
  const body = '<p onclick="x()">See <a href="/b?utm_source=rss&p=1">this</a><script>x()</script></p>';
  const extra = '<enclosure url="https://cdn.example/a.mp3?x=1" type="audio/mpeg" length="5"/>';
  await follow(site.set("/a", rss([item("A", { url: "https://example.org/a?utm_medium=feed", body, extra })])));
  const [shared] = await entries();
  expect(shared).toMatchObject({
    url: "https://example.org/a",
    enclosures: [{ url: "https://cdn.example/a.mp3?x=1" }],
  });
  expect(shared.content).toBe((await reader.entry((await reader.entries()).items[0].id)).html);
  expect(shared.content).not.toMatch(/utm_|x\(\)/);
  await entries();
  expect(site.requests.filter(({ path }) => path === "/")).toHaveLength(1);
});

test("a private address is shared whole only on the user's word, and its host is not asked", async () => {
  const { site, reader, follow, links } = await sharing(BIRDS, {});
  const { id } = await follow(site.set("/a", rss(["A"])));
  expect(await links()).toEqual({ A: site.url("/") });
  await reader.edit(id, { publicAddress: true });
  expect(await links()).toEqual({ A: "https://example.org/A" });
  await reader.edit(id, { publicAddress: false });
  expect(await links()).toEqual({ A: site.url("/") });
  expect(site.requests.map(({ path }) => path)).not.toContain("/");
});

test("the address is checked again when a setting changes, and while its host cannot be asked", async () => {
  const { site, reader, clock, follow, links } = await sharing(BIRDS);
  site.set("/", 500);
  const { id } = await follow(site.set("/a", rss(["A"])));
  await reader.refresh();
  expect(await links()).toEqual({ A: site.url("/") });
  site.set("/", naming("/a"));
  clock.advance(7 * HOUR);
  await reader.refresh();
  expect(await links()).toEqual({ A: "https://example.org/A" });
  site.set("/", naming("/a?all"));
  await reader.edit(id, { cards: true });
  await reader.refresh();
  expect(await links()).toEqual({ A: site.url("/") });
});

test("the user's word is for one address, and stays with the entries from there", async () => {
  const { site, reader, clock, follow, links } = await sharing(BIRDS);
  const { id } = await follow(site.set("/open", rss(["A", "B"])), { publicAddress: true });
  clock.advance(HOUR);
  site.set("/open", redirect(301, site.set("/t0ken", rss(["C", "A", "B"]))));
  await reader.refresh({ all: true });
  expect(await reader.feed(id)).toMatchObject({ url: site.url("/t0ken"), publicAddress: false });
  expect(new Set(Object.values(await links()))).toEqual(new Set([site.url("/")]));

  const url = site.set("/other", rss(["C", "A", "B"]));
  clock.advance(HOUR);
  expect((await reader.edit(id, { url, publicAddress: true })).publicAddress).toBe(true);
  expect((await links()).C).toBe(site.url("/"));
  expect((await reader.edit(id, { url: site.url("/t0ken") })).publicAddress).toBe(false);
});

test.each([
  ["a secret address", (site) => site.url("/t0ken"), (site) => ({ url: site.url("/a") })],
  ["a login", (site) => site.url("/a").replace("//", "//ann:pw@"), () => ({ login: null })],
])("entries that came with %s stay bare titles once the feed is public", async (_, first, change) => {
  const { site, reader, clock, follow, links } = await sharing(BIRDS);
  for (const path of ["/t0ken", "/a"]) site.set(path, rss(["A"]));
  const { id } = await follow(first(site));
  clock.advance(HOUR);
  site.set("/a", rss(["B", "A"]));
  await reader.edit(id, change(site));
  await reader.refresh({ all: true });
  expect(await links()).toEqual({ A: site.url("/"), B: "https://example.org/B" });
});

test.each(["by hand", "by the clock"])("a folder feed that finished %s keeps its set and texts", async (how) => {
  const { site, reader, clock, follow, entries, shown } = await sharing(BIRDS);
  const leaver = await follow(site.set("/b", rss(["L"], { title: "Leaver" })));
  await follow(site.set("/a", rss(["A"])));
  const others = [];
  for (const [index, settings] of [{ folder: "Else" }, { folder: "Else" }, { shareable: false }].entries())
    others.push(await follow(site.set(`/x${index}`, rss([`X${index}`], { title: `${index}` })), settings));
  await (how === "by hand" ? reader.publications.finish("picks") : reader.publications.edit("picks", { endsIn: HOUR }));
  clock.advance(2 * HOUR);

  await reader.moveToFolder([others[0].id], "Birds");
  await reader.edit(others[1].id, { folder: "Birds" });
  await reader.edit(others[2].id, { shareable: true });
  site.set("/a", rss(["B", item("A", { title: "A2", body: "The text of A, and a long addition." })]));
  await reader.refresh({ all: true });
  expect(await shown()).toEqual(["A", "L"]);
  expect((await entries()).find(({ title }) => title === "A").content).toBe("The text of A.");
  await expect(reader.publications.edit("picks", { folder: "Else" })).rejects.toMatchObject({ code: "conflict" });

  for (const shareable of [false, true]) {
    await reader.edit(leaver.id, { shareable });
    expect(await shown()).toEqual(["A"]);
  }
  const next = (await testReader({ ...PUBLIC, clock })).reader;
  const file = join(scratchFolder(), "account.jsonl");
  await reader.transfer.exportTo(file);
  await next.transfer.importFile(file);
  expect(await entries(next)).toEqual(await entries());
});

test("a held ETag stops matching at each kind of change to the stars", async () => {
  const { site, reader, clock, follow, mark, ask } = await sharing(STARS);
  const { id } = await follow(site.set("/a", rss(["A", "B"])));
  const changes = [
    () => mark("starred", "A", "B"),
    () => mark("unstarred", "B"),
    () => site.set("/a", rss([item("A", { title: "A2" }), "B"])) && reader.refresh({ all: true }),
    () => reader.edit(id, { headers: { cookie: "a=b" } }),
    () => reader.remove(id),
  ];
  for (const change of changes) {
    clock.advance(1000);
    const held = { "if-none-match": (await ask()).headers.get("etag") };
    expect((await ask("atom", held)).status).toBe(304);
    await change();
    expect((await ask("atom", held)).status, `${change}`).toBe(200);
  }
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

test("an address in a title goes out only if the feed is shared whole", async () => {
  const { site, reader, follow, shown } = await sharing(BIRDS);
  const title = "Listen at https://example.org/1?key=hush or www.example.org/hush now";
  const body = `<rss version="2.0"><channel><title>Paid</title><item><title>${title}</title></item></channel></rss>`;
  const { id } = await follow(site.set("/paid", { headers: { "content-type": "text/xml" }, body }));
  expect(await shown()).toEqual(["Listen at … or … now"]);
  await reader.edit(id, { publicAddress: true });
  expect(await shown()).toEqual([title]);
});

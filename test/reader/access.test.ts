import { createServer } from "node:https";
import { expect, onTestFinished, test } from "vitest";
import { MINUTE } from "../../src/duration.js";
import { openStore } from "../../src/store/open.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testReader } from "../support/reader.js";
import { story } from "../support/story.js";
import { certificateFor, testCa } from "../support/tls.js";
import { articlePage, html } from "../support/web-pages.js";

const basic = (name, password) => `Basic ${btoa(`${name}:${password}`)}`;
const guarded = (password, answer) => (request) =>
  request.headers.authorization === basic("ann", password) ? answer : 401;
const login = { name: "ann", password: "s3cret" };

test("a login and headers go to the feed's origin alone, for articles too, and are never shown", async () => {
  const [own, other] = [await feedServer(), await feedServer()];
  const { reader } = await testReader();
  const entries = [own, other].map((server, n) => item(`P${n}`, { url: server.set("/post", articlePage()) }));
  const url = own.set("/feed", guarded("s3cret", rss(entries)));
  const feed = await reader.subscribe(url, { login, headers: { Cookie: "id=t0ken", "User-Agent": "Mine" } });
  for (const id of [1, 2]) await reader.articles.fetch(id);
  expect(own.requests.at(-1)).toMatchObject({ path: "/post", headers: { cookie: "id=t0ken", "user-agent": "Mine" } });
  expect(JSON.stringify(other.requests)).not.toMatch(/t0ken|Mine|authorization/);
  expect(feed).toMatchObject({ login: "ann", headers: ["cookie", "user-agent"] });
  expect(JSON.stringify([feed, await reader.history(feed.id), await reader.exportOpml()])).not.toMatch(/s3cret|t0ken/);
});

test("adding a protected feed again, without its login, gives the subscription that is there", async () => {
  const [{ reader }, server] = [await testReader(), await feedServer()];
  const url = server.set("/feed", guarded("s3cret", rss(["A"])));
  const { id } = await reader.subscribe(url, { login });
  expect(await reader.subscribe(url)).toMatchObject({ id, login: "ann", lastError: null });
  const bob = await reader.as((await reader.accounts.addUser("bob", { allowPrivate: true })).id);
  await expect(bob.subscribe(url)).rejects.toMatchObject({ code: "http-401" });
});

test("a wrong login is told from a missing one, and a login can be removed", async () => {
  const s = await story(rss(["A"]));
  s.server.set("/feed", guarded("other", rss(["A"])));
  for (const [given, told] of [
    [login, "did not accept the login"],
    [null, "wants a user name"],
  ]) {
    await s.reader.edit(s.id, { login: given });
    await s.poll();
    expect((await s.feed()).lastError).toContain(told);
  }
});

test("users whose headers differ share no request", async () => {
  const s = await story(rss(["A"]));
  const ann = await s.reader.as((await s.reader.accounts.addUser("ann", { allowPrivate: true })).id);
  await ann.subscribe(s.url, { headers: { Cookie: "ann" } });
  await s.reader.refresh({ all: true, everyone: true });
  expect(
    s.server.requests
      .slice(2)
      .map(({ headers }) => headers.cookie)
      .sort(),
  ).toEqual(["ann", undefined]);
});

test.each(["2024/Secret", "2024#Secret", "100%41x"])(
  "the password %s in an address is used or refused, and never stored in it",
  async (password) => {
    const server = await feedServer();
    const { reader } = await testReader();
    const url = server.set("/paid", guarded(password, rss(["A"])));
    const outcome = await reader.subscribe(url.replace("//", `//ann:${password}@`)).catch((error) => error);
    expect(outcome).toMatchObject(
      outcome.code ? { code: "invalid-url", message: expect.not.stringContaining("Secret") } : { url, unread: 1 },
    );
  },
);

test("the feed that is chosen from a protected page keeps the page's password", async () => {
  const server = await feedServer();
  const { reader } = await testReader();
  const links = ["/a", "/b"].map(
    (path) =>
      `<link rel="alternate" type="application/rss+xml" href="${server.set(path, guarded("pw", rss([path])))}">`,
  );
  const foundOn = server.set("/", guarded("pw", html("", links.join("")))).replace("//", "//ann:pw@");
  const [, second] = await reader.discover(foundOn);
  expect(await reader.subscribe(second.url, { foundOn })).toMatchObject({ login: "ann", unread: 1 });
});

test("a password follows a move from http to https on its host, and the next run resumes the TLS session", async () => {
  const secure = createServer(certificateFor("localhost"), (request, response) =>
    response.writeHead(request.headers.authorization === basic("ann", "s3cret") ? 200 : 401).end(rss(["B", "A"])),
  );
  await new Promise((resolve) => secure.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => secure.close().closeAllConnections());
  const [plain, http] = [await feedServer(), { ca: testCa() }];
  const { reader, database } = await testReader({ http });
  await reader.subscribe(plain.set("/feed", rss(["A"])).replace("127.0.0.1", "localhost"), { login });
  const url = `https://localhost:${secure.address().port}/feed`;
  plain.set("/feed", redirect(301, url));
  await reader.refresh({ all: true });
  expect(await reader.feeds()).toMatchObject([{ url, unread: 2, login: "ann" }]);
  await reader.close();

  const { reader: next } = await testReader({ http, database });
  await next.refresh({ all: true });
  await next.remove(1);
  expect((await next.stats()).total).toMatchObject({ requests: 4, handshakes: 2, resumedHandshakes: 1 });
});

test("a host's Retry-After binds subscribing, icons and articles", async () => {
  const s = await story(rss([]));
  await s.poll(rss([item("A", { url: s.server.url("/post") })], { site: s.server.url("/") }));
  await s.poll({ status: 429, headers: { "retry-after": "600" } });
  const asked = s.server.requests.length;
  for (const attempt of [() => s.reader.subscribe(s.server.url("/other")), () => s.reader.articles.fetch(1)])
    await expect(attempt()).rejects.toMatchObject({ code: "host-paused" });
  await s.reader.images.icon(s.id);
  expect(s.server.requests).toHaveLength(asked);
});

test("a host that rations its requests by headers is asked within its ration, and no feed fails", async () => {
  const server = await feedServer();
  const { reader, clock } = await testReader();
  const minutes = [];
  const rationed = (n) => () => {
    minutes.push(+clock.now());
    return { body: rss([`P${n}`]), headers: { "x-ratelimit-remaining": "0.0", "x-ratelimit-reset": "60" } };
  };
  await reader.addSubscriptions([1, 2, 3, 4, 5].map((n) => ({ url: server.set(`/${n}`, rationed(n)) })));
  for (let round = 0; round < 5; round++, clock.advance(MINUTE + 1000)) expect((await reader.refresh()).failed).toBe(0);
  expect([new Set(minutes).size, minutes.length, await reader.countEntries()]).toEqual([5, 5, 5]);
});

test("signing a request in does not wait for another process's write", async () => {
  const { reader, clock, database } = await testReader();
  const { password } = await reader.accounts.addAppPassword("Phone");
  const other = await openStore(database);
  clock.advance(5 * MINUTE);
  const signedIn = await other.write([reader.userId], () => reader.accounts.byAppPassword(password));
  await other.close();
  expect(signedIn).toBeTruthy();
});

test("all feeds that a filter has stopped are resumed at once, but not a paused one", async () => {
  const server = await feedServer();
  const { reader } = await testReader();
  await reader.addSubscriptions([1, 2, 3].map((n) => ({ url: server.set(`/${n}`, 410) })));
  await reader.pause(3);
  await reader.refresh();
  expect(await reader.resumeAll()).toMatchObject([{ status: "active" }, { status: "active" }]);
  expect([await reader.notices(), (await reader.feed(3)).status]).toEqual([[], "paused"]);
});

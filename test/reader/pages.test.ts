import { expect, test } from "vitest";
import { DAY, HOUR } from "../../src/duration.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { testReader, titles } from "../support/reader.js";
import { story } from "../support/story.js";
import { articlePage, html, newsPage, POSTS, postDate } from "../support/web-pages.js";

async function site(pages) {
  const server = await feedServer();
  for (const [path, answer] of Object.entries(pages)) server.set(path, answer);
  return { server, ...(await testReader()), paths: () => server.requests.map(({ path }) => path) };
}

const names = (path) => `<link rel="alternate" type="application/rss+xml" href="${path}">`;

test.each([
  ["a link in its body", '<a href="/out/posts.xml">RSS</a>', "/out/posts.xml"],
  ["a usual path", "<p>Hello</p>", "/blog/index.xml"],
  ["a usual path, where the one that it names is dead", names("/dead"), "/rss.xml"],
])("a page's feed is found by %s", async (_, body, path) => {
  const { server, reader } = await site({ "/blog/": html(body), [path]: rss(["A"]) });
  expect(await reader.subscribe(server.url("/blog/"))).toMatchObject({ url: server.url(path), page: false, unread: 1 });
});

test("a page's charset counts after a long script", async () => {
  const page = `<script>${"a();".repeat(600)}</script><meta charset="windows-1251">${names("/\xe4\xe0")}`;
  const answer = { body: Buffer.from(page, "latin1"), headers: { "content-type": "text/html" } };
  const { server, reader } = await site({ "/": answer, [encodeURI("/да")]: rss(["A"]) });
  expect((await reader.subscribe(server.url("/"))).url).toBe(server.url(encodeURI("/да")));
});

test("several feeds come with their latest titles, and the chosen one is not asked for again", async () => {
  const pages = { "/": html(names("/a") + names("/dead") + names("/b")), "/a": rss(["A2", "A1"]), "/b": rss(["B1"]) };
  const { server, reader, paths } = await site(pages);
  const found = await reader.discover(server.url("/"));
  expect(found.map(({ latest }) => latest)).toEqual([["A2", "A1"], ["B1"]]);
  await reader.subscribe(found[1].url, { foundOn: server.url("/") });
  expect(paths()).toEqual(["/", "/a", "/dead", "/b"]);
});

test("guesses that hang end the search, with the page's own error", async () => {
  const { server, reader, paths } = await site({ "/": html("<p>Hi</p>"), "/feed/": () => {}, "/feed.xml": () => {} });
  await expect(reader.subscribe(server.url("/"))).rejects.toMatchObject({ code: "no-feed" });
  expect(paths()).toHaveLength(3);
});

test("a page is followed with validators, hourly at most, and keeps to its list", async () => {
  const { server, reader, clock, paths } = await site({ "/news": { ...newsPage(4), headers: { etag: '"4"' } } });
  const [list] = await reader.discover(server.url("/news"), { page: true });
  expect(list.latest).toEqual(POSTS.slice(0, 4).reverse());
  const { id } = await reader.subscribe(list.url, { selector: list.selector });
  expect(paths()).toEqual(["/robots.txt", "/news", "/news"]);
  expect((await reader.edit(id, { interval: 5 })).nextPollAt - clock.now()).toBe(HOUR);
  clock.advance(HOUR);
  expect(await reader.refresh()).toMatchObject({ unchanged: 1 });

  server.set("/news", newsPage(5));
  clock.advance(HOUR);
  expect(await reader.refresh()).toMatchObject({ added: 1 });
  server.set("/news", newsPage(8, { as: "section" }));
  clock.advance(HOUR);
  expect(await reader.refresh()).toMatchObject({
    added: 0,
    notices: [{ kind: "failing", offers: [{ latest: { length: 5 } }] }],
  });
  await reader.answer((await reader.notices())[0].id, "page");
  expect([(await titles(reader)).sort(), await reader.notices()]).toEqual([POSTS.toSorted(), []]);
});

test("robots.txt is heeded on subscribing, behind a redirect and at later polls", async () => {
  const robots = (path) => `User-agent: *\nDisallow: /\n\nUser-agent: godwit\nDisallow: ${path}`;
  const pages = { "/robots.txt": robots("/closed"), "/news": newsPage(3), "/way": redirect(302, "/closed") };
  const { server, reader, clock, paths } = await site(pages);
  await expect(reader.subscribe(server.url("/way"), { page: true })).rejects.toMatchObject({ code: "robots" });
  await reader.subscribe(server.url("/news"), { page: true });
  server.set("/robots.txt", robots("/news"));
  clock.advance(DAY);
  expect((await reader.refresh()).notices).toMatchObject([{ message: expect.stringContaining("robots.txt") }]);
  expect(paths()).toEqual(["/robots.txt", "/way", "/news", "/robots.txt"]);
});

test("a paused page stays paused when its selector is changed", async () => {
  const { server, reader } = await site({ "/news": newsPage(3) });
  const { id } = await reader.subscribe(server.url("/news"), { page: true });
  await reader.pause(id);
  expect(await reader.edit(id, { pageSelector: "h2 a" })).toMatchObject({ status: "paused", nextPollAt: null });
});

test("subscribing again switches the source only where the source is another", async () => {
  const { server, reader } = await site({ "/feed": rss([item("A", { date: postDate(5) })]) });
  const { id } = await reader.subscribe(server.url("/feed"));
  await reader.edit(id, { pageSelector: "h2 a" });
  server.set("/feed", rss([item("Backdated", { date: postDate(1) }), item("A", { date: postDate(5) })]));
  expect(await reader.subscribe(server.url("/feed"))).toMatchObject({ id, unread: 2 });
});

test("a page that has become an ended feed is subscribed to again with nothing doubled", async () => {
  const { server, reader } = await site({ "/news": newsPage(3) });
  const { id } = await reader.subscribe(server.url("/news"), { page: true });
  const posts = POSTS.slice(0, 3).map((title, n) => item(title, { url: server.url(`/news/post-${n}/`) }));
  const ended = '<complete xmlns="http://www.itunes.com/dtds/podcast-1.0.dtd">yes</complete></channel>';
  server.set("/news", rss(posts).replace("</channel>", ended));
  expect(await reader.subscribe(server.url("/news"))).toMatchObject({ id, status: "finished", unread: 3 });
});

test.each([
  ["a new title is taken", "The ford is closed for a week", ["The ford is closed for a week"]],
  ["a title that is cut short is not", "What is new at the…", []],
  ["the same title makes no version", POSTS[0], []],
])("where a page shortens a post's summary, the text stays and %s", async (_, title, later) => {
  const short = "The council has met, and has talked the matter over at some length.";
  const long = `${short} It will meet again next week.`;
  const page = (summary) => newsPage(3).body.replaceAll("In short.", summary);
  const { server, reader, clock } = await site({ "/news": { ...html(""), body: page(long) } });
  await reader.subscribe(server.url("/news"), { page: true });
  const { id } = (await reader.entries()).items.at(-1);
  server.set("/news", { ...html(""), body: page(short).replace(POSTS[0], title) });
  clock.advance(DAY);
  expect(await reader.refresh()).toMatchObject({ added: 0, updated: later.length });
  expect(await reader.entry(id)).toMatchObject({ title: later[0] ?? POSTS[0], excerpt: long });
  expect((await reader.versions(id)).map(({ title }) => title)).toEqual([POSTS[0], ...later]);
});

test("a selector that is no CSS, and a page without posts, are refused", async () => {
  const { server, reader } = await site({ "/essay": articlePage() });
  const subscribe = (options) => reader.subscribe(server.url("/essay"), options);
  await expect(subscribe({ selector: "a[" })).rejects.toMatchObject({ code: "invalid-selector" });
  await expect(subscribe({ page: true })).rejects.toMatchObject({ code: "no-posts" });
});

test.each([
  ["gone", 410, 1],
  ["missing", 404, 9],
  ["failing", redirect(301, "/"), 4],
])(
  "a feed that is %s goes on from its site's page, and later from a new feed, with nothing doubled",
  async (kind, answer, days) => {
    const s = await story(rss([]));
    const feedOf = (from, to, ids) =>
      rss(
        POSTS.slice(from, to).map((title, n) =>
          item(title, {
            id: ids + title,
            url: s.server.url(`/news/post-${from + n}/`),
            date: postDate(from + n) + HOUR,
            body: `${title}. `.repeat(30),
          }),
        ),
        { site: s.server.url("/") },
      );
    await s.poll(feedOf(1, 4, "old"));
    await s.reader.markAllRead();
    await s.mark("starred", POSTS[2]);
    s.server.set("/", html("<p>Welcome</p>"));
    s.server.set("/news/", newsPage(6));
    for (let day = 0; day < days; day++) await s.poll(answer, DAY);
    const [notice] = await s.reader.notices();
    expect(notice).toMatchObject({ kind, offers: [{ url: s.server.url("/news/") }] });

    expect(await s.reader.answer(notice.id, "page")).toMatchObject({ id: s.id, status: "active", page: true });
    expect([(await s.all()).length, await s.unread(), await s.starred()]).toEqual([
      6,
      [POSTS[5], POSTS[4]],
      [POSTS[2]],
    ]);
    expect((await s.entries()).find(({ title }) => title === POSTS[3]).html.length).toBeGreaterThan(300);

    s.server.set("/news/", newsPage(7, { head: names("/comments") + names("/new.xml") }));
    s.server.set("/comments", rss(["Nice post"]));
    s.server.set("/new.xml", feedOf(2, 8, "new"));
    const { notices } = await s.poll(undefined, DAY);
    expect(notices).toMatchObject([{ kind: "feed-found", offers: [{ url: s.server.url("/new.xml") }] }]);
    expect(await s.reader.answer(notices[0].id, "feed")).toMatchObject({ id: s.id, page: false });
    expect([(await s.all()).sort(), await s.starred(), await s.notices()]).toEqual([
      POSTS.slice(0, 8).sort(),
      [POSTS[2]],
      [],
    ]);
  },
);

test("a saved page is a starred entry that a search finds, once, and that stays without its star", async () => {
  const { server, reader, clock } = await site({ "/essay": articlePage() });
  const saved = await reader.save(server.url("/essay?utm_source=mail"));
  expect(saved).toMatchObject({
    title: "On curlews",
    url: server.url("/essay"),
    starred: true,
    feedTitle: "Saved pages",
  });
  expect((await reader.save(server.url("/essay"))).id).toBe(saved.id);
  await reader.mark("unstarred", [saved.id]);
  clock.advance(DAY);
  await reader.refresh();
  expect([(await reader.search("estuary")).items.length, await reader.feeds()]).toEqual([1, []]);
});

test("of a page that gives no article the link is saved, and of one that is not there nothing", async () => {
  const { server, reader } = await site({
    "/paper.pdf": { body: "%PDF", headers: { "content-type": "application/pdf" } },
  });
  expect(await reader.save(server.url("/paper.pdf"), { title: "A paper" })).toMatchObject({
    title: "A paper",
    html: "",
  });
  await expect(reader.save(server.url("/none"))).rejects.toMatchObject({ code: "http-404" });
});

test("a user without the right to private addresses can neither save nor follow one", async () => {
  const { server, reader, paths } = await site({ "/news": newsPage(3) });
  const ann = await reader.as((await reader.accounts.addUser("ann")).id);
  for (const attempt of [() => ann.save(server.url("/news")), () => ann.subscribe(server.url("/news"), { page: true })])
    await expect(attempt()).rejects.toMatchObject({ code: "private-address" });
  expect(paths()).toEqual([]);
});

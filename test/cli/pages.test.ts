import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { feedServer, rss } from "../support/feed-server.js";
import { articlePage, newsPage, POSTS } from "../support/web-pages.js";

test("add names --page for a page with no feed, and follows it with that", async () => {
  const [godwit, site] = [sandbox(), await feedServer()];
  const url = site.set("/news/", newsPage(4));
  expect(await godwit.run(["add", url])).toMatchObject({ status: 1, stderr: expect.stringContaining("--page") });
  expect(await godwit.json(["add", url, "--page"])).toMatchObject({ url, unread: 4 });
});

test("a gone feed's notice offers its site's page, and taking it doubles nothing", async () => {
  const [godwit, site] = [sandbox(), await feedServer()];
  const items = POSTS.slice(0, 4).map((title, n) => ({ id: `${n}`, title, url: site.url(`/news/post-${n}`) }));
  const url = site.set("/news/", newsPage(5));
  const { id } = await godwit.json(["add", site.set("/feed", rss(items, { site: url }))]);
  await godwit.json(["mark", "read", "--all"]);
  site.set("/feed", { status: 410 });
  expect((await godwit.run(["refresh", id])).stdout).toContain("answer 1 page");
  await godwit.json(["answer", 1, "page"]);
  expect(await godwit.json(["feeds"])).toMatchObject([{ id, url, status: "active", unread: 1 }]);
  expect(await godwit.json(["entries"])).toHaveLength(5);
});

test("a saved page is starred and found by its words", async () => {
  const [godwit, site] = [sandbox(), await feedServer()];
  await godwit.json(["save", site.set("/essay", articlePage())]);
  expect(await godwit.json(["search", "estuary"])).toMatchObject([{ title: "On curlews", starred: true }]);
});

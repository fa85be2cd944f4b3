import { expect, test, vi } from "vitest";
import { sandbox } from "../support/command.js";
import { atom, feedServer, redirect, rss, xmlRedirect } from "../support/feed-server.js";

async function subscribed(answer = atom(["a"])) {
  const [godwit, server] = [sandbox(), await feedServer()];
  const { id } = await godwit.json(["add", server.set("/old", answer)]);
  const text = async (...args) => (await godwit.run(args)).stdout;
  const titles = async (...options) => (await godwit.json(["entries", ...options])).map(({ title }) => title).sort();
  return { godwit, server, id, text, titles };
}

test.each([
  ["301", (url) => redirect(301, url)],
  ["308", (url) => redirect(308, url)],
  ["an XML redirect", xmlRedirect],
])("a move by %s is silent, keeps marks, and can be undone", async (_name, moveTo) => {
  const { godwit, server, id, text, titles } = await subscribed();
  await godwit.json(["mark", "read", "--all"]);
  server.set("/old", moveTo(server.set("/new", atom(["b", "a"]))));
  expect(await godwit.json(["refresh", id])).toMatchObject({ moved: 1, added: 1, notices: [] });
  expect(await godwit.json(["feeds"])).toMatchObject([{ id, url: server.url("/new"), status: "active" }]);
  expect(await titles("--unread")).toEqual(["b"]);
  expect(await text("history", id)).toMatch(/moved .*\/new.*Next poll: \d{4}-.*\. \w.*undo-move/s);

  await godwit.json(["undo-move", id]);
  await godwit.json(["refresh", "--all"]);
  expect(await godwit.json(["feeds"])).toMatchObject([{ id, url: server.url("/old") }]);
});

test("a temporary redirect moves nothing", async () => {
  const { godwit, server } = await subscribed();
  server.set("/old", redirect(302, server.set("/new", atom(["b", "a"]))));
  expect(await godwit.json(["refresh", "--all"])).toMatchObject({ moved: 0, added: 1 });
  expect(await godwit.json(["feeds"])).toMatchObject([{ url: server.url("/old") }]);
});

test.each([
  ["gone", 410, /410/],
  ["missing", 404, /404/],
  ["finished", xmlRedirect(), /newLocation/],
])("a feed that is %s says why, keeps its entries, and is not polled until resumed", async (status, answer, why) => {
  const { godwit, server, id, text, titles } = await subscribed();
  server.set("/old", answer);
  const refresh = await godwit.run(["refresh", "--all"], { env: { GODWIT_MISSING_AFTER: "0" } });
  const [notice] = await godwit.json(["notices"]);
  expect(notice).toMatchObject({ feedId: id, kind: status, message: expect.stringMatching(why) });
  expect(refresh).toMatchObject({ status: 0, stdout: expect.stringContaining(notice.message) });

  await godwit.json(["dismiss", notice.id]);
  expect(await godwit.json(["notices"])).toEqual([]);
  expect((await text("feeds")).trimEnd().split("\n").at(-1)).toMatch(why);
  const asked = server.requests.length;
  expect((await godwit.run(["refresh", id])).stderr).toContain(`is ${status}`);
  expect(server.requests).toHaveLength(asked);

  server.set("/old", atom(["b"]));
  await godwit.json(["resume", id]);
  await godwit.json(["refresh"]);
  expect(await titles()).toEqual(["a", "b"]);
});

test.each([
  ["same", [["/new", "active"]], ["a", "x"]],
  [
    "new",
    [
      ["/old", "finished"],
      ["/new", "active"],
    ],
    ["a", "x"],
  ],
  ["stay", [["/old", "paused"]], ["a"]],
])("a different feed is held until the answer %s", async (answer, feeds, entries) => {
  const { godwit, server, text, titles } = await subscribed();
  const other = atom(["x"], { id: "tag:example.net,2024:other", title: "Other News" });
  server.set("/old", redirect(301, server.set("/new", other)));
  const shown = await text("refresh", "--all");
  const [notice] = await godwit.json(["notices"]);
  for (const fact of ["Garden Notes", "Other News", "tag:example.net,2024:other", `godwit answer ${notice.id} `]) {
    expect(shown).toContain(fact);
  }
  expect(await titles()).toEqual(["a"]);

  await godwit.json(["answer", notice.id, answer]);
  await godwit.json(["refresh", "--all"]);
  expect((await godwit.json(["feeds"])).map(({ url, status }) => [new URL(url).pathname, status])).toEqual(feeds);
  expect(await titles()).toEqual(entries);
  expect(await godwit.json(["notices"])).toEqual([]);
});

test("dismissing all notices leaves the questions", async () => {
  const { godwit, server } = await subscribed();
  for (const path of ["/a", "/b"]) {
    await godwit.json(["add", server.set(path, rss([path]))]);
    server.set(path, 410);
  }
  server.set("/old", redirect(301, server.set("/new", atom(["x"], { id: "urn:other", title: "Other" }))));
  await godwit.json(["refresh", "--all"]);
  expect((await godwit.run(["dismiss"])).status).toBe(2);
  expect((await godwit.json(["dismiss", "--all"])).dismissed).toHaveLength(2);
  expect(await godwit.json(["notices"])).toMatchObject([{ kind: "different-feed" }]);
});

test("a paused feed is not polled", async () => {
  const { godwit, server, id } = await subscribed();
  expect(await godwit.json(["pause", server.url("/old")])).toMatchObject({ id, status: "paused" });
  await godwit.json(["refresh", "--all"]);
  expect(server.requests).toHaveLength(1);
});

test("stats count a 304's saving, and call it an estimate", async () => {
  const { godwit, id, text } = await subscribed({ body: atom(["a"]), headers: { etag: '"1"' } });
  await godwit.json(["refresh", "--all"]);
  const stats = await godwit.json(["stats"]);
  expect(stats).toMatchObject({ total: { requests: 2 }, feeds: [{ feedId: id }] });
  expect(stats.total.savedByValidators).toBeGreaterThan(0);
  expect(await text("stats", id)).toMatch(/304.* \d+ B \(estimate\).*DAY.*Garden Notes/s);
});

test.each(["SIGINT", "SIGTERM"])("the worker polls beside other commands, and stops cleanly on %s", async (signal) => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const input = `<opml><body><outline xmlUrl="${server.set("/a", rss(["a"]))}"/></body></opml>`;
  await godwit.json(["import", "-", "--no-refresh"], { input });
  const worker = godwit.start(["worker", "--json"]);
  await worker.waitFor(/1 new entry/);
  expect(await godwit.json(["mark", "read", "--all"])).toMatchObject({ marked: 1 });
  const { status, stdout } = await worker.stop(signal);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ polled: 1, added: 1 });
});

test("an interrupted refresh leaves its feed due, and blames nobody", async () => {
  const { godwit, server, id } = await subscribed();
  await godwit.json(["pause", id]);
  await godwit.json(["resume", id]);
  server.set("/old", () => undefined);
  const refresh = godwit.start(["refresh"]);
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), { timeout: 30_000 });
  expect(await refresh.stop("SIGINT")).toMatchObject({ status: 1, stderr: expect.stringContaining("Interrupted") });
  expect(await godwit.json(["feeds"])).toMatchObject([{ lastError: null }]);
  server.set("/old", atom(["b", "a"]));
  expect(await godwit.json(["refresh"])).toMatchObject({ added: 1 });
});

test("a new address is tried at once, and a page there is told with the feed that it names", async () => {
  const [godwit, site] = [sandbox(), await feedServer()];
  const url = site.set("/feed", rss(["A"]));
  await godwit.json(["add", url]);
  expect((await godwit.run(["add", url])).stdout).toContain("Already subscribed");
  const page = site.set("/", '<html><link rel="alternate" type="application/rss+xml" href="/new"></html>');
  expect((await godwit.run(["edit", 1, "--url", page])).stdout).toContain(`names the feed ${site.url("/new")}`);
  const moved = site.set("/new", rss(["B", "A"]));
  expect(await godwit.json(["edit", 1, "--url", moved])).toMatchObject({ unread: 2, lastError: null });
});

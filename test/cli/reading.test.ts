import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/command.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";

const dated = (name, day) => item(name, { date: Date.UTC(2024, 0, day) });
const titles = (entries) => entries.map(({ title }) => title);
const opml = (outlines) => `<opml version="2.0"><body>${outlines}</body></opml>`;
const outline = (url) => `<outline type="rss" xmlUrl="${url}"/>`;

test("an imported list is stored once, and reads with its server stopped", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const birds = server.set("/birds", rss([dated("tern", 3), dated("puffin", 1)], { title: "Birds" }));
  const trees = server.set("/trees", rss([dated("oak", 2)], { title: "Trees" }));
  writeFileSync(
    join(godwit.folder, "a.opml"),
    opml(`<outline text="Nature">${outline(birds)}</outline>${outline(trees)}`),
  );
  expect(await godwit.json(["import", "a.opml"])).toMatchObject({ added: 2, healthy: 2, entries: 3 });
  expect(await godwit.json(["refresh", "--all"])).toMatchObject({ polled: 2, added: 0 });
  await server.close();

  const entries = await godwit.json(["entries"]);
  expect(titles(entries)).toEqual(["tern", "oak", "puffin"]);
  expect(entries[0]).toMatchObject({ published: "2024-01-03T00:00:00.000Z", read: false, starred: false });
  expect(titles(await godwit.json(["entries", "--feed", birds, "--limit", 1]))).toEqual(["tern"]);
  expect(titles(await godwit.json(["search", "-tern", "text", "--folder", "Nature"]))).toEqual(["puffin"]);
  expect(await godwit.json(["search", '"( AND *'])).toEqual([]);
  expect((await godwit.run(["show", entries[0].id])).stdout).toBe(
    "tern\nBirds · 2024-01-03 00:00\nhttps://example.org/tern\n\nThe text of tern.\n",
  );
  expect(await godwit.run(["refresh", "--all"])).toMatchObject({ status: 0 });
});

test("show says that a starred entry has been rewritten, and prints the text that was kept", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const publish = (body) => server.set("/feed", rss([item("tern", { body })]));
  await godwit.json(["add", publish("Arctic terns fly from pole to pole, and see two summers in every year.")]);
  await godwit.json(["mark", "starred", 1]);
  publish("This post is now only for those who pay, so please do sign up today.");
  await godwit.json(["refresh", "--all"]);
  expect((await godwit.run(["show", 1])).stdout).toMatch(/has rewritten it.*godwit versions 1\n\nArctic terns/);
});

test("an import reports what was healthy, moved, dead, failing or skipped", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const urls = [
    server.set("/well", rss(["a"])),
    server.set("/old", redirect(301, server.set("/new", rss(["b"])))),
    server.set("/gone", 410),
    server.set("/broken", 500),
    "ftp://example.org/feed",
  ];
  const input = opml(urls.map(outline).join(""));
  const { status, stdout } = await godwit.run(["import", "-"], { input });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^moved .*\/new\ndead .*410.*\nfailing .*500.*\nskipped .*http/);
  expect(stdout).toContain("1 healthy, 1 moved, 1 dead, 1 failing");
  expect(await godwit.json(["import", "-"], { input })).toMatchObject({ added: 0, existing: 4, skipped: 1 });
});

test("an export imports to the same subscriptions, which --no-refresh leaves due", async () => {
  const [first, second, server] = [sandbox(), sandbox(), await feedServer()];
  await first.json(["add", server.set("/a", rss(["a"])), "--folder", "R&D/<new>", "--title", 'The "A"']);
  const { stdout } = await first.run(["export"]);
  await second.json(["import", "-", "--no-refresh"], { input: stdout });
  expect(server.requests).toHaveLength(1);
  expect(await second.json(["feeds"])).toMatchObject([
    { url: server.url("/a"), folder: "R&D/<new>", title: 'The "A"' },
  ]);
  expect(await second.json(["refresh"])).toMatchObject({ added: 1 });
  expect(await first.json(["export", "out.opml"])).toEqual({ feeds: 1, folders: 1 });
  expect(statSync(join(first.folder, "out.opml")).mode & 0o777).toBe(0o600);
});

test("marks reach entries, feeds and folders, and an unknown id stops no other", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const { id: feed } = await godwit.json(["add", server.set("/a", rss(["a", "b"])), "--folder", "F"]);
  await godwit.json(["add", server.set("/c", rss(["c"]))]);
  const [{ id, title }] = await godwit.json(["entries", "--feed", feed]);
  expect(await godwit.run(["mark", "starred", id, 999])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("999"),
  });
  expect(titles(await godwit.json(["entries", "--starred"]))).toEqual([title]);

  const { undo } = await godwit.json(["mark", "read", "--folder", "F"]);
  expect(titles(await godwit.json(["entries", "--unread"]))).toEqual(["c"]);
  expect(await godwit.json(["mark", "unread", "--undo", undo])).toEqual({ marked: 2 });
  expect(await godwit.json(["mark", "read", "--all"])).toMatchObject({ marked: 3 });
  expect(await godwit.json(["mark", "unread", "--feed", feed])).toEqual({ marked: 2 });

  await godwit.json(["remove", feed]);
  expect(titles(await godwit.json(["entries"])).sort()).toEqual([title, "c"]);
});

test("edit changes only what is named, and an empty value clears it", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const { id } = await godwit.json(["add", server.set("/a", rss([])), "--title", "Mine", "--folder", "F"]);
  const edit = (...options) => godwit.json(["edit", id, ...options]);
  expect(await edit("--interval", "2h", "--shareable")).toMatchObject({ title: "Mine", folder: "F", interval: 120 });
  expect(await edit("--title", "", "--folder", "", "--interval", "auto")).toMatchObject({
    title: "Garden Notes",
    folder: null,
    interval: null,
    shareable: true,
    fullText: false,
  });
});

test("pruning spares unread and starred entries, and the others never return", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  const items = [dated("a", 3), dated("b", 2), dated("c", 1)];
  await godwit.json(["add", server.set("/a", rss(items))]);
  const [a, b] = await godwit.json(["entries"]);
  await godwit.json(["mark", "read", a.id, b.id]);
  await godwit.json(["mark", "starred", b.id]);
  expect(await godwit.json(["prune", "--older-than", "30d"])).toEqual({ pruned: 1 });
  server.set("/a", rss(["d", ...items]));
  await godwit.json(["refresh", "--all"]);
  expect(titles(await godwit.json(["entries"]))).toEqual(["d", "b", "c"]);
});

test("--json gives every entry, a table the newest 50, and a closed pipe is no error", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  await godwit.json(["add", server.set("/a", rss(Array.from({ length: 1500 }, (_, n) => `entry-${n}`)))]);
  for (const list of [["entries"], ["search", "text"]]) {
    expect(new Set(titles(await godwit.json(list))).size).toBe(1500);
  }
  expect(await godwit.json(["entries", "--limit", 501])).toHaveLength(501);
  const { stdout, stderr } = await godwit.run(["entries"]);
  expect(stdout.trimEnd().split("\n")).toHaveLength(51);
  expect(stderr).toContain("newest 50");
  for (const options of [["--json"], ["--limit", 1500]]) {
    const { child, ended } = godwit.start(["entries", ...options]);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: "" });
  }
});

test("a mistyped folder, or a title in place of a feed, is named; an empty folder is no failure", async () => {
  const [godwit, server] = [sandbox(), await feedServer()];
  await godwit.json(["add", server.set("/a", rss([])), "--folder", "Birds/Waders"]);
  expect(await godwit.json(["entries", "--folder", "Birds"])).toEqual([]);
  for (const command of [["entries"], ["mark", "read"]]) {
    const result = await godwit.run([...command, "--folder", "Bird"]);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("no folder “Bird”") });
  }
  expect((await godwit.run(["history", "Garden"])).stderr).toContain("not a feed's id or URL");
});

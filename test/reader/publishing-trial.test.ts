// A blog goes through rehearsal, adoption, a move, its undoing and its end, with three real readers subscribed.
import { execFile, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { checkFeed } from "../../src/check/index.js";
import { rehearse } from "../../src/check/rehearse.js";
import { HOUR } from "../../src/duration.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { available, findProgram } from "../support/programs.js";
import { scratchFolder, testClock, testReader, titles } from "../support/reader.js";
import { testServer } from "../support/server.js";

const run = promisify(execFile);
const newsboat = findProgram(["newsboat"]);
// Debian's own Python, which is the one that has its python3-feedparser.
const python =
  available("python3-feedparser", spawnSync("/usr/bin/python3", ["-c", "import feedparser"]).status === 0) &&
  "/usr/bin/python3";
const FEEDPARSER = `import feedparser, json, sys
feed = feedparser.parse(sys.argv[1])
print(json.dumps([feed.status, bool(feed.bozo), {entry.get("id") or entry.link: entry.title for entry in feed.entries}]))`;

/** `poll` has each reader fetch, and gives the titles that each has collected, knowing entries by their ids. */
async function subscribers(url, clock) {
  const { reader } = await testReader({ clock });
  const { id } = await reader.subscribe(url);
  const folder = scratchFolder();
  writeFileSync(join(folder, "urls"), `${url}\n`);
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, LANG: "C.UTF-8" } };
  const parsed = {};
  async function poll() {
    clock.advance(HOUR);
    const [{ stdout }] = await Promise.all([
      run(python, ["-c", FEEDPARSER, url], options),
      run(newsboat, ["-u", "urls", "-c", "cache.db", "-x", "reload"], options),
      reader.refresh({ all: true }),
    ]);
    const [status, isBroken, entries] = JSON.parse(stdout);
    expect(isBroken && status !== 410).toBe(false);
    const cache = new Database(join(folder, "cache.db"), { readonly: true });
    const cached = cache.prepare("select title from rss_item").pluck().all();
    cache.close();
    const feedparser = Object.values(Object.assign(parsed, entries)).sort();
    return { godwit: (await titles(reader)).sort(), newsboat: cached.sort(), feedparser };
  }
  return { poll, reader, feed: () => reader.feed(id) };
}

const everyone = (...seen) => ({ godwit: seen, newsboat: seen, feedparser: seen });

async function blog(path) {
  const clock = testClock();
  const host = await feedServer();
  const posts = [item("B", { date: "2026-02-01" }), item("A", { id: null, date: "2026-01-01" })];
  const url = host.set(path, { headers: { "content-type": "application/xml" }, body: rss(posts) });
  const readers = await subscribers(url, clock);
  expect(await readers.poll()).toEqual(everyone("A", "B"));
  const [first, second] = [
    await testServer({ readerOptions: { clock } }),
    await testServer({ readerOptions: { clock } }),
  ];
  await first.reader.publications.create({ name: "blog", adopt: url });
  const findings = await rehearse(url, `${first.url}/feeds/blog.rss`, { allowPrivate: true });
  expect(findings.map(({ code }) => code)).toEqual(["not-redirected"]);
  async function carry() {
    const file = join(scratchFolder(), "account.jsonl");
    await first.reader.transfer.exportTo(file);
    await second.reader.transfer.importFile(file);
  }
  return {
    clock,
    host,
    readers,
    first,
    second,
    carry,
    old: first.reader.publications,
    next: second.reader.publications,
  };
}

describe.skipIf(!newsboat || !python)("a blog's subscribers lose and double nothing", () => {
  test("when it is served", async () => {
    const { host, readers, first, second, carry, old, next } = await blog("/feed.xml");
    const [here, there] = [first, second].map(({ url }) => `${url}/feeds/blog.rss`);
    host.set("/feed.xml", redirect(301, here));
    await old.post("blog", { title: "C" });
    expect(await readers.poll()).toEqual(everyone("A", "B", "C"));

    await expect(old.move("blog", there)).rejects.toThrow(/404/);
    await carry();
    await old.move("blog", there);
    expect(await readers.poll()).toEqual(everyone("A", "B", "C"));
    expect((await readers.feed()).url).toBe(there);

    await expect(next.move("blog", here)).rejects.toThrow(/this very feed/);
    await old.undoMove("blog");
    await next.move("blog", here);
    await old.post("blog", { title: "D" });
    await old.finish("blog");
    expect(await readers.poll()).toEqual(everyone("A", "B", "C", "D"));
    expect(await readers.feed()).toMatchObject({ url: here, status: "finished" });

    await old.delete("blog");
    await readers.reader.resumeAll();
    expect(await readers.poll()).toEqual(everyone("A", "B", "C", "D"));
    expect((await readers.feed()).status).toBe("gone");
  });

  test("on a static host that cannot redirect", async () => {
    const { clock, host, readers, carry, old, next } = await blog("/old/blog.rss");
    const [here, there] = [host.url("/old/blog.rss"), host.url("/new/blog.rss")];
    async function upload(from, path) {
      const folder = scratchFolder();
      await from.export(folder, { baseUrl: host.url(path) });
      for (const file of readdirSync(folder)) {
        const body = readFileSync(join(folder, file));
        const url = host.set(`${path}/${file}`, { headers: { "content-type": "application/xml" }, body });
        expect(checkFeed(body, { url, now: clock.now() }).filter(({ level }) => level === "error")).toEqual([]);
      }
    }
    await old.post("blog", { title: "C" });
    await upload(old, "/old");
    expect(await readers.poll()).toEqual(everyone("A", "B", "C"));

    await carry();
    await upload(next, "/new");
    await old.move("blog", there);
    await upload(old, "/old");
    const moved = `Garden Notes has moved to ${there}`;
    expect(await readers.poll()).toEqual(everyone("A", "B", "C", moved));
    expect((await readers.feed()).url).toBe(there);

    await expect(next.move("blog", here)).rejects.toThrow(/Undo that move first/);
    await old.undoMove("blog");
    await old.post("blog", { title: "D" });
    await upload(old, "/old");
    await next.move("blog", here);
    await upload(next, "/new");
    const { godwit, ...others } = await readers.poll();
    expect(others).toEqual({ newsboat: ["A", "B", "C", "D", moved], feedparser: ["A", "B", "C", "D", moved] });
    expect(godwit).toEqual(["A", "B", "C", "D", moved, `Garden Notes has moved to ${here}`].sort());

    await old.delete("blog");
    await upload(old, "/old");
    const all = ["A", "B", "C", "D", "Garden Notes has ended"];
    expect(await readers.poll()).toEqual({ ...everyone(...all, moved), godwit: [...godwit, all.at(-1)].sort() });
    expect(await readers.feed()).toMatchObject({ url: here, status: "finished" });
  });
});

import { expect, test } from "vitest";
import { MINUTE } from "../../src/duration.js";
import { feedServer, item, redirect, rss } from "../support/feed-server.js";
import { expectOutcome, LIFE_CYCLES } from "../support/life-cycles.js";
import { testReader, titles } from "../support/reader.js";
import { story } from "../support/story.js";

// The hub of L38 is in push.test.ts.
test.each(LIFE_CYCLES.filter(([name]) => !name.startsWith("L38")))("%s", async (_, first, steps, outcome) =>
  expectOutcome(await story(first), steps, outcome),
);

test.each([200, 403, 503])("a bot challenge sent as %i is called one", async (status) => {
  const s = await story(rss(["A"]));
  await s.poll({
    status,
    headers: { "content-type": "text/html" },
    body: "<html><title>Just a moment...</title></html>",
  });
  expect((await s.feed()).lastError).toContain("is blocking automated readers");
});

/** Three sections of a site, which for one poll all lead to `/main`. */
async function misledSections(status, main, alsoSubscribed) {
  const server = await feedServer();
  const { reader } = await testReader();
  const serve = () =>
    ["sport", "arts", "tech"].map((name) => server.set(`/${name}`, rss([1, 2, 3].map((n) => name + n))));
  const urls = [...serve(), server.set("/main", main)].slice(0, alsoSubscribed ? 4 : 3);
  for (const url of urls) await reader.subscribe(url);
  for (const url of urls.slice(0, 3)) server.set(new URL(url).pathname, redirect(status, "/main"));
  await reader.refresh({ all: true });
  serve();
  await reader.refresh({ all: true });
  const feeds = (await reader.feeds()).sort((a, b) => a.id - b.id);
  expect(feeds).toMatchObject(urls.map((url) => ({ url, status: "active", lastError: null })));
  expect(await reader.notices()).toEqual([]);
  return titles(reader);
}

test.each([false, true])("L33 one 301 to the main feed merges nothing (subscribed to it: %s)", (subscribed) =>
  misledSections(301, rss(["sport1", "arts1", "tech1"]), subscribed),
);

test("L35 one 301 to an empty feed merges nothing", () => misledSections(301, rss([])));

test("L36 nothing is stored of a stranger's feed behind a 302", async () => {
  expect(await misledSections(302, rss(["Poker"], { title: "Casino" }))).not.toContain("Poker");
});

test("L34 twenty imported blogs whose host sends all to its news stay twenty, and the user is told", async () => {
  const server = await feedServer();
  const { reader } = await testReader();
  server.set("/news", rss(["We have closed"], { title: "Host news" }));
  const blog = (_, n) => ({ url: server.set(`/${n}`, redirect(301, "/news")), title: `Blog ${n}` });
  await reader.addSubscriptions(Array.from({ length: 20 }, blog));
  await reader.refresh();
  expect([(await reader.feeds()).length, (await reader.notices()).length]).toEqual([20, 19]);
});

test("L29 a merge keeps two namesakes of one date", async () => {
  const weekly = (name) => rss([item(name, { title: "Weekly update", date: "2026-03-01" }), "A", "B", "C"]);
  const s = await story(weekly("one"));
  await s.reader.subscribe(s.server.set("/new", weekly("two")));
  await s.poll(redirect(301, "/new"));
  expect([(await s.reader.feeds()).length, (await s.all()).sort().join()]).toEqual([
    1,
    "A,B,C,Weekly update,Weekly update",
  ]);
});

test("a removed feed that holds a star lends nothing to one that moves to its address", async () => {
  const s = await story(rss(["A"]));
  await s.reader.edit(s.id, { title: "Live", folder: "Kept" });
  const removed = await s.reader.subscribe(s.server.set("/new", rss(["A", "Old"])), { title: "Dead", folder: "Bin" });
  await s.reader.edit(removed.id, { fullText: true, interval: 90 });
  await s.mark("starred", "Old");
  await s.reader.remove(removed.id);
  await s.poll(redirect(301, "/new"));
  expect(await s.reader.feeds()).toMatchObject([
    { url: removed.url, title: "Live", folder: "Kept", fullText: false, interval: null },
  ]);
  expect(await s.starred()).toEqual(["Old"]);
});

test.each([{ "retry-after": "600" }, {}])(
  "a rate limit pauses the host until every feed has had its turn (%o)",
  async (headers) => {
    const server = await feedServer();
    const { reader, clock } = await testReader();
    let allowance = 0;
    const limited = (n) => () => (allowance-- > 0 ? rss([`post-${n}`]) : { status: 429, headers });
    await reader.addSubscriptions(Array.from({ length: 20 }, (_, n) => ({ url: server.set(`/${n}`, limited(n)) })));
    allowance = 5;
    expect((await reader.refresh()).waiting).toBeGreaterThan(5);
    const asked = server.requests.length;
    clock.advance(9 * MINUTE);
    await reader.refresh({ all: true });
    expect(server.requests).toHaveLength(asked);
    for (let round = 0; round < 12; round += 1) {
      allowance = 5;
      clock.advance(11 * MINUTE);
      await reader.refresh();
    }
    expect(await titles(reader)).toHaveLength(20);
    expect(new Set((await reader.feeds()).map(({ status }) => status))).toEqual(new Set(["active"]));
  },
);

test.each(["<guid>today</guid>", ""])("an undated daily edition outlasts the limit on versions (%s)", async (guid) => {
  const text = (day) => Array.from({ length: 40 }, (_, n) => `word${day}x${n}`).join(" ");
  const edition = (day) =>
    `<rss version="2.0"><channel><title>Daily</title><item>${guid}<title>Day ${day}</title>
    <link>https://example.org/today</link><description>${text(day)}</description></item></channel></rss>`;
  const s = await story(edition(1));
  for (let day = 2; day <= 14; day++) await s.poll(edition(day));
  const versions = await Promise.all((await s.reader.entryIds()).items.map((id) => s.reader.versions(id)));
  expect(versions).toHaveLength(13);
  expect(new Set(versions.flat().map(({ title }) => title)).size).toBe(14);
});

test("an answer without enclosures leaves an episode its file", async () => {
  const url = "https://example.org/1.mp3";
  const s = await story(rss([item("A", { extra: `<enclosure url="${url}" type="audio/mpeg" length="1"/>` })]));
  await s.poll(rss([item("A", { title: "Renamed" })]));
  const [id] = (await s.reader.entryIds()).items;
  expect(await s.reader.entry(id)).toMatchObject({ title: "Renamed", enclosures: [{ url }] });
});

test("an https address of a plain server is told as that", async () => {
  const [server, { reader }] = [await feedServer(), await testReader()];
  const url = server.set("/feed", rss(["A"])).replace("http:", "https:");
  await expect(reader.subscribe(url)).rejects.toThrow("does not answer in HTTPS");
});

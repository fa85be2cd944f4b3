// Models of the apps sync twice over, and must then hold what Godwit holds.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { item, rss } from "../support/feed-server.js";
import { titles } from "../support/reader.js";
import { capyReader, netNewsWire, newsboat, readYou, readYouByFever, reeder } from "./apps/by-ids.js";
import { fluentReader, fluentReaderByFever } from "./apps/fluent-reader.js";
import { readrops, readropsByFever } from "./apps/readrops.js";
import { batches, household, numbered, seconds } from "./setup.js";

const APPS = {
  ...{ netNewsWire, capyReader, reeder, readYou, readYouByFever, newsboat },
  ...{ fluentReader, fluentReaderByFever, readrops, readropsByFever },
};
const SHARED = new URL("../../../shared/", import.meta.url);
const [MINUTE, DAY] = [60_000, 86_400_000];

const oddItems = (name) => [
  item(`${name} 1`, { title: "Vec<T> & <b>friends</b> &amp; co" }),
  item(`${name} 2`, { title: null }),
  item(`${name} 3`, { url: null, date: "2001-01-01" }),
  item(`${name} 4`, { title: null, url: null, body: '<img src="https://example.org/a.png">' }),
  item(`${name} 5`, { body: null, extra: `<enclosure url="https://example.org/${name}.mp3" type="audio/mpeg"/>` }),
  item(`${name} 6`, { extra: `<enclosure url="https://example.org/${name}.jpg" type="image/jpeg"/>` }),
];

/** What is wrong with an app's entries, in words. */
function faultsOf(app, entries, feeds) {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const feedTitles = new Map(app.feeds.map(({ id, title }) => [id, title]));
  const faults = app.entries.flatMap(({ id, feed, title, link, html, read, starred }) => {
    const entry = byId.get(id);
    byId.delete(id);
    if (!entry) return `${id} is doubled`;
    const checks = {
      title: entry.title.trim() ? title === entry.title.trim() : /\S/.test(title),
      link: entry.url ? link === entry.url : URL.canParse(link),
      feed: feedTitles.get(feed) === feeds.find((one) => one.id === entry.feedId).title,
      state: read === entry.read && starred === entry.starred,
      audio: entry.enclosures.every(({ url, type }) => type !== "audio/mpeg" || html.includes(url.split(/[?&]/)[0])),
    };
    return Object.keys(checks).flatMap((name) => (checks[name] ? [] : `${id} has the wrong ${name}`));
  });
  return [...faults, ...[...byId.keys()].map((id) => `${id} is missing`)];
}

/** Every app syncs. Then entries arrive and marks are made on both sides, and every app syncs again. */
async function replayAll(home) {
  const { reader, clock } = home;
  const apps = await Promise.all(Object.entries(APPS).map(async ([name, start]) => ({ name, app: await start(home) })));
  // Over Fever, Readrops begins below and goes on above the newest unread entry, and so never gets that one.
  const [skipped] = (await reader.entryIds({ unread: true, limit: 1 })).items;
  async function syncAll() {
    clock.advance(MINUTE);
    await Promise.all(apps.map(({ app }) => app.sync()));
  }
  await syncAll();

  await home.poll("/garden", rss([...oddItems("Later"), ...home.gardenItems]));
  const ids = (await reader.entryIds({ order: "earliest-arrival", limit: 10_000, withNotices: true })).items;
  await reader.mark("starred", ids.slice(0, 2));
  await reader.mark("read", ids.slice(1, 3));
  const readInApps = ids.slice(3, 3 + apps.length);
  for (const [index, { app }] of apps.entries()) await app.markRead(readInApps[index]);
  await syncAll();
  // Once more, since Readrops sends its marks only as it syncs. Nothing has arrived, and nothing may be added.
  await syncAll();

  const [entries, feeds] = [await reader.fullEntries(ids), await reader.feeds({ withNotices: true })];
  expect(entries.filter(({ id, read }) => readInApps.includes(id) && read)).toHaveLength(apps.length);
  for (const { name, app } of apps) {
    expect(faultsOf(app, entries, feeds), name).toEqual(name === "readropsByFever" ? [`${skipped} is missing`] : []);
  }
  return apps;
}

test("every app holds each entry once, also those without a title or link, and the later ones with old dates", async () => {
  const home = await household();
  const { reader, site, clock, url } = home;
  clock.advance(1700);
  await reader.subscribe(site.set("/odd", rss(oddItems("Odd"), { title: "<T> & more" })));
  const archive = numbered(60).map((name, day) => item(name, { date: Date.UTC(2020, 0, day) }));
  await reader.subscribe(site.set("/archive", rss(archive)));
  for (const { name, app } of await replayAll(home)) {
    const shown = (title) => app.entries.findLast((entry) => entry.title === title);
    expect(shown("Later 6").html, name).toMatch(/<img [^>]*src="https:\/\/example.org\/Later.jpg"/);
    expect(shown("Later 3").link, name).toBe(`${url}/all?entry=${shown("Later 3").id}`);
    expect([shown("The text of Later 2."), shown("Untitled")], name).not.toContain(undefined);
  }
});

describe.skipIf(!existsSync(SHARED))("on real feeds", () => {
  const folder = new URL("corpus/real/", SHARED);
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name !== "expected.json") : [];

  /** To be quick, only a feed's two newest entries stay, and all that lack a title or a link. */
  async function thinOut(reader, feed) {
    const { items } = await reader.entries({ feed, limit: 10_000 });
    const ordinary = items.slice(2).filter(({ title, url }) => title && url);
    await reader.mark(
      "read",
      ordinary.map(({ id }) => id),
    );
  }

  // In parts, as Readrops' first sync over Fever stops at 1,000 entries.
  test.each(batches(files, 60).map((names) => ({ from: names[0], names })))("from $from on", async ({ names }) => {
    // These feeds name real hosts.
    await import(new URL("tools/loopback-only.mjs", SHARED).href);
    const home = await household();
    const { reader, site, clock } = home;
    for (const name of names) {
      const { id } = await reader.subscribe(site.set(`/${name}`, readFileSync(new URL(name, folder))));
      await thinOut(reader, id);
      clock.advance(700);
    }
    await reader.prune({ olderThan: 1 });
    expect(await reader.countEntries({ unread: false })).toBe(0);
    await replayAll(home);
  });
});

test("Fluent Reader takes no entry twice where the latest arrivals have the oldest dates", async () => {
  const home = await household();
  home.clock.advance(MINUTE);
  await home.reader.subscribe(home.site.set("/old", rss([item("Old", { date: "2001-01-01" })])));
  const app = await fluentReader(home);
  for (const _sync of [1, 2]) await app.sync();
  expect(app.entries.map(({ title }) => title)).toEqual(["Old", "Only text", "Roses", "Tulips"]);
});

test.each([0, 400, 600])("Fluent Reader takes no entry twice of a batch over its limit, at %i ms", async (ms) => {
  const home = await household();
  const app = await fluentReader(home, 20);
  home.clock.advance(ms);
  await home.poll("/garden", rss(numbered(50)));
  for (const _sync of [1, 2, 3]) await app.sync();
  expect(app.entries.map(({ title }) => title)).toEqual(numbered(20));

  home.clock.advance(100);
  await home.reader.subscribe(home.site.set("/new", rss(["In the same second"])));
  for (const _sync of [1, 2]) await app.sync();
  expect(app.entries.slice(20).map(({ title }) => title)).toEqual(["In the same second"]);
});

test("Readrops gets 1,500 entries in the one page that it asks for, all unread", async () => {
  const home = await household();
  await home.poll("/garden", rss(numbered(1497)));
  const app = await readrops(home);
  await app.sync();
  expect(app.entries.filter(({ read }) => !read)).toHaveLength(1500);
});

describe("Fever's `before`", () => {
  const dated = (home, name, days) => item(name, { date: home.clock.now().getTime() - days * DAY });
  const unread = ({ reader, garden }) => titles(reader, { feed: garden.id, unread: true });

  test.each([readYouByFever, fluentReaderByFever])("is the shown date for what %o has been sent", async (start) => {
    const home = await household();
    const app = start(home);
    const items = [dated(home, "Fresh", 0), dated(home, "Stale", 2), item("Undated"), item("1970", { date: "1970" })];
    await home.poll("/garden", rss(items));
    await app.sync();
    await home.poll("/garden", rss([dated(home, "Unseen", 3), ...items]));
    await app.markFeedRead(home.garden.id, seconds(home.clock.now()) - DAY / 1000);
    expect((await unread(home)).sort()).toEqual(["1970", "Fresh", "Undated", "Unseen"]);
  });

  test("spares an old-dated arrival since an app's last sync, however long ago that was", async () => {
    const home = await household();
    const before = (await home.fever("items")).last_refreshed_on_time;
    home.clock.advance(3 * DAY);
    await home.poll("/garden", rss([dated(home, "Unseen", 9), ...home.gardenItems]));
    await home.fever("", { mark: "group", as: "read", id: 0, before });
    expect(await unread(home)).toEqual(["Unseen"]);
  });

  test("is the shown date from a day back, for an app that has not synced since the server began", async () => {
    const home = await household();
    const markOlder = (age) =>
      home.fever("", { mark: "group", as: "read", id: 0, before: seconds(home.clock.now()) - age / 1000 });
    await markOlder(MINUTE);
    expect(await unread(home)).toEqual(["Roses", "Tulips"]);
    await markOlder(3 * DAY);
    expect(await unread(home)).toEqual(["Roses"]);
  });
});
